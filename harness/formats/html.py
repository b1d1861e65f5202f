"""Read HTML, through html.parser. An element's `name` or `id` is part of its step: `input#q`."""

import contextlib
import re
from collections.abc import Mapping
from functools import cache
from html.parser import HTMLParser
from itertools import accumulate

from harness.formats.escaping import MARKUP, VERBATIM
from harness.formats.field import Field, Format, Kind, Role, Span, Traits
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
_LARGE, _SMALL, _LEVELS = 200_000, 10_000, 6  # characters of a page and of an element; its depth
_UNESCAPED = ("script", "style")
_CARRIES_THE_VALUE = ("@value", "@content")
# It would make the step another in each answer. Random hexadecimal may happen to have no digit.
_DATA_IN_A_NAME = re.compile(r"\d|(?<![a-z])[a-f]{8,}(?![a-z])")


@cache
def _plain_element() -> re.Pattern[str]:
    """Match an element whose tags all close in order, with no comment or script in it."""
    rest = r"""(?:\s(?:[^<>"'/]++|"[^"<]*+"|'[^'<]*+')*+)?"""
    void, inner = "|".join(_VOID), "(?!)"
    special = f"(?!(?:{void}|script|style|textarea|title|xmp|iframe|noembed|noframes|plaintext)\\b)"
    for n in reversed(range(_LEVELS)):
        content = rf"(?:[^<]++|<(?:{void}){rest}/?>|{inner})*"
        inner = rf"<{special}(?P<tag{n}>[a-z][a-z0-9]*+)(?P<rest{n}>{rest})>{content}</(?P=tag{n})>"
    return re.compile(inner, re.ASCII)


def _step(tag: str, attributes: Mapping[str, str]) -> str:
    called = attributes.get("name") or attributes.get("id", "")
    return f"{tag}#{called}" if called and not _DATA_IN_A_NAME.search(called) else tag


def _inside(element: Field) -> list[Field]:
    found = _Reader(element.text, Span(element.start, element.end)).fields().parts
    assert isinstance(found, list) and isinstance(found[0].parts, list)
    return found[0].parts + found[1:]  # those follow if a tag inside has ended it early


class _Reader(HTMLParser):
    def __init__(self, text: str, span: Span) -> None:
        super().__init__()
        self._text, self._builder, self._span = text, Builder(text), span
        lines = text[span.start : span.end].split("\n")
        self._lines = list(accumulate((len(line) + 1 for line in lines), initial=span.start))
        self._tags: list[str] = []
        self._at = span.start  # where the last piece of markup ended
        self._skips = span.end - span.start > _LARGE

    def parse_starttag(self, at: int) -> int:
        """In a large page, step over a small, plain element. It is read when it is looked into."""
        whole = _plain_element().match(self._text, at, at + _SMALL) if self._skips else None
        if whole is None or self._builder.is_full:
            return super().parse_starttag(at)
        tag, attributes, text = whole["tag0"], whole["rest0"], self._text
        if text[self._at : at].strip(" \t\r\n"):
            self._add_text(at)
        while self._tags and self._tags[-1] in _ENDS.get(tag, ()):
            self._close(at)
        step = tag
        if "name" in attributes.lower() or "id" in attributes.lower():
            named = start_tag(text, at, whole.end())[0]
            step = _step(
                tag, {x.name.lower(): x.value for x in named if x.value and x.value.isascii()}
            )
        self._at = whole.end()
        self._builder.add_unread(
            Field(Kind.ELEMENT, text, at, self._at, step, name=tag, parts=_inside)
        )
        return self._at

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
        tag_name = from_wire(tag.encode("latin-1", "replace").decode("latin-1"))
        name = given.get("name", tag_name) if tag == "textarea" else tag_name
        self._builder.open(_step(tag_name, given), name, start, attributes)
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
            self.feed(self._text[self._span.start : self._span.end])
        self._add_text(self._span.end)
        return self._builder.finish()


class Html(Format):
    name, media_types = "html", ("text/html",)
    traits = Traits(trust=0.5, is_markup=True, is_page=True)

    def claims(self, text: str, declared: Format) -> float:
        return 0.7 if may_be_markup(text, declared) else 0

    def read(self, text: str) -> Field | None:
        return _Reader(text, Span(0, len(text))).fields()
