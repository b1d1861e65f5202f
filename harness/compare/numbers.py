"""Numbers that vary: counters and measurements."""

import re
from dataclasses import dataclass

from harness.model.rules import Rule

_WHOLE = re.compile(r"0|-?[1-9]\d{0,30}")
_MEASUREMENT = re.compile(
    r"(?P<sign>-?)(?:0|[1-9]\d*)(?P<fraction>\.\d+)?(?P<power>[eE][-+]?\d{1,3})?"
    r"(?P<unit> ?(?:[mnu]|\xc2\xb5)?s| ?sec| ?[kKMGT]i?[bB]| ?B|%)?"
)


def is_whole(text: str) -> bool:
    return _WHOLE.fullmatch(text) is not None


@dataclass(frozen=True, slots=True)
class Measurement:
    negative: bool
    whole: bool
    unit: str


def measurement(text: str) -> Measurement | None:
    found = _MEASUREMENT.fullmatch(text)
    if found is None or (found["power"] and not found["fraction"] and "-" not in found["power"]):
        return None  # `12e45` is more likely hex
    whole = not (found["fraction"] or found["power"])
    return Measurement(bool(found["sign"]), whole, found["unit"] or "")


def measures_alike(rule: Rule, recorded: str, live: str) -> bool:
    expected, actual = measurement(recorded), measurement(live)
    if not (expected and actual) or (expected.negative, expected.unit) != (
        actual.negative,
        actual.unit,
    ):
        return False
    return rule.whole in (None, actual.whole)


class Counters:
    """Follows one scenario. Fields of one name are one counter, whatever their route."""

    def __init__(self) -> None:
        self._last: dict[object, tuple[int, int]] = {}

    def miss(self, rule: Rule, name: str, recorded: int, live: int) -> int | None:
        """None if it moved as the oracle's did; else where it should be. It may start anywhere."""
        last = self._last.get(name)
        self._last[name] = recorded, live
        if last is None:
            return recorded if live < 0 <= recorded else None
        step, moved = recorded - last[0], live - last[1]
        right = moved == step if rule.same_steps else step == 0 or step * moved > 0
        return None if right else last[1] + step

    def rises(self, place: object, recorded: int, live: int) -> bool:
        """For `shape = "counter"`, which must only rise where the oracle's did."""
        last = self._last.get(place)
        self._last[place] = recorded, live
        return last is None or recorded <= last[0] or live > last[1]
