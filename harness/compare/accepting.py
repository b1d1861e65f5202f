"""Differences that somebody has accepted: exactly that pair of values is taken out."""

from dataclasses import dataclass
from datetime import datetime

from harness.compare.pairing import locate
from harness.formats import selector
from harness.formats.field import JSON_KINDS, Field, Path
from harness.formats.message import Part
from harness.formats.patching import Patch, holder, patched, replacing
from harness.model.cassette import Exchange
from harness.model.http import to_wire
from harness.model.rules import ABSENT, ANY, Rule


@dataclass(frozen=True)
class Acceptance:
    recorded: str
    live: str
    excused: list[tuple[str, str]]  # the oracle's value, and the replica's
    lacking: int  # places that could show the change, and are as recorded


def expects(written: str, value: str | None) -> bool:
    """Whether one side of an accepted difference is as the rule wrote it."""
    if value is None:
        return written == ABSENT
    return written == ANY or (written != ABSENT and to_wire(written) == value)


def written(field: Field | None) -> str | None:
    """A value as a rule gives it: JSON as JSON text, anything else as plain text."""
    if field is None:
        return None
    return field.literal if field.kind in JSON_KINDS or field.parent is None else field.value


def accept(rule: Rule, recorded: Part, live: Part) -> Acceptance:
    expected, actual = locate(rule, recorded), locate(rule, live)
    old, new, excused = Patch(), Patch(), []
    for path in expected | actual:
        left, right = expected.get(path), actual.get(path)
        a, b = written(left), written(right)
        if a == b or not (expects(rule.oracle, a) and expects(rule.replica, b)):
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
    if rule.oracle != ABSENT:
        as_recorded = (
            written(x) for path, x in expected.items() if written(x) == written(actual.get(path))
        )
        return sum(expects(rule.oracle, value) for value in as_recorded)
    terms = selector.parse(rule.field) if rule.field and not rule.pattern else ()
    holders = selector.select(live.root, selector.show(terms[:-1])) if terms else []
    having = {holder(field).parent for field in actual.values()}
    return sum(each.is_container and each not in having for each in holders)


def was_reviewed(rule: Rule, exchange: Exchange) -> bool:
    """Tell whether the exchange had been recorded when `harness accept` wrote the rule."""
    if not rule.reviewed or exchange.about:
        return False
    return exchange.at < datetime.fromisoformat(rule.reviewed).timestamp() + 1
