"""The effect `database`: the rows of an SQLite, PostgreSQL, MySQL or MariaDB database."""

import importlib
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from functools import lru_cache, partial
from pathlib import Path
from typing import Any, Final

from harness.effects.rows import Query, Snapshot
from harness.effects.sides import BY_SIDE, BySide, for_side
from harness.model.effect import EffectContext
from harness.model.errors import InputError
from harness.model.options import option
from harness.model.settings import REPLICA

_SCHEMES = "`database` must start with sqlite:///, postgresql:// or mysql://. Or use a `command`."
_LOCK_TIMEOUT = 10.0  # seconds for which a database may be locked
_MAX_ROWS, _MAX_ROWS_BY_CHANGE = 100_000, 1_000_000


@dataclass(frozen=True)
class _Backend:
    address: Any  # as the functions of `snapshots` take it
    read: Callable[[Query, Snapshot | None], Snapshot]  # given the reading before, if any
    snapshots: Any  # the module with `place`, `save` and `restore`
    max_rows: int = _MAX_ROWS


def _module(name: str, title: str = "", extra: str = "") -> Any:
    try:
        return importlib.import_module(f"harness.effects.{name}")
    except ImportError:
        raise InputError(
            f"{title} needs the extra `{extra}`. Install pytest-oracle[{extra}]."
        ) from None


@lru_cache(maxsize=8)  # so that MySQL's reader keeps its last reading
def _backend_for(address: str, root: Path) -> _Backend:
    """Check the address without connecting. A file's path starts at `root`."""
    import sqlalchemy

    try:
        url = sqlalchemy.make_url(address)
    except (sqlalchemy.exc.ArgumentError, ValueError):  # its message would quote the password
        raise InputError(_SCHEMES) from None
    if url.get_backend_name() == "sqlite":
        sqlite, file = _module("sqlite"), (root / (url.database or "")).absolute()
        return _Backend(file, partial(sqlite.read, file), sqlite)
    if url.get_backend_name() in ("postgresql", "postgres"):
        parts = url.translate_connect_args(username="user", database="dbname") | dict(url.query)
        read = partial(_module("postgres", "PostgreSQL", "postgres").read, parts)
        return _Backend(parts, read, _module("postgres_snapshot"))
    if url.get_backend_name() in ("mysql", "mariadb", "mysql2"):
        parts = url.translate_connect_args(username="user") | dict(url.query)
        reader = _module("mysql", "MySQL", "mysql").Reader(parts)
        return _Backend(parts, reader.read, _module("mysql_snapshot"), _MAX_ROWS_BY_CHANGE)
    raise InputError(_SCHEMES)


class _Rows:
    def __init__(self, backend: _Backend, query: Query) -> None:
        self._backend, self._query = backend, query
        self._last: Snapshot | None = None

    def collect(self) -> Snapshot:
        self._last = snapshot = self._backend.read(self._query, self._last)
        if snapshot.tables:
            return snapshot
        problem = "has no table, so nothing that is stored is seen. Check `database`."
        if snapshot.is_partial:
            problem = "has no table in its default schema, and this cassette holds no other. "
            problem += "Record it again."
        return replace(snapshot, problem=f"the {self._query.side}'s database {problem}")

    def place(self) -> str:
        return str(self._backend.snapshots.place(self._backend.address, self._query))

    def save(self) -> Iterable[tuple[str, bytes]]:
        yield from self._backend.snapshots.save(self._backend.address, self._query)

    def restore(self, saved: Mapping[str, bytes]) -> None:
        self._backend.snapshots.restore(self._backend.address, self._query, saved)


class Database:
    name = "database"
    channel: Final = "rows"

    @dataclass(frozen=True)
    class Options:
        database: BySide = option("", BY_SIDE)
        query: BySide = option("", BY_SIDE)
        tables: tuple[str, ...] = ()
        max_rows: int = option(0, (lambda v: type(v) is int and v > 0, "a whole number"))

        def __post_init__(self) -> None:
            if self.query and self.tables:
                raise ValueError("keep one of `command`, `query` and `tables`")

        @property
        def local_path(self) -> str:
            """Return the replica's file, as the settings spell it; "" for a server."""
            return for_side(self.database, REPLICA).partition("sqlite:///")[2]

        def at(self, path: Path) -> "Database.Options":
            return replace(self, database=f"sqlite:///{path}")

        @property
        def can_save(self) -> bool:
            """Tell whether tries on the replica may put it back in place of the reset command."""
            return for_side(self.database, REPLICA).startswith("sqlite:")

    def start(self, options: Options, context: EffectContext) -> _Rows:
        side, patience = context.side, min(_LOCK_TIMEOUT, context.timeout)
        backend = _backend_for(context.expand(for_side(options.database, side)), context.root)
        statement, most = for_side(options.query, side), options.max_rows or backend.max_rows
        query = Query(
            context.name, side, statement, options.tables, most, patience, context.as_format_3
        )
        return _Rows(backend, query)
