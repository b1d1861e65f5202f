"""Bytes to fields with positions, a file for each format. Pure.

`field` is the interface, `tree` puts the formats inside one another, `selector` finds fields, and
`editing` writes other values into them.
"""
