"""Server-sent events: `$[0].data` is the data of the first."""

from harness.formats.field import Field, Kind, Span, group, pieces, trimmed
from harness.model.http import from_wire


def read(text: str) -> Field | None:
    events: list[list[Field]] = [[]]
    for piece in pieces(text, "\n"):
        line = trimmed(text, piece, "\r")
        name, colon, value = text[line.start : line.end].partition(":")
        if colon:
            start = line.end - len(value.removeprefix(" "))
            step = from_wire(name) or "comment"
            events[-1].append(Field(Kind.TEXT, text, start, line.end, step, extent=line))
        elif not name:
            events.append([])
    return group(
        text,
        [
            group(text, lines, number, Span(lines[0].whole.start, lines[-1].end))
            for number, lines in enumerate(filter(None, events))
        ],
    )
