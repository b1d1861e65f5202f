"""Rules about single values: whether the replica's may stand where the oracle's did.

Where it may not, the recorded field gets the value that the rule predicted, so that the difference
which is then shown is the real one.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace

from harness.compare import clocks, numbers
from harness.compare.links import Link, Links, fits_bare
from harness.compare.pairing import Pair, as_parsed
from harness.compare.shapes import keeps_shape, only_length_differs
from harness.compare.usage import Usages
from harness.formats import editing, times
from harness.formats.editing import Edit
from harness.formats.field import Kind, Path
from harness.formats.finder import Finder
from harness.formats.message import Part, parts_of
from harness.model.http import Request
from harness.model.rules import Rule
from harness.secrets.names import snake

LINKING = ("ids", "fresh")
KINDS = (*LINKING, "clock", "counter", "measure", "noise")
_RECENT = 100  # requests
_FIRST_LINE: Path = (0, 0)  # of a header


@dataclass(frozen=True, slots=True)
class RuleMatch:
    rule: Rule
    pair: Pair
    part: Part  # the recorded one
    request: Request
    recorded: str
    live: str


class Masks:
    """Follows one scenario, since ids, clocks and counters depend on what came before."""

    def __init__(self, links: Links, usage: Usages) -> None:
        self._links, self._usage = links, usage
        self.clocks, self._counters = clocks.Clocks(), numbers.Counters()
        self.requests: list[Request] = []  # as recorded
        self._sent_times: set[str] = set()
        self.in_accepted = False
        self.names_lengths = True  # in place of a long id that is wrong in nothing else
        self.on_noise: Callable[[RuleMatch], object] | None = None

    def forget_the_past(self) -> None:
        self._counters = numbers.Counters()
        if len(self.requests) > 2 * _RECENT:
            del self.requests[:-_RECENT]
            self._sent_times.clear()
            self.clocks.thin_out()

    def edit(self, rule: Rule, pair: Pair, part: Part, request: Request) -> Edit | None:
        """What the recorded field becomes; None if the rule has nothing to say of it."""
        expected, actual = pair.recorded, pair.live
        a, b = (expected.value, actual.value) if rule.field else (expected.raw, actual.raw)
        due = _PREDICTIONS[rule.kind](self, RuleMatch(rule, pair, part, request, a, b))
        if due is None:
            return None
        if due not in (b, actual.value):
            # It must stay JSON, or the difference could not be named.
            quoted = expected.kind is Kind.NUMBER and not fits_bare(due)
            return editing.edit(expected, f'"{due}"') if quoted else editing.write(expected, due)
        self._usage.note(rule.label, a, b)
        # A string where a number was stays as recorded, so that it is explained as that.
        same_type = (expected.kind is Kind.STRING) == (actual.kind is Kind.STRING)
        return editing.copy(expected, actual if same_type else expected)

    def is_whole_header(self, rule: Rule, recorded: str, live: str) -> bool:
        """Such noise is the commonest rule, and needs no fields."""
        is_plain = rule.kind == "noise" and not (rule.json or rule.field or rule.pattern)
        return is_plain and not self.on_noise and "\n" not in recorded + live

    def header_edit(self, rule: Rule, recorded: str, live: str) -> Edit | None:
        if not self._is_noise(rule, _FIRST_LINE, recorded, live):
            return None
        self._usage.note(rule.label, recorded, live)
        return Edit(0, len(recorded), live)

    def _is_noise(self, rule: Rule, path: Path, a: str, b: str) -> bool:
        return keeps_shape(rule, a, b) and (
            rule.shape != "counter" or self._counters.rises((rule.name, path), int(a), int(b))
        )

    def _noise(self, case: RuleMatch) -> str | None:
        if not self._is_noise(case.rule, case.pair.path, case.recorded, case.live):
            return None
        if self.on_noise:
            self.on_noise(case)
        return case.live

    def _linked(self, case: RuleMatch) -> str | None:
        rule, live = case.rule, case.pair.live.value
        if not keeps_shape(rule, case.recorded, case.live):
            return _wrong_length(case) if self.names_lengths else None
        field, used_as = as_parsed(case.pair.recorded, case.part), tuple(map(snake, rule.used_as))
        due = self._links.bind(field, live, case.request, used_as, anywhere=rule.kind == "fresh")
        if due is None and case.pair.live.kind is Kind.NUMBER and field.value != live:
            return field.value
        return due or f"(not {live} again)"

    def _clock(self, case: RuleMatch) -> str | None:
        name, a, b = case.pair.recorded.name, case.recorded, case.live
        readings = clocks.alike(a, b)
        misses = [self.clocks.miss(case.rule, name, *reading) for reading in readings]
        if self.in_accepted and misses[:1] == [clocks.NO_CLOCK] and a != b:
            # Its distance from the request is what was accepted.
            anchorless = replace(case.rule, offset=None)
            misses = [self.clocks.miss(anchorless, name, *reading) for reading in readings]
        if None in misses:
            if readings[0][0].is_instant:  # as in If-Modified-Since, or a signed address
                self._links.add(Link(a, b, snake(name), "", anywhere=True, for_requests=True))
            return b
        if not misses or misses[0] == clocks.NO_CLOCK or (a == b and self._sent(a)):
            return None
        due = times.rewritten(a, readings[0][0], misses[0] or 0)
        return due if due != b else "(another time)"

    def _sent(self, value: str) -> bool:
        """A time that the client gave is only echoed, however near the present it was."""
        if value not in self._sent_times:
            finder = Finder(value)
            texts = (part.text for request in reversed(self.requests) for part in parts_of(request))
            self._sent_times.update([value] if any(map(finder.find, texts)) else [])
        return value in self._sent_times

    def _counter(self, case: RuleMatch) -> str | None:
        name, a, b = snake(case.pair.recorded.name), case.recorded, case.live
        if not (numbers.is_whole(a) and numbers.is_whole(b)):
            return None
        self._links.add(Link(a, b, name, name, for_requests=True))
        due = self._counters.miss(case.rule, name, int(a), int(b))
        return b if due is None else str(due)

    def _measure(self, case: RuleMatch) -> str | None:
        return case.live if numbers.measures_alike(case.rule, case.recorded, case.live) else None


def _wrong_length(case: RuleMatch) -> str | None:
    expected, actual = case.pair.recorded, case.pair.live
    is_text = Kind.NUMBER not in (expected.kind, actual.kind)
    if is_text and only_length_differs(case.rule, case.recorded, case.live):
        return f"({len(expected.value)} characters, not {len(actual.value)})"
    return None


_PREDICTIONS: dict[str, Callable[[Masks, RuleMatch], str | None]] = {
    "noise": Masks._noise,
    "ids": Masks._linked,
    "fresh": Masks._linked,
    "clock": Masks._clock,
    "counter": Masks._counter,
    "measure": Masks._measure,
}
