"""Narrow a learnt rule to where the oracle was seen to vary.

A rule starts as general as its samples' routes and selector. If it then covers a field that stayed
steady, it is narrowed: to single items of a list, to the exact path, or to requests that have some
field. Only what cannot be told apart by any of these is freed along with it.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from harness.compare import scope
from harness.compare.rule_kind import kind_of
from harness.formats import selector, tree
from harness.formats.field import Field, Kind
from harness.formats.message import TARGET, Part, body_of
from harness.formats.selector import Having, Term, Wild
from harness.model.cassette import CALL
from harness.model.http import Request, from_wire, header
from harness.model.rules import ABSENT, Rule
from harness.rules import value_shapes
from harness.rules.samples import Sample, StepLocation

_COMMON = 3  # routes on which a header must vary to be taken as varying on all
_MOST_ITEMS = 30  # of one list, that get a rule each
_HTML_STEPS = 2  # elements that a selector names, before the field
_MOST_CONDITIONS = 50  # of one request, that are tried
_LONGEST_VALUE = 80
_OPERATION_HEADERS = ("x-amz-target", "soapaction", "accept")
_OPERATION_NAMES = ("operation", "operationname", "action", "method")

Condition = tuple[str, str]
# Whether a rule would free something steady at a site.
Spoils = Callable[[Rule, StepLocation], bool]


def _never(_rule: Rule, _site: StepLocation) -> bool:
    return False


@dataclass(frozen=True)
class Scoped:
    rule: Rule
    samples: tuple[Sample, ...] = ()
    site: StepLocation | None = None
    too_wide: bool = False


def route_of(site: StepLocation, *, exact: bool = False) -> str:
    """Return the route, with `*` for a linked or secret segment; unless `exact`, for any id."""
    request = site.exchange.request
    segments = request.path.split("/")
    sent = (site.sent or request).path.split("/")
    sent = sent if len(sent) == len(segments) else segments

    def general(recorded: str, live: str) -> str:
        if recorded != live or "${" in recorded or (not exact and selector.is_data(recorded)):
            return "*"
        stem, _, extension = recorded.rpartition(".")
        return f"*.{extension}" if not exact and selector.is_data(stem) else recorded

    return from_wire(f"{request.method} {'/'.join(map(general, segments, sent))}")


def short_terms(sample: Sample) -> tuple[Term, ...]:
    """Return a sample's selector; in HTML only its end, which is the same on every page."""
    elements = [f for f in sample.field.lineage() if f.traits.is_page and f.kind is Kind.ELEMENT]
    if len(elements) <= _HTML_STEPS or elements[0].nesting:
        return sample.general
    named = elements[-1] if "#" in str(elements[-1].step) else elements[-_HTML_STEPS]
    above = sample.site.terms(named, general=True)
    return Wild.DEEP, *sample.general[len(above) - 1 :]


def placed(rule: Rule, part: str, terms: Sequence[Term]) -> Rule:
    whole_header = part and not terms
    return replace(rule, header=part, field="" if whole_header else selector.show(terms))


def _item_terms(sample: Sample) -> tuple[Term, ...]:
    """Select a list's item by a field that names it, since its place may change."""
    item = next((f for f in sample.field.ancestors() if isinstance(f.step, int) and f.parent), None)
    if item is None or item.parent is None or item.kind is not Kind.OBJECT:
        return sample.exact
    for label in tree.children(item):
        if label.kind is Kind.STRING and _is_plain(label) and str(label.step).isidentifier():
            twins = (tree.child(other, label.identity) for other in tree.children(item.parent))
            is_unique = sum(bool(twin and twin.raw == label.raw) for twin in twins) == 1
            if is_unique and label is not sample.field:
                at = len(sample.site.terms(item, general=False)) - 1
                having = Having(str(label.step), from_wire(label.value))
                return *sample.exact[:at], having, *sample.exact[at + 1 :]
    return sample.exact


def _is_plain(field: Field) -> bool:
    value = field.value
    if not 0 < len(value) <= _LONGEST_VALUE or "${" in value or not from_wire(value).isprintable():
        return False
    return value != ABSENT and not value_shapes.is_volatile(value, "")


def _conditions(request: Request) -> list[Condition]:
    """Return the fields that may tell a request from others on its route, its operation first."""
    found: list[tuple[bool, str, str]] = []
    for root, part in (("$", Part(TARGET, request.target)), (scope.BODY_ROOT, body_of(request))):
        for field in tree.walk(part.root):
            path = root + selector.show(selector.terms_of(field))[1:]
            is_data = field.is_container or field.is_key or field.kind is Kind.TOKEN
            if not is_data and _is_plain(field) and not path.startswith("$.path"):
                found.append((field.name.lower() not in _OPERATION_NAMES, path, field.value))
    for name in _OPERATION_HEADERS:
        if value := header(request.headers, name):
            found.append((name == "accept", scope.HEADER_ROOT + name, value))
    return [(path, from_wire(value)) for _, path, value in sorted(found, key=lambda each: each[0])]


def _telling_apart(
    site: StepLocation, others: list[StepLocation], alike: list[StepLocation]
) -> list[Condition] | None:
    """Return as few conditions as exclude the `others`, preferring those that most `alike` meet."""
    request, chosen = site.exchange.request, []

    def kept(sites: list[StepLocation], condition: Condition) -> list[StepLocation]:
        return [each for each in sites if scope.meets(each.exchange.request, *condition)]

    def rank(condition: Condition) -> tuple[int, bool, int]:
        by_data = not condition[0].lower().endswith((*_OPERATION_NAMES, *_OPERATION_HEADERS[:2]))
        return len(kept(others, condition)), by_data, -len(kept(alike, condition))

    while others:
        lacking = [(path, ABSENT) for path, _ in _conditions(others[0].exchange.request)]
        options = [c for c in (*_conditions(request), *lacking) if scope.meets(request, *c)]
        best = min(options[:_MOST_CONDITIONS], key=rank, default=None)
        if best is None or len(kept(others, best)) == len(others):
            return None
        chosen.append(best)
        others = kept(others, best)
    return chosen


class Scoper:
    def __init__(self, sites: Sequence[StepLocation]) -> None:
        self._sites = sites

    def _spoilt(self, rule: Rule, spoils: Spoils) -> list[StepLocation]:
        covered = (site for site in self._sites if scope.applies(rule, site.exchange))
        return [site for site in covered if spoils(rule, site)]

    def at_sites(
        self, rule: Rule, sites: Sequence[StepLocation], spoils: Spoils = _never
    ) -> Iterator[Scoped]:
        """Yield rules that cover these steps, and as few as can be of those with steady values."""
        waiting = list(dict.fromkeys(sites))
        while waiting:
            found = self._at_site(rule, waiting[0], waiting, spoils)
            yield found
            waiting = [s for s in waiting[1:] if not scope.applies(found.rule, s.exchange)]

    def _at_site(
        self, rule: Rule, site: StepLocation, alike: list[StepLocation], spoils: Spoils
    ) -> Scoped:
        if (about := site.exchange.about) and about.kind == CALL:
            rule = replace(rule, call=about.name)
        elif about:
            rule = replace(rule, state=about.name)
        for exact in (False, True):
            routed = replace(rule, route="" if rule.state else route_of(site, exact=exact))
            others = self._spoilt(routed, spoils)
            if not others:
                return Scoped(routed, site=site)
        when = _telling_apart(site, others, alike)
        return Scoped(replace(routed, when=tuple(when or ())), site=site, too_wide=when is None)

    def of_fields(self, rule: Rule, samples: Sequence[Sample], spoils: Spoils) -> list[Scoped]:
        by_terms: dict[tuple[str, tuple[Term, ...]], list[Sample]] = {}
        by_site: dict[tuple[StepLocation, str, tuple[Term, ...]], list[Sample]] = {}
        for sample in samples:
            by_site.setdefault((sample.site, sample.part, sample.general), []).append(sample)
        for (site, part, general), here in by_site.items():
            options = (short_terms(here[0]), general)
            terms = next((t for t in options if not spoils(placed(rule, part, t), site)), None)
            by_item = terms is None and 0 < len({s.exact for s in here if s.exact}) <= _MOST_ITEMS
            for sample in here:
                own = _item_terms(sample) if by_item else general if terms is None else terms
                by_terms.setdefault((part, own), []).append(sample)
        return [
            replace(scoped, samples=tuple(each))
            for (part, terms), each in by_terms.items()
            for scoped in self.at_sites(placed(rule, part, terms), [s.site for s in each], spoils)
        ]

    def merged(self, found: Iterable[Scoped], spoils: Spoils = _never) -> Iterator[Scoped]:
        """Merge the rules that differ only in their route."""
        alike: dict[Rule, list[Scoped]] = {}
        for one in found:
            alike.setdefault(replace(one.rule, route=""), []).append(one)
        for rule, each in alike.items():
            routes = tuple(dict.fromkeys(str(one.rule.route) for one in each))
            is_general = (rule.header and not kind_of(rule).is_id) or rule.field.startswith("$..")
            if not (is_general and len(routes) >= _COMMON) or self._spoilt(rule, spoils):
                rule = replace(rule, route=routes if len(routes) > 1 else routes[0])
            samples = tuple(dict.fromkeys(sample for one in each for sample in one.samples))
            yield Scoped(rule, samples, each[0].site, any(one.too_wide for one in each))
