"""`[ids]`: the replica chooses its own id, which later requests and answers must then repeat."""

from collections.abc import Sequence
from dataclasses import dataclass

from harness.compare import resources
from harness.compare.links import is_distinctive
from harness.compare.masking import RuleMatch
from harness.compare.pairing import as_parsed
from harness.compare.rule_kind import Stage, with_options
from harness.formats import tree
from harness.formats.field import Kind
from harness.formats.message import TARGET, Part, parts_of
from harness.model.rules import Rule
from harness.rules import value_shapes
from harness.rules.samples import Sample, is_named_id, values_of
from harness.rules.shapes import Shape, ShapedKind, keeps_shape
from harness.secrets.names import snake

UNIQUE_BITS = 19  # with fewer, two values are the same by chance too often
_TOO_LONG_TO_COUNT = 16  # characters


@dataclass(frozen=True)
class IdOptions(Shape):
    used_as: tuple[str, ...] = ()  # further names of fields that hold the id


class Ids(ShapedKind):
    name, stage, affects_requests, is_id = "ids", Stage.LINKS, True, True
    Options = IdOptions
    summary = "an id, which later requests and answers repeat"

    def predict(self, match: RuleMatch) -> str | None:
        return link(match, tuple(map(snake, match.options.used_as)))


IDS = Ids()


def link(match: RuleMatch, used_as: tuple[str, ...] = (), *, anywhere: bool = False) -> str | None:
    """Link the recorded value to the replica's, and return the one that the replica must have."""
    if not keeps_shape(match.rule, match.expected, match.actual):
        return _wrong_length(match) if match.scenario.names_lengths else None
    field, live = as_parsed(match.pair.recorded, match.part), match.pair.live.value
    due = match.scenario.links.bind(field, live, match.request, used_as, anywhere=anywhere)
    if due is None and match.pair.live.kind is Kind.NUMBER and field.value != live:
        return field.value
    return due or f"(not {live} again)"


def _wrong_length(match: RuleMatch) -> str | None:
    """Spell out both lengths, if they alone are wrong in values too long for a reader to count."""
    a, b, fields = match.expected, match.actual, (match.pair.recorded, match.pair.live)
    is_text = all(field.kind is not Kind.NUMBER for field in fields)
    is_long = min(len(a), len(b)) >= _TOO_LONG_TO_COUNT and len(a) != len(b)
    if is_text and is_long and keeps_shape(match.rule, a, b[: len(a)] + a[len(b) :]):
        return f"({len(fields[0].value)} characters, not {len(fields[1].value)})"
    return None


def infer(samples: Sequence[Sample], copies: Sequence[Sample]) -> Rule | None:
    """Return a rule for ids that are too short to be told from any other value."""
    values = values_of(samples)
    short = all(map(str.isdigit, values)) or not all(map(is_distinctive, values))
    short = short or value_shapes.bits(values) < UNIQUE_BITS
    if not (short and all(is_named_id(s) or s.field.is_key for s in samples)):
        return None
    rule = IDS.narrowest(samples)
    recorded = {sample.recorded for sample in samples}
    names = {snake(copy.field.name) for copy in copies if copy.recorded in recorded}
    for sample in list({sample.occurrence: sample for sample in samples}.values())[:3]:
        names |= _own_name_in_requests(sample) | _collections_in_paths(sample)
    return rule and with_options(rule, used_as=tuple(sorted(names)))


def _own_name_in_requests(sample: Sample) -> set[str]:
    """Return the resource's name if a later request sends the id under it, as in `"order": 7`."""
    thing = resources.thing_of(sample.field, sample.site.exchange.request)
    later = sample.site.cassette.exchanges[sample.site.index + 1 :]
    parts = (part for exchange in later for part in parts_of(exchange.request))
    leaves = (x for p in parts if thing and thing in p.text.lower() for x in tree.leaves(p.root))
    return {thing for leaf in leaves if (snake(leaf.name), leaf.value) == (thing, sample.recorded)}


def _collections_in_paths(sample: Sample) -> set[str]:
    """Return `order` if `POST /orders/bulk` made the id, and a later path is `/orders/7`."""
    request = sample.site.exchange.request
    made = resources.thing_of(sample.field, request)
    own = {resources.noun(segment) for segment in request.route.rpartition("*")[2].split("/")[1:]}
    later = (each.request for each in sample.site.cassette.exchanges[sample.site.index + 1 :])
    things = {
        resources.thing_of(leaf, each)
        for each in later
        if sample.recorded in each.target
        for leaf in tree.leaves(Part(TARGET, each.target).root)
        if leaf.is_segment and leaf.value == sample.recorded
    }
    return {thing for thing in things & own if thing and not resources.may_be(thing, made)}
