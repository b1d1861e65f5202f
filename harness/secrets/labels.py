"""Find the values whose name stands beside them, as in a table's row, and not above them."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from harness.formats import markup, tree
from harness.formats.field import Field, Kind
from harness.secrets.names import snake

_LONGEST = 60  # characters of a label
_ELEMENT_PAIRS = {("name", "value"), ("key", "value"), ("key", "string"), ("dt", "dd")}
_COLLECTIONS = ("passwords", "secrets", "tokens", "api_keys")


@dataclass(frozen=True, slots=True)
class LabelledValue:
    label: str
    value: Field


def labelled_children(parent: Field) -> dict[Field, LabelledValue]:
    """Return the label and the value of each child that holds one value, and has a label."""
    values = ((child, label, _only_value(child)) for child, label in _labels(parent))
    return {child: LabelledValue(label, value) for child, label, value in values if value}


def _labels(parent: Field) -> Iterator[tuple[Field, str]]:
    children = tree.children(parent)
    if parent.kind is Kind.ARRAY and len(children) == 2:  # ["X-Api-Key", "…"]
        yield from _labelled_by(*children)
    elif parent.kind is Kind.OBJECT and snake(parent.name).endswith(_COLLECTIONS):
        yield from ((x, parent.name) for x in children if not x.name.lower().endswith("id"))
    elif parent.kind is Kind.ELEMENT:
        yield from _labels_in_markup(parent)


def _labels_in_markup(element: Field) -> Iterator[tuple[Field, str]]:
    kind, value = (tree.child(element, (name, 0)) for name in ("@type", "@value"))
    if kind and value and kind.value.lower() == "password":
        yield value, "password"
    inside = _content(element)
    if (id_ := tree.child(element, ("@id", 0))) and len(inside) == 1:
        yield inside[0], id_.value
    for at, (first, second) in enumerate(pairwise(inside)):
        starts_a_row = at == 0 and element.name == "tr" and second.name == "td"
        if starts_a_row or (first.name.lower(), second.name.lower()) in _ELEMENT_PAIRS:
            yield from _labelled_by(first, second)


def _labelled_by(first: Field, second: Field) -> Iterator[tuple[Field, str]]:
    if (label := _only_value(first)) and len(label.raw) <= _LONGEST:
        yield second, label.value


def _content(element: Field) -> list[Field]:
    inside = (x for x in tree.children(element) if not str(x.step).startswith("@"))
    return [each for each in inside if each.step != markup.COMMENT]


def _only_value(field: Field) -> Field | None:
    """Return a plain field, or the text of elements that only wrap it: `<td><code>…`."""
    while field.kind is Kind.ELEMENT and len(inside := _content(field)) == 1:
        field = inside[0]
    return None if field.is_container else field
