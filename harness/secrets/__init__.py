"""Find secrets, keep them out of cassettes and reports, and fill them in again for a replay.

`detector` recognises them, `vault` knows their values and hides them in any text, and `redactor`
puts the two together for whatever is saved or shown. `placeholders` and `capture` bring values
back for a replay.
"""
