"""Read bodies, headers and URLs into fields that know their position. One format to a file.

`field` is the interface, `tree` puts the formats inside one another, `selector` finds fields, and
`editing` writes other values into them.
"""
