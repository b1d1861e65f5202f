"""The rows that a scenario inserted, changed or deleted. It only ever reads."""

import json
import sqlite3
from collections import Counter
from dataclasses import dataclass
from datetime import UTC, date, datetime, time
from pathlib import Path
from typing import Any

import sqlalchemy
from sqlalchemy.exc import SQLAlchemyError

from harness.model.cassette import VERBS
from harness.model.errors import InputError, nearest
from harness.model.settings import StateSource

_CONNECT_TIMEOUT = 10  # seconds


@dataclass
class Table:
    key: list[str]  # none, where rows can only be told apart by all that they hold
    rows: Counter[str]  # each as JSON


def _plain(value: Any) -> str:
    """What JSON has no type for. A time is written alike, whatever the database's own zone."""
    if isinstance(value, datetime):
        utc = value.astimezone(UTC) if value.tzinfo else value
        return utc.isoformat(" ", "microseconds")
    if isinstance(value, date | time):
        return value.isoformat()
    return bytes(value).hex() if isinstance(value, bytes | memoryview) else str(value)


def _engine(address: str, root: Path) -> sqlalchemy.Engine:
    url, pool = sqlalchemy.make_url(address), sqlalchemy.NullPool
    if url.get_backend_name() == "sqlite":
        file = (root / (url.database or "")).absolute().as_uri()
        return sqlalchemy.create_engine(
            "sqlite://",
            creator=lambda: sqlite3.connect(f"{file}?mode=ro", uri=True),
            poolclass=pool,
        )
    if url.get_backend_name() not in ("postgresql", "postgres"):
        raise InputError(
            "`database` must start with sqlite:/// or postgresql://. Or use a `command`."
        )
    return sqlalchemy.create_engine(
        url.set(drivername="postgresql+psycopg"),
        poolclass=pool,
        isolation_level="REPEATABLE READ",
        execution_options={"postgresql_readonly": True},
        connect_args={"connect_timeout": _CONNECT_TIMEOUT},
    )


def _rows(
    connection: sqlalchemy.Connection, source: StateSource, name: str, query: str
) -> Counter[str]:
    limited = (
        f"SELECT * FROM ({query.rstrip().rstrip(';')}\n) AS chosen LIMIT {source.max_rows + 1}"
    )
    found = (
        connection.execution_options(no_parameters=True).exec_driver_sql(limited).mappings().all()
    )
    if len(found) > source.max_rows:
        raise InputError(
            f"`{name}` has over {source.max_rows:,} rows. Choose others with `tables`, narrow it "
            "with a `query`, or raise `max_rows`."
        )
    return Counter(json.dumps(dict(row), sort_keys=True, default=_plain) for row in found)


def _read(connection: sqlalchemy.Connection, source: StateSource, side: str) -> dict[str, Table]:
    if source.query:
        return {source.name: Table([], _rows(connection, source, source.name, source.query[side]))}
    inspector = sqlalchemy.inspect(connection)
    names = inspector.get_table_names()
    for name in source.tables:
        if name not in names:
            raise InputError(f"the {side}'s database has no table `{name}`. {nearest(name, names)}")
    quote = connection.dialect.identifier_preparer.quote_identifier
    return {
        name: Table(
            inspector.get_pk_constraint(name)["constrained_columns"],
            _rows(connection, source, name, f"SELECT * FROM {quote(name)}"),
        )
        for name in source.tables or names
    }


def snapshot(source: StateSource, address: str, side: str, root: Path) -> dict[str, Table]:
    try:
        with _engine(address, root).connect() as connection:
            return _read(connection, source, side)
    except ImportError:
        problem = "PostgreSQL needs the extra `postgres`. Install pytest-oracle with it."
    except InputError as error:
        problem = str(error)
    except (SQLAlchemyError, ValueError) as error:
        cause = str(getattr(error, "orig", None) or error).strip().partition("\n")[0]
        problem = f"cannot read the {side}'s database ({cause}). Check `database` and `query`."
    raise InputError(f"[state.{source.name}]: {problem}")


def changes(before: dict[str, Table], after: dict[str, Table]) -> bytes:
    found = {}
    for name in sorted(before | after):
        old, new = (tables.get(name, Table([], Counter())) for tables in (before, after))
        gone, come = (
            [json.loads(row) for row in (a.rows - b.rows).elements()]
            for a, b in ((old, new), (new, old))
        )
        if gone or come:
            found[name] = dict(zip(VERBS, _sorted_out(gone, come, new.key), strict=True))
    return (json.dumps(found, indent=2, ensure_ascii=False) + "\n").encode(
        errors="backslashreplace"
    )


def _sorted_out(gone: list[Any], come: list[Any], key: list[str]) -> list[list[Any]]:
    """Inserted, changed and deleted."""

    def identity(row: dict[str, Any]) -> str:
        return repr([row.get(column) for column in key])

    both = set(map(identity, gone)) & set(map(identity, come)) if key else set()
    return [
        [row for row in come if identity(row) not in both],
        [row for row in come if identity(row) in both],
        [row for row in gone if identity(row) not in both],
    ]
