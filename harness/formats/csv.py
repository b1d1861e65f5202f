"""Read CSV and TSV. The first line names the columns: `$[0].price` is in the row below it."""

import re
from collections.abc import Iterator

from harness.formats.escaping import DOUBLED_QUOTES, VERBATIM
from harness.formats.field import Field, Format, Kind, Role, Span, Traits, group, spanning, trimmed
from harness.model.http import from_wire

_DELIMITERS = ",;\t"
_HEADING = re.compile(r'(?:[-+]++\r?\n)?[\w "\xef\xbb\xbf-]*+([,;\t|])(?:[\w ".-]|\1)++\r?\n')


def _rows(text: str, delimiter: str) -> Iterator[list[Field]]:
    # The `csv` module gives no positions.
    cell = rf'(?:"((?:[^"]|"")*+)"?|)([^{delimiter}\r\n]*+)([{delimiter}]|\r\n?|\n|\Z)'
    row: list[Field] = []
    for found in re.finditer(cell, text):
        if not row and found[1] is None and not found[2] and found[3] != delimiter:
            continue  # a blank line
        extent = Span(found.start(), found.end(2))
        quoted = found[1] is not None and not found[2]
        span = Span(*found.span(1)) if quoted else extent
        escaping = DOUBLED_QUOTES if quoted else VERBATIM
        row.append(Field(Kind.TEXT, text, span.start, span.end, len(row), escaping, extent=extent))
        if found[3] != delimiter:
            yield row
            row = []


class Csv(Format):
    name, media_types = "csv", ("csv", "tab-separated")
    traits = Traits(diff_whole_if_nested=True)

    def read(self, text: str) -> Field | None:
        delimiter = max(_DELIMITERS, key=text.partition("\n")[0].count)
        return _table(text, list(_rows(text, delimiter)))


def as_table(text: str) -> Field | None:
    """Read text whose first line names columns, also as database shells draw it."""
    heading = _HEADING.match(text)
    if heading is None:
        return None
    rows = [row for row in _rows(text, heading[1]) if len(row) > 1]
    for cell in (cell for row in rows for cell in row):
        span = trimmed(text, Span(cell.start, cell.end))
        cell.start, cell.end = span.start, span.end
    return _table(text, rows)


def _table(text: str, rows: list[list[Field]]) -> Field | None:
    if not rows:
        return None
    columns = [from_wire(cell.value).lstrip("\ufeff") for cell in rows[0]]
    for cell in rows[0]:
        cell.is_data = False
    for row in rows[1:]:
        for cell, column in zip(row, columns, strict=False):
            cell.step = column or cell.step
    steps: list[str | int] = ["columns", *range(len(rows) - 1)]
    lines = [spanning(row, step) for step, row in zip(steps, rows, strict=True)]
    lines[0].role = Role.HEADING
    return group(text, lines)
