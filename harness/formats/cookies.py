"""Cookie (`$.lang`), and Set-Cookie (`$.lang.value`, `$.lang.expires`)."""

from collections.abc import Iterator

from harness.formats.field import Field, Kind, Span, group, pieces, trimmed
from harness.model.http import from_wire

VALUE = "value"


def _pairs(text: str) -> Iterator[Field]:
    for piece in pieces(text, ";"):
        pair = trimmed(text, piece)
        name, _, value = text[pair.start : pair.end].partition("=")
        if pair.start < pair.end:
            span = trimmed(text, Span(pair.end - len(value), pair.end), ' "')
            yield Field(Kind.TEXT, text, span.start, span.end, from_wire(name).strip(), extent=pair)


def read_cookie(text: str) -> Field | None:
    return group(text, list(_pairs(text)))


def read_set_cookie(text: str) -> Field | None:
    parts = list(_pairs(text))
    if not parts:
        return None
    name = str(parts[0].step)
    for attribute in parts[1:]:
        attribute.step = str(attribute.step).lower()
    parts[0].step, parts[0].name = VALUE, name
    return group(text, [group(text, parts, name)])


def is_value(field: Field) -> bool:
    return field.format == "cookie" or (field.format == "set-cookie" and field.step == VALUE)
