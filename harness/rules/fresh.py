"""`[fresh]`: a token is new each time, and is replaced wherever it comes again."""

from collections.abc import Sequence

from harness.compare.links import is_distinctive
from harness.compare.masking import RuleMatch
from harness.compare.rule_kind import Stage
from harness.formats.field import Kind
from harness.model.rules import Rule
from harness.rules import value_shapes
from harness.rules.ids import UNIQUE_BITS, link
from harness.rules.noise import NOISE
from harness.rules.samples import Sample, by_pass, values_of, was_sent
from harness.rules.shapes import ShapedKind


class Fresh(ShapedKind):
    name, stage, affects_requests = "fresh", Stage.LINKS, True
    summary = "new each time, of this shape, and never the same for two things"

    def predict(self, match: RuleMatch) -> str | None:
        return link(match, anywhere=True)


FRESH = Fresh()


def infer(samples: Sequence[Sample]) -> Rule | None:
    """Return a rule for a token: `fresh` if each is unique, or else `noise`."""
    values = values_of(samples)
    if not all(map(value_shapes.is_opaque, values)) or value_shapes.are_words(values):
        return None
    if samples[0].field.kind in (Kind.BOOLEAN, Kind.NULL):
        return None
    # However short it is, later requests need the live one.
    is_used = all(map(is_distinctive, values)) and was_sent(samples[0], later=True)
    unique = (is_used or value_shapes.bits(values) >= UNIQUE_BITS) and _is_one_to_one(samples)
    return (FRESH if unique else NOISE).narrowest(samples)


def _is_one_to_one(samples: Sequence[Sample]) -> bool:
    for each in by_pass(samples).values():
        pairs = {(sample.recorded, sample.live) for sample in each}
        if not len(pairs) == len({a for a, _ in pairs}) == len({b for _, b in pairs}):
            return False
    return not any(sample.contradicts for sample in samples)
