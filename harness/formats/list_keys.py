"""Pair the items of two lists by a *key*: a field that tells them apart, such as a name."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

from harness.formats import tree
from harness.formats.field import Field, Path

_TRIED = 20  # fields of an item


@dataclass(frozen=True)
class ListKey:
    name: str
    pairs: dict[Field, Field]  # each recorded item, and the live one with the same value


def is_item(field: Field) -> bool:
    """Tell whether a field is a container that stands in a list, or repeats its name."""
    return field.is_container and (isinstance(field.step, int) or not field.alone)


def items_like(item: Field, parent: Field) -> list[Field]:
    """Return a parent's items; or, where a format has no lists, the fields of this one's name."""
    if isinstance(item.step, int):
        return [each for each in tree.children(parent) if isinstance(each.step, int)]
    return [each for each in tree.children(parent) if each.step == item.step]


def keys_of(expected: Sequence[Field], actual: Sequence[Field]) -> Iterator[ListKey]:
    """Yield each field that all items have, and in which no two of one list agree."""
    first = expected[0]
    for leaf in islice(_plain_fields(first), _TRIED):
        way = [link.identity for link in leaf.lineage()[first.depth + 1 :]]
        if (ours := _by_value(expected, way)) and (theirs := _by_value(actual, way)):
            yield ListKey(leaf.name, {ours[x]: theirs[x] for x in ours if x in theirs})


def _plain_fields(container: Field) -> Iterator[Field]:
    for field in tree.children(container):
        yield from _plain_fields(field) if field.is_container else [field]


def _by_value(items: Sequence[Field], way: Sequence[Path]) -> dict[str, Field] | None:
    found: dict[str, Field] = {}
    for item in items:
        field: Field | None = item
        for identity in way:
            field = field and tree.child(field, identity)
        if field is None or field.raw in found:
            return None
        found[field.raw] = item
    return found
