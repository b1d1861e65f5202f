"""The effect `database`: the rows of an SQLite or PostgreSQL database."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any, Final

from harness.effects.rows import Query, Snapshot
from harness.model.effect import EffectContext
from harness.model.errors import InputError
from harness.model.options import TEXT, Check, option
from harness.model.settings import ORACLE, REPLICA

Reader = Callable[[Query, Snapshot | None], Snapshot]  # given the reading before, if any
BySide = str | Mapping[str, str]
_SCHEMES = "`database` must start with sqlite:/// or postgresql://. Or use a `command`."
_LOCK_TIMEOUT = 10.0  # seconds for which a database may be locked


def _is_by_side(value: Any) -> bool:
    both = isinstance(value, dict) and sorted(value) == [ORACLE, REPLICA]
    return all(map(TEXT[0], value.values() if both else [value]))


_BY_SIDE: Check = (_is_by_side, 'text, or { oracle = "…", replica = "…" }')


def _for_side(value: BySide, side: str) -> str:
    return value if isinstance(value, str) else value[side]


def _reader_for(address: str, root: Path) -> Reader:
    """Check the address without connecting. A file's path starts at `root`."""
    import sqlalchemy

    try:
        url = sqlalchemy.make_url(address)
    except (sqlalchemy.exc.ArgumentError, ValueError):  # its message would quote the password
        raise InputError(_SCHEMES) from None
    if url.get_backend_name() == "sqlite":
        from harness.effects import sqlite

        return partial(sqlite.read, (root / (url.database or "")).absolute())
    if url.get_backend_name() not in ("postgresql", "postgres"):
        raise InputError(_SCHEMES)
    try:
        from harness.effects import postgres
    except ImportError:
        raise InputError(
            "PostgreSQL needs the extra `postgres`. Install pytest-oracle with it."
        ) from None
    parts = url.translate_connect_args(username="user", database="dbname")
    return partial(postgres.read, parts | dict(url.query))


class _Rows:
    def __init__(self, address: str, root: Path, query: Query) -> None:
        self._address, self._root, self._query = address, root, query
        self._read = _reader_for(address, root)
        self._last: Snapshot | None = None

    def collect(self) -> Snapshot:
        self._last = snapshot = self._read(self._query, self._last)
        if snapshot.tables:
            return snapshot
        problem = "has no table, so nothing that is stored is seen. Check `database`."
        if snapshot.is_partial:
            problem = "has no table in its default schema, and this cassette holds no other. "
            problem += "Record it again."
        return replace(snapshot, problem=f"the {self._query.side}'s database {problem}")

    def save(self) -> Callable[[], None] | None:
        """Return a function that puts the database back as it is now, if that can be done."""
        from harness.effects import sqlite

        return sqlite.save(self._address, self._root)


class Database:
    name = "database"
    channel: Final = "rows"

    @dataclass(frozen=True)
    class Options:
        database: BySide = option("", _BY_SIDE)
        query: BySide = option("", _BY_SIDE)
        tables: tuple[str, ...] = ()
        max_rows: int = option(100_000, (lambda v: type(v) is int and v > 0, "a whole number"))

        def __post_init__(self) -> None:
            if self.query and self.tables:
                raise ValueError("keep one of `command`, `query` and `tables`")

        @property
        def can_save(self) -> bool:
            return _for_side(self.database, REPLICA).startswith("sqlite:")

    def start(self, options: Options, context: EffectContext) -> _Rows:
        side, patience = context.side, min(_LOCK_TIMEOUT, context.timeout)
        statement, tables = _for_side(options.query, side), options.tables
        query = Query(
            context.name, side, statement, tables, options.max_rows, patience, context.as_format_3
        )
        return _Rows(context.expand(_for_side(options.database, side)), context.root, query)
