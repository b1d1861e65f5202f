"""Read NDJSON: one JSON value on each line."""

from harness.formats import json
from harness.formats.field import Field, Format, group, opener, pieces, trimmed


class Ndjson(Format):
    name, media_types = "ndjson", ("ndjson", "jsonl")

    def claims(self, text: str, declared: Format) -> float:
        return 0.85 if opener(text)[:1] in ("{", "[") else 0

    def read(self, text: str) -> Field | None:
        rows: list[Field] = []
        for line in pieces(text, "\n"):
            span = trimmed(text, line)
            if span.start < span.end:
                row = json.read_span(text, span, len(rows))
                if row is None:
                    return None
                rows.append(row)
        return group(text, rows) if rows else None
