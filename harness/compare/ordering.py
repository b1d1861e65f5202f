"""Lists in any order: the oracle's items are put into the replica's order, and then compared.

Items are matched by their text. Those that are left are tried again with more and more of what
may vary cut out, each time by one look-up for each item.
"""

from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

from harness.compare.pairing import LiveKey, Pairing, counterparts, selected
from harness.formats import editing, tree
from harness.formats.editing import Edit
from harness.formats.field import Field, Kind, Role
from harness.formats.message import Part
from harness.model.rules import Rule


@dataclass(frozen=True)
class ItemMatchKey:
    """How to look at items: with these edits made in the recorded part, and in the live one."""

    recorded: Sequence[Edit]
    live: Sequence[Edit]
    scrambled: bool = False  # the characters in any order, for lists with such lists inside


def _lists(
    rule: Rule, recorded: Part, live: Part, live_key: LiveKey
) -> Iterator[tuple[list[Field], list[Field]]]:
    """A rule names a list; or, where a format has none, the fields that repeat."""
    repeats = {f.parent: f.step for f in selected(rule, recorded) if f.repeatable and not f.alone}
    pairing = Pairing(live.root if repeats else None, live_key)
    for parent, step in repeats.items():
        if parent and (other := pairing.counterpart(parent)):
            expected, actual = (
                [f for f in tree.children(p) if f.step == step] for p in (parent, other)
            )
            yield expected, actual
    for field, other in counterparts(rule, recorded, live, live_key):
        is_list = field.kind is other.kind and (rule.field or field.kind is Kind.ARRAY)
        if is_list and not (field.repeatable and not field.alone):
            if field.kind is Kind.ELEMENT:
                yield [field], [other]  # one that happens not to repeat here
            else:
                yield _items(field), _items(other)


def _items(field: Field) -> list[Field]:
    return [item for item in tree.children(field) if field.parent or item.role is not Role.HEADING]


def _reader(edits: Sequence[Edit], scrambled: bool) -> Callable[[Edit], str]:
    ordered = sorted(edits, key=lambda edit: edit.start)
    starts = [edit.start for edit in ordered]

    def key(item: Edit) -> str:
        inside = ordered[bisect_left(starts, item.start) : bisect_left(starts, item.end + 1)]
        text = editing.splice(
            item.new,
            [
                Edit(edit.start - item.start, edit.end - item.start, edit.new)
                for edit in inside
                if edit.layer is item.layer and edit.end <= item.end
            ],
        )
        return "".join(sorted(text)) if scrambled else text

    return key


def reorder(
    rule: Rule,
    recorded: Part,
    live: Part,
    live_key: LiveKey,
    lenses: Callable[[], Sequence[ItemMatchKey]],
) -> str | None:
    """The recorded text in the replica's order; None if the rule found no list."""
    lists = list(_lists(rule, recorded, live, live_key))
    if not lists:
        return None
    readers = [(_reader(x.recorded, x.scrambled), _reader(x.live, x.scrambled)) for x in lenses()]
    edits: list[Edit] = []
    for expected, actual in lists:
        slots, wanted = ([editing.place(f, f.whole) for f in side] for side in (expected, actual))
        placed: dict[int, int] = {}  # a place in the replica's list -> the oracle's item for it
        rest = list(range(len(slots)))
        for recorded_key, live_key_of in readers:
            free: dict[str, list[int]] = {}
            for item in reversed(rest):
                free.setdefault(recorded_key(slots[item]), []).append(item)
            for index, each in enumerate(wanted if rest else ()):
                if index not in placed and (same := free.get(live_key_of(each))):
                    placed[index] = same.pop()
            rest = sorted(item for items in free.values() for item in items)
        spare = iter(rest)
        order = [placed[i] if i in placed else next(spare, None) for i in range(len(wanted))]
        moved = [slots[item] for item in (*order, *spare) if item is not None]
        edits += [replace(slot, new=item.new) for slot, item in zip(slots, moved, strict=True)]
    return editing.splice(recorded.text, edits)
