"""`[noise]`: a value may change, as long as it keeps its shape."""

from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal, InvalidOperation

from harness.compare.masking import RuleMatch
from harness.model.options import NUMBER, option
from harness.model.rules import Rule
from harness.rules.samples import Sample
from harness.rules.shapes import Shape, ShapedKind, all_keep_shape, keeps_shape


@dataclass(frozen=True)
class NoiseOptions(Shape):
    tolerance: float | None = option(None, NUMBER)

    def holds(self, expected: str, actual: str) -> bool:
        if not super().holds(expected, actual):
            return False
        if self.tolerance is None or self.shape in ("timestamp", "uuid", "hex"):
            return True
        try:
            return abs(Decimal(expected) - Decimal(actual)) <= Decimal(str(self.tolerance))
        except InvalidOperation:
            return False


class Noise(ShapedKind):
    name, Options, is_fallback = "noise", NoiseOptions, True
    summary = "varies, and nothing stricter explains it"

    def check(self, options: NoiseOptions, expected: str, actual: str) -> bool:
        # Only `predict` knows a counter's last value.
        return options.shape != "counter" and options.holds(expected, actual)

    def predict(self, match: RuleMatch) -> str | None:
        kept = keeps_shape(match.rule, match.expected, match.actual)
        is_right = kept and (match.options.shape != "counter" or _rises(match))
        return match.actual if is_right else None

    def describe(self, options: NoiseOptions) -> str:
        return "may be any value of the shape"


NOISE = Noise()


def _rises(match: RuleMatch) -> bool:
    """Tell whether the replica's number rose, if the oracle's did."""
    counters, place = match.scenario.counters, (match.rule.name, match.pair.path)
    last, now = counters.get(place), (int(match.expected), int(match.actual))
    counters[place] = now
    return last is None or now[0] <= last[0] or now[1] > last[1]


def infer_timestamp(samples: Sequence[Sample]) -> Rule | None:
    """Return the last resort for a time that follows no clock."""
    rule = NOISE.rule(shape="timestamp")
    return rule if all_keep_shape(rule, samples) else None
