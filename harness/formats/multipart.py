"""Read multipart bodies, through python-multipart.

A part goes by its name, or else by its number. It holds its headers (`@content-type`) and its
content (`#text`), like an element.
"""

import logging
import re

from harness.formats.field import Field, Format, Kind, Role, Traits, group, opener
from harness.formats.markup import TEXT
from harness.formats.media import media_of_body, media_of_header
from harness.formats.parameters import parameter
from harness.model.http import from_wire

# The body's own first boundary, so that it reads the same whatever the header says.
_BOUNDARY = re.compile(r"(?:\A|(?<=\n))--([ -~]{1,200}+)\r\n")
_BLANK_LINE = len("\r\n\r\n")

logging.getLogger("python_multipart").addHandler(logging.NullHandler())


class _Reader:
    """Builds the parts from the parser's callbacks. Content is placed by counting from headers."""

    def __init__(self, text: str, first: re.Match[str]) -> None:
        self._text, self._shift, self._delimiter = text, first.start(), f"--{first[1]}"
        self._at = first.start()
        self._start = self._length = 0
        self._header = ""
        self._headers: list[Field] = []
        self.parts: list[Field] = []

    def begin(self) -> None:
        self._at = self._text.index("\r\n", self._text.index(self._delimiter, self._at))
        self._start, self._length, self._headers = self._at + len("\r\n"), 0, []

    def header_name(self, data: bytes, start: int, end: int) -> None:
        self._header = data[start:end].decode("latin-1").lower()
        self._at = self._shift + end

    def header_value(self, _: bytes, start: int, end: int) -> None:
        self._at, step = self._shift + end, f"@{self._header}"
        field = Field(Kind.TEXT, self._text, self._shift + start, self._at, step, name=self._header)
        field.media, field.role = media_of_header(self._header), Role.PART_HEADER
        field.is_data = False
        self._headers.append(field)

    def content(self, _: bytes, start: int, end: int) -> None:
        self._length += end - start

    def end(self) -> None:
        start = self._text.index("\r\n\r\n", self._at) + _BLANK_LINE
        self._at = start + self._length
        told = {header.name: header.value for header in self._headers}
        name = from_wire(parameter(told.get("content-disposition", ""), "name"))
        content = Field(Kind.TEXT, self._text, start, self._at, TEXT, name=name or "part")
        content.media = media_of_body(told.get("content-type", ""))
        step, parts = name or len(self.parts), [*self._headers, content]
        self.parts.append(Field(Kind.ELEMENT, self._text, self._start, self._at, step, parts=parts))


class Multipart(Format):
    name, media_types = "multipart", ("multipart/",)
    traits = Traits(trust=0.5, is_binary=True)

    def claims(self, text: str, declared: Format) -> float:
        return 0.2 if opener(text) == "--" else 0

    def read(self, text: str) -> Field | None:
        from python_multipart.multipart import MultipartParser

        first = _BOUNDARY.search(text)
        if first is None:
            return None
        reader = _Reader(text, first)
        try:
            MultipartParser(
                first[1],
                {
                    "on_part_begin": reader.begin,
                    "on_header_field": reader.header_name,
                    "on_header_value": reader.header_value,
                    "on_part_data": reader.content,
                    "on_part_end": reader.end,
                },
            ).write(text[first.start() :].encode("latin-1"))
        except ValueError:
            return None
        return group(text, reader.parts) if reader.parts else None
