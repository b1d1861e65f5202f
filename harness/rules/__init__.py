"""The built-in kinds of rule, one to a file: its options, its check, its wording, its learning.

`compare.rule_kind` defines what a kind is. Learning tries the strictest candidate first, on the
samples, with the same code that the gate runs.
"""
