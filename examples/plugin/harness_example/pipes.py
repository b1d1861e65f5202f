"""Read bodies such as `item~tea|total~1.21` into fields."""

from harness.api import Field, Format, Kind, group, pieces


class Pipes(Format):
    name = "pipes"
    media_types = ("application/x-pipes",)

    def read(self, text: str) -> Field | None:
        fields = []
        for piece in pieces(text, "|"):
            name, mark, value = text[piece.start : piece.end].partition("~")
            if not mark:
                return None
            start = piece.end - len(value)
            fields.append(Field(Kind.TEXT, text, start, piece.end, name, extent=piece))
        return group(text, fields)
