"""Load and save cassette files."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from itertools import count
from pathlib import Path
from typing import Any

from harness.model.cassette import Cassette
from harness.model.errors import InputError
from harness.storage import acceptances, layout, yaml_data
from harness.storage.files import display, read_utf8, write_whole, writing

# A recording in progress starts with this, and ends each whole exchange with the mark.
IN_PROGRESS = b"# Recording in progress, or stopped abruptly.\nversion: 1\n"
ANSWERED = b"\n# answered\n"


def parse(data: bytes, where: str) -> Any:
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
        return _in_progress(data, where)
    return yaml_data.load(data, where)


def _in_progress(data: bytes, where: str) -> Any:
    # What follows the last mark was cut off before any client saw it answered.
    first, *entries = data.split(ANSWERED)[:-1] or [b""]
    document = yaml_data.load(first + b"\n", where)
    try:
        for entry in entries:
            if entry.startswith(b"- {"):
                document["interactions"] += [json.loads(entry[2:])]
            else:
                document["interactions"] += yaml_data.load(entry + b"\n", where)
    except (ValueError, TypeError, LookupError, RecursionError, InputError):  # it was edited
        return yaml_data.load(data.rpartition(ANSWERED)[0] + b"\n", where)
    return document


def _unique(pairs: list[tuple[str, Any]], where: str) -> dict[str, Any]:
    value = dict(pairs)
    if len(value) != len(pairs):
        raise InputError(f"{where}: an object repeats a key ({', '.join(value)}). Keep one.")
    return value


def load(path: Path) -> Cassette:
    name = display(path)
    cassette = layout.read_cassette(parse(read_utf8(path), name), name)
    pins = acceptances.load(path)
    return replace(cassette, pins=tuple(pins)) if pins else cassette


def head(about: str, source: Mapping[str, str], version: int) -> bytes:
    keys = {"format": version, "about": about, "source": dict(source)}
    filled = {key: value for key, value in keys.items() if value}
    return yaml_data.dump({"harness": filled}) + b"interactions:\n"


def content_of(cassette: Cassette) -> Iterator[bytes]:
    yield head(cassette.about, cassette.source, layout.format_for(cassette))
    for exchange in cassette.exchanges:
        yield yaml_data.dump([layout.exchange_data(exchange)])
    # Last, as vcrpy writes it: a file cut short anywhere lacks it.
    yield b"version: 1\n"


def save(path: Path, cassette: Cassette) -> None:
    write_whole(path, content_of(cassette))


def slug(name: str) -> str:
    plain = re.sub(r"[^\w.]+", "-", name).strip("-.")
    return plain.encode()[:100].decode(errors="ignore") or "scenario"


def free_path(folder: Path, name: str, suffix: str = ".yaml") -> Path:
    """Return a file name that no cassette has yet."""
    names = (f"{slug(name)}{f'-{number}' if number > 1 else ''}{suffix}" for number in count(1))
    return next(folder / file for file in names if not (folder / file).exists())


def write_anew(folder: Path, name: str, content: Iterable[bytes]) -> Path:
    """Write a file under a free name. It is first made empty, so that no other process takes it."""
    while True:
        path = free_path(folder, name)
        with writing(path):
            try:
                path.touch(exist_ok=False)
                break
            except FileExistsError:
                if not path.exists():
                    raise
    try:
        write_whole(path, content)
    except InputError:
        path.unlink(missing_ok=True)
        raise
    return path
