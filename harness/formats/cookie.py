"""Read a Cookie header: `$.lang` is the value of the cookie `lang`."""

from collections.abc import Iterator

from harness.formats.field import Field, Format, Kind, Role, Span, Traits, group, pieces, trimmed
from harness.model.http import from_wire


def pairs(text: str, role: Role | None = None) -> Iterator[Field]:
    for piece in pieces(text, ";"):
        pair = trimmed(text, piece)
        name, _, value = text[pair.start : pair.end].partition("=")
        if pair.start < pair.end:
            span = trimmed(text, Span(pair.end - len(value), pair.end), ' "')
            step = from_wire(name).strip()
            yield Field(Kind.TEXT, text, span.start, span.end, step, extent=pair, role=role)


class Cookie(Format):
    name, headers = "cookie", ("cookie",)
    traits = Traits(trust=0.5, diff_whole_if_nested=True)

    def read(self, text: str) -> Field | None:
        return group(text, list(pairs(text, Role.COOKIE)))
