"""Differences that somebody has accepted: exactly that pair of values is taken out."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby

from harness.compare.places import locate
from harness.formats import editing, markup, tree
from harness.formats.editing import Edit
from harness.formats.field import JSON_KINDS, Field, Kind, Span
from harness.formats.message import Part
from harness.model.http import to_wire
from harness.model.rules import ABSENT, ANY, Rule

_BLANKS = " \t\r\n"


@dataclass(frozen=True)
class Acceptance:
    recorded: str
    live: str
    excused: list[tuple[str, str]]  # the oracle's value, and the replica's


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
    ours, theirs = locate(rule, recorded), locate(rule, live)
    edits, gone, new, excused = list[Edit](), list[Field](), list[Field](), []
    for path in ours | theirs:
        left, right = ours.get(path), theirs.get(path)
        a, b = written(left), written(right)
        if a == b or not (expects(rule.oracle, a) and expects(rule.replica, b)):
            continue
        excused.append((ABSENT if a is None else a, ABSENT if b is None else b))
        if left and right:
            here, there = editing.place(left, _quoted(left)), editing.place(right, _quoted(right))
            edits.append(Edit(here.start, here.end, there.new, here.layer))
        elif left:
            gone.append(left)
        elif right:
            new.append(right)
    return Acceptance(
        editing.splice(recorded.text, [*edits, *_cuts(gone)]),
        editing.splice(live.text, _cuts(new)),
        excused,
    )


def _quoted(field: Field) -> Span:
    quotes = int(field.kind is Kind.STRING)
    return Span(field.start - quotes, field.end + quotes)


def _cuts(fields: list[Field]) -> Iterator[Edit]:
    """Each run of neighbours goes with one separator, so that what stays is well formed."""
    members = {f.parent if f.parent and markup.lone_text(f.parent) is f else f for f in fields}
    for parent in dict.fromkeys(member.parent for member in members):
        siblings = tree.children(parent) if parent else []
        for cut, run in groupby(enumerate(siblings), lambda each: each[1] in members):
            if cut and parent:
                indexes = [index for index, _ in run]
                span = _with_separator(parent, siblings, indexes[0], indexes[-1])
                yield editing.edit(siblings[indexes[0]], "", span)
        members.difference_update(siblings)
    yield from (editing.edit(match, "") for match in members)  # of a pattern


def _with_separator(parent: Field, siblings: list[Field], first: int, last: int) -> Span:
    start, end, text = siblings[first].whole.start, siblings[last].whole.end, siblings[first].text
    if siblings[first].format in ("xml", "html"):
        while start and text[start - 1] in _BLANKS:
            start -= 1
        return Span(start, end)
    if first:
        return Span(siblings[first - 1].whole.end, end)
    if last + 1 < len(siblings):
        return Span(start, siblings[last + 1].whole.start)
    is_json = parent.kind in (Kind.OBJECT, Kind.ARRAY)
    return Span(parent.start + 1, parent.end - 1) if is_json else Span(start, end)
