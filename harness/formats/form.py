"""Read `a=1&b=2`: a form, or the query of a URL."""

from harness.formats.escaping import FORM
from harness.formats.field import Field, Format, Kind, Span, Traits, group, pieces
from harness.model.http import from_wire


def parameters(text: str, span: Span) -> list[Field]:
    found = []
    for piece in pieces(text, "&", span.start, span.end):
        name, _, value = text[piece.start : piece.end].partition("=")
        if piece.start < piece.end:
            step, start = from_wire(FORM.decode(name)), piece.end - len(value)
            found.append(Field(Kind.TEXT, text, start, piece.end, step, FORM, extent=piece))
    return found


class Form(Format):
    name, media_types = "form", ("urlencoded",)
    traits = Traits(trust=0.3, separator="&")  # curl declares any body a form

    def read(self, text: str) -> Field | None:
        return group(text, parameters(text, Span(0, len(text)))) if "=" in text else None
