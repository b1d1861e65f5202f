"""Build the elements of XML and HTML from the positions that their parsers report.

An element spans its tags. Its fields are its attributes (`@href`), its elements, and each run of
its text without the blanks around it (`#text`).
"""

import re
from itertools import islice

from harness.formats.escaping import MARKUP, Escaping
from harness.formats.field import MAX_DEPTH, Field, Format, Kind, Span, group, opener, trimmed
from harness.model.http import from_wire

TEXT, COMMENT = "#text", "#comment"

# Neither parser says where in a tag its attributes are.
_TAG_NAME = re.compile(r"<[^\s/>]*", re.ASCII)
_ATTRIBUTE = re.compile(
    r"""([^\s/>=]++)(?:\s*+=\s*+(?:"([^"]*+)"|'([^']*+)'|([^\s>]*+)))?|>""", re.ASCII
)


def may_be_markup(text: str, declared: Format) -> bool:
    """Tell whether it starts with a tag, and nothing credible declares another format."""
    return (declared.traits.is_markup or declared.traits.trust < 0.5) and opener(text)[:1] == "<"


def start_tag(text: str, start: int, limit: int) -> tuple[list[Field], int]:
    """Return the attributes of the tag that begins at `start`, and where it ends."""
    name = _TAG_NAME.match(text, start, limit)
    attributes: list[Field] = []
    for found in _ATTRIBUTE.finditer(text, name.end() if name else start, limit):
        if found[1] is None:
            return attributes, found.end()
        value = found.span(found.lastindex or 0) if found.lastindex != 1 else (found.end(),) * 2
        called = from_wire(found[1])
        attribute = Field(Kind.TEXT, text, *value, f"@{called}", MARKUP, called)
        attribute.extent, attribute.is_data = Span(*found.span()), not called.startswith("xmlns")
        attributes.append(attribute)
    return attributes, limit


def lone_text(element: Field) -> Field | None:
    """Return the text of an element that holds nothing else, which stands for the element."""
    if element.kind is not Kind.ELEMENT or element.parts is None:
        return None
    if callable(element.parts):
        element.parts = element.parts(element)
    inside = (part for part in element.parts if not str(part.step).startswith("@"))
    content = list(islice((x for x in inside if x.step != COMMENT or x.traits.is_page), 2))
    return content[0] if len(content) == 1 and content[0].step == TEXT else None


def text_in(
    text: str, span: Span, name: str, escaping: Escaping = MARKUP, step: str = TEXT
) -> list[Field]:
    """Return a run of text or a comment, unless it is blank. `name` is that of its element."""
    span = trimmed(text, span)
    called, is_data = name if step == TEXT else step, step != COMMENT
    field = Field(Kind.TEXT, text, span.start, span.end, step, escaping, called, is_data=is_data)
    return [field] if span.start < span.end else []


class Builder:
    def __init__(self, text: str) -> None:
        self._text = text
        self._parts: list[list[Field]] = [[]]
        self._open: list[Field] = []

    @property
    def is_full(self) -> bool:
        return len(self._open) >= MAX_DEPTH

    def open(self, step: str, name: str, start: int, attributes: list[Field]) -> None:
        element = Field(Kind.ELEMENT, self._text, start, start, step, name=name, parts=attributes)
        self._parts[-1].append(element)
        self._parts.append(attributes)
        self._open.append(element)

    def close(self, end: int) -> None:
        self._parts.pop()
        self._open.pop().end = end

    def add_text(self, span: Span, escaping: Escaping = MARKUP, step: str = TEXT) -> None:
        name = self._open[-1].name if self._open else TEXT
        self._parts[-1] += text_in(self._text, span, name, escaping, step)

    def add_unread(self, element: Field) -> None:
        self._parts[-1].append(element)

    def finish(self) -> Field:
        while self._open:
            self.close(len(self._text))
        return group(self._text, self._parts[0])
