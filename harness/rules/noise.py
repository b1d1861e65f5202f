"""`[noise]`: a value may change, as long as it keeps its shape."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal, InvalidOperation

from harness.compare.masking import RuleMatch
from harness.formats.field import Kind
from harness.model.options import NUMBER, option
from harness.model.rules import Rule
from harness.rules import value_shapes
from harness.rules.samples import Sample, histories, is_named_id, values_of
from harness.rules.shapes import SHAPES, Shape, ShapedKind, all_keep_shape, keeps_shape

_CLOSE = 0.2  # of a number's size, within which it jitters
_MARGIN = 5  # times the range of a few samples, which is seldom the whole range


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
        is_near = options.shape == "number"
        return "may be any number nearby" if is_near else "may be any value of the shape"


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


def is_jitter(samples: Sequence[Sample]) -> bool:
    """Tell whether a number stays close to its size. A duration does not, on another machine."""
    first = samples[0].field
    names = (each.name for each in first.lineage())
    if first.kind is Kind.TOKEN or any(map(value_shapes.names_measurement, names)):
        return False
    if not all(map(SHAPES["number"].fullmatch, values_of(samples))) or is_named_id(samples[0]):
        return False
    return all(spread <= _CLOSE * size for spread, size in _spreads(samples))


def _spreads(samples: Sequence[Sample]) -> Iterator[tuple[float, float]]:
    """Yield, for each place, how far its numbers lie apart, and the size of the least."""
    for numbers in ([float(value) for value in seen] for seen in histories(samples)):
        yield max(numbers) - min(numbers), min(map(abs, numbers))


def infer_jitter(samples: Sequence[Sample]) -> Rule | None:
    """Return a rule that keeps a number within a few times the range that it was seen in."""
    if not is_jitter(samples):
        return None
    widest = max(min(_MARGIN * spread, size / 2) for spread, size in _spreads(samples))
    tolerance = float(f"{widest:.2g}")
    rule = NOISE.rule(shape="number", tolerance=tolerance)
    return rule if math.isfinite(tolerance) and all_keep_shape(rule, samples) else None
