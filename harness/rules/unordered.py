"""`[unordered]`: the oracle's items are put into the replica's order, and then compared.

Items are matched by their text. Those that are left are tried again with more and more of what
may vary cut out, each time by one look-up for each item.
"""

from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

from harness.compare.alignment import LiveKey, Pairing, in_any_order
from harness.compare.judge import ROWS_IN_ANY_ORDER
from harness.compare.masking import Comparison
from harness.compare.pairing import counterparts, locate, selected
from harness.compare.rule_kind import NoOptions, Stage, StagedKind, kind_of
from harness.formats import editing, tree
from harness.formats.editing import Edit
from harness.formats.field import Field, Kind, Role
from harness.formats.message import Part
from harness.model.rules import Rule


class Unordered(StagedKind):
    name, stage, places = "unordered", Stage.ORDER, ("header", "json", "field")
    summary = "the same items, in any order"

    def apply(self, rule: Rule, comparison: Comparison) -> None:
        expected, actual = comparison.oracle.part(rule.part), comparison.replica.part(rule.part)
        if lists := list(_lists(rule, expected, actual, comparison.live_key)):
            edits = _reordering(lists, _match_keys(comparison, expected, actual))
            ordered = comparison.oracle.parts[rule.part] = editing.splice(expected.text, edits)
            if rule is not ROWS_IN_ANY_ORDER:
                comparison.scenario.usage.note(rule.label, expected.text, ordered)

    def describe(self, options: NoOptions) -> str:
        return "may come in any order"


UNORDERED = Unordered()


@dataclass(frozen=True)
class ItemMatchKey:
    """Holds the edits that are made in both parts before their items are matched."""

    recorded: Sequence[Edit]
    live: Sequence[Edit]
    scrambled: bool = False  # the characters in any order, for lists with such lists inside


def _lists(
    rule: Rule, recorded: Part, live: Part, live_key: LiveKey
) -> Iterator[tuple[list[Field], list[Field]]]:
    """Yield the lists that a rule names; or, where a format has none, the fields that repeat."""
    repeats = {f.parent: f.step for f in selected(rule, recorded) if f.repeatable and not f.alone}
    pairing = Pairing(live.root if repeats else None, live_key)
    for parent, step in repeats.items():
        if parent and (other := pairing.counterpart(parent)):
            expected = [field for field in tree.children(parent) if field.step == step]
            yield expected, [field for field in tree.children(other) if field.step == step]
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
        own = (edit for edit in inside if edit.layer is item.layer and edit.end <= item.end)
        shifted = [Edit(edit.start - item.start, edit.end - item.start, edit.new) for edit in own]
        text = editing.splice(item.new, shifted)
        return "".join(sorted(text)) if scrambled else text

    return key


def _match_keys(comparison: Comparison, expected: Part, actual: Part) -> list[ItemMatchKey]:
    """Return the ways to look at items, each with more cut out than the last, and ids last."""
    links, request = comparison.scenario.links, comparison.exchange.request
    found = [ItemMatchKey(links.edits(expected, request) if links else [], [])]
    rules = [rule for rule in comparison.value_rules if rule.part == expected.name]
    for is_id in (False, True):
        cut = [rule for rule in rules if kind_of(rule).is_id == is_id]
        a, b = (
            [editing.edit(field, "") for rule in cut for field in locate(rule, part).values()]
            for part in (expected, actual)
        )
        found.append(ItemMatchKey([*a, *found[-1].recorded], [*b, *found[-1].live]))
    return [*found, replace(found[-1], scrambled=True)]


def _reordering(
    lists: list[tuple[list[Field], list[Field]]], keys: list[ItemMatchKey]
) -> list[Edit]:
    """Return the edits that put the recorded items into the replica's order."""
    readers = [(_reader(x.recorded, x.scrambled), _reader(x.live, x.scrambled)) for x in keys]
    edits: list[Edit] = []
    for expected, actual in lists:
        slots, wanted = ([editing.place(f, f.whole) for f in side] for side in (expected, actual))
        placed: dict[int, int] = {}  # a place in the replica's list -> the oracle's item for it
        rest = set(range(len(slots)))
        for recorded_key, live_key in readers:
            if rest:
                placed |= in_any_order(
                    ((i, recorded_key(slots[i])) for i in sorted(rest)),
                    ((i, live_key(each)) for i, each in enumerate(wanted) if i not in placed),
                )
                rest.difference_update(placed.values())
        spare = iter(sorted(rest))
        order = [placed[i] if i in placed else next(spare, None) for i in range(len(wanted))]
        moved = [slots[item] for item in (*order, *spare) if item is not None]
        edits += [replace(slot, new=item.new) for slot, item in zip(slots, moved, strict=True)]
    return edits
