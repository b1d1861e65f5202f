"""List the values in a body or a query, in any format, and write others in their place."""

import json
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import cycle, islice
from typing import Any

from harness.formats import editing, patching, tree
from harness.formats.editing import Edit
from harness.formats.escaping import FORM
from harness.formats.field import JSON_KINDS, Field, Kind
from harness.formats.json_values import compact
from harness.formats.selector import value_field
from harness.model.http import from_wire, to_wire

# Where a value is: ("path", 2), ("query", "q"), ("body", "lines", 0, "qty") or ("arg", 1).
Key = tuple[Any, ...]
Fields = dict[Key, Any]

_STRUCTURE = frozenset("{[<=:\n")  # text without any of these is one value


@dataclass(frozen=True)
class Length:
    """Stands for a list by its length. Its items are values of their own."""

    items: int


def name_in(key: Key) -> str:
    """Return what people call the field: `id` for an attribute `@id`, `ids` for an item of it."""
    name = next((step for step in reversed(key) if isinstance(step, str)), "")
    return name.lstrip("@").rpartition(":")[2]


def text_of(value: Any) -> str:
    return value if isinstance(value, str) else json.dumps(value, default=repr)


def locate(parent: Field, key: Key, items: int, depth: int) -> Iterator[tuple[Key, Field]]:
    """Yield the fields below `parent` that hold a value, in the first `items` of each list."""
    seen: Counter[object] = Counter()
    for field in _inside(parent) if depth else ():
        repeat = seen[field.step]
        seen[field.step] += 1
        position = max(repeat, field.step if isinstance(field.step, int) else 0)
        if field is value_field(parent) or position >= items:
            continue
        own = (*key, field.step, repeat) if repeat else (*key, field.step)
        content = value_field(field)  # an element's text goes by the element's name
        if content.kind is Kind.ARRAY or not (content.is_container or _inside(content)):
            yield own, content
        if content is not field:
            yield from locate(content, own, items, depth - 1)
        yield from locate(field, own, items, depth - 1)


def _inside(field: Field) -> list[Field]:
    """Return the fields in this one. Prose, a token or a link is not taken apart."""
    if field.is_container:
        return list(filter(_can_vary, tree.children(field)))
    text = field.value
    if not field.media and _STRUCTURE.isdisjoint(text.replace("://", "")):
        return []
    parts = filter(_can_vary, tree.children(field))
    return [p for p in parts if p.kind is not Kind.TOKEN or (p.name == p.step and p.raw.isdigit())]


def _can_vary(field: Field) -> bool:
    """Tell whether the field holds data, and is not the name inside a `${PLACEHOLDER}`."""
    before = field.text[max(field.start - 100, 0) : field.start]
    return field.is_data and before.rfind("${") <= before.rfind("}")


def value_of(field: Field) -> Any:
    """Return a JSON field's value with its type, and any other as text."""
    if field.kind is Kind.ARRAY:
        return Length(len(tree.children(field)))
    if field.kind in JSON_KINDS and field.kind is not Kind.STRING and len(field.raw) < 100:
        return json.loads(field.raw)
    return from_wire(field.value)


def _as_json(value: Any) -> str:
    return to_wire(compact(value))


def setting(field: Field, value: Any) -> Edit:
    """Return the edit that gives a field this value. A list grows by repeating its items."""
    if isinstance(value, Length):
        literals = [item.literal for item in tree.children(field)] or ['"x"']
        return editing.edit(field, f"[{','.join(islice(cycle(literals), value.items))}]")
    if field.kind in JSON_KINDS:
        return editing.edit(field, _as_json(value), patching.with_quotes(field))
    text = to_wire(text_of(value))
    is_placeholder = text.startswith("${") and text.endswith("}")
    return editing.edit(field, text) if is_placeholder else editing.write(field, text)


def without_field(text: str, field: Field) -> str:
    return patching.patched(text, [patching.Patch(gone=[patching.holder(field)])])


def pair(name: str, value: Any) -> str:
    """Return `name=value`, as a query or a form spells it."""
    return "=".join(FORM.encode(to_wire(text)) for text in (name, text_of(value)))


def with_new_field(root: Field, name: str, value: Any) -> str:
    """Return the text of a JSON object or a form with one more field, and any other as it is."""
    members = tree.children(root)
    if root.kind is Kind.OBJECT:
        member = f"{',' * bool(members)}{_as_json(name)}:{_as_json(value)}"
        return root.text[: root.end - 1] + member + root.text[root.end - 1 :]
    is_form = members and members[0].escaping is FORM
    return f"{root.text}&{pair(name, value)}" if is_form else root.text
