"""Read the rows of an SQLite file, and save and restore it."""

import contextlib
import json
import sqlite3
import time
from collections import Counter
from collections.abc import Iterator, Mapping
from functools import partial
from pathlib import Path

from harness.effects import rows
from harness.effects.rows import Query, Snapshot, Table

_COARSEST_TICK = 2.0  # seconds; a file system may give two writes this close the same time
_IMAGE = "image"
_NAMES = r"""
    SELECT name, type FROM sqlite_master
    WHERE type IN ('table', 'view') AND name NOT LIKE 'sqlite\_%' ESCAPE '\'
"""


def read(file: Path, query: Query, last: Snapshot | None) -> Snapshot:
    """Return the rows, or `last` if the file has not changed since then."""
    version = _version(file)
    if last and version and version == last.version:
        return last
    with _connected(file, query, "ro") as connection:
        connection.text_factory = lambda data: data.decode(errors="surrogateescape")
        connection.execute("BEGIN")  # so that all tables are of one moment
        return Snapshot(_tables(connection, query), version)


@contextlib.contextmanager
def _connected(file: Path, query: Query, mode: str) -> Iterator[sqlite3.Connection]:
    if mode == "ro" and not file.is_file():
        raise query.unreadable(f"there is no file {file.name} in {file.parent}")
    try:
        address = f"{file.as_uri()}?mode={mode}"
        connection = sqlite3.connect(address, query.lock_timeout, uri=True, isolation_level=None)
        with contextlib.closing(connection):
            yield connection
    except sqlite3.Error as error:
        is_locked = getattr(error, "sqlite_errorname", "").startswith("SQLITE_BUSY")
        raise query.locked() if is_locked else query.unreadable(error) from None


def _version(file: Path) -> object:
    found = []
    for path in (file, Path(f"{file}-wal")):
        with contextlib.suppress(FileNotFoundError):
            status = path.stat()
            if time.time() - status.st_mtime < _COARSEST_TICK:
                return None
            found.append((status.st_ino, status.st_size, status.st_mtime_ns))
    return found


def _tables(connection: sqlite3.Connection, query: Query) -> dict[str, Table]:
    if query.statement:
        return {query.name: _table(connection, query, query.name, query.statement, ())}
    kinds = dict(connection.execute(_NAMES))
    query.require_named_tables(list(kinds))
    tables = {}
    for name in query.tables or [name for name, kind in kinds.items() if kind == "table"]:
        columns = connection.execute("SELECT name FROM pragma_table_info(?) WHERE pk", (name,))
        key = tuple(column for (column,) in columns)
        tables[name] = _table(connection, query, name, f"SELECT * FROM {rows.quoted(name)}", key)
    return tables


def _table(
    connection: sqlite3.Connection, query: Query, name: str, statement: str, key: tuple[str, ...]
) -> Table:
    cursor = connection.execute(query.limited(statement))
    found = cursor.fetchall()
    query.require_few_rows(name, len(found))
    as_json = rows.as_format_3 if query.as_format_3 else _as_json
    columns = rows.numbered(column[0] for column in cursor.description)
    return Table(columns, key, Counter(tuple(map(as_json, row)) for row in found))


def _as_json(value: str | bytes | float | None) -> str:
    if isinstance(value, str):
        return rows.text_as_json(value)
    if isinstance(value, int):
        return str(value)
    return rows.bytes_as_json(value.hex()) if isinstance(value, bytes) else json.dumps(value)


def place(file: Path, _query: Query) -> str:
    return f"the SQLite file {file.resolve()}"


def save(file: Path, query: Query) -> Iterator[tuple[str, bytes]]:
    with _connected(file, query, "ro") as database:
        yield _IMAGE, database.serialize()


def restore(file: Path, query: Query, saved: Mapping[str, bytes]) -> None:
    """Restore the file in one transaction of SQLite's own, since the service may have it open."""
    image = bytearray(saved[_IMAGE])
    image[18:20] = b"\1\1"  # an image in memory cannot be in WAL mode
    with (
        _connected(file, query, "rwc") as database,
        contextlib.closing(sqlite3.connect(":memory:")) as source,
    ):
        is_intact = file.stat().st_size and _content(database.serialize()) == _content(image)
        if not is_intact:
            source.deserialize(image)
            database.execute("PRAGMA synchronous = OFF")
            source.backup(database, progress=partial(_give_up_if_busy, query))


def _content(image: bytes | bytearray) -> bytes | bytearray:
    """Return an image without the counters in its header, which each write moves."""
    return image[60:92] + image[100:]


def _give_up_if_busy(query: Query, status: int, *_: int) -> None:
    if status in (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_LOCKED):
        raise query.locked()
