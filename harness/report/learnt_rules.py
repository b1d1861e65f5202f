"""What learnt rules say, and what they leave unguarded. No value of one run is ever quoted."""

from collections.abc import Iterable

from harness.formats.times import DAY, HOUR, MINUTE
from harness.model.rules import Rule
from harness.model.visible import code, printable
from harness.report.sentences import count

_UNITS = {"day": DAY, "hour": HOUR, "minute": MINUTE, "second": 1}
_SAYS = {
    "ids": "an id, which later requests and answers repeat",
    "fresh": "new each time, of this shape, and never the same for two things",
    "measure": "a measurement, which keeps its sign, type and unit",
    "unordered": "the same items, in any order",
    "poll": "asked again until the last recorded answer comes",
    "noise": "varies, and nothing stricter explains it",
}
_LEAVES = {
    "noise": "may be any value of the shape",
    "measure": "may be any size",
    "unordered": "may come in any order",
    "counter": "may start anywhere",
    "poll": "may answer anything with a recorded status until the job is done",
    "fresh": "may be any new value of the shape",
    "ids": "may be any new value of the shape",
}
_LISTED = 8


def _span(seconds: float) -> str:
    unit, size = next(((k, v) for k, v in _UNITS.items() if seconds % v == 0), ("second", 1))
    return count(int(abs(seconds) // size), unit)


def says(rule: Rule) -> str:
    if rule.kind == "clock":
        if rule.offset is None:
            return "as far from the time of the request as it was when recorded"
        shift = f" {'plus' if rule.offset > 0 else 'less'} {_span(rule.offset)}" * bool(rule.offset)
        return f"the time of a request{shift}" + ", and the same when read again" * rule.stored
    if rule.kind == "counter":
        return (
            f"a counter, which moves {'by the same steps' if rule.same_steps else 'the same way'}"
        )
    if rule.kind == "issued":
        return "never varied, so it is compared by its digest" if rule.steady else "varies in shape"
    return _SAYS[rule.kind]


def _subject(rule: Rule) -> str:
    place = f"{rule.header} {rule.field or rule.json}".strip() or rule.secret
    return code(
        printable(place or (rule.route if isinstance(rule.route, str) else "") or "the body")
    )


def unguarded(rules: Iterable[Rule], too_wide: Iterable[Rule]) -> list[str]:
    freedoms: dict[str, dict[str, None]] = {}
    for rule in rules:
        leaves = "may have any shape" if rule.loose else _LEAVES.get(rule.kind)
        leaves = "may be any time shortly before the scenario" if rule.early else leaves
        if leaves:
            freedoms.setdefault(leaves, {})[_subject(rule)] = None
    for rule in too_wide:
        also = "is also free where it stayed steady: nothing tells those requests apart"
        freedoms.setdefault(also, {})[_subject(rule)] = None
    lines = [
        f"  {', '.join(list(subjects)[:_LISTED])}"
        + f" and {len(subjects) - _LISTED} more" * (len(subjects) > _LISTED)
        + f" {leaves}."
        for leaves, subjects in freedoms.items()
    ]
    return ["Left unguarded:", *lines] if lines else ["The rules leave no value unguarded."]
