"""Write a state's rows as JSON, and find the rows that changed between two readings.

No two stored values get the same JSON. What JSON has no type for becomes a string that starts with
a backslash, and a text that really starts with one gets a second.
"""

import json
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import UTC, date, datetime, time
from json.encoder import encode_basestring
from typing import Any

from harness.formats.plain import is_text
from harness.model.cassette import VERBS
from harness.model.errors import InputError, nearest
from harness.secrets.secret_shapes import scheme_of

Row = tuple[str, ...]  # the JSON of each value
NULL, JSON_NULL = "null", encode_basestring("\\json null")
_READABLE = 12  # bytes; fewer may be text by chance
_INDENT = "  "
_DEPTH_OF_A_VALUE = 4


@dataclass(frozen=True)
class Table:
    columns: tuple[str, ...] = ()
    key: tuple[str, ...] = ()  # none, where rows can only be told apart by all that they hold
    rows: Counter[Row] = field(default_factory=Counter)

    def __eq__(self, other: object) -> bool:
        """Compare the rows as plain dicts do, since a Counter does so in Python, row by row."""
        if not isinstance(other, Table):
            return NotImplemented
        is_alike = (self.columns, self.key) == (other.columns, other.key)
        return is_alike and dict.__eq__(self.rows, other.rows)


@dataclass(frozen=True)
class Snapshot:
    tables: dict[str, Table]
    # While the database gives the same one, nothing in it has changed. None: it cannot tell.
    version: object = field(default=None, compare=False)
    is_partial: bool = False  # it has tables that the older format leaves out
    problem: str = ""  # why it holds nothing that could be compared


@dataclass(frozen=True)
class Query:
    """Says what to read of one side's database."""

    name: str  # of the state
    side: str
    statement: str  # the `query` setting
    tables: tuple[str, ...]
    max_rows: int
    lock_timeout: float  # seconds
    as_format_3: bool = False  # as cassettes up to format 3 hold rows

    def limited(self, statement: str) -> str:
        """Return the statement with a limit that shows whether it has too many rows."""
        inner = statement.rstrip().rstrip(";")
        return f"SELECT * FROM ({inner}\n) AS chosen LIMIT {self.max_rows + 1}"

    def require_few_rows(self, name: str, rows: int) -> None:
        if rows > self.max_rows:
            raise InputError(
                f"`{name}` has over {self.max_rows:,} rows. Choose others with `tables`, "
                "narrow it with a `query`, or raise `max_rows`."
            )

    def require_named_tables(self, known: Sequence[str]) -> None:
        for name in self.tables:
            if name not in known:
                raise InputError(
                    f"the {self.side}'s database has no table `{name}`. {nearest(name, known)}"
                )

    def unreadable(self, cause: object) -> InputError:
        first_line = str(cause).strip().partition("\n")[0]
        return InputError(
            f"cannot read the {self.side}'s database ({first_line}). "
            "Check that it runs, the user's rights, and `database`, `tables` and `query`."
        )

    def locked(self) -> InputError:
        return InputError(
            f"the {self.side}'s database stayed locked for {self.lock_timeout:g} s. "
            "End the transaction that holds the lock."
        )


def quoted(name: str) -> str:
    """Return a name as an SQL identifier."""
    return '"' + name.replace('"', '""') + '"'


def text_as_json(text: str) -> str:
    return encode_basestring("\\" + text if text.startswith("\\") else text)


def bytes_as_json(hexadecimal: str) -> str:
    """Write bytes in hexadecimal; but text as it is, so that a secret or a time in it is seen."""
    content = bytes.fromhex(hexadecimal)
    text = content.decode("latin-1")
    # A password hash stays in hexadecimal, where it is known by its scheme.
    if len(content) >= _READABLE and is_text(text) and not scheme_of(text):
        return encode_basestring(f"\\bytes {content.decode()}")
    return encode_basestring(f"\\x{hexadecimal}")


def time_as_text(value: datetime) -> str:
    """Write a time with one precision and in one zone, so that a clock rule can predict it."""
    return (value.astimezone(UTC) if value.tzinfo else value).isoformat(" ", "microseconds")


def timestamp_as_json(text: str) -> str:
    try:
        return text_as_json(time_as_text(datetime.fromisoformat(text)))
    except ValueError:  # infinity, a zero date, or a year that Python lacks
        return text_as_json(text)


def document_as_json(text: str) -> str:
    """Keep a JSON document's own text, with its numbers as they are."""
    text = text.strip()
    if text.startswith('"'):
        return text_as_json(json.loads(text))
    return JSON_NULL if text == "null" else text


def as_format_3(value: Any) -> str:
    """Return a driver's value as cassettes up to format 3 hold it."""

    def plain(other: Any) -> str:
        if isinstance(other, datetime):
            return time_as_text(other)
        if isinstance(other, date | time):
            return other.isoformat()
        return bytes(other).hex() if isinstance(other, bytes | memoryview) else str(other)

    return _indented(value, default=plain)


def _indented(value: object, **options: Any) -> str:
    text = json.dumps(value, sort_keys=True, indent=_INDENT, ensure_ascii=False, **options)
    return text.replace("\n", "\n" + _INDENT * _DEPTH_OF_A_VALUE)


def _escaped(value: object) -> object:
    if isinstance(value, Mapping):
        return {key: _escaped(each) for key, each in value.items()}
    if isinstance(value, list | tuple):
        return list(map(_escaped, value))
    if isinstance(value, bytes):
        return f"\\x{value.hex()}"
    return "\\" + value if isinstance(value, str) and value.startswith("\\") else value


def as_json(value: object) -> str:
    """Write bytes, or anything that JSON holds, as one value of a row."""
    return _indented(_escaped(value))


def _own_value(value: object) -> str:
    """Write a plugin's value. Bytes that are text stay readable, for rules and for secrets."""
    if isinstance(value, bytes) and is_text(value.decode("latin-1")):
        return as_json(value.decode())
    return as_json(value)


def table_from(values: object) -> Table:
    """Turn a list of values, or a dict of them by key, into rows. Raise TypeError otherwise."""
    if isinstance(values, Mapping):
        pairs = (tuple(map(_own_value, pair)) for pair in values.items())
        return Table(("key", "value"), ("key",), Counter(pairs))
    if not isinstance(values, list | tuple):
        raise TypeError
    return Table(("value",), (), Counter((_own_value(each),) for each in values))


def numbered(columns: Iterable[str]) -> tuple[str, ...]:
    """Return the names with a number after each repeated one: `id`, `id:1`."""
    names: list[str] = []
    for column in columns:
        name, number = column, 0
        while name in names:
            number += 1
            name = f"{column}:{number}"
        names.append(name)
    return tuple(names)


def changes(before: Snapshot, after: Snapshot) -> bytes:
    """Return the inserted, changed and deleted rows of each table that has any."""
    tables = []
    for name in sorted(before.tables | after.tables):
        old, new = (each.tables.get(name, Table()) for each in (before, after))
        if old is not new and any(by_verb := _by_verb(old, new)):
            verbs = [
                f'"{verb}": {_block("[]", [_row(row) for row in rows], 2)}'
                for verb, rows in zip(VERBS, by_verb, strict=True)
            ]
            tables.append(f"{encode_basestring(name)}: {_block('{}', verbs, 1)}")
    return (_block("{}", tables, 0) + "\n").encode(errors="backslashreplace")


def _only_in(table: Table, other: Table) -> list[dict[str, str]]:
    rows, count_of = table.rows, other.rows.get
    if table.columns == other.columns:
        rows = Counter({row: n - other.rows[row] for row, n in rows.items() if n != count_of(row)})
    return [dict(zip(table.columns, row, strict=True)) for row in rows.elements()]


def _by_verb(old: Table, new: Table) -> list[list[dict[str, str]]]:
    gone, come = _only_in(old, new), _only_in(new, old)

    def key(row: dict[str, str]) -> tuple[str | None, ...]:
        return tuple(map(row.get, new.key))

    changed = set(map(key, gone)) & set(map(key, come)) if new.key else set()
    return [
        [row for row in come if key(row) not in changed],
        [row for row in come if key(row) in changed],
        [row for row in gone if key(row) not in changed],
    ]


def _row(row: dict[str, str]) -> str:
    members = [f"{encode_basestring(name)}: {value}" for name, value in sorted(row.items())]
    return _block("{}", members, _DEPTH_OF_A_VALUE - 1)


def _block(brackets: str, items: Sequence[str], depth: int) -> str:
    """Lay items out as `json.dumps` does. It cannot be given a value that is JSON already."""
    if not items:
        return brackets
    lines = ",\n".join(_INDENT * (depth + 1) + item for item in items)
    return f"{brackets[0]}\n{lines}\n{_INDENT * depth}{brackets[1]}"
