"""Loading and saving cassettes."""

import json
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import chain, count
from pathlib import Path
from typing import Any

from harness.model.cassette import Cassette, Exchange
from harness.model.errors import InputError
from harness.model.stepwise import Stepwise, finish
from harness.store import acceptances, layout, yamldata
from harness.store.files import append, cannot_write, display, read_utf8, write_whole

# A recording in progress starts with this, and ends each whole exchange with the mark.
_OPEN = b"# Recording in progress, or stopped abruptly.\nversion: 1\n"
_MARK = b"\n# answered\n"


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
    if data.startswith(_OPEN):
        # What follows the last mark was cut off before any client saw it answered.
        data = data.rpartition(_MARK)[0] + b"\n"
    return (yield from yamldata.loading(data, where))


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


def _head(about: str, source: Mapping[str, str], version: int) -> bytes:
    return yamldata.dump({"harness": layout.head_data(about, source, version)}) + b"interactions:\n"


def _entry(exchange: Exchange) -> bytes:
    return yamldata.dump([layout.exchange_data(exchange)])


def save(path: Path, cassette: Cassette) -> None:
    def pieces() -> Iterator[bytes]:
        yield _head(cassette.about, cassette.source, layout.format_for(cassette))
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
    """A file name that no cassette has yet."""
    names = (f"{slug(name)}{f'-{number}' if number > 1 else ''}.yaml" for number in count(1))
    return next(folder / file for file in names if not (folder / file).exists())


class Journal:
    """A cassette that is valid after every exchange, at a constant cost for each."""

    def __init__(self, folder: Path, name: str, source: Mapping[str, str], overwrite: bool) -> None:
        self._folder, self._name, self._overwrite = folder, name, overwrite
        self._head = _head("", source, layout.FORMAT)
        self.path: Path | None = None
        self.exchanges = 0

    def add(self, exchange: Exchange) -> None:
        entry = _entry(exchange)[:-1] + _MARK
        if self.path:
            append(self.path, entry)
        else:
            self.path = self._claim()
            write_whole(self.path, _OPEN + self._head + entry)
        self.exchanges += 1

    def amend(
        self, step: int, calls: Sequence[Exchange] = (), state: Sequence[Exchange] = ()
    ) -> None:
        if self.path:
            append(
                self.path, yamldata.dump([layout.amendment_data(step, calls, state)])[:-1] + _MARK
            )

    def revise(self, change: Callable[[Cassette], Cassette], *, last: bool = False) -> None:
        """Replace what is on disk, at one stroke. After the `last` time, it is a plain cassette."""
        if self.path is None:
            return
        before = load(self.path)
        after = change(before)
        if last:
            save(self.path, after)
        elif after != before:
            entries = (_entry(exchange)[:-1] + _MARK for exchange in after.exchanges)
            write_whole(self.path, chain([_OPEN, self._head], entries))

    def _claim(self) -> Path:
        if self._overwrite:
            return self._folder / f"{slug(self._name)}.yaml"
        while True:
            path = free_path(self._folder, self._name)
            try:
                self._folder.mkdir(parents=True, exist_ok=True)
                path.touch(exist_ok=False)
            except OSError as error:
                if not (isinstance(error, FileExistsError) and path.exists()):
                    raise cannot_write(path, error) from None
            else:
                return path
