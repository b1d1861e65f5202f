"""`[accept]`: one reviewed difference is allowed, from exactly this value to exactly that one."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any

from harness.compare.answer_parts import AnswerParts
from harness.compare.masking import Comparison
from harness.compare.pairing import locate
from harness.compare.rule_kind import Stage, StagedKind
from harness.compare.usage import Usages
from harness.formats import selector
from harness.formats.field import JSON_KINDS, Field, Path
from harness.formats.message import Part
from harness.formats.patching import Patch, holder, patched, replacing
from harness.model.cassette import Exchange
from harness.model.http import to_wire
from harness.model.options import Check, option
from harness.model.rules import ABSENT, ANY, Rule


def _is_time(value: Any) -> bool:
    try:
        return datetime.fromisoformat(value).tzinfo is not None
    except (TypeError, ValueError):
        return False


_SIDE: Check = (lambda v: type(v) in (str, int), 'text, such as \'"new"\', "absent" or "*"')
_TIME: Check = (_is_time, 'a time in quotes, such as "2026-05-01T10:00:00+00:00"')


@dataclass(frozen=True)
class AcceptOptions:
    oracle: str | None = option(None, _SIDE)
    replica: str | None = option(None, _SIDE)
    reviewed: str = option("", _TIME)  # when `harness accept` wrote the rule

    def __post_init__(self) -> None:
        for side in ("oracle", "replica"):
            if isinstance(number := getattr(self, side), int):
                object.__setattr__(self, side, str(number))


class Accept(StagedKind):
    name, Options, stage = "accept", AcceptOptions, Stage.ACCEPTED
    places = (*StagedKind.places, "status")

    def problem(self, rule: Rule) -> str:
        if rule.reason and None not in (rule.options.oracle, rule.options.replica):
            return ""
        return "an accepted difference needs a `reason`, and the `oracle` and `replica` values"

    def apply(self, rule: Rule, comparison: Comparison) -> None:
        usage = comparison.scenario.usage
        lacks_it = _take_out(rule, comparison.oracle, comparison.replica, usage)
        if lacks_it and _was_reviewed(rule.options, comparison.exchange):
            usage.lacking.add(rule.label)

    def describe(self, options: AcceptOptions) -> str:
        return ""


ACCEPT = Accept()


def _take_out(rule: Rule, oracle: AnswerParts, replica: AnswerParts, usage: Usages) -> bool:
    """Take an accepted difference out. Return whether a place lacks the accepted change."""
    expected, actual, name, options = oracle.parts, replica.parts, rule.part, rule.options
    if rule.status:
        if (str(oracle.status), str(replica.status)) == (options.oracle, options.replica):
            usage.note(rule.label, options.oracle, options.replica)
            oracle.status = replica.status
    elif rule.header and not (rule.pattern or rule.field):
        a, b = expected.get(name), actual.get(name)
        if a != b and expects(options.oracle, a) and expects(options.replica, b):
            usage.note(rule.label, expected.pop(name, ABSENT), actual.pop(name, ABSENT))
        return a == b and expects(options.oracle, a)
    elif name in expected.keys() & actual and (expected[name] != actual[name] or options.reviewed):
        accepted = accept(rule, oracle.part(name), replica.part(name))
        if options.reviewed and accepted.lacking:
            return True  # so that an answer with half of the change differs
        expected[name], actual[name] = accepted.recorded, accepted.live
        for values in accepted.excused:
            usage.note(rule.label, *values)
    return False


@dataclass(frozen=True)
class Acceptance:
    recorded: str
    live: str
    excused: list[tuple[str, str]]  # the oracle's value, and the replica's
    lacking: int  # places that could show the change, and are as recorded


def expects(written: str, value: str | None) -> bool:
    """Tell whether one side of an accepted difference is as the rule wrote it."""
    if value is None:
        return written == ABSENT
    return written == ANY or (written != ABSENT and to_wire(written) == value)


def written(field: Field | None) -> str | None:
    """Return a value as a rule gives it: JSON as JSON text, anything else as plain text."""
    if field is None:
        return None
    return field.literal if field.kind in JSON_KINDS or field.parent is None else field.value


def accept(rule: Rule, recorded: Part, live: Part) -> Acceptance:
    expected, actual = locate(rule, recorded), locate(rule, live)
    old, new, excused = Patch(), Patch(), []
    for path in expected | actual:
        left, right = expected.get(path), actual.get(path)
        a, b = written(left), written(right)
        if a == b or not (expects(rule.options.oracle, a) and expects(rule.options.replica, b)):
            continue
        excused.append((ABSENT if a is None else a, ABSENT if b is None else b))
        if left and right:
            old.add(replacing(left, right))
        elif left:
            old.gone.append(holder(left))
        elif right:
            new.gone.append(holder(right))
    lacking = _lacking(rule, expected, actual, live)
    return Acceptance(patched(recorded.text, [old]), patched(live.text, [new]), excused, lacking)


def _lacking(rule: Rule, expected: dict[Path, Field], actual: dict[Path, Field], live: Part) -> int:
    if rule.options.oracle != ABSENT:
        both = ((written(field), written(actual.get(path))) for path, field in expected.items())
        return sum(a == b and expects(rule.options.oracle, a) for a, b in both)
    terms = selector.parse(rule.field) if rule.field and not rule.pattern else ()
    holders = selector.select(live.root, selector.show(terms[:-1])) if terms else []
    having = {holder(field).parent for field in actual.values()}
    return sum(each.is_container and each not in having for each in holders)


def _was_reviewed(options: AcceptOptions, exchange: Exchange) -> bool:
    """Tell whether the exchange had been recorded when `harness accept` wrote the rule."""
    if not options.reviewed or exchange.about:
        return False
    return exchange.at < datetime.fromisoformat(options.reviewed).timestamp() + 1
