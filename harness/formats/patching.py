"""Remove, insert and replace whole fields, so that the text stays well formed."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from itertools import groupby

from harness.formats import editing, markup, tree
from harness.formats.editing import Edit
from harness.formats.field import Field, Kind, Span

_BLANKS = " \t\r\n"


@dataclass
class Patch:
    edits: list[Edit] = field(default_factory=list)
    gone: list[Field] = field(default_factory=list)
    # For each parent, a separator that is needed only if one of its children stays.
    joints: dict[Field, Edit] = field(default_factory=dict)

    def add(self, other: "Patch") -> None:
        self.edits += other.edits
        self.gone += other.gone
        self.joints |= other.joints


def patched(text: str, patches: Iterable[Patch]) -> str:
    whole = Patch()
    for patch in patches:
        whole.add(patch)
    gone = set(whole.gone)
    joints = [edit for owner, edit in whole.joints.items() if set(tree.children(owner)) - gone]
    return editing.splice(text, [*whole.edits, *joints, *_cuts(whole.gone)])


def with_quotes(field: Field) -> Span:
    quotes = int(field.kind is Kind.STRING)
    return Span(field.start - quotes, field.end + quotes)


def replacing(expected: Field, actual: Field) -> Patch:
    here, there = (editing.place(each, with_quotes(each)) for each in (expected, actual))
    return Patch([replace(here, new=there.new)])


def inserting(new: Field, parent: Field, after: Field | None) -> Patch:
    """Copy a field of another text, with its separator, into `parent` after one of its children."""
    assert new.parent
    expected, actual = tree.children(parent), tree.children(new.parent)
    at = bisect_left(actual, new.whole.start, key=lambda sibling: sibling.whole.start)
    start, end = new.whole.start, new.whole.end
    if new.traits.is_markup:
        start = _before_blanks(new.text, start)
    elif after and at:
        start = actual[at - 1].whole.end
    elif at + 1 < len(actual):
        end, after = actual[at + 1].whole.start, None
    if not expected or (new.traits.is_markup and not _fits(new, after, expected[0])):
        return replacing(parent, new.parent)
    anchor = after or expected[0]
    place = after.whole.end if after else anchor.whole.start
    here = editing.edit(anchor, "", Span(place, place))
    patch = Patch([replace(here, new=editing.place(new, Span(start, end)).new)])
    if (start, end) == (new.whole.start, new.whole.end) and new.traits.separator and not after:
        patch.joints[parent] = editing.edit(anchor, new.traits.separator, Span(place, place))
    return patch


def _fits(new: Field, after: Field | None, first: Field) -> bool:
    """Tell whether an attribute would go beside an attribute, or content beside content."""
    return str(new.step).startswith("@") == str((after or first).step).startswith("@")


def _before_blanks(text: str, at: int) -> int:
    while at and text[at - 1] in _BLANKS:
        at -= 1
    return at


def _cuts(fields: list[Field]) -> Iterator[Edit]:
    """Yield the edits that remove these fields. Each run of neighbours goes with one separator."""
    members = set(fields)
    for parent in dict.fromkeys(member.parent for member in fields):
        siblings = tree.children(parent) if parent else []
        for cut, run in groupby(enumerate(siblings), lambda each: each[1] in members):
            if cut and parent:
                indexes = [index for index, _ in run]
                yield from _with_separator(parent, siblings, indexes[0], indexes[-1])
        members.difference_update(siblings)
    yield from (editing.edit(match, "") for match in members)  # of a pattern


def _with_separator(parent: Field, siblings: list[Field], first: int, last: int) -> list[Edit]:
    start, end = siblings[first].whole.start, siblings[last].whole.end
    if siblings[first].traits.is_markup:
        run = siblings[first : last + 1]
        spans = [Span(_before_blanks(f.text, f.whole.start), f.whole.end) for f in run]
        return [editing.edit(run[0], "", span) for span in spans]
    if first:
        start = siblings[first - 1].whole.end
    elif last + 1 < len(siblings):
        end = siblings[last + 1].whole.start
    elif parent.kind in (Kind.OBJECT, Kind.ARRAY):
        start, end = parent.start + 1, parent.end - 1
    return [editing.edit(siblings[first], "", Span(start, end))]


def holder(field: Field) -> Field:
    """Return the element that holds only this text, or else the field itself."""
    return field.parent if field.parent and markup.lone_text(field.parent) is field else field
