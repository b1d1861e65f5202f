"""Narrow two long texts down to the one field in which they differ, so that only one is parsed."""

from dataclasses import replace

from harness.formats import editing, tree
from harness.formats.field import Field, Span
from harness.formats.plain import common_ends


def narrowed(expected: Field, text: str, longest: int) -> tuple[Field, Field] | None:
    """Return the container that holds all differences from `text`, and its counterpart there.

    Return None if no container of at most `longest` characters holds them.
    """
    head, tail = common_ends(expected.text, text)
    end, traits = len(expected.text) - tail, expected.traits
    if end - head > longest or not (traits.is_json or traits.is_markup):
        return None
    around = editing.around(expected, Span(head, end))
    field = next((each for each in around if each.end - each.start <= longest), expected)
    is_inner = field.parent and field.is_container and not field.nesting
    if not (is_inner and field.start < head <= end < field.end):
        return None
    other = _read_like(field, text[field.start : field.end + len(text) - len(expected.text)])
    return (field, other) if other else None


def _read_like(field: Field, text: str) -> Field | None:
    """Read a text as if it stood in a field's place, if it is one whole field of that name."""
    found = field.format.read(text + " ")  # which an element that is left open would take in
    if found and field.traits.is_markup:
        found = next(
            (x for x in tree.children(found) if (x.step, x.raw) == (field.step, text)), None
        )
    if found is None:
        return None
    return replace(
        field, text=text, start=0, end=len(text), parts=found.parts, is_open=False, index=None
    )
