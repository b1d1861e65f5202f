"""Choosing by a table of shares, so that a generator's leanings can be read in one place."""

from collections.abc import Mapping
from itertools import accumulate
from random import Random


def draw(rng: Random, percent: Mapping[str, int]) -> str:
    """One key, by one roll. The shares add up to 100."""
    roll = 100 * rng.random()
    bounds = zip(percent, accumulate(percent.values()), strict=True)
    return next(key for key, bound in bounds if roll < bound)
