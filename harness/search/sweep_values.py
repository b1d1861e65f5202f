"""List the values that a sweep sends in one field, each of another kind or size."""

from collections.abc import Sequence
from math import ceil
from random import Random
from string import ascii_lowercase
from typing import Any, TypeVar

from harness.search.fields import Length
from harness.search.values import amount_in, stretched, written_as

Item = TypeVar("Item")

_SMALLEST = (1, 2, 3, 5, 7)
_NINES, _ALL_THE_SAME = (3, 4), (6, 7)  # first digits: of the number after 299, and of 666
_DIGITS = 10  # of the largest number
# Numbers lie close up to one digit more than the usual value has, within these bounds. For a few
# digits beyond that there are three of each length, and then one.
_CLOSE_DIGITS, _WIDE_DIGITS = (4, 5), 2
_LENGTHS = (1, 2, 3, 22, 35, 55, 90, 140, 260, 1030)
_ITEMS = (0, 2, 4, 7, 12, 30)
_WORD, _LONG_WORD = 12, 16  # characters


def digits(value: Any) -> int:
    return len(str(int(abs(amount_in(value) or 0))))


def values_for(rng: Random, value: Any, usual: Any) -> list[Any]:
    """Return the values for a field that holds `value` now, and `usual` in most cassettes."""
    if amount_in(value) is not None:
        return [written_as(value, number) for number in _numbers(rng, digits(usual))]
    if isinstance(value, str):
        texts = _texts(value)
        # Or the longest would always meet the largest numbers, and one refusal hide both.
        return rng.sample(texts, len(texts))
    if isinstance(value, Length):
        return [Length(count) for count in _ITEMS]
    return [not value] if isinstance(value, bool) else []


def _numbers(rng: Random, usual_digits: int) -> list[int]:
    """Return rising numbers, closer together at the sizes that the field usually has."""
    least, most = _CLOSE_DIGITS
    close = min(max(least, usual_digits + 1), most)
    numbers = list(_SMALLEST)
    for power in range(1, _DIGITS):
        unit = 10**power
        if power < close:
            numbers += _close_steps(rng, unit)
        elif power < close + _WIDE_DIGITS:
            numbers += [unit, int(rng.uniform(2.1, 2.9) * unit), 5 * unit]
        else:
            numbers.append(int(rng.uniform(2.1, 4.9) * unit))
    return numbers


def _close_steps(rng: Random, unit: int) -> list[int]:
    """Return such as 100, 147, 200, 299, 500 and 777: any band from n to 2n holds one."""
    uneven, all_ones = int(rng.uniform(1.3, 1.7) * unit), (10 * unit - 1) // 9
    nines, all_the_same = rng.choice(_NINES) * unit - 1, rng.choice(_ALL_THE_SAME) * all_ones
    return [unit, uneven, 2 * unit, nines, 5 * unit, all_the_same]


def _texts(value: str) -> list[str]:
    word = value.strip()[:_WORD] or "word"
    long = stretched(word, _LONG_WORD)
    shapes = [long.upper(), long.lower(), f"1{word}", f"{word}7", "123", f"{word} {word}"]
    shapes += [f" {word}", f"{word} ", f"{word}@example.com", f"O'{word}-_&", f"<b>{word}"]
    shapes += [f"{word}ñ", "日本😀", "admin"]
    return list(dict.fromkeys([*(stretched(word, n) for n in _LENGTHS), *shapes]))


def namesake(rng: Random, word: str) -> str:
    """Return a similar word, for a service that refuses a name twice."""
    return word[:1] + "".join(rng.choices(ascii_lowercase, k=3)) + word[1:]


def thinned(items: Sequence[Item], share: float) -> list[Item]:
    """Return that share of the items, evenly spread."""
    return [item for at, item in enumerate(items) if ceil((at + 1) * share) > ceil(at * share)]
