"""Read the rows of an SQLite file, and save and restore it."""

import contextlib
import json
import sqlite3
import time
from collections import Counter
from collections.abc import Callable
from functools import partial
from pathlib import Path

from harness.effects import rows
from harness.effects.rows import Query, Snapshot, Table

_COARSEST_TICK = 2.0  # seconds; a file system may give two writes this close the same time
_PREFIX = "sqlite:///"
_LARGEST = 32 * 2**20  # bytes of a file that is saved
_NAMES = r"""
    SELECT name, type FROM sqlite_master
    WHERE type IN ('table', 'view') AND name NOT LIKE 'sqlite\_%' ESCAPE '\'
"""


def read(file: Path, query: Query, last: Snapshot | None) -> Snapshot:
    """Return the rows, or `last` if the file has not changed since then."""
    if not file.is_file():
        raise query.unreadable(f"there is no file {file.name} in {file.parent}")
    version = _version(file)
    if last and version and version == last.version:
        return last
    try:
        connection = sqlite3.connect(
            f"{file.as_uri()}?mode=ro", query.lock_timeout, uri=True, isolation_level=None
        )
        with contextlib.closing(connection):
            connection.text_factory = lambda data: data.decode(errors="surrogateescape")
            connection.execute("BEGIN")  # so that all tables are of one moment
            return Snapshot(_tables(connection, query), version)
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


def save(address: str, root: Path) -> Callable[[], None] | None:
    """Return a function that restores the database; None unless it is a small SQLite file.

    That is faster than the reset command. But the command may do more, so this only ever serves
    tries on the replica, never evidence.
    """
    path = root / address.removeprefix(_PREFIX)
    if not (address.startswith(_PREFIX) and path.is_file() and path.stat().st_size <= _LARGEST):
        return None
    with contextlib.closing(sqlite3.connect(path)) as database:
        image = bytearray(database.serialize())
    image[18:20] = b"\1\1"  # an image in memory cannot be in WAL mode
    return partial(_restore, path, bytes(image))


def _restore(path: Path, image: bytes) -> None:
    """Restore the file through SQLite itself, since the service may have it open."""
    with (
        contextlib.closing(sqlite3.connect(":memory:")) as source,
        contextlib.closing(sqlite3.connect(path)) as database,
    ):
        source.deserialize(image)
        database.execute("pragma synchronous = off")
        source.backup(database)
