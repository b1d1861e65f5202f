"""`[measure]`: a duration or a size may be any number that keeps its sign, type and unit."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from harness.compare.rule_kind import StagedKind
from harness.formats import tree
from harness.formats.field import Field
from harness.formats.markup import COMMENT
from harness.formats.message import Part
from harness.model.cassette import Exchange
from harness.model.options import SWITCH, option
from harness.model.rules import Rule
from harness.rules import value_shapes
from harness.rules.samples import Sample, values_of

# Unlike a `duration`, which may be a film's, these can only be how long the service took.
_OWN_TIMING = re.compile(
    r"(?i)\b(?:took|(?:processing|execution|query|q|cpu|wall)_?time)(?:_?(?:ms|millis))?\b"
)
# Tenths of a second are more likely a setting, such as a timeout.
_DURATION = re.compile(r"\d\.(?:\d{2,} ?(?:seconds|secs?|s)|\d+ ?ms)\b")


def _is_timing_in_a_comment(field: Field) -> bool:
    """Tell whether a field is the number in a comment such as `<!-- made in 0.002 seconds -->`."""
    found = _DURATION.search(field.text, field.start, field.end + len(" seconds "))
    in_comment = any(each.step == COMMENT for each in field.ancestors())
    return bool(in_comment and found and found.start() < field.end)


def _is_named_timing(name: str, value: str) -> bool:
    return bool(_OWN_TIMING.fullmatch(name) and value_shapes.measurement(value))


def is_own_timing(field: Field) -> bool:
    """Tell whether a field says how long the service took."""
    return _is_named_timing(field.name, field.value) or _is_timing_in_a_comment(field)


def own_timings(body: Part) -> Iterator[Field]:
    """Yield the fields of a body that say how long the service took."""
    if _OWN_TIMING.search(body.text) or _DURATION.search(body.text):  # else it is not parsed
        yield from filter(is_own_timing, tree.leaves(body.root))


@dataclass(frozen=True)
class MeasureOptions:
    whole: bool | None = option(None, SWITCH)


class Measure(StagedKind):
    name, Options = "measure", MeasureOptions
    summary = "a measurement, which keeps its sign, type and unit"

    def check(self, options: MeasureOptions, expected: str, actual: str) -> bool:
        a, b = value_shapes.measurement(expected), value_shapes.measurement(actual)
        if a is None or b is None:
            return False
        return (a.negative, a.unit) == (b.negative, b.unit) and options.whole in (None, b.whole)

    def describe(self, options: MeasureOptions) -> str:
        return "may be any size"

    def could_free(self, options: MeasureOptions, value: str, exchange: Exchange) -> bool:
        return value_shapes.measurement(value) is not None


MEASURE = Measure()


def infer(samples: Sequence[Sample]) -> Rule | None:
    values, name = values_of(samples), samples[0].field.name
    found = [value_shapes.measurement(value) for value in values]
    if not any(
        value_shapes.is_measurement(value, name) or _is_named_timing(name, value)
        for value in values
    ):
        return None
    wholes = {each and each.whole for each in found}
    # Some languages write 3.0 as 3, which a value with few decimals will soon be.
    # Most values decide, not all: one in ten loses a last zero by chance.
    is_fine = 2 * sum(bool(re.search(r"\.\d{3}", v)) for v in values) > len(values)
    keeps_fraction = is_fine or any(re.search(r"\.\d*0(?!\d)", v) for v in values)
    whole = True if wholes == {True} else False if wholes == {False} and keeps_fraction else None
    rule = MEASURE.rule(whole=whole)
    return rule if all(MEASURE.check(rule.options, s.recorded, s.live) for s in samples) else None
