"""Find the fields in which two answers of the same service differ.

Differences of structure are only noted: no rule explains them.
"""

from collections import Counter
from collections.abc import Callable, Hashable, Iterator
from dataclasses import dataclass

from harness.compare.alignment import ITEMS, in_any_order, runs
from harness.compare.answer_parts import Divergence
from harness.formats import jwt, tree
from harness.formats.field import Field, Kind, Role
from harness.formats.message import BODY, Part
from harness.formats.plain import first_difference, is_reordered_list, is_text
from harness.rules import value_shapes
from harness.rules.samples import How


@dataclass(frozen=True)
class Variation:
    how: How
    part: Part  # the recorded one
    recorded: Field
    live: Field
    items: tuple[list[Field], list[Field]] | None = None  # of a list that is shuffled


def variations(divergence: Divergence, is_known: Callable[[str], bool]) -> Iterator[Variation]:
    """Yield each field that differs. `is_known` tells the ids that both sides already agree on."""
    oracle, replica = divergence.oracle, divergence.replica
    for name in sorted(oracle.parts):
        if oracle.parts[name] != replica.parts.get(name, oracle.parts[name]):
            expected, actual = oracle.part(name), replica.part(name)
            if name == BODY and not (is_text(expected.text) or expected.root.traits.is_binary):
                yield Variation(How.BYTES, expected, expected.root, actual.root)
            else:
                yield from _Walk(expected, is_known).fields(expected.root, actual.root)


def _in_body(divergence: Divergence) -> Iterator[Variation]:
    return (each for each in variations(divergence, lambda _: False) if each.part.name == BODY)


def is_in_earnest(divergence: Divergence) -> bool:
    """Tell whether two answers differ in more than what looks like noise."""
    in_body = _in_body(divergence)
    return divergence.oracle.status != divergence.replica.status or not all(map(_is_noise, in_body))


def is_unfinished(divergence: Divergence) -> bool:
    """Tell whether an answer may have come too early. A number alone may merely count time."""
    return divergence.oracle.status != divergence.replica.status or any(
        each.how is How.STRUCTURE or (each.recorded.value.isalpha() and not _is_noise(each))
        for each in _in_body(divergence)
    )


def _is_noise(variation: Variation) -> bool:
    if variation.how is How.VALUE:
        return value_shapes.is_volatile(variation.recorded.value, variation.recorded.name)
    return variation.how is How.ORDER


def _is_single(expected: Field, actual: Field) -> bool:
    """Tell whether two fields are one value each, though there may be fields inside."""
    a, b = expected.value, actual.value
    if expected.is_container or not (tree.children(expected) and tree.children(actual)):
        return not expected.is_container
    if jwt.is_jwt(a):  # one that the cassette holds in the clear has a signature of its own
        return a.rpartition(".")[2] != b.rpartition(".")[2]
    is_path = "/" in a[: first_difference(a, b)]
    are_opaque = value_shapes.is_opaque(a) and value_shapes.is_opaque(b)
    return are_opaque and not (is_path or expected.media or tree.child(expected, ("stem", 0)))


@dataclass
class _Walk:
    part: Part
    is_known: Callable[[str], bool]

    def fields(self, expected: Field, actual: Field) -> Iterator[Variation]:
        if expected.raw == actual.raw:
            return
        if expected.kind is not actual.kind:
            yield Variation(How.STRUCTURE, self.part, expected, actual)
        elif expected.role is Role.HEADER_LINE and is_reordered_list(expected.raw, actual.raw):
            yield Variation(How.ORDER, self.part, expected, actual)
        elif _is_single(expected, actual):
            yield Variation(How.VALUE, self.part, expected, actual)
        elif expected.kind is Kind.OBJECT:
            yield from self._members(expected, actual)
        else:
            left, right = runs(expected), runs(actual)
            if {k: len(v) for k, v in left.items()} != {k: len(v) for k, v in right.items()}:
                yield Variation(How.STRUCTURE, self.part, expected, actual)
            for step, items in left.items():
                if len(items) == len(right.get(step, ())):
                    whole = (expected, actual) if step == ITEMS else (items[0], right[step][0])
                    yield from self._items(items, right[step], whole)

    def _items(
        self, expected: list[Field], actual: list[Field], lists: tuple[Field, Field]
    ) -> Iterator[Variation]:
        may_shuffle = len(expected) > 1 and _may_shuffle(expected[0])
        shuffled = self._matched(expected, actual) if may_shuffle else None
        if shuffled:
            yield Variation(How.ORDER, self.part, *lists, (expected, actual))
        for a, b in zip(expected, shuffled or actual, strict=True):
            yield from self.fields(a, b)

    def _members(self, expected: Field, actual: Field) -> Iterator[Variation]:
        left, right = ({m.identity: m for m in tree.children(side)} for side in (expected, actual))
        gone = [member for key, member in left.items() if key not in right]
        new = [member for key, member in right.items() if key not in left]
        ids = all(value_shapes.is_volatile(str(member.step), "") for member in (*gone, *new))
        if len(gone) != len(new) or not ids:
            yield Variation(How.STRUCTURE, self.part, expected, actual)
            gone = new = []
        shuffled = self._matched(gone, new) if len(gone) > 1 else None
        if shuffled or [k for k in left if k in right] != [k for k in right if k in left]:
            yield Variation(How.ORDER, self.part, expected, actual)
        for a, b in zip(gone, shuffled or new, strict=True):
            if a.key and b.key:
                yield Variation(How.VALUE, self.part, a.key, b.key)
            yield from self.fields(a, b)
        for key in filter(right.__contains__, left):
            yield from self.fields(left[key], right[key])

    def _matched(self, expected: list[Field], actual: list[Field]) -> list[Field] | None:
        """Return the live items in the recorded order, if they are the same ones in another."""
        for essence in (_text, self._essence, self._label):
            a, b = list(map(essence, expected)), list(map(essence, actual))
            if a == b:
                return None
            if Counter(a) == Counter(b):
                places = in_any_order(enumerate(b), enumerate(a))
                return [actual[place] for place in places.values()]
        return None

    def _essence(self, item: Field) -> Hashable:
        """Return an item without what looks like noise, and in any order within itself."""
        leaves = [leaf for leaf in tree.leaves(item) if not leaf.is_key] or [item]
        steady = (
            (leaf.name if leaf is not item else "", leaf.value)
            for leaf in leaves
            if self.is_known(leaf.value) or not value_shapes.is_volatile(leaf.value, leaf.name)
        )
        return frozenset(Counter(steady).items())

    def _label(self, item: Field) -> Hashable:
        """Return an item's first plain field, which is most often its name or its id."""
        return next((leaf.raw for leaf in tree.children(item) if not leaf.is_container), None)


def _text(item: Field) -> Hashable:
    return item.text[item.whole.start : item.whole.end]


def _may_shuffle(item: Field) -> bool:
    """Tell whether items may be shuffled, unlike words, a header's lines or a path's segments."""
    if item.kind is Kind.TOKEN:
        return item.text.count(",") == len(tree.children(item.parent or item)) - 1
    return not item.traits.fixed_order and item.role is not Role.HEADER_LINE


def distinct_items(field: Field) -> int:
    """Count the distinct items of a list, or of the fields that repeat this one's name."""
    repeats = field.repeatable and not field.alone and field.parent
    items = runs(repeats).get(field.step, []) if repeats else tree.children(field)
    return len(set(map(_text, items))) if repeats or field.kind is not Kind.ELEMENT else 1
