"""Open a session on MySQL or MariaDB in which values are written in one way, and without loss."""

import contextlib
import os
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import pymysql

from harness.effects.rows import Query

_CONNECT_TIMEOUT = 10  # seconds
_LOCK_WAIT_ENDED = 1205
# Zero dates and an id of 0 must be read and written as they are.
_SESSION = """
    SET time_zone = '+00:00', sql_mode = 'NO_AUTO_VALUE_ON_ZERO,ALLOW_INVALID_DATES',
    lock_wait_timeout = {0}, innodb_lock_wait_timeout = {0}, foreign_key_checks = 0,
    sql_select_limit = DEFAULT
"""
# InnoDB notes a write's second. So a table that was written to just now may change again unseen.
_TABLES = """
    SELECT table_name, table_type, IF(
        engine = 'InnoDB' AND create_options NOT LIKE '%partitioned%'
            AND GREATEST(create_time, IFNULL(update_time, create_time)) < NOW() - INTERVAL 2 SECOND,
        CONCAT_WS(' ', create_time, update_time, table_rows, auto_increment), NULL)
    FROM information_schema.tables WHERE table_schema = DATABASE() AND table_type <> 'SEQUENCE'
"""
_OPTIONS = (
    "host",
    "port",
    "user",
    "password",
    "database",
    "unix_socket",
    "ssl_ca",
    "ssl_cert",
    "ssl_key",
)
Address = Mapping[str, Any]
# By process and address. To connect takes longer than most readings do.
_idle: dict[tuple[int, str], Any] = {}


def quoted(name: str) -> str:
    return "`" + name.replace("`", "``") + "`"


@dataclass(frozen=True)
class Columns:
    """Describes one table's columns, and how to ask for its rows."""

    table: str
    names: tuple[str, ...]
    key: tuple[str, ...]
    exact: tuple[str, ...]  # an expression for each; the server would round a FLOAT
    stored: tuple[bool, ...]  # as against generated
    types: tuple[str, ...]

    @property
    def row_hash(self) -> str:
        values = ", ".join(f"QUOTE(CAST({each} AS BINARY))" for each in self.exact)
        return f"MD5(CONCAT({values}))"


class Session:
    def __init__(self, connection: Any) -> None:
        self._connection, self._cursor = connection, connection.cursor()
        # Each column's name and type, in the last result.
        self.types: Sequence[tuple[str, int]] = ()

    def run(self, statement: str) -> Sequence[tuple[Any, ...]]:
        """Return the rows, with each value as text, as bytes or as None."""
        self._cursor.execute(statement)
        self.types = [column[:2] for column in self._cursor.description or ()]
        return tuple(self._cursor.fetchall())

    def versions(self) -> Sequence[tuple[str, str, str | None]]:
        """Return each table's name, kind and version. With no version, it may have changed."""
        return self.run(_TABLES)

    def columns(self, table: str) -> Columns:
        found = [list(map(_as_text, row)) for row in self.run(f"SHOW COLUMNS FROM {quoted(table)}")]
        return Columns(
            table,
            tuple(name for name, *_ in found),
            tuple(name for name, _, _, key, *_ in found if key == "PRI"),
            tuple(quoted(name) + " + 0e0" * kind.startswith("float") for name, kind, *_ in found),
            tuple(not extra.startswith(("VIRTUAL", "STORED")) for *_, extra in found),
            tuple(kind for _, kind, *_ in found),
        )

    def buckets(self, columns: Columns) -> dict[str, list[str]]:
        """Split a table by the start of its rows' hashes, and return each part's size and sum."""
        hashes = f"SELECT {columns.row_hash} AS hash FROM {quoted(columns.table)} LIMIT {2**62}"
        total = "SUM(CAST(CONV(MID(hash, 3, 15), 16, 10) AS UNSIGNED))"
        found = self.run(f"SELECT LEFT(hash, 2), COUNT(*), {total} FROM ({hashes}) AS t GROUP BY 1")
        return {_as_text(bucket): sums for bucket, *sums in found}

    def rows_in(self, columns: Columns, buckets: Sequence[str]) -> Iterator[tuple[str, list[Any]]]:
        """Yield the hash and the values of each row in these buckets."""
        wanted = f"WHERE LEFT({columns.row_hash}, 2) IN ({listed(buckets)})"
        values = ", ".join([columns.row_hash, *columns.exact])
        for row_hash, *row in self.run(f"SELECT {values} FROM {quoted(columns.table)} {wanted}"):
            yield _as_text(row_hash), row


def listed(hashes: Sequence[str]) -> str:
    return ", ".join(f"'{each}'" for each in hashes) or "NULL"


def _as_text(value: str | bytes | None) -> str:
    return value.decode() if isinstance(value, bytes) else value or ""


def _connection(idle: Any, address: Address) -> Any:
    with contextlib.suppress(pymysql.MySQLError):
        if idle:
            idle.select_db(address["database"])  # which also shows that the server is still there
            return idle
    return pymysql.connect(
        **address, connect_timeout=_CONNECT_TIMEOUT, charset="utf8mb4", conv={}, autocommit=True
    )


@contextlib.contextmanager
def connected(address: Address, query: Query) -> Iterator[Session]:
    known = {k: v for k, v in address.items() if k in _OPTIONS}
    if "database" not in known:
        raise query.unreadable("its address names no database")
    key = os.getpid(), repr(known)
    try:
        with contextlib.ExitStack() as on_failure:
            connection = on_failure.enter_context(_connection(_idle.pop(key, None), known))
            session = Session(connection)
            session.run(_SESSION.format(max(round(query.lock_timeout), 1)))
            if "MariaDB" not in connection.get_server_info():
                session.run("/*!80003 SET information_schema_stats_expiry = 0 */")
            yield session
            connection.rollback()
            on_failure.pop_all()
        _idle[key] = connection
    except pymysql.MySQLError as error:
        is_locked = error.args[:1] == (_LOCK_WAIT_ENDED,)
        raise query.locked() if is_locked else query.unreadable(error.args[-1]) from None
