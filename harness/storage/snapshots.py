"""Keep snapshots in the user's state folder, where only that user can read them.

Each is a ZIP, named after the place that it came from, so that it can go back to no other.
"""

import contextlib
import hashlib
import json
import os
import tempfile
import zipfile
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from urllib.parse import quote, unquote

from harness.model.errors import InputError
from harness.storage.files import state_folder, writing

FORMAT = 1
_ABOUT = "#about"  # no part's name is written so


def path_for(place: str) -> Path:
    name = hashlib.sha256(place.encode(errors="surrogateescape")).hexdigest()[:24]
    return state_folder() / "snapshots" / f"{name}.zip"


def write(place: str, parts: Iterable[tuple[str, bytes]]) -> Path:
    path = path_for(place)
    with writing(path):
        path.parent.chmod(0o700)
        with tempfile.NamedTemporaryFile(dir=path.parent, suffix=".partial", delete=False) as file:
            try:
                with zipfile.ZipFile(file, "w") as archive:
                    archive.writestr(_ABOUT, json.dumps({"format": FORMAT, "place": place}))
                    for name, content in parts:
                        archive.writestr(quote(name, ""), content)
                file.flush()
                os.replace(file.name, path)
            finally:
                Path(file.name).unlink(missing_ok=True)
    return path


class Saved(Mapping[str, bytes]):
    """Reads a snapshot's parts as they are asked for."""

    def __init__(self, archive: zipfile.ZipFile) -> None:
        self._archive = archive

    def __getitem__(self, name: str) -> bytes:
        return self._archive.read(quote(name, ""))

    def __iter__(self) -> Iterator[str]:
        return (unquote(name) for name in self._archive.namelist() if name != _ABOUT)

    def __len__(self) -> int:
        return len(self._archive.namelist()) - 1


@contextlib.contextmanager
def opened(place: str) -> Iterator[Saved]:
    path = path_for(place)
    if not path.exists():
        raise InputError(
            f"there is no snapshot of {place}. Bring it to the state that each scenario starts "
            "from, and run `harness snapshot CASSETTES`."
        )
    try:
        with zipfile.ZipFile(path) as archive:
            if json.loads(archive.read(_ABOUT)) != {"format": FORMAT, "place": place}:
                raise zipfile.BadZipFile
            yield Saved(archive)
    except (zipfile.BadZipFile, KeyError, PermissionError):
        raise InputError(
            f"{path}: not a snapshot that can be read. Run `harness snapshot`."
        ) from None
