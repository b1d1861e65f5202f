"""One JSON value on each line."""

from harness.formats import json
from harness.formats.field import Field, group, pieces, trimmed


def read(text: str) -> Field | None:
    rows: list[Field] = []
    for line in pieces(text, "\n"):
        span = trimmed(text, line)
        if span.start < span.end:
            row = json.read_span(text, span, len(rows))
            if row is None:
                return None
            rows.append(row)
    return group(text, rows) if rows else None
