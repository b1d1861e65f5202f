"""Save an SQLite database after the reset command, to restore it faster than that command runs.

The command may do more than that, so this only ever serves tries on the replica, never evidence.
"""

import contextlib
import sqlite3
from collections.abc import Callable
from functools import partial
from pathlib import Path

_PREFIX = "sqlite:///"
_LARGEST = 32 * 2**20


def save(address: str, root: Path) -> Callable[[], None] | None:
    """Return a function that restores the database; None unless it is a small SQLite file."""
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
