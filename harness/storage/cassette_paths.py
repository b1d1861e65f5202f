"""Find the cassette files. This needs no YAML, so the replica can start before that is loaded."""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path

from harness.model.errors import InputError, nearest
from harness.storage.files import display

SUFFIXES = (".yaml", ".yml", ".json")
RACE = ".race"


def find(paths: Iterable[Path], *, with_races: bool = False) -> list[Path]:
    """Return every cassette at or beneath the paths, once, in a stable order."""
    found: dict[str, Path] = {}
    for given in paths:
        path = Path(os.path.abspath(given))
        if not path.exists():
            beside = [p.name for p in path.parent.iterdir()] if path.parent.is_dir() else []
            hint = nearest(path.name, beside)
            hint = hint if hint.startswith("Did") else "Check the path."
            raise InputError(f"{display(path)}: no such file or folder. {hint}")
        files = sorted(_walk(path, set())) if path.is_dir() else [path]
        files = [file for file in files if with_races or file.suffix != RACE]
        if not files:
            raise InputError(
                f"{display(path)}: no cassettes ({', '.join(SUFFIXES)}) in this folder. "
                "Make some with `harness record` or `harness import`."
            )
        for file in files:
            found.setdefault(str(file), file)
    return list(found.values())


def _walk(folder: Path, above: set[str]) -> Iterator[Path]:
    real = os.path.realpath(folder)
    if real in above:
        return
    try:
        entries = list(os.scandir(folder))
    except OSError as error:
        raise InputError(f"{display(folder)}: {error.strerror}. Check its permissions.") from None
    for entry in entries:
        if entry.name.startswith("."):
            continue
        if entry.is_dir():
            yield from _walk(Path(entry.path), above | {real})
        elif entry.name.lower().endswith((*SUFFIXES, RACE)):
            yield Path(entry.path)
