"""`[unordered]`: the oracle's items are put into the replica's order, and then compared.

Items are matched by their text. Those that are left are tried again with more and more of what
may vary cut out, each time by one look-up for each item.
"""

from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby

from harness.compare.alignment import LiveKey, Pairing, by_key, in_any_order
from harness.compare.judge import ROWS_IN_ANY_ORDER
from harness.compare.masking import Comparison
from harness.compare.pairing import counterparts, locate, selected
from harness.compare.rule_kind import Stage, StagedKind, kind_of
from harness.formats import editing, selector, tree
from harness.formats.editing import Edit
from harness.formats.field import Field, Kind, Role, pieces, trimmed
from harness.formats.message import Part
from harness.model.options import Check, list_of, option
from harness.model.rules import Rule
from harness.rules.samples import Sample

_KEYS, _SORTED_BY = 50, 2  # fields of an item that are tried, and that a rule names
_PATHS: Check = (list_of(selector.is_valid), 'a list of fields of an item, such as ["$.rank"]')


@dataclass(frozen=True)
class UnorderedOptions:
    sorted_by: tuple[str, ...] = option((), _PATHS)  # only items that tie in these may move


class Unordered(StagedKind):
    Options = UnorderedOptions
    name, stage, places = "unordered", Stage.ORDER, ("header", "json", "field")
    summary = "the same items, in any order"

    def apply(self, rule: Rule, comparison: Comparison) -> None:
        expected, actual = comparison.oracle.part(rule.part), comparison.replica.part(rule.part)
        keys = rule.options.sorted_by if rule.options else ()
        found = _lists(rule, expected, actual, comparison.live_key)
        if lists := [(a, b) for a, b in found if _is_sorted_alike(a, b, keys)]:
            edits = _reordering(lists, _match_keys(comparison, expected, actual))
            ordered = comparison.oracle.parts[rule.part] = editing.splice(expected.text, edits)
            if rule is not ROWS_IN_ANY_ORDER:
                comparison.scenario.usage.note(rule.label, expected.text, ordered)

    def describe(self, options: UnorderedOptions) -> str:
        return "may have its ties in any order" if options.sorted_by else "may come in any order"

    def explain(self, options: UnorderedOptions) -> str:
        return (
            "the same items and sort, with ties in any order" if options.sorted_by else self.summary
        )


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
    if not (rule.field or rule.json):
        for line, other_line in counterparts(rule, recorded, live, live_key):
            yield _listed_in(line), _listed_in(other_line)
        return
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


def _listed_in(line: Field) -> list[Field]:
    """Return the items of a header that is a comma-separated list."""
    spans = (trimmed(line.text, each) for each in pieces(line.text, ",", line.start, line.end))
    return [Field(Kind.TEXT, line.text, span.start, span.end, parts=[]) for span in spans]


def _column(items: list[Field], path: str) -> list[tuple[str, ...]]:
    return [tuple(selector.value_field(f).raw for f in selector.select(x, path)) for x in items]


def _is_sorted_alike(expected: list[Field], actual: list[Field], keys: Sequence[str]) -> bool:
    """Tell whether both have their keys in one order. Missing or extra items show by themselves."""
    columns = ((_column(expected, key), _column(actual, key)) for key in keys)
    return all(a == b or sorted(a) != sorted(b) for a, b in columns)


def sort_keys(expected: list[Field], actual: list[Field]) -> dict[str, bool]:
    """Return the fields that two shuffled lists have in one order, and whether each tells much."""
    start = len(selector.terms_of(expected[0]))
    leaves = (x for x in tree.walk(expected[0]) if not (x.is_container or x.is_key))
    own = [leaf for leaf in leaves if leaf.nesting == expected[0].nesting]
    found = {}
    for path in (selector.show(selector.terms_of(leaf)[start:]) for leaf in own[:_KEYS]):
        column = _column(expected, path)
        if column == _column(actual, path) and len(list(groupby(column))) == len(set(column)):
            found[path] = len(set(column)) > 1
    return found


def infer(samples: Sequence[Sample]) -> Rule:
    """Return a rule that keeps each field by which the items were always sorted."""
    always = [k for k in samples[0].sort_keys if all(k in each.sort_keys for each in samples)]
    keys = [key for key in always if any(each.sort_keys[key] for each in samples)]
    return UNORDERED.rule(sorted_by=tuple(keys[:_SORTED_BY]))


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
        if len(rest) > 1:  # they differ, and each is best shown beside its own counterpart
            ours = {expected[i]: i for i in sorted(rest)}
            theirs = {item: i for i, item in enumerate(actual) if i not in placed}
            placed |= {theirs[b]: ours[a] for a, b in by_key(list(ours), list(theirs)).items()}
            rest.difference_update(placed.values())
        spare = iter(sorted(rest))
        order = [placed[i] if i in placed else next(spare, None) for i in range(len(wanted))]
        moved = [slots[item] for item in (*order, *spare) if item is not None]
        edits += [replace(slot, new=item.new) for slot, item in zip(slots, moved, strict=True)]
    return edits
