"""List, by a field's kind, the values on which languages, validators and column types disagree."""

import re
from collections.abc import Callable, Iterator
from datetime import date, timedelta
from enum import Enum, auto
from itertools import islice
from typing import Any

from harness.search.checks.check import ABSENT, Rank

Change = tuple[str, Callable[[Any], Any], Rank]
LIKELY, POSSIBLE, RARE = Rank.LIKELY, Rank.POSSIBLE, Rank.RARE
# After these a field holds nothing, so they show only where it held something.
EMPTYING = ("null", "absent", "empty", "zero", "false")
OTHER_CASE = "in other letter case"
ODD_CHARACTERS = "with accents, an emoji and markup"
# Few services refuse the first, or accept the second. A replica that does is asked about first.
USUALLY_VALID: tuple[str, ...] = (
    "with a plus",
    ODD_CHARACTERS,
    "in a zone behind UTC",
    "at its longest, in emoji",
)
USUALLY_INVALID: tuple[str, ...] = (
    "on a day that does not exist",
    "without an @",
    "naming nothing",
    "negative",
    "as an unknown word",
    "as the text `false`",
    "with a fraction",
)


class ValueKind(Enum):
    BOOLEAN = auto()
    INTEGER = auto()
    DECIMAL = auto()
    DATE = auto()
    TIMESTAMP = auto()
    EMAIL = auto()
    LIST = auto()
    TEXT = auto()
    OTHER = auto()


_SPELLINGS = {
    ValueKind.INTEGER: r"-?\d{1,15}",
    ValueKind.DECIMAL: r"-?\d{1,15}\.\d+",
    ValueKind.DATE: r"[12]\d{3}-\d\d-\d\d",
    ValueKind.TIMESTAMP: r"[12]\d{3}-\d\d-\d\d[T ]\d\d:\d\d.*",
    ValueKind.EMAIL: r"[^@\s]+@[^@\s]+",
}
_TYPES = {bool: ValueKind.BOOLEAN, int: ValueKind.INTEGER, float: ValueKind.DECIMAL}
TIMES = (ValueKind.DATE, ValueKind.TIMESTAMP)
NUMBERS = (ValueKind.INTEGER, ValueKind.DECIMAL)


def kind_of(value: Any) -> ValueKind:
    if not isinstance(value, str):
        return (
            ValueKind.LIST if isinstance(value, list) else _TYPES.get(type(value), ValueKind.OTHER)
        )
    spelt = (kind for kind, pattern in _SPELLINGS.items() if re.fullmatch(pattern, value, re.ASCII))
    return next(spelt, ValueKind.TEXT)


def days_later(value: str, days: int) -> str:
    try:
        return (date.fromisoformat(value[:10]) + timedelta(days)).isoformat() + value[10:]
    except ValueError:
        return value


def number_like(value: Any, text: str) -> Any:
    """Return a number as text where the field holds text."""
    return text if isinstance(value, str) else float(text) if "." in text else int(text)


def other_case(text: str) -> str:
    return text.upper() if text != text.upper() else text.lower()


def distinct(value: Any, number: int) -> Any:
    """Return a text of the same form that no other number gives."""
    if kind_of(value) is ValueKind.EMAIL:
        return value.replace("@", f"{number}@")
    if value[-1:].isdigit():
        return value[: -len(str(number))] + str(number) if len(value) > 3 else f"{value}{number}"
    letters = "".join(chr(ord("a") + int(digit)) for digit in str(number))
    return value + (letters.upper() if value.isupper() else letters)


def _always(value: Any) -> Callable[[Any], Any]:
    return lambda _: value


def _number(text: str) -> Callable[[Any], Any]:
    return lambda value: number_like(value, text)


def _with_fraction(digits: str) -> Callable[[Any], Any]:
    return lambda value: number_like(value, f"{str(value).partition('.')[0]}.{digits}")


def _at(time: str) -> Callable[[Any], Any]:
    return lambda value: f"{value[:10]}{value[10:11] or 'T'}{time}"


def _of_text() -> Iterator[Change]:
    yield "empty", _always(""), LIKELY
    yield "with blanks around it", lambda v: f" {v} ", LIKELY
    yield ODD_CHARACTERS, lambda v: f"{v[:4]} Éßİ😀e\u0301<b>&'\"\\", LIKELY
    yield "blank", _always("   "), LIKELY
    yield OTHER_CASE, other_case, LIKELY
    yield "with an accent", lambda v: f"{v[:9]}é", POSSIBLE
    yield "with inner blanks and a line break", lambda v: f"{v[:4]}  a\r\nb", POSSIBLE
    yield "ending in a line break", lambda v: f"{v}\n", POSSIBLE
    yield "with a no-break space", lambda v: f"{v}\u00a0", POSSIBLE
    yield "as `0`", _always("0"), POSSIBLE
    yield "as a number", _always(12), RARE


def _of_emails() -> Iterator[Change]:
    yield OTHER_CASE, other_case, LIKELY
    yield "with blanks around it", lambda v: f" {v} ", LIKELY
    yield "empty", _always(""), LIKELY
    yield "with a plus", lambda v: v.replace("@", "+a@"), LIKELY
    yield "without a dot in its domain", lambda v: v.partition("@")[0] + "@localhost", POSSIBLE
    yield "without an @", lambda v: v.replace("@", "."), POSSIBLE
    yield "with an accent", lambda v: f"é{v}", POSSIBLE


def _of_numbers(kind: ValueKind) -> Iterator[Change]:
    yield "zero", _number("0"), LIKELY
    if kind is ValueKind.DECIMAL:
        # Half up against half to even; against binary floats; and rounding against cutting.
        for digits in ("125", "005", "675", "999", "25", "5"):
            rank = LIKELY if digits in ("125", "005") else POSSIBLE
            yield "with a fraction to round", _with_fraction(digits), rank
        yield "with cents that a float lacks", _number("19.99"), LIKELY
        yield "with more digits than a float holds", _number("1234567.89"), POSSIBLE
        yield "as a whole number", _number("7"), POSSIBLE
    else:
        yield "with a fraction", _with_fraction("5"), LIKELY
        yield "as an odd number", _number("3"), LIKELY
        yield "ending in .0", _with_fraction("0"), POSSIBLE
    yield "negative", _number("-1"), LIKELY
    yield "of another type", lambda v: float(v) if isinstance(v, str) else str(v), LIKELY
    yield "over 32 bits", _number(str(2**31)), POSSIBLE
    yield "over 53 bits", _number(str(2**53 + 1)), RARE


def _of_times(kind: ValueKind) -> Iterator[Change]:
    yield "in a zone ahead of UTC", _at("00:30:00+05:30"), LIKELY
    if kind is ValueKind.TIMESTAMP:
        yield "in a zone behind UTC", _at("23:30:00-08:00"), LIKELY
        yield "with a fraction of a second", _at("10:15:59.999600Z"), LIKELY
        yield "without a zone", _at("10:15:00"), LIKELY
        yield "as a date alone", lambda v: v[:10], POSSIBLE
    yield "on a day that does not exist", lambda v: f"{v[:4]}-02-30{v[10:]}", LIKELY
    yield "empty", _always(""), LIKELY
    yield "on a leap day", lambda v: f"2028-02-29{v[10:]}", POSSIBLE
    yield "at the end of a month", lambda v: f"{v[:4]}-12-31{v[10:]}", POSSIBLE
    yield "without leading zeros", lambda v: v[:10].replace("-0", "-") + v[10:], POSSIBLE
    yield "before 1970", lambda v: f"1969{v[4:]}", RARE
    yield "after 2038", lambda v: f"2040{v[4:]}", RARE


def _of_lists(value: list[Any]) -> Iterator[Change]:
    yield "empty", _always([]), LIKELY
    yield "with an item twice", lambda v: [*v, *v[:1]], LIKELY
    if value and all(isinstance(item, str) for item in value):
        yield "out of order", lambda v: ["zeta", *v, "alpha"], LIKELY
        yield OTHER_CASE, lambda v: [*v, other_case(v[0])], LIKELY
        yield "with a comma and blanks", lambda v: [f" {v[0]}, b "], LIKELY
        yield "with an empty item", lambda v: [*v, ""], POSSIBLE


def changes_for(value: Any, *, is_choice: bool = False, is_id: bool = False) -> Iterator[Change]:
    """Yield the changes to try in a field. A *choice* takes only a few fixed words."""
    kind = kind_of(value)
    yield "null", _always(None), LIKELY
    yield "absent", _always(ABSENT), LIKELY
    if is_id and kind is ValueKind.LIST:
        yield from islice(_of_lists(value), 2)  # empty, and with one twice
        yield "out of order", lambda v: v[::-1], LIKELY
    elif is_id and (kind in NUMBERS or isinstance(value, str)):
        yield (
            "naming nothing",
            _number("999999") if kind in NUMBERS else lambda v: distinct(v, 999),
            LIKELY,
        )
    elif is_choice:
        yield OTHER_CASE, other_case, LIKELY
        yield "empty", _always(""), POSSIBLE
        yield "as an unknown word", _always("unheard"), POSSIBLE
    elif kind is ValueKind.BOOLEAN:
        yield "false", _always(False), LIKELY
        yield "true", _always(True), LIKELY
        yield "as the text `false`", _always("false"), LIKELY
        yield "as a number", _always(0), POSSIBLE
    elif kind in NUMBERS:
        if isinstance(value, str) and value.isdigit():  # it may be a postcode
            yield "with a leading zero", lambda v: f"0{v[1:]}", LIKELY
        yield from _of_numbers(kind)
    elif kind in TIMES:
        yield from _of_times(kind)
    elif kind is ValueKind.LIST:
        yield from _of_lists(value)
    elif kind is not ValueKind.OTHER:
        yield from _of_emails() if kind is ValueKind.EMAIL else _of_text()
