"""The one place that decides whether an answer matches its recording.

Rules never switch a comparison off. Each moves the recorded answer towards the replica's, by
exactly what it allows, and then every byte is compared.
"""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import lru_cache

from harness.compare.bindings import Bindings, fits_bare
from harness.compare.masks import ItemKey, accept_in_text, expects, reorder
from harness.compare.placeholders import capture, expand, fill_request, rewrite
from harness.compare.shapes import keeps_shape
from harness.compare.spans import Edit, Span, locate, pair, splice
from harness.formats.coding import unpack
from harness.formats.json_values import same_json
from harness.model.cassette import Exchange
from harness.model.http import Answer, Request
from harness.model.rules import ABSENT, Rule
from harness.model.settings import Settings

BODY = ""
# About the connection, the clock or the server's make.
UNCOMPARED = frozenset(
    {"date", "server", "connection", "keep-alive", "transfer-encoding", "content-length"}
    | {"proxy-connection", "trailer", "upgrade", "via", "age", "alt-svc", "x-powered-by"}
)
OWN_ADDRESS = "the service's own address"
JSON_EQUALITY = 'compare = "json"'
BODY_NOT_KEPT = "bodies that the recording did not keep"
ISSUED_SECRET = "secrets that the service issues"
ALLOW_ORDER = "the order of the methods in Allow"
_SAMPLES = 3


@dataclass(slots=True)
class Reading:
    """An answer as wire text: the decoded body under BODY, each header under its name."""

    status: int
    parts: dict[str, str]
    answer: Answer
    undecodable: bool


@dataclass(slots=True)
class Divergence:
    oracle: Reading
    replica: Reading
    adjusted: bool


@dataclass(slots=True)
class Usage:
    matched: int = 0
    let_through: int = 0
    samples: list[tuple[str, str]] = field(default_factory=list)


def read(answer: Answer) -> Reading:
    parts: dict[str, str] = {}
    for name, value in answer.headers:
        name = name.lower()
        if name not in UNCOMPARED:
            value = value.strip(" \t")
            parts[name] = f"{parts[name]}\n{value}" if name in parts else value
    content = unpack(answer.body, parts.get("content-encoding", "").lower())
    parts[BODY] = (answer.body if content is None else content).decode("latin-1")
    return Reading(answer.status, parts, answer, content is None)


class Judge:
    """Follows one scenario: it fills in each request, and compares each answer."""

    def __init__(self, settings: Settings, secrets: Mapping[str, str], origin: str) -> None:
        self.rules = settings.rules
        self.secrets = dict(secrets)
        self.bindings = Bindings()
        self.usage: dict[str, Usage] = {}
        self._json_equality = settings.compare == "json"
        self._origin = origin
        self._moved: dict[str, str] = {}
        self._counters: dict[tuple[object, ...], tuple[int, int]] = {}

    def request(self, exchange: Exchange) -> Request:
        request = fill_request(exchange, self.secrets)
        if self.bindings or self._moved:
            return rewrite(request, lambda text: self._translate(text, exchange.request))
        return request

    def _translate(self, text: str, request: Request) -> str:
        text = splice(text, self.bindings.edits(text, request, sending=True))
        for recorded, live in self._moved.items():
            text = text.replace(recorded, live)
        return text

    def compare(self, exchange: Exchange, answer: Answer) -> Divergence | None:
        oracle, replica = read(exchange.answer), read(answer)
        ours, theirs = oracle.parts, replica.parts
        if not exchange.complete:
            _keep_recorded_headers(ours, theirs)
        elif oracle.undecodable and exchange.fidelity == "bytes":
            # The oracle really sent broken compression, and the replica may do the same.
            replica.undecodable = False
        if exchange.secrets:
            self._fill_secrets(exchange, ours, theirs)
        recorded = dict(ours)
        if exchange.fidelity == "no-body":
            self._note(BODY_NOT_KEPT, "(not kept)", theirs[BODY])
            ours[BODY] = theirs[BODY]
        if ours != theirs:
            self._follow_address(exchange.origin, ours, theirs)
            allowed = ours.get("allow", ""), theirs.get("allow", "")
            # It is a set, and Flask for one writes it in another order in each process.
            if allowed[0] != allowed[1] and sorted(allowed[0].split(", ")) == sorted(
                allowed[1].split(", ")
            ):
                self._note(ALLOW_ORDER, *allowed)
                ours["allow"] = allowed[1]
        rules = [rule for rule in self.rules if rule.covers(exchange.request)]
        if rules or self.bindings:
            self._apply(rules, exchange.request, oracle, replica)
        a, b = ours[BODY], theirs[BODY]
        if self._json_equality and a != b and same_json(a.encode("latin-1"), b.encode("latin-1")):
            self._note(JSON_EQUALITY, a, b)
            ours[BODY] = b
        if oracle.status == replica.status and ours == theirs and not replica.undecodable:
            return None
        return Divergence(oracle, replica, ours[BODY] != recorded[BODY])

    def _note(self, label: str, oracle: str, replica: str) -> None:
        usage = self.usage.get(label) or self.usage.setdefault(label, Usage())
        usage.matched += 1
        if oracle != replica:
            usage.let_through += 1
            if len(usage.samples) < _SAMPLES:
                usage.samples.append((oracle, replica))

    def _fill_secrets(
        self, exchange: Exchange, ours: dict[str, str], theirs: dict[str, str]
    ) -> None:
        for name in exchange.issued:
            found = (capture(name, text, theirs.get(part, "")) for part, text in ours.items())
            value = next(filter(None, found), None)
            # Two sessions that were different must not become one.
            if value and value not in self.secrets.values():
                self._note(ISSUED_SECRET, f"${{{name}}}", "(a value of its own)")
                self.secrets[name] = value
        for part, text in ours.items():
            ours[part] = expand(text, self.secrets, exchange.secrets)

    def _follow_address(self, origin: str, ours: dict[str, str], theirs: dict[str, str]) -> None:
        pattern, swaps = _addresses(origin, self._origin)
        host = self._origin.partition("://")[2]
        for part, text in ours.items():
            if host not in theirs.get(part, ""):
                continue
            edits = []
            for a, b in zip(pattern.finditer(text), pattern.finditer(theirs[part]), strict=False):
                if a[0] != b[0] and swaps.get(a[0]) == b[0]:
                    self._note(OWN_ADDRESS, a[0], b[0])
                    self._moved[origin] = self._origin
                    edits.append((*a.span(), b[0]))
            ours[part] = splice(text, edits)

    def _apply(
        self, rules: list[Rule], request: Request, oracle: Reading, replica: Reading
    ) -> None:
        ours, theirs = oracle.parts, replica.parts
        for rule in rules:
            if rule.kind == "unordered":
                self._reorder(rule, rules, request, ours, theirs)
        # New ids are bound in all parts first: a Location may name the id in the body.
        edits: dict[str, list[Edit]] = {}
        for rule in sorted(rules, key=lambda rule: rule.kind != "ids"):
            if rule.kind in ("ids", "noise") and rule.part in ours and rule.part in theirs:
                found = self._mask(rule, request, ours[rule.part], theirs[rule.part])
                edits.setdefault(rule.part, []).extend(found)
        for part, text in ours.items():
            bound = self.bindings.edits(text, request) if self.bindings else []
            if bound or edits.get(part):
                ours[part] = splice(text, edits.get(part, []) + bound)
        for rule in rules:
            if rule.kind == "accept":
                self._accept(rule, oracle, replica)

    def _mask(self, rule: Rule, request: Request, oracle: str, replica: str) -> list[Edit]:
        edits = []
        for ours, theirs in pair(rule, oracle, replica):
            a, b = ours.of(oracle), theirs.of(replica)
            if not keeps_shape(rule, a, b):
                continue
            if rule.shape == "counter" and not self._counts_on((rule.name, ours.path), a, b):
                continue
            if rule.kind == "ids":
                key = next((step for step in reversed(ours.path) if isinstance(step, str)), "")
                due = self.bindings.bind(a, b, key, request)
                if due != b:
                    due = due or f"(not {b} again)"
                    # It must stay JSON, or the difference could not be named.
                    bare = rule.json and not rule.pattern and not _is_quoted(oracle, ours)
                    quoted = bare and not fits_bare(due)
                    edits.append((ours.start, ours.end, f'"{due}"' if quoted else due))
                    continue
            self._note(rule.label, a, b)
            # A string where a number was stays as recorded, so that it is explained as that.
            if (
                not rule.json
                or rule.pattern
                or _is_quoted(oracle, ours) == _is_quoted(replica, theirs)
            ):
                edits.append((ours.start, ours.end, b))
        return edits

    def _counts_on(self, place: tuple[object, ...], oracle: str, replica: str) -> bool:
        """A counter may start anywhere, but must rise wherever the oracle's did."""
        now = int(oracle), int(replica)
        last = self._counters.get(place)
        self._counters[place] = now
        return last is None or now[0] <= last[0] or now[1] > last[1]

    def _reorder(
        self,
        rule: Rule,
        rules: list[Rule],
        request: Request,
        ours: dict[str, str],
        theirs: dict[str, str],
    ) -> None:
        def key_without(*kinds: str) -> ItemKey:
            masked = [other for other in rules if other.kind in kinds and not other.header]
            holes = {
                recorded: [span for other in masked for span in locate(other, parts[BODY])]
                for recorded, parts in ((True, ours), (False, theirs))
            }

            def key(text: str, item: Span, recorded: bool) -> str:
                inside = [
                    (hole.start - item.start, hole.end - item.start, "")
                    for hole in holes[recorded]
                    if item.start <= hole.start and hole.end <= item.end
                ]
                rest = splice(item.of(text), inside)
                return splice(rest, self.bindings.edits(rest, request)) if recorded else rest

            return key

        keys = [key_without(), key_without("noise"), key_without("noise", "ids")]
        ordered, arrays = reorder(rule, ours[BODY], theirs[BODY], keys)
        if arrays:
            self._note(rule.label, ours[BODY], ordered)
            ours[BODY] = ordered

    def _accept(self, rule: Rule, oracle: Reading, replica: Reading) -> None:
        ours, theirs, part = oracle.parts, replica.parts, rule.part
        if rule.status:
            if (str(oracle.status), str(replica.status)) == (rule.oracle, rule.replica):
                self._note(rule.label, rule.oracle, rule.replica)
                oracle.status = replica.status
        elif rule.header and not rule.pattern:
            a, b = ours.get(part), theirs.get(part)
            if a != b and expects(rule.oracle, a) and expects(rule.replica, b):
                self._note(rule.label, ours.pop(part, ABSENT), theirs.pop(part, ABSENT))
        elif part in ours and part in theirs:
            ours[part], theirs[part], excused = accept_in_text(rule, ours[part], theirs[part])
            for values in excused:
                self._note(rule.label, *values)


def _is_quoted(text: str, span: Span) -> bool:
    return text[span.end : span.end + 1] == '"'


def _keep_recorded_headers(ours: dict[str, str], theirs: dict[str, str]) -> None:
    for name in theirs.keys() - ours.keys():
        del theirs[name]
    for name, value in theirs.items():
        # Some recorders join a repeated header with commas, and some with line breaks.
        if name and "\n" in value and ours[name] == value.replace("\n", ", "):
            ours[name] = value


@lru_cache(maxsize=64)
def _addresses(recorded: str, live: str) -> tuple[re.Pattern[str], dict[str, str]]:
    swaps = {recorded: live, recorded.partition("://")[2]: live.partition("://")[2]}
    either = sorted({*swaps, *swaps.values()}, key=len, reverse=True)
    return re.compile(rf"(?<![\w.-])(?:{'|'.join(map(re.escape, either))})(?![\w-]|:\d)"), swaps
