"""Read the rows of a PostgreSQL database, from the text that the server itself writes."""

import contextlib
import json
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from datetime import time
from typing import Any

import psycopg
from psycopg.types import TypeInfo, hstore

from harness.effects import rows
from harness.effects.rows import Query, Row, Snapshot, Table
from harness.model.errors import InputError

Connection = psycopg.Connection[tuple[Any, ...]]
_CONNECT_TIMEOUT = 10  # seconds
# Whatever the server's or the role's own settings are, a value is then written in one way.
_SAME_TEXT = """
    SET TimeZone = 'UTC'; SET DateStyle = 'ISO'; SET IntervalStyle = 'postgres';
    SET bytea_output = 'hex'; SET extra_float_digits = 3
"""
_RELATIONS = r"""
    SELECT n.nspname, c.relname, c.relkind, c.relispartition, pg_table_is_visible(c.oid),
        (SELECT json_agg(a.attname) FROM pg_index i JOIN pg_attribute a
            ON a.attrelid = i.indrelid AND a.attnum = ANY (i.indkey)
            WHERE i.indrelid = c.oid AND i.indisprimary)
    FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace
    WHERE c.relkind IN ('r', 'p', 'v', 'm')
        AND n.nspname <> 'information_schema' AND n.nspname NOT LIKE 'pg\_%'
"""


@dataclass(frozen=True)
class _Relation:
    schema: str
    name: str
    kind: str  # as in pg_class
    is_partition: bool
    is_on_search_path: bool
    key: tuple[str, ...]

    @property
    def full_name(self) -> str:
        return f"{self.schema}.{self.name}"

    @property
    def short_name(self) -> str:
        return self.name if self.is_on_search_path else self.full_name

    @property
    def is_table(self) -> bool:
        return self.kind in "rp"


def read(address: Mapping[str, Any], query: Query, last: Snapshot | None) -> Snapshot:
    """Return the rows, or `last` if no transaction has ended since then."""
    with connected(address, query) as connection:
        version = list(_texts(connection.execute("SELECT txid_current_snapshot()")))
        return last if last and version == last.version else _snapshot(connection, query, version)


@contextlib.contextmanager
def connected(
    address: Mapping[str, Any], query: Query, *, writes: bool = False
) -> Iterator[Connection]:
    """Open one transaction, which is committed at the end of the block."""
    options = {"connect_timeout": _CONNECT_TIMEOUT, **address, "client_encoding": "UTF8"}
    try:
        with psycopg.connect(**options) as connection:
            connection.read_only = not writes
            _begin(connection, query)
            yield connection
    except psycopg.errors.LockNotAvailable:
        raise query.locked() from None
    except psycopg.Error as error:
        if "row-level security" in str(error):
            raise InputError(
                f"row security would hide rows of the {query.side}'s database "
                f"({error.diag.message_primary}). Read it as a role with BYPASSRLS."
            ) from None
        raise query.unreadable(error) from None


def _begin(connection: Connection, query: Query) -> None:
    connection.isolation_level = psycopg.IsolationLevel.REPEATABLE_READ
    # With row security off, a policy that would hide a row is an error.
    milliseconds = round(query.lock_timeout * 1000)
    connection.execute(f"SET row_security = off; SET lock_timeout = {milliseconds}".encode())
    if query.as_format_3:
        if extension := TypeInfo.fetch(connection, "hstore"):
            hstore.register_hstore(extension, connection)
        return
    connection.execute(_SAME_TEXT)
    if connection.info.parameter_status("server_encoding") == "SQL_ASCII":
        connection.execute("SET client_encoding = 'SQL_ASCII'")  # its text may be any bytes


def _snapshot(connection: Connection, query: Query, version: object) -> Snapshot:
    if query.statement:
        table = _table(connection, query, query.name, query.statement, ())
        return Snapshot({query.name: table}, version)
    relations = list(_relations(connection))
    by_name = {name: each for each in relations for name in (each.full_name, each.short_name)}
    query.require_named_tables(list(by_name))
    tables = [each for each in relations if each.is_table]
    if query.tables:
        chosen = {name: by_name[name] for name in query.tables}
    elif query.as_format_3:
        chosen = {each.name: each for each in tables if each.is_on_search_path}
    else:
        chosen = {each.short_name: each for each in tables if not each.is_partition}

    def read_all(name: str, relation: _Relation) -> Table:
        # A table that inherits from this one is read by itself.
        alone = relation.kind == "r" and not (query.as_format_3 or query.tables)
        table = f"{rows.quoted(relation.schema)}.{rows.quoted(relation.name)}"
        statement = f"SELECT * FROM {'ONLY ' if alone else ''}{table}"
        return _table(connection, query, name, statement, relation.key)

    is_partial = query.as_format_3 and not query.tables and len(chosen) < len(tables)
    return Snapshot({name: read_all(name, chosen[name]) for name in chosen}, version, is_partial)


def _relations(connection: Connection) -> Iterator[_Relation]:
    for row in _texts(connection.execute(_RELATIONS)):
        schema, name, kind, is_partition, is_visible, key = (text or "" for text in row)
        columns = tuple(json.loads(key)) if key else ()
        yield _Relation(schema, name, kind, is_partition == "t", is_visible == "t", columns)


def _texts(cursor: psycopg.Cursor[Any]) -> Iterator[list[str | None]]:
    """Yield each row as the server wrote it, since the driver's Python values lose some."""
    result = cursor.pgresult
    assert result is not None
    for row in range(result.ntuples):
        values = (result.get_value(row, column) for column in range(result.nfields))
        yield [None if data is None else _decoded(data) for data in values]


def _decoded(data: bytes) -> str:
    return data.decode(errors="surrogateescape")


def _table(
    connection: Connection, query: Query, name: str, statement: str, key: tuple[str, ...]
) -> Table:
    cursor = connection.execute(query.limited(statement).encode(errors="surrogateescape"))
    result = cursor.pgresult
    assert result is not None
    query.require_few_rows(name, result.ntuples)
    columns = tuple(_decoded(result.fname(n) or b"") for n in range(result.nfields))
    if query.as_format_3:
        return Table(columns, key, Counter(tuple(map(rows.as_format_3, row)) for row in cursor))
    writers = [_AS_JSON.get(result.ftype(n), rows.text_as_json) for n in range(result.nfields)]

    def as_json(texts: list[str | None]) -> Row:
        pairs = zip(writers, texts, strict=True)
        return tuple([rows.NULL if text is None else write(text) for write, text in pairs])

    return Table(rows.numbered(columns), key, Counter(map(as_json, _texts(cursor))))


def _time(text: str) -> str:
    is_end_of_day = text.startswith("24:")
    padded = text if is_end_of_day else time.fromisoformat(text).isoformat("microseconds")
    return rows.text_as_json(padded)


_BY_TYPE: dict[str, Callable[[str], str]] = {
    "bool": lambda text: "true" if text == "t" else "false",
    "bytea": lambda text: rows.bytes_as_json(text.removeprefix("\\x")),
    "time": _time,
    **dict.fromkeys(("int2", "int4", "int8", "oid"), str),
    **dict.fromkeys(("float4", "float8"), lambda text: json.dumps(float(text))),
    **dict.fromkeys(("json", "jsonb"), rows.document_as_json),
    **dict.fromkeys(("timestamp", "timestamptz"), rows.timestamp_as_json),
}
_AS_JSON = {psycopg.postgres.types[name].oid: write for name, write in _BY_TYPE.items()}
