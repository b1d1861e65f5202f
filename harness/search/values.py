"""Values worth trying in a field, and the classes that tell one value from another."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from random import Random
from typing import Any

from harness.search.fields import Length
from harness.search.odds import draw

LADDER = tuple(step * 10**power for power in range(13) for step in (1, 2, 5))
LENGTHS = (1, 2, 3, 5, 9, 13, 17, 21, 26, 33, 41, 51, 65, 81, 101, 129, 201, 256, 501, 1025, 4097)
BOUNDARIES = (0, -1, 1, 255, 256, 65536, 2**31 - 1, 2**31, 2**32, 2**53 + 1, 2**63, 10**30)
WRONG_TYPES: tuple[Any, ...] = (None, True, 0, 1.5, "", "text", [], ["a"], {}, {"a": 1})
_NOTABLE = (7, 13, 42, 99, 101, 666, 777, 999, 1001, 1234, 9999, 12345)
_ODD_WORDS: tuple[str, ...] = (
    "",
    " ",
    "0",
    "123",
    "null",
    "admin",
    "root",
    "test",
    "a b",
    "a-b",
    "a.b",
    "O'Neil",
)
_ODD_WORDS += ("<b>", "a@b.co", "%", "é", "ñandú", "日本", "😀", "a\nb", "_a", "x", "A1")
_LOOK_ALIKES = str.maketrans("aeopcAEOPCTiI0123456789", "аеорсАЕОРСТıİ０１２３４５６７８９")

# Where a new value comes from, in percent. A source that is empty gives way to the next.
_NUMBERS = {"recent": 16, "seen": 20, "ladder": 26, "any size": 24, "notable": 8, "spelling": 6}
_TEXTS = {"mark": 10, "length": 20, "word": 15, "case": 15, "look-alike": 15, "odd": 25}
_TWO_CHANGES = 0.2


def number_in(value: Any) -> int | float | None:
    if isinstance(value, str):
        return int(value) if re.fullmatch(r"-?(?:0|[1-9][0-9]{0,30})", value) else None
    return value if type(value) in (int, float) and abs(value) < 1e300 else None


def like(original: Any, number: int | float) -> Any:
    """A number, written as the original was."""
    return str(number) if isinstance(original, str) else number


def amount_in(value: Any) -> int | float | None:
    """Also the whole part of a sum of money such as `"12.50"`."""
    if isinstance(value, str):
        whole, point, cents = value.partition(".")
        return number_in(whole if point and cents.isdecimal() else value)
    return number_in(value)


def written_as(original: Any, number: int) -> Any:
    """As `like`, and with a sum of money's decimals."""
    if isinstance(original, str) and "." in original:
        return f"{number}.{'0' * len(original.partition('.')[2])}"
    return like(original, number)


def stretched(word: str, length: int) -> str:
    word = word if word.strip() and "${" not in word else "x"
    return (word * (length // len(word) + 1))[:length]


def look_alikes(text: str) -> Iterator[str]:
    yield from (text.swapcase(), text.translate(_LOOK_ALIKES), f" {text}", f"{text} ", f"{text}\n")
    yield from (
        f"{text}\u200b",
        f"{text}e\u0301",
        f"{text}😀",
        f"{text}\0",
        text[:-1],
        text[:-2],
        text[:-3],
    )
    yield from (text[1::-1] + text[2:], f"{text}xx", f"x{text[1:-1]}x")


def number_spellings(value: Any) -> Iterator[Any]:
    number = number_in(value) or 0
    yield from (
        like(value, n) for n in (*BOUNDARIES, number - 1, number + 1, -number, number + 0.5)
    )
    yield from (like(value, 10**digits - less) for digits in (9, 10, 11) for less in (1, 0))
    yield from (f"0{number}", f"+{number}", f"{number}.0", f"{number}e0", f"{number}_0", "NaN")


def vary_number(rng: Random, value: Any, recent: Sequence[int], seen: Sequence[int]) -> Any:
    """`recent` are this scenario's numbers; `seen` those of all cassettes, and any hints."""
    source = draw(rng, _NUMBERS)
    if source == "recent" and recent:
        number = rng.choice(recent[-6:]) + rng.choice((0, 0, 0, 1, -1))
    elif source in ("recent", "seen") and seen:
        number = rng.choice(seen) + rng.choice((0, 1, -1))
    elif source in ("recent", "seen", "ladder"):
        number = rng.choice(LADDER[:30]) + rng.choice((0, 0, 0, 1, -1))
    elif source == "any size":
        number = int(10 ** rng.uniform(0, rng.choice((2, 4, 6, 10))))
    elif source == "notable":
        number = rng.choice((*_NOTABLE, int(str(rng.randint(1, 9)) * rng.randint(2, 7))))
    else:
        return rng.choice(list(number_spellings(value)))
    return like(value, number)


def vary_text(rng: Random, value: str, words: Sequence[str]) -> str:
    if rng.random() < _TWO_CHANGES:
        value = vary_text(rng, value, words)
    value = value[: LENGTHS[-1]]  # it may have been varied many times before
    change = draw(rng, _TEXTS)
    if change == "mark":
        mark, at = rng.choice("1111_-. @#&/"), rng.choice((0, 0, len(value) // 2, len(value)))
        return value[:at] + mark + value[at:]
    if change == "length":
        return stretched(value, rng.choice(LENGTHS))
    if change == "word" and words:
        return rng.choice(words)
    if change in ("word", "case"):
        return rng.choice((value.upper(), value.lower(), value.title(), value + value[::-1]))
    if change == "look-alike":
        return rng.choice(list(look_alikes(value)))
    odd = rng.choice(_ODD_WORDS)
    return rng.choice((odd, odd, value + odd, odd + value))


def classes(value: Any) -> Sequence[tuple[str, object]]:
    """Bounds are cumulative: a value is in the class of every bound that it passes."""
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
    marks = "".join(
        sorted(set(re.sub(r"[^\0-\x7f]", "é", re.sub(r"\d", "9", re.sub("[A-Za-z]", "", value)))))
    )
    found = [("exact", value[:40]), *(("form", mark) for mark in marks[:4])]
    found += [
        ("form", (value.islower(), value.isupper(), value != value.strip(), value[:1].isalpha()))
    ]
    found += [("form", (value.islower(), value.isupper(), len(value) > LENGTHS[5]))]
    ends = re.sub(
        r"[^\w ]", "-", re.sub(r"\d", "9", re.sub("[A-Za-z]", "a", value[:1] + value[-1:]))
    )
    found += [("form", ("ends", ends if ends.isascii() else "é"))]
    found += [("below", bound) for bound in LENGTHS[:3] if len(value) < bound]
    return found + [("above", bound) for bound in LENGTHS if len(value) >= bound]
