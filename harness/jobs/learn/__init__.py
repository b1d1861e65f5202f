"""Replay the cassettes against the oracle itself, and write rules for what varies.

`variations` finds the fields that differ in one answer, and `sampling` collects them over several
passes. `inference` picks the strictest rule that explains a field, `scoping` keeps that rule away
from all that stayed steady, and `learner` proves the result on a fresh replay.
"""
