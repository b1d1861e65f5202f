"""Decide whether an answer matches its recording. No other module does.

Rules never switch a comparison off. Each moves the recorded answer towards the replica's, by
exactly what it allows, and then every byte is compared. The moves come in this order:

1. Secrets are filled in, the replica's own for those that it issues; and its own address.
2. Lists that may come in any order are put into the replica's.
3. Ids are linked, and the values that rules predict are checked. Then linked values are replaced
   wherever else they stand.
4. Accepted differences are taken out.

A part is parsed only if a rule or a link bears on it.
"""

from collections.abc import Callable, Mapping
from copy import deepcopy
from dataclasses import replace
from functools import partial

from harness.compare import usage
from harness.compare.address import Relocations
from harness.compare.answer_parts import AnswerParts, Divergence, read
from harness.compare.clocks import Interval
from harness.compare.framing import add_framing
from harness.compare.issuing import Issuing, issued_in
from harness.compare.links import Link, Links
from harness.compare.masking import Comparison, Masks, RuleMatch, is_value_rule
from harness.compare.rule_kind import Stage, kind_of
from harness.compare.scope import applies
from harness.formats import archive, digests, editing, selector
from harness.formats.addresses import swap
from harness.formats.coding import content_of
from harness.formats.editing import Coverage, Edit
from harness.formats.json_values import same_json
from harness.formats.message import BODY, Part, rewrite
from harness.formats.plain import is_reordered_list
from harness.model.cassette import CUT, DIGEST, REFORMATTED, Exchange
from harness.model.http import Answer, Request, without
from harness.model.rules import Rule
from harness.model.settings import Settings
from harness.model.streams import ENCODING
from harness.secrets.placeholders import expand_part, fill_request

Watcher = Callable[["Judge", Exchange, Answer, Interval | None], object]
ROWS_IN_ANY_ORDER = Rule("unordered", "rows", json="$.*.*")
_ENCODING = ENCODING.lower()


class Judge:
    """Fills in each request of one scenario, and compares each answer."""

    def __init__(
        self,
        settings: Settings,
        secrets: Mapping[str, str],
        origin: str,
        *,
        links: Links | None = None,
        noise: list[RuleMatch] | None = None,
        before_compare: Watcher | None = None,
    ) -> None:
        self.rules = settings.rules
        self.links, self.usage = Links() if links is None else links, usage.Usages()
        self.masks = Masks(self.links, self.usage, noise)
        self.issuing = Issuing(secrets, self.usage)
        self.secrets = self.issuing.secrets
        self.latest: Divergence | None = None  # the last two answers, even if they matched
        self._before_compare = before_compare
        self.stand_ins: dict[str, str] = {}  # their addresses, by name
        self._json_equality = settings.compare == "json"
        self.origin = origin
        self._moved = Relocations(self.usage)
        self.reads_clock = any(kind_of(rule).reads_clock for rule in self.rules)

    def trial(self) -> "Judge":
        """Return a copy, for judging an answer that may not be the one that counts."""
        observers = self._before_compare, self.links.on_add, self.links.on_use, self.masks.noise
        left_out = self.latest, self.masks.given, *observers
        shared = {id(each): each for each in (self.rules, self.masks.fractions)}
        return deepcopy(self, shared | dict.fromkeys(map(id, left_out)))

    def follow_live_traffic(self, earlier: "Judge") -> None:
        """Take over from an earlier judge, without its links."""
        self.masks.timeline, self.stand_ins = earlier.masks.timeline, earlier.stand_ins
        self.usage.update(earlier.usage)

    def forget_the_past(self) -> None:
        """Drop old state, for live traffic, which has no end and no one order for counters."""
        self.masks.forget_the_past()
        self._moved.clear()

    def turn_to(self, origin: str) -> None:
        """Fill in and judge the next steps for the side with this address."""
        self._moved.move(self.origin, origin)
        self.origin = origin

    def request(self, exchange: Exchange) -> Request:
        request = exchange.request
        if self.links or self._moved:
            request = rewrite(request, partial(self._translated, request))
        if self.origin not in ("", exchange.origin):
            own = swap(exchange.origin, self.origin)
            # Another tool's recording may hold the oracle's address as mere data.
            request = own.message(request) if exchange.complete else own.whence(request)
        request = fill_request(request, exchange, self.secrets)
        if request.body == exchange.request.body:
            return request
        if exchange.secrets and exchange.answer.status < 400:  # the recorded body has placeholders
            return digests.made_true(request)
        return digests.kept_true(exchange.request, request)

    def moved_rules(self, exchange: Exchange) -> list[Rule]:
        """Return the rules whose field has moved in an accepted answer, with its new place."""
        moved = dict(exchange.pinned.moved) if exchange.pinned else {}
        return [replace(r, json="", field=moved[r.label]) for r in self.rules if r.label in moved]

    def call_answer(self, call: Exchange) -> Answer:
        """Return a provider's answer, with the replica's values where it echoed the oracle's."""
        answer = rewrite(call.answer, partial(self._translated, call.request))
        answer = rewrite(answer, lambda part: expand_part(part, self.secrets, call.secrets))
        # It is stored readable, and its length may have changed.
        unpacked = ("content-encoding",) if call.fidelity == "decoded" else ()
        return replace(answer, headers=without(answer.headers, "content-length", *unpacked))

    def _translated(self, request: Request, part: Part) -> str:
        text = editing.splice(part.text, self.links.edits(part, request, sending=True))
        return self._moved.translated(text)

    def take_issued(self, exchange: Exchange, answer: Answer) -> list[str]:
        """Take the secrets from an answer without judging it, and return their names."""
        values = issued_in(exchange, read(exchange.answer), read(answer)) if exchange.issued else {}
        self.secrets |= values
        return list(values)

    def compare(
        self, exchange: Exchange, answer: Answer, when: Interval | None = None
    ) -> Divergence | None:
        """Return how an answer differs, or None. `when` it came matters only to clock rules."""
        if self._before_compare:
            self._before_compare(self, exchange, answer, when)
        self.usage.latest, self.usage.lacking = set(), set()
        rules = [rule for rule in self.rules if applies(rule, exchange)]
        if exchange.pinned:
            rules += self.moved_rules(exchange)
        self.masks.in_accepted = exchange.pinned is not None
        if exchange.has_rows:
            rules.append(ROWS_IN_ANY_ORDER)
        if self.reads_clock and when:
            self.masks.timeline.step(exchange, when)
            self.masks.requests.append(exchange.request)
        oracle, replica = read(exchange.answer), read(answer)
        replica.content_type = oracle.content_type or replica.content_type
        oracle.content_type = replica.content_type
        expected, actual = oracle.parts, replica.parts
        if not exchange.complete:
            _keep_recorded_headers(expected, actual)
        elif oracle.undecodable and exchange.fidelity in ("bytes", DIGEST):
            # The oracle really sent broken compression, and the replica may do the same.
            replica.undecodable = False
        add_framing(exchange.request, oracle, replica)
        if exchange.answer.body != answer.body and not exchange.pinned:
            self._follow_digests(rules, oracle, replica)
            if expected[BODY].startswith(archive.START):
                self.usage.note(usage.ARCHIVE, "(as recorded)", "(otherwise)")
        if (
            oracle.uncompared.get(_ENCODING) != replica.uncompared.get(_ENCODING)
            and expected == actual
        ):
            self.usage.note(usage.OTHER_ENCODING, "(as recorded)", "(otherwise)")
        if exchange.secrets:
            self.issuing.fill(exchange, rules, oracle, replica)
        recorded_body = expected[BODY]
        if exchange.fidelity == "no-body" or (exchange.fidelity == CUT and not expected[BODY]):
            self.usage.note(usage.BODY_NOT_KEPT, "(not kept)", actual[BODY])
            expected[BODY] = actual[BODY]
        if expected != actual:
            self._moved.follow(exchange.origin, self.origin, expected, actual)
            for name, recorded in exchange.watched:
                self._moved.follow(recorded, self.stand_ins.get(name, recorded), expected, actual)
            self._moved.follow_cookie_domain(exchange.origin, self.origin, expected, actual)
            self._follow_allow(expected, actual)
        if rules or self.links:
            self._apply(rules, exchange, oracle, replica)
        by_value = self._json_equality or exchange.fidelity == REFORMATTED
        if by_value and expected[BODY] != actual[BODY] and _equal_json(oracle, replica):
            label = usage.JSON_EQUALITY if self._json_equality else usage.FORM_NOT_KEPT
            self.usage.note(label, expected[BODY], actual[BODY])
            expected[BODY] = actual[BODY]
        self.latest = Divergence(oracle, replica, expected[BODY] != recorded_body)
        same = oracle.status == replica.status and expected == actual and not replica.undecodable
        return None if same else self.latest

    def _follow_digests(self, rules: list[Rule], oracle: AnswerParts, replica: AnswerParts) -> None:
        """Where a header is a digest of the oracle's body, expect the same of the replica's."""
        for name in filter(digests.may_be_one, oracle.parts):
            recorded, is_same = oracle.parts[name], oracle.parts[name] == replica.parts.get(name)
            if any(rule.part == name for rule in rules) or (is_same and self._json_equality):
                continue
            bodies = (content_of(x.answer.headers, x.answer.body) for x in (oracle, replica))
            if (due := digests.moved(recorded, *bodies)) != recorded:
                self.usage.note(usage.BODY_DIGEST, recorded, due)
                oracle.parts[name] = due
                old, new = (each.removeprefix("W/").strip('"') for each in (recorded, due))
                self.links.add(Link(old, new, name, "", anywhere=True))

    def _follow_allow(self, expected: dict[str, str], actual: dict[str, str]) -> None:
        """Ignore the order in Allow. It is a set, which Flask for one shuffles in each process."""
        a, b = expected.get("allow", ""), actual.get("allow", "")
        if a != b and is_reordered_list(a, b):
            self.usage.note(usage.ALLOW_ORDER, a, b)
            expected["allow"] = b

    def _apply(
        self, rules: list[Rule], exchange: Exchange, oracle: AnswerParts, replica: AnswerParts
    ) -> None:
        expected, actual = oracle.parts, replica.parts
        both = [rule for rule in rules if (name := rule.part) in expected and name in actual]
        value_rules = sorted(filter(is_value_rule, both), key=_turn)
        comparison = Comparison(exchange, oracle, replica, value_rules, self.masks)
        # Outer lists first: the lists inside them are found by their place.
        for rule in sorted([r for r in both if kind_of(r).stage is Stage.ORDER], key=_depth):
            kind_of(rule).apply(rule, comparison)
        edits: dict[str, list[Edit]] = {}
        for rule in value_rules:
            if found := self.masks.edits(rule, comparison):
                edits.setdefault(rule.part, []).extend(found)
        # Only now, since a Location may name the id that the body has just made.
        for name in oracle.parts if self.links else ():
            if linked := self.links.edits(oracle.part(name), exchange.request):
                masked = Coverage(edits.setdefault(name, []))
                edits[name] += [edit for edit in linked if not masked.touches(edit)]
        for name, changes in edits.items():
            recorded, oracle.parts[name] = expected[name], editing.splice(expected[name], changes)
            if expected[name] != recorded and not self.usage.latest:
                self.usage.latest.add(usage.LINKED_VALUE)
        for rule in rules:
            if kind_of(rule).stage is Stage.ACCEPTED:
                kind_of(rule).apply(rule, comparison)


def _turn(rule: Rule) -> tuple[bool, bool]:
    """Rank a rule: keys first and then ids, since other fields are found by them."""
    return not rule.field.endswith("*~"), kind_of(rule).stage is not Stage.LINKS


def _depth(rule: Rule) -> int:
    return len(selector.parse(rule.field or rule.json or "$"))


def _equal_json(oracle: AnswerParts, replica: AnswerParts) -> bool:
    """Tell whether the bodies are equal JSON. A bare `3.10` is JSON only if it is declared so."""
    a, b = oracle.parts[BODY], replica.parts[BODY]
    is_json = a.lstrip()[:1] in ("{", "[") or "json" in oracle.content_type.lower()
    return is_json and same_json(a.encode("latin-1"), b.encode("latin-1"))


def _keep_recorded_headers(expected: dict[str, str], actual: dict[str, str]) -> None:
    for name in actual.keys() - expected.keys():
        del actual[name]
    for name, value in actual.items():
        # Some recorders join a repeated header with commas, and some with line breaks.
        joined = value.replace("\n", ", "), value.replace("\n", ",")
        if name and "\n" in value and expected[name] in joined:
            expected[name] = value
