"""Define the built-in kinds of rule, one to a file: options, check, wording and learning.

`compare.rule_kind` defines what a kind is. Learning tries the strictest candidate first, on the
samples, with the same code that the gate runs.
"""
