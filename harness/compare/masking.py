"""Rules about single values: whether the replica's may stand where the oracle's did."""

from harness.compare.links import Links, fits_bare
from harness.compare.places import Pair, as_parsed
from harness.compare.shapes import keeps_shape
from harness.compare.usage import Usages
from harness.formats import editing
from harness.formats.editing import Edit
from harness.formats.field import Kind
from harness.formats.message import Part
from harness.model.http import Request
from harness.model.rules import Rule
from harness.secrets.names import snake


class Masks:
    """Follows one scenario, since ids and counters depend on what came before."""

    def __init__(self, links: Links, usage: Usages) -> None:
        self._links, self._usage = links, usage
        self._counters: dict[object, tuple[int, int]] = {}

    def edit(self, rule: Rule, pair: Pair, part: Part, request: Request) -> Edit | None:
        """What the recorded field becomes; None if it stays, and so shows as a difference."""
        ours, theirs = pair.recorded, pair.live
        a, b = (ours.value, theirs.value) if rule.field else (ours.raw, theirs.raw)
        if not keeps_shape(rule, a, b):
            return None
        if rule.shape == "counter" and not self._counts_on((rule.name, pair.path), a, b):
            return None
        if rule.kind == "ids":
            used_as = tuple(map(snake, rule.used_as))
            due = self._links.bind(as_parsed(ours, part), theirs.value, request, used_as)
            if due != theirs.value:
                return _expecting(pair, due or f"(not {theirs.value} again)")
        self._usage.note(rule.label, a, b)
        # A string where a number was stays as recorded, so that it is explained as that.
        same_type = (ours.kind is Kind.STRING) == (theirs.kind is Kind.STRING)
        return editing.copy(ours, theirs if same_type else ours)

    def _counts_on(self, place: object, oracle: str, replica: str) -> bool:
        """A counter may start anywhere, but must rise wherever the oracle's did."""
        now = int(oracle), int(replica)
        last = self._counters.get(place)
        self._counters[place] = now
        return last is None or now[0] <= last[0] or now[1] > last[1]


def _expecting(pair: Pair, due: str) -> Edit:
    """It must stay JSON, or the difference could not be named."""
    if pair.recorded.kind is Kind.NUMBER and not fits_bare(due):
        return editing.edit(pair.recorded, f'"{due}"')
    return editing.write(pair.recorded, due)
