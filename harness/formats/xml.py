"""Read XML, through expat. One that declares entities is not read, so none is ever expanded."""

import re
from typing import NoReturn
from xml.parsers import expat

from harness.formats.escaping import VERBATIM
from harness.formats.field import Field, Format, Span, Traits
from harness.formats.markup import COMMENT, Builder, may_be_markup, start_tag

# Frameworks call any text HTML, unless they are told otherwise.
_XML_AS_HTML = re.compile(r"\s*+(?:<\?xml[^>]*+>\s*+)?<(?:[A-Z]+[a-z]|\w+:|[a-z]+[A-Z_])")


def _refuse(*_: object) -> NoReturn:
    raise ValueError


class _Reader:
    """Builds elements from where expat finds markup. Text is whatever lies in between."""

    def __init__(self, text: str) -> None:
        self._text, self.builder = text, Builder(text)
        self._at = 0  # where the last piece of markup ended
        self._empty = False  # it was a tag such as <a/>
        parser = self.parser = expat.ParserCreate()
        parser.EntityDeclHandler = _refuse
        parser.StartElementHandler = self._start
        parser.EndElementHandler = self._end
        parser.CommentHandler = self._comment
        parser.ProcessingInstructionHandler = lambda *_: self._skip("?>")
        parser.StartCdataSectionHandler = lambda: self._skip("[CDATA[")
        parser.EndCdataSectionHandler = self._end_of_cdata

    def _text_before_markup(self) -> int:
        start = self.parser.CurrentByteIndex
        if self._at:  # the prologue is no text
            self.builder.add_text(Span(self._at, start))
        return start

    def _skip(self, closer: str) -> None:
        if self._at:
            self._at = self._text.index(closer, self._text_before_markup()) + len(closer)

    def _comment(self, _: str) -> None:
        start = self.parser.CurrentByteIndex + len("<!--")
        self._skip("-->")
        if self._at:
            self.builder.add_text(Span(start, self._at - len("-->")), VERBATIM, COMMENT)

    def _end_of_cdata(self) -> None:
        end = self.parser.CurrentByteIndex
        self.builder.add_text(Span(self._at, end), VERBATIM)
        self._at = end + len("]]>")

    def _start(self, tag: str, _: object) -> None:
        if self.builder.is_full:
            _refuse()
        start = self._text_before_markup()
        attributes, self._at = start_tag(self._text, start, len(self._text))
        self._empty = self._text.endswith("/>", start, self._at)
        self.builder.open(tag, tag.rpartition(":")[2], start, attributes)

    def _end(self, _: str) -> None:
        if not self._empty:
            self._skip(">")
        self._empty = False
        self.builder.close(self._at)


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
        reader = _Reader(text)
        try:
            reader.parser.Parse(text.encode("latin-1"), True)
        except (expat.ExpatError, ValueError, LookupError):
            return None
        return reader.builder.finish()
