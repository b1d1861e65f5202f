"""Load and save cassette files."""

import json
import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import count
from pathlib import Path
from typing import Any

from harness.model.cassette import Cassette, Exchange
from harness.model.errors import InputError
from harness.model.stepwise import Stepwise, finish
from harness.storage import acceptances, layout, yaml_data
from harness.storage.files import cannot_write, display, read_utf8, write_whole

# A recording in progress starts with this, and ends each whole exchange with the mark.
IN_PROGRESS = b"# Recording in progress, or stopped abruptly.\nversion: 1\n"
ANSWERED = b"\n# answered\n"


def parsing(data: bytes, where: str) -> Stepwise[Any]:
    if data[:200].lstrip().startswith(b"{"):
        try:
            return json.loads(data, object_pairs_hook=lambda pairs: _unique(pairs, where))
        except RecursionError:
            raise InputError(f"{where}: nested too deeply to be a cassette.") from None
        except ValueError as error:
            if data[:200].lstrip()[1:].lstrip().startswith(b'"'):
                raise InputError(f"{where}: broken JSON ({error}). Record it again.") from None
    if data.startswith(b"```"):
        raise InputError(f"{where}, line 1: this is a Markdown fence. Remove it, and the last one.")
    if data.startswith(IN_PROGRESS):
        return (yield from _in_progress(data, where))
    return (yield from yaml_data.loading(data, where))


def _in_progress(data: bytes, where: str) -> Stepwise[Any]:
    # What follows the last mark was cut off before any client saw it answered.
    first, *entries = data.split(ANSWERED)[:-1] or [b""]
    document = yield from yaml_data.loading(first + b"\n", where)
    try:
        for entry in entries:
            is_json = entry.startswith(b"- {")
            more = (
                [json.loads(entry[2:])]
                if is_json
                else finish(yaml_data.loading(entry + b"\n", where))
            )
            document["interactions"] += more
    except (ValueError, TypeError, LookupError, RecursionError, InputError):  # it was edited
        return (yield from yaml_data.loading(data.rpartition(ANSWERED)[0] + b"\n", where))
    return document


def _unique(pairs: list[tuple[str, Any]], where: str) -> dict[str, Any]:
    value = dict(pairs)
    if len(value) != len(pairs):
        raise InputError(f"{where}: an object repeats a key ({', '.join(value)}). Keep one.")
    return value


def loading(path: Path) -> Stepwise[Cassette]:
    name = display(path)
    document = yield from parsing(read_utf8(path), name)
    cassette = yield from layout.reading(document, name)
    pins = acceptances.load(path)
    return replace(cassette, pins=tuple(pins)) if pins else cassette


def load(path: Path) -> Cassette:
    return finish(loading(path))


def head(about: str, source: Mapping[str, str], version: int) -> bytes:
    return (
        yaml_data.dump({"harness": layout.head_data(about, source, version)}) + b"interactions:\n"
    )


def _entry(exchange: Exchange) -> bytes:
    return yaml_data.dump([layout.exchange_data(exchange)])


def save(path: Path, cassette: Cassette) -> None:
    def pieces() -> Iterator[bytes]:
        yield head(cassette.about, cassette.source, layout.format_for(cassette))
        yield from map(_entry, cassette.exchanges)
        # Last, as vcrpy writes it: a file cut short anywhere lacks it.
        yield b"version: 1\n"

    write_whole(path, pieces())


def slug(name: str) -> str:
    return (
        re.sub(r"[^\w.]+", "-", name).strip("-.").encode()[:100].decode(errors="ignore")
        or "scenario"
    )


def free_path(folder: Path, name: str) -> Path:
    """Return a file name that no cassette has yet."""
    names = (f"{slug(name)}{f'-{number}' if number > 1 else ''}.yaml" for number in count(1))
    return next(folder / file for file in names if not (folder / file).exists())


def claim(folder: Path, name: str) -> Path:
    """Create an empty file under a free name, so that no other process takes it."""
    while True:
        path = free_path(folder, name)
        try:
            folder.mkdir(parents=True, exist_ok=True)
            path.touch(exist_ok=False)
        except OSError as error:
            if not (isinstance(error, FileExistsError) and path.exists()):
                raise cannot_write(path, error) from None
        else:
            return path


def save_anew(folder: Path, name: str, cassette: Cassette) -> Path:
    """Save a cassette under a name that no other has yet."""
    path = claim(folder, name)
    try:
        save(path, cassette)
    except InputError:
        path.unlink(missing_ok=True)
        raise
    return path
