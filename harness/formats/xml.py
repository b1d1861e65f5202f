"""Read XML. expat checks it, and an element's content is read only when somebody looks inside.

XML that declares entities is not read, so none is ever expanded.
"""

import re
from functools import lru_cache
from typing import NoReturn
from xml.parsers import expat

from harness.formats.escaping import VERBATIM
from harness.formats.field import Field, Format, Kind, Span, Traits, group
from harness.formats.markup import COMMENT, TEXT, may_be_markup, start_tag, text_in
from harness.model.http import from_wire

# Frameworks call any text HTML, unless they are told otherwise.
_XML_AS_HTML = re.compile(r"\s*+(?:<\?xml[^>]*+>\s*+)?<(?:[A-Z]+[a-z]|\w+:|[a-z]+[A-Z_])")
# expat cannot skip an element. In text that it has found well-formed, these find the markup.
_REST_OF_TAG = r"""(?:[^>"']++|"[^"]*+"|'[^']*+')*+>"""
_NO_TAG = r"<!--(?P<comment>.*?)-->|<!\[CDATA\[(?P<cdata>.*?)\]\]>|<\?.*?\?>"
_MARKUP = re.compile(rf"{_NO_TAG}|<(?P<tag>[^\s/>]++){_REST_OF_TAG}|</", re.ASCII | re.DOTALL)


def _refuse(*_: object) -> NoReturn:
    raise ValueError


def _start_of_root(text: str) -> int | None:
    parser, starts = expat.ParserCreate(), []

    def note_start(*_: object) -> None:
        starts.append(parser.CurrentByteIndex)
        parser.StartElementHandler = None

    parser.EntityDeclHandler, parser.StartElementHandler = _refuse, note_start
    try:
        parser.Parse(text.encode("latin-1"), True)
    except (expat.ExpatError, ValueError, LookupError):
        return None
    return starts[0]


@lru_cache(maxsize=1024)
def _tags_named(tag: str) -> re.Pattern[str]:
    own = rf"<(?P<slash>/?){re.escape(tag)}(?=[\s/>]){_REST_OF_TAG}"
    return re.compile(f"{own}|{_NO_TAG}", re.ASCII | re.DOTALL)


def _end_of(text: str, tag: str, after_start_tag: int) -> int:
    depth, at, pattern = int(text[after_start_tag - 2] != "/"), after_start_tag, _tags_named(tag)
    while depth and (found := pattern.search(text, at)):
        at, slash = found.end(), found["slash"]
        depth += -1 if slash else slash == "" and text[at - 2] != "/"
    return at


def _content(text: str, at: int, end: int, name: str) -> list[Field]:
    """Return the elements, texts and comments from here to the next closing tag."""
    parts: list[Field] = []
    while found := _MARKUP.search(text, at, end):
        start = found.start()
        if start > at and text[at:start].strip(" \t\r\n"):
            parts += text_in(text, Span(at, start), name)
        at, kind = found.end(), found.lastgroup
        if kind == "tag":
            tag = found["tag"]
            step, at = from_wire(tag), _end_of(text, tag, at)
            local = step.rpartition(":")[2]
            parts.append(Field(Kind.ELEMENT, text, start, at, step, name=local, parts=_inside))
        elif kind:
            step = COMMENT if kind == "comment" else TEXT
            parts += text_in(text, Span(*found.span(kind)), name, VERBATIM, step)
        elif found[0] == "</":
            break
    return parts


def _inside(element: Field) -> list[Field]:
    attributes, at = start_tag(element.text, element.start, element.end)
    return attributes + _content(element.text, at, element.end, element.name)


class Xml(Format):
    name, media_types = "xml", ("xml",)
    traits = Traits(trust=0.5, is_markup=True, has_records=True)

    def claims(self, text: str, declared: Format) -> float:
        if declared.traits.is_page:
            return 0.8 if _XML_AS_HTML.match(text) else 0
        fits = may_be_markup(text, declared) and (declared.name or "html" not in text[:100].lower())
        return 0.8 if fits else 0

    def read(self, text: str) -> Field | None:
        if "\0" in text:  # UTF-16, whose positions are not those of wire text
            return None
        start = _start_of_root(text)
        return None if start is None else group(text, _content(text, start, len(text), ""))
