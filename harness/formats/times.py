"""Parse and rewrite timestamps, in the formats that services commonly use."""

import calendar
import re
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from functools import lru_cache

_MONTHS = "Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec"
TIME_OF_DAY = "time of day"
_YEAR, _DAY = r"(?P<year>[12]\d{3})", r"(?P<day>0[1-9]|[12]\d|3[01])"
_MONTH = r"(?P<month>0[1-9]|1[0-2])"
_ANY_DAY = r"(?P<day>[12]\d|3[01]|0?[1-9])"
_MONTH_NAME = rf"(?P<month>(?:{_MONTHS})[a-z]{{0,6}}\.?)"
_WEEKDAY = r"(?:(?P<weekday>[A-Z][a-z]{2}), )?"
_SECONDS = r"(?P<second>[0-6]\d)(?:[.,](?P<fraction>\d{1,12}))?"
_TIME = rf"(?P<hour>[01]\d|2[0-3]):(?P<minute>[0-5]\d)(?::{_SECONDS})?"
_ZONE = r"(?P<zone>Z| ?[+-]\d\d(?::?\d\d)?| GMT| UTC)?"
_AT = r",? (?:at )?"
_HALF_DAY = (
    r"(?P<hour>1[0-2]|0?[1-9])(?::(?P<minute>[0-5]\d))?(?::(?P<second>[0-5]\d))?"
    r" (?P<half>[ap]\.m\.|[AP]M|[ap]m)"
)
# Where two patterns read one text, as with 03/04/2026, both readings count.
_PATTERNS = {
    "iso": rf"{_YEAR}[-/]{_MONTH}[-/]{_DAY}(?:[T ]{_TIME}{_ZONE})?",
    "compact": rf"{_YEAR}{_MONTH}{_DAY}T(?P<hour>[0-2]\d)(?P<minute>[0-5]\d){_SECONDS}{_ZONE}",
    "digits": rf"{_YEAR}{_MONTH}{_DAY}(?P<hour>[01]\d|2[0-3])(?P<minute>[0-5]\d){_SECONDS}Z?",
    "spoken, day first": rf"{_ANY_DAY} {_MONTH_NAME} {_YEAR}{_AT}{_HALF_DAY}",
    "http": rf"{_WEEKDAY}{_ANY_DAY}[ /-]{_MONTH_NAME}[ /-]{_YEAR}(?:(?:{_AT}|:){_TIME}{_ZONE})?",
    "time first": rf"{_TIME}, {_ANY_DAY} {_MONTH_NAME} {_YEAR}",
    "spoken": rf"{_MONTH_NAME} {_ANY_DAY}, {_YEAR}{_AT}{_HALF_DAY}",
    "spoken date": rf"{_MONTH_NAME} {_ANY_DAY}, {_YEAR}(?:{_AT}{_TIME}{_ZONE})?",
    "ctime": rf"(?P<weekday>[A-Z][a-z]{{2}}) {_MONTH_NAME}  ?{_ANY_DAY} {_TIME}{_ZONE} {_YEAR}",
    "spoken, in digits": rf"(?P<month>1[0-2]|0?[1-9])/{_ANY_DAY}/{_YEAR}{_AT}{_HALF_DAY}",
    "day first": rf"{_DAY}[./]{_MONTH}[./]{_YEAR}(?:,? {_TIME}{_ZONE})?",
    TIME_OF_DAY: rf"(?P<hour>[01]\d|2[0-3]):(?P<minute>[0-5]\d):{_SECONDS}(?![:\d])",
    "month first": rf"{_MONTH}/{_DAY}/{_YEAR}(?:,? {_TIME}{_ZONE})?",
}
_COMPILED = {name: re.compile(pattern, re.ASCII) for name, pattern in _PATTERNS.items()}
WRITTEN = "(?=[0-9A-Z])(?:{})".format(
    "|".join(re.sub(r"\(\?P<\w+>", "(?:", pattern) for pattern in _PATTERNS.values())
)
YEAR = re.compile(r"20\d\d")  # far quicker to look for
_UNIX = re.compile(r"([12]\d{9})((?:\d{3}){0,3})(\.\d+)?", re.ASCII)

_LONGEST = 100  # characters
MINUTE, HOUR, DAY = 60, 3600, 86_400


@dataclass(frozen=True, slots=True)
class Moment:
    seconds: float  # since 1970; a time with no zone is taken as UTC
    precision: float  # seconds
    layout: str  # equal for two times of the same format, zone and precision
    zoned: bool = True

    @property
    def is_instant(self) -> bool:
        return self.precision <= 1 and not self.layout.startswith(TIME_OF_DAY)

    def near(self, instant: float) -> "Moment":
        """Move a time of day to the day that brings it nearest to `instant`."""
        days = round((instant - self.seconds) / DAY) if self.layout.startswith(TIME_OF_DAY) else 0
        return replace(self, seconds=self.seconds + days * DAY) if days else self


def readings(text: str) -> list[Moment]:
    return list(_readings(text)) if len(text) < _LONGEST else []


@lru_cache(maxsize=256)  # a stored time comes again with each read
def _readings(text: str) -> list[Moment]:
    if found := _COMPILED["iso"].fullmatch(text):  # the commonest, and no other reads it
        return [_moment("iso", found)]
    if unix := _UNIX.fullmatch(text):
        fraction = unix[2] + (unix[3] or "")[1:]
        layout = f"unix {len(unix[2])}{'.' if unix[3] else ''}"
        return [Moment(float(f"{unix[1]}.{fraction}"), _precision(fraction), layout)]
    matches = ((name, pattern.fullmatch(text)) for name, pattern in _COMPILED.items())
    return [_moment(name, found) for name, found in matches if found]


def _precision(fraction: str) -> float:
    """Return a fraction's precision in seconds. Some count whole ones, yet write `.000`."""
    return 10.0 ** -len(fraction) if fraction.strip("0") else 1.0


def _moment(name: str, found: re.Match[str]) -> Moment:
    part = {"year": "1970", "month": "1", "day": "1"}
    part |= {key: value for key, value in found.groupdict().items() if value}
    month = part["month"]
    number = int(month) if month.isdigit() else _MONTHS.split("|").index(month[:3]) + 1
    hour, minute, second = (int(part.get(key, 0)) for key in ("hour", "minute", "second"))
    if "half" in part:
        hour = hour % 12 + 12 * (part["half"][0] in "pP")
    seconds = calendar.timegm((int(part["year"]), number, int(part["day"]), hour, minute, second))
    zone, fraction = part.get("zone", ""), part.get("fraction", "")
    precision = _precision(fraction) if "second" in part else MINUTE if "hour" in part else DAY
    # Names and a trimmed fraction vary in length; what separates the numbers does not.
    marks = "" if "half" in part else re.sub(r"[A-Z][a-z]+\.?|\d+", "_", found[0])
    layout = f"{name} {marks} {zone} {-(-len(fraction) // 3)}"
    return Moment(seconds - _ahead(zone) + float(f"0.{fraction}"), precision, layout, bool(zone))


def rewritten(text: str, moment: Moment, seconds: float) -> str:
    """Write another time in the format of `text`."""
    if unix := _UNIX.fullmatch(text):
        fraction = f"{seconds % 1:.9f}"[2:]
        tail = f".{fraction[: len(unix[3]) - 1]}" if unix[3] else ""
        return f"{int(seconds)}{fraction[: len(unix[2])]}{tail}"
    matches = ((name, pattern.fullmatch(text)) for name, pattern in _COMPILED.items())
    found = next(found for name, found in matches if found and _moment(name, found) == moment)
    then = datetime.fromtimestamp(seconds + _ahead(found.groupdict().get("zone") or ""), UTC)
    half, month = found.groupdict().get("half"), found.groupdict().get("month", "1")
    words = {
        "year": f"{then:%Y}",
        "month": f"{then:%m}" if month.isdigit() else _MONTHS.split("|")[then.month - 1],
        "day": f"{then:%d}",
        "hour": f"{then:%I}" if half else f"{then:%H}",
        "minute": f"{then:%M}",
        "second": f"{then:%S}",
        "fraction": f"{then:%f}000000"[: len(found.groupdict().get("fraction") or "")],
        "half": "PM" if then.hour >= 12 else "AM",
        "weekday": f"{then:%a}",
    }
    for key in sorted(filter(found.groupdict().get, words), key=found.start, reverse=True):
        text = text[: found.start(key)] + words[key] + text[found.end(key) :]
    return text


def _ahead(zone: str) -> int:
    digits = "".join(filter(str.isdigit, zone)).ljust(4, "0")
    return (int(digits[:2]) * HOUR + int(digits[2:]) * MINUTE) * (-1 if "-" in zone else 1)
