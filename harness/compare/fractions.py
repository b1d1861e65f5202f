"""Tell a time whose fraction of a second is short by chance from one of another precision.

Go and PostgreSQL drop a fraction's trailing zeros, so one time in a thousand looks like one of
the next coarser precision. That is believed only of a side that has shown the finer one.
"""

import re
from collections import Counter
from collections.abc import Hashable

_ISO = re.compile(r"\d{4}-\d\d-\d\d[T ]\d\d:\d\d:\d\d\.(\d{1,9})(?!\d)", re.ASCII)
_GROUP = 3  # digits from one precision to the next
_RARE = 100  # times of the finer precision for each short one, beyond the first
_MOST = 10_000  # counts that are kept, since live traffic has no end of routes


class Fractions:
    def __init__(self) -> None:
        self._shown: Counter[Hashable] = Counter()  # times, by place, side and precision
        self._short: dict[Hashable, set[str]] = {}
        self._is_trimmed = False

    def padded(self, place: Hashable, recorded: str, live: str) -> tuple[str, str]:
        """Return both times, and give back its zeros to one that has lost them by chance."""
        a, b = _ISO.match(recorded), _ISO.match(live)
        if not (a and b):
            return recorded, live
        if len(self._shown) > _MOST:
            self._shown, self._short = Counter(), {}
        self._is_trimmed |= bool(len(a[1]) % _GROUP or len(b[1]) % _GROUP)
        precisions = [_precision(a), _precision(b)]
        self._shown.update((place, side, each) for side, each in enumerate(precisions))
        if abs(precisions[0] - precisions[1]) != 1:
            return recorded, live
        side = int(precisions[1] < precisions[0])
        found, key = (a, b)[side], (place, side, max(precisions))
        short = self._short.get(key, set()) | {found.string}
        if len(short) > 1 + self._shown[key] // _RARE:
            return recorded, live
        self._short[key] = short
        if not (self._is_trimmed and self._shown[key]) or found[1].endswith("0"):
            return recorded, live
        whole = _with_zeros(found, max(precisions) * _GROUP)
        return (recorded, whole) if side else (whole, live)


class OracleFractions(Fractions):
    """Takes every short live time for chance, since it comes from the oracle itself."""

    def padded(self, place: Hashable, recorded: str, live: str) -> tuple[str, str]:
        return super().padded(place, recorded, restored(recorded, live))


class AnyFractions(Fractions):
    """Compares no precision, for two answers of one service."""

    def padded(self, place: Hashable, recorded: str, live: str) -> tuple[str, str]:
        a, b = _ISO.match(recorded), _ISO.match(live)
        return (_with_zeros(a, 9), _with_zeros(b, 9)) if a and b else (recorded, live)


def restored(recorded: str, live: str) -> str:
    """Return the live time with the zeros that it may have lost, or else as it is."""
    a, b = _ISO.match(recorded), _ISO.match(live)
    is_short = a and b and _precision(a) - _precision(b) == 1 and not b[1].endswith("0")
    return _with_zeros(b, len(a[1])) if a and b and is_short else live


def _precision(found: re.Match[str]) -> int:
    return -(-len(found[1]) // _GROUP)


def _with_zeros(found: re.Match[str], digits: int) -> str:
    text = found.string
    return text[: found.start(1)] + found[1].ljust(digits, "0") + text[found.end() :]
