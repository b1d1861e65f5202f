"""Say what learnt rules mean, and what they leave unguarded. No value of a run is ever quoted."""

from collections.abc import Iterable

from harness.compare.rule_kind import kind_of
from harness.model.rules import Rule
from harness.model.visible import code, printable
from harness.report.sentences import first_of

_LISTED = 8


def says(rule: Rule) -> str:
    return kind_of(rule).explain(rule.options)


def _subject(rule: Rule) -> str:
    place = f"{rule.header} {rule.field or rule.json}".strip() or rule.secret
    route = rule.route if isinstance(rule.route, str) else ""
    return code(printable(place or route or "the body"))


def unguarded(rules: Iterable[Rule], too_wide: Iterable[Rule]) -> list[str]:
    freedoms: dict[str, dict[str, None]] = {}
    for rule in rules:
        if leaves := kind_of(rule).describe(rule.options):
            freedoms.setdefault(leaves, {})[_subject(rule)] = None
    for rule in too_wide:
        also = "is also free where it stayed steady: nothing tells those requests apart"
        freedoms.setdefault(also, {})[_subject(rule)] = None
    lines = [f"  {first_of(list(names), _LISTED)} {leaves}." for leaves, names in freedoms.items()]
    return ["Left unguarded:", *lines] if lines else ["The rules leave no value unguarded."]
