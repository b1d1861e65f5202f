"""SQLite databases as the reset command leaves them, to be put back far quicker than it runs.

The command may do more than that, so this only ever serves tries on the replica, never evidence.
"""

import contextlib
import sqlite3
from collections.abc import Sequence
from pathlib import Path

_PREFIX = "sqlite:///"
_LARGEST = 32 * 2**20


def files_of(addresses: Sequence[str], root: Path) -> list[Path]:
    """None at all, unless each is a small SQLite file."""
    paths = [root / each.removeprefix(_PREFIX) for each in addresses if each.startswith(_PREFIX)]
    small = [path for path in paths if path.is_file() and path.stat().st_size <= _LARGEST]
    return small if len(small) == len(addresses) else []


def take(path: Path) -> bytes:
    with contextlib.closing(sqlite3.connect(path)) as database:
        image = bytearray(database.serialize())
    image[18:20] = b"\1\1"  # an image in memory cannot be in WAL mode
    return bytes(image)


def restore(path: Path, image: bytes) -> None:
    """Through SQLite itself, since the service may have the file open."""
    with (
        contextlib.closing(sqlite3.connect(":memory:")) as source,
        contextlib.closing(sqlite3.connect(path)) as database,
    ):
        source.deserialize(image)
        database.execute("pragma synchronous = off")
        source.backup(database)
