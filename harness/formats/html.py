"""Read HTML, through html.parser. An element's `name` or `id` is part of its step: `input#q`."""

import contextlib
import re
from html.parser import HTMLParser
from itertools import accumulate

from harness.formats.escaping import MARKUP, VERBATIM
from harness.formats.field import Field, Format, Role, Span, Traits
from harness.formats.markup import COMMENT, Builder, may_be_markup, start_tag
from harness.model.http import from_wire

_VOID = {"area", "base", "br", "col", "embed", "hr", "img", "input", "link", "meta", "source"}
_VOID |= {"track", "wbr"}
# The open elements that a start tag ends.
_ENDS = {
    "li": {"li"},
    "p": {"p"},
    "option": {"option"},
    "dt": {"dt", "dd"},
    "dd": {"dt", "dd"},
    "td": {"td", "th"},
    "th": {"td", "th"},
    "tr": {"td", "th", "tr"},
}
_UNESCAPED = ("script", "style")
_CARRIES_THE_VALUE = ("@value", "@content")
# It would make the step another in each answer. Random hexadecimal may happen to have no digit.
_DATA_IN_A_NAME = re.compile(r"\d|(?<![a-z])[a-f]{8,}(?![a-z])")


class _Reader(HTMLParser):
    def __init__(self, text: str) -> None:
        super().__init__()
        self._text, self._builder = text, Builder(text)
        self._lines = [0, *accumulate(len(line) + 1 for line in text.split("\n"))]
        self._tags: list[str] = []
        self._at = 0  # where the last piece of markup ended

    def _text_before_markup(self) -> int:
        line, column = self.getpos()
        start = self._lines[line - 1] + column
        self._add_text(start)
        return start

    def _add_text(self, end: int) -> None:
        raw = self._tags and self._tags[-1] in _UNESCAPED
        self._builder.add_text(Span(self._at, max(end, self._at)), VERBATIM if raw else MARKUP)

    def _close(self, end: int) -> None:
        self._tags.pop()
        self._builder.close(end)

    def _open(self, tag: str, attrs: list[tuple[str, str | None]], *, void: bool) -> None:
        start = self._text_before_markup()
        self._at = start + len(self.get_starttag_text() or "")
        while self._tags and self._tags[-1] in _ENDS.get(tag, ()):
            self._close(start)
        if self._builder.is_full:
            self._close(start)
        attributes = start_tag(self._text, start, self._at)[0]
        given = {key: from_wire(value) for key, value in attrs if value and value.isascii()}
        for attribute in attributes:
            if attribute.step in _CARRIES_THE_VALUE and "name" in given:
                attribute.name = given["name"]
            attribute.role = Role.LABEL if attribute.step == "@name" else None
        called = given.get("name") or given.get("id", "")
        called = "" if _DATA_IN_A_NAME.search(called) else called
        tag_name = from_wire(tag.encode("latin-1", "replace").decode("latin-1"))
        step = f"{tag_name}#{called}" if called else tag_name
        name = given.get("name", tag_name) if tag == "textarea" else tag_name
        self._builder.open(step, name, start, attributes)
        self._tags.append(tag)
        if void:
            self._close(self._at)

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self._open(tag, attrs, void=tag in _VOID)

    def handle_startendtag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self._open(tag, attrs, void=True)

    def handle_endtag(self, tag: str) -> None:
        start = self._text_before_markup()
        self._at = self._text.find(">", start) + 1 or len(self._text)
        if tag in self._tags:
            while self._tags[-1] != tag:
                self._close(start)
            self._close(self._at)

    def handle_comment(self, data: str) -> None:
        start = self._text_before_markup()
        inside = self._text.find(data, start)
        self._at = self._text.find(">", inside + len(data)) + 1 or len(self._text)
        self._builder.add_text(Span(inside, inside + len(data)), VERBATIM, COMMENT)

    def handle_decl(self, decl: str) -> None:
        start = self._text_before_markup()
        self._at = self._text.find(">", start) + 1 or len(self._text)
        self._builder.add_text(Span(start, self._at), VERBATIM, "#doctype")

    def fields(self) -> Field:
        # Never `close`: on unfinished tags, that takes the square of their number. They stay text.
        with contextlib.suppress(AssertionError, ValueError):  # an odd `<![`; a huge `&#…;`
            self.feed(self._text)
        self._add_text(len(self._text))
        return self._builder.finish()


class Html(Format):
    name, media_types = "html", ("text/html",)
    traits = Traits(trust=0.5, is_markup=True, is_page=True)

    def claims(self, text: str, declared: Format) -> float:
        return 0.7 if may_be_markup(text, declared) else 0

    def read(self, text: str) -> Field | None:
        return _Reader(text).fields()
