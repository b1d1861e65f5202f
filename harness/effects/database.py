"""From the `database` setting to the function that reads its rows."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

import sqlalchemy
from sqlalchemy.exc import ArgumentError

from harness.effects import sqlite
from harness.effects.rows import Query, Snapshot
from harness.model.errors import InputError

Reader = Callable[[Query, Snapshot | None], Snapshot]  # given the reading before, if any
_SCHEMES = "`database` must start with sqlite:/// or postgresql://. Or use a `command`."


def reader_for(address: str, root: Path) -> Reader:
    """Check the address without connecting. A file's path starts at `root`."""
    try:
        url = sqlalchemy.make_url(address)
    except (ArgumentError, ValueError):  # its message would quote the password
        raise InputError(_SCHEMES) from None
    if url.get_backend_name() == "sqlite":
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
