"""Read server-sent events: `$[0].data` is the data of the first."""

from harness.formats.field import Field, Format, Kind, Traits, group, pieces, spanning, trimmed
from harness.model.http import from_wire


class Events(Format):
    name, media_types = "events", ("event-stream",)
    traits = Traits(trust=0.5, diff_whole_if_nested=True)

    def read(self, text: str) -> Field | None:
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
        return group(text, [spanning(lines, n) for n, lines in enumerate(filter(None, events))])
