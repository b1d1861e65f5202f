"""`[fresh]`: a token is new each time, and is replaced wherever it comes again."""

from collections.abc import Sequence
from dataclasses import dataclass

from harness.compare.links import is_distinctive
from harness.compare.masking import RuleMatch
from harness.compare.rule_kind import Stage, with_options
from harness.formats.field import Kind
from harness.model.rules import Rule
from harness.rules import value_shapes
from harness.rules.ids import UNIQUE_BITS, link
from harness.rules.noise import NOISE
from harness.rules.samples import Sample, by_pass, values_of, was_sent
from harness.rules.shapes import Shape, ShapedKind
from harness.secrets.names import names_digest

_NEVER_TWICE = 60  # bits, with which no run sees one value twice by chance


@dataclass(frozen=True)
class FreshOptions(Shape):
    unique: bool = False  # across scenarios too


class Fresh(ShapedKind):
    name, stage, affects_requests = "fresh", Stage.LINKS, True
    Options = FreshOptions
    summary = "new each time, of this shape, and never the same for two things"

    def predict(self, match: RuleMatch) -> str | None:
        due, given = link(match, anywhere=True), match.scenario.given
        if match.options.unique and given is not None and due == match.actual:
            is_new = given.setdefault(match.actual, match.expected) == match.expected
            return due if is_new else "(a value that no other scenario had)"
        return due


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
    rule = (FRESH if unique else NOISE).narrowest(samples)
    return with_options(rule, unique=True) if rule and unique and _never_repeats(samples) else rule


def _never_repeats(samples: Sequence[Sample]) -> bool:
    """Tell whether several scenarios showed that no value comes twice. A digest may, some day."""
    pairs = {(sample.recorded, sample.live) for sample in samples}
    scenarios = {sample.recorded: sample.site.cassette.name for sample in samples}.values()
    is_digest = any(names_digest(each.field.name) or names_digest(each.part) for each in samples)
    is_large = value_shapes.bits(values_of(samples)) >= _NEVER_TWICE
    is_distinct = len(pairs) == len({live for _, live in pairs})
    return len(set(scenarios)) > 1 and is_large and is_distinct and not is_digest


def _is_one_to_one(samples: Sequence[Sample]) -> bool:
    for each in by_pass(samples).values():
        pairs = {(sample.recorded, sample.live) for sample in each}
        if not len(pairs) == len({a for a, _ in pairs}) == len({b for _, b in pairs}):
            return False
    return not any(sample.contradicts for sample in samples)
