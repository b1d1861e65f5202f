"""List values worth trying in a field, and the classes that tell one value from another."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Any

from harness.search.fields import Length

LADDER = tuple(step * 10**power for power in range(13) for step in (1, 2, 5))
LENGTHS = (1, 2, 3, 5, 9, 13, 17, 21, 26, 33, 41, 51, 65, 81, 101, 129, 201, 256, 501, 1025, 4097)
BOUNDARIES = (0, -1, 1, 255, 256, 65536, 2**31 - 1, 2**31, 2**32, 2**53 + 1, 2**63, 10**30)
WRONG_TYPES: tuple[Any, ...] = (None, True, 0, 1.5, "", "text", [], ["a"], {}, {"a": 1})
NOTABLE = (7, 13, 42, 99, 101, 666, 777, 999, 1001, 1234, 9999, 12345)
ODD_WORDS = ("", " ", "0", "null", "root", "test", "a-b", "a.b", "%", "é", "a\nb", "_a", "@a", "A1")
_LOOK_ALIKES = str.maketrans("aeopcAEOPCTiI0123456789", "аеорсАЕОРСТıİ０１２３４５６７８９")


def number_in(value: Any) -> int | float | None:
    if isinstance(value, str):
        return int(value) if re.fullmatch(r"-?(?:0|[1-9][0-9]{0,30})", value) else None
    return value if type(value) in (int, float) and abs(value) < 1e300 else None


def like(original: Any, number: int | float) -> Any:
    """Return the number as text if the original was text."""
    return str(number) if isinstance(original, str) else number


def amount_in(value: Any) -> int | float | None:
    """Return the number in a value, or the whole part of a sum such as `"12.50"`."""
    if isinstance(value, str):
        whole, point, cents = value.partition(".")
        return number_in(whole if point and cents.isdecimal() else value)
    return number_in(value)


def written_as(original: Any, number: int) -> Any:
    """Return the number written as the original was, with its decimals."""
    if isinstance(original, str) and "." in original:
        return f"{number}.{'0' * len(original.partition('.')[2])}"
    return like(original, number)


def stretched(word: str, length: int) -> str:
    word = word if word.strip() and "${" not in word else "x"
    return (word * (length // len(word) + 1))[:length]


def look_alikes(text: str) -> Iterator[str]:
    yield from (text.swapcase(), text.translate(_LOOK_ALIKES), f" {text}", f"{text} ", f"{text}\n")
    yield from (text + ending for ending in ("\u200b", "e\u0301", "😀", "\0"))
    yield from (text[:-cut] for cut in (1, 2, 3))
    yield from (text[1::-1] + text[2:], f"{text}xx", f"x{text[1:-1]}x")


def number_spellings(value: Any) -> Iterator[Any]:
    number = number_in(value) or 0
    near = number - 1, number + 1, -number, number + 0.5
    yield from (like(value, each) for each in (*BOUNDARIES, *near))
    yield from (like(value, 10**digits - less) for digits in (9, 10, 11) for less in (1, 0))
    yield from (f"0{number}", f"+{number}", f"{number}.0", f"{number}e0", f"{number}_0", "NaN")


def classes(value: Any) -> Sequence[tuple[str, object]]:
    """Return the value's classes. It is in the class of every bound that it passes."""
    if isinstance(value, Length):
        return [("form", ("list", min(value.items, 12)))]
    if isinstance(value, list | dict):
        return [("form", type(value).__name__)]
    return _classes_of_scalar(value)


@lru_cache(maxsize=4096, typed=True)
def _classes_of_scalar(value: Any) -> Sequence[tuple[str, object]]:
    number = number_in(value)
    if number is not None:
        digits = str(abs(int(number)))
        zeros = min(len(digits) - len(digits.rstrip("0")), 4)
        form = (type(value).__name__, (number > 0) - (number < 0), zeros, int(number) % 2)
        found: list[tuple[str, object]] = [("form", form), ("exact", number)]
        found += [("form", ("repdigit",))] * (len(digits) > 1 and len(set(digits)) == 1)
        found += [("band", (len(digits), digits[0] > "1", digits[0] > "4"))]
        found += [("round", number)] * (number in LADDER)
        found += [("below", bound) for bound in LADDER[1:7] if number < bound]
        return found + [("above", bound) for bound in LADDER if number > bound]
    if not isinstance(value, str):
        return [("form", repr(value))]
    outline = re.sub(r"\d", "9", re.sub("[A-Za-z]", "a", value))
    case = value.islower(), value.isupper()
    marks = sorted(set(re.sub(r"[^\0-\x7f]", "é", outline)) - {"a"})
    found = [("exact", value[:40]), *(("form", mark) for mark in marks[:4])]
    found += [("form", (*case, value != value.strip(), value[:1].isalpha()))]
    found += [("form", (*case, len(value) > LENGTHS[5]))]
    ends = re.sub(r"[^\w ]", "-", outline[:1] + outline[-1:])
    found += [("form", ("ends", ends if ends.isascii() else "é"))]
    found += [("below", bound) for bound in LENGTHS[:3] if len(value) < bound]
    return found + [("above", bound) for bound in LENGTHS if len(value) >= bound]
