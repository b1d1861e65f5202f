"""Apply the rules about single values: may the replica's stand where the oracle's did?

Where it may not, the recorded field gets the value that the rule predicted, so that the difference
which is then shown is the real one.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from harness.compare import layouts
from harness.compare.answer_parts import AnswerParts
from harness.compare.clocks import Timeline
from harness.compare.fractions import Fractions
from harness.compare.links import Links, fits_bare
from harness.compare.pairing import Pair, pairs
from harness.compare.rule_kind import Stage, kind_of
from harness.compare.usage import Usages
from harness.formats import editing
from harness.formats.editing import Edit
from harness.formats.field import Field, Kind
from harness.formats.finder import Finder
from harness.formats.message import Part, parts_of
from harness.model.cassette import Exchange
from harness.model.http import Request
from harness.model.rules import Rule

_RECENT = 100  # requests


@dataclass(slots=True)
class Comparison:
    """Holds the two answers of one exchange, while rules move the recorded one."""

    exchange: Exchange
    oracle: AnswerParts
    replica: AnswerParts
    value_rules: list[Rule]  # those that apply to it, in their order
    scenario: "Masks"

    def live_key(self, key: Field) -> str | None:
        """Return the replica's value for a recorded key that is a linked id."""
        links = self.scenario.links
        link = links.link_for(key, self.exchange.request) if links else None
        return link.live if link else None


@dataclass(frozen=True, slots=True)
class RuleMatch:
    """Holds one value that a rule selects, on both sides."""

    rule: Rule
    pair: Pair
    part: Part  # the recorded one
    request: Request
    expected: str
    actual: str
    scenario: "Masks"

    @property
    def options(self) -> Any:
        return self.rule.options


def is_value_rule(rule: Rule) -> bool:
    return kind_of(rule).stage in (Stage.LINKS, Stage.VALUES)


class Masks:
    """Applies value rules through one scenario, and remembers its ids, times and counters."""

    def __init__(self, links: Links, usage: Usages, noise: list[RuleMatch] | None = None) -> None:
        self.links, self.usage = links, usage
        self.timeline = Timeline()
        self.counters: dict[object, tuple[int, int]] = {}  # each one's last recorded and live value
        self.requests: list[Request] = []  # as recorded
        self._sent: set[str] = set()
        self.in_accepted = False
        # In all scenarios of the run: the recorded value for which each fresh one was given.
        self.given: dict[str, str] | None = None
        self.fractions = Fractions()  # which may be those of all scenarios of the run
        self.names_lengths = True  # in place of a long id that is wrong in nothing else
        self.noise = noise  # if given, it gets each value that a noise rule let through

    def forget_the_past(self) -> None:
        self.counters = {}
        if len(self.requests) > 2 * _RECENT:
            del self.requests[:-_RECENT]
            self._sent.clear()
            self.timeline.thin_out()

    def edits(self, rule: Rule, comparison: Comparison) -> list[Edit]:
        """Return the edits that one rule makes in the recorded part."""
        name, kind = rule.part, kind_of(rule)
        a, b = comparison.oracle.parts[name], comparison.replica.parts[name]
        # A rule for a whole header is the commonest, and seldom needs fields.
        is_plain = not (rule.json or rule.field or rule.pattern) and self.noise is None
        if is_plain and "\n" not in a + b and kind.check(rule.options, a, b):
            self.usage.note(rule.label, a, b)
            return [Edit(0, len(a), b)]
        part, request = comparison.oracle.part(name), comparison.exchange.request
        live, path = comparison.replica.part(name), rule.json or rule.field
        is_simple = path and not rule.pattern and self.noise is None
        if (
            is_simple
            and getattr(kind, "reads_one_value", False)
            and (known := layouts.paired(path, part, live)) is not None
        ):
            found: Iterable[Pair] = (Pair(old, new, (*own, 0)) for old, new, own in known)
        else:
            found = pairs(rule, part, live, comparison.live_key)
        return [edit for pair in found if (edit := self._edit(rule, pair, part, request))]

    def _edit(self, rule: Rule, pair: Pair, part: Part, request: Request) -> Edit | None:
        expected, actual = pair.recorded, pair.live
        a, b = (expected.value, actual.value) if rule.field else (expected.raw, actual.raw)
        kind, match = kind_of(rule), RuleMatch(rule, pair, part, request, a, b, self)
        if (due := kind.predict(match)) is None:
            return None
        if self.noise is not None and kind.is_fallback:
            self.noise.append(match)
        if due not in (b, actual.value):
            # It must stay JSON, or the difference could not be named.
            quoted = expected.kind is Kind.NUMBER and not fits_bare(due)
            return editing.edit(expected, f'"{due}"') if quoted else editing.write(expected, due)
        self.usage.note(rule.label, a, b)
        # A string where a number was stays as recorded, so that it is explained as that.
        same_type = (expected.kind is Kind.STRING) == (actual.kind is Kind.STRING)
        return editing.copy(expected, actual if same_type else expected)

    def was_sent(self, value: str) -> bool:
        """Tell whether a recorded request has held this value."""
        if value not in self._sent:
            finder = Finder(value)
            texts = (part.text for request in reversed(self.requests) for part in parts_of(request))
            self._sent.update([value] if any(map(finder.find, texts)) else [])
        return value in self._sent
