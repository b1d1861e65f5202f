"""Say what learnt rules mean, and what they leave unguarded. No value of a run is ever quoted."""

from collections.abc import Iterable

from harness.compare.rule_kind import kind_of
from harness.model.cassette import Cassette
from harness.model.rules import Rule
from harness.model.visible import code, printable
from harness.report.sentences import first_of
from harness.secrets.secret_shapes import variable_stem

_LISTED = 8


def says(rule: Rule) -> str:
    return kind_of(rule).explain(rule.options)


def _subject(rule: Rule) -> str:
    place = f"{rule.header} {rule.field or rule.json}".strip() or rule.secret
    route = rule.route if isinstance(rule.route, str) else ""
    return code(printable(place or route or "the body"))


def _private_secrets(cassette: Cassette) -> set[str]:
    """Return the service's own secrets that only its state and its calls show."""
    steps = cassette.exchanges
    own = {name for step in steps for each in (*step.state, *step.calls) for name in each.issued}
    return set(map(variable_stem, own.difference(*(step.secrets for step in steps))))


def unguarded(
    rules: Iterable[Rule], too_wide: Iterable[Rule], cassettes: Iterable[Cassette]
) -> list[str]:
    freedoms: dict[str, dict[str, None]] = {}
    for name in sorted(set[str]().union(*map(_private_secrets, cassettes))):
        private = "may be another secret: no answer shows it, and its value is not kept"
        freedoms.setdefault(private, {})[code(printable(name))] = None
    for rule in rules:
        if leaves := kind_of(rule).describe(rule.options):
            freedoms.setdefault(leaves, {})[_subject(rule)] = None
    for rule in too_wide:
        also = "is also free where it stayed steady: nothing tells those requests apart"
        freedoms.setdefault(also, {})[_subject(rule)] = None
    lines = [f"  {first_of(list(names), _LISTED)} {leaves}." for leaves, names in freedoms.items()]
    return ["Left unguarded:", *lines] if lines else ["The rules leave no value unguarded."]
