"""Turn an accepted change into one rule, if it is the same wherever it could show."""

from collections.abc import Sequence
from dataclasses import replace

from harness.compare.answer_parts import AnswerParts, Divergence
from harness.compare.explain import Explanation, explain
from harness.formats.message import BODY, Part
from harness.model.cassette import EffectId, Exchange
from harness.model.differences import Difference, DifferenceKind
from harness.model.http import Answer, Request, from_wire, header
from harness.model.results import Review
from harness.model.rules import ABSENT, ANY, Rule
from harness.report import titles
from harness.rules.accept import ACCEPT, accept
from harness.secrets.names import snake

_LONGEST = 120  # characters of a value that a rule spells out


def _sides(review: Review) -> Divergence:
    """Rebuild both answers of a review, with only the parts that differ."""

    def reading(parts: dict[str, str | None], status: int) -> AnswerParts:
        present = {BODY: ""} | {name: text for name, text in parts.items() if text is not None}
        return AnswerParts(status, present, Answer(status), {}, False, review["content_type"])

    oracle, replica = map(reading, (review["oracle"], review["replica"]), review["statuses"])
    whole = DifferenceKind(review["whole"]) if review["whole"] else None
    return Divergence(oracle, replica, False, whole)


def _request(review: Review) -> Request:
    return Request(review["method"], review["path"])


def explained(review: Review) -> Explanation:
    about = EffectId(*review["about"]) if review["about"] else None
    return explain(_request(review), _sides(review), about)


def _candidate(difference: Difference) -> Rule | None:
    old, new = difference.expected, difference.actual
    if any(len(v.text) > _LONGEST or "${" in v.text or not v.text for v in (new, new and old) if v):
        return None
    oracle = ABSENT if old is None else ANY if new is None else from_wire(old.text)
    rule = ACCEPT.rule(oracle=oracle, replica=from_wire(new.text) if new else ABSENT)
    if ANY in (rule.options.replica, new and rule.options.oracle):
        return None
    if difference.kind is DifferenceKind.HEADER:
        return replace(rule, header=difference.place.lower())
    is_member = difference.kind in (DifferenceKind.MISSING, DifferenceKind.EXTRA)
    return replace(rule, field=difference.selector) if is_member and difference.selector else None


def rule_for(key: str, reviews: Sequence[Review], recorded: Sequence[Exchange]) -> Rule | None:
    """Return one rule for the `reviews` with this key, if no `recorded` exchange contradicts."""
    candidates = set()
    for review in reviews:
        causes = explained(review).causes
        own = [each for each in causes if titles.key(each) == key and not each.about]
        rule = _candidate(own[0]) if own else None
        if rule is None or (rule.field and not _clears(rule, key, review)):
            return None
        candidates.add(rule)
    if len(candidates) != 1:
        return None
    (rule,) = candidates
    routes = sorted({from_wire(_request(review).route) for review in reviews})
    could_show = recorded
    if rule.header and rule.options.oracle != ABSENT:
        could_show = [each for each in recorded if header(each.answer.headers, rule.header)]
    if len(could_show) != len(reviews):
        rule = replace(rule, route=routes[0] if len(routes) == 1 else tuple(routes))
    # Where some exchange still answers as recorded, a rule would let that one change unseen.
    is_uniform = sum(rule.covers(exchange.request) for exchange in could_show) == len(reviews)
    change = "gone" if rule.options.replica == ABSENT else "new"
    name = snake(f"{rule.header or rule.field} {change}")
    return replace(rule, name=name.replace("_", "-")[-60:]) if is_uniform else None


def with_rules(review: Review, rules: Sequence[Rule]) -> Review:
    """Return what is left of a mismatch once these rules hold."""
    ours, theirs = dict(review["oracle"]), dict(review["replica"])
    for rule in rules:
        a, b = ours.get(rule.part), theirs.get(rule.part)
        if rule.header:
            ours.pop(rule.part, None)
            theirs.pop(rule.part, None)
        elif a is not None and b is not None:
            left = accept(rule, *(Part(BODY, text, review["content_type"]) for text in (a, b)))
            ours[BODY], theirs[BODY] = left.recorded, left.live
    differing = [name for name in ours if ours[name] != theirs[name]]
    ours, theirs = ({name: side[name] for name in differing} for side in (ours, theirs))
    return {**review, "oracle": ours, "replica": theirs}


def _clears(rule: Rule, key: str, review: Review) -> bool:
    """Tell whether the rule takes the difference out, and every place in the answer has it."""
    left, bodies = explain(_request(review), _sides(with_rules(review, [rule]))), _sides(review)
    is_everywhere = not accept(rule, bodies.oracle.part(BODY), bodies.replica.part(BODY)).lacking
    return is_everywhere and key not in map(titles.key, left.causes)
