"""Append exchanges to a cassette file that is valid after each, at a small and constant cost."""

import contextlib
import json
import os
from collections.abc import Callable, Mapping
from itertools import chain
from pathlib import Path
from typing import Any

from harness.model.cassette import Cassette, Exchange
from harness.storage import cassettes, layout, yaml_data
from harness.storage.cassettes import ANSWERED, IN_PROGRESS
from harness.storage.files import cannot_write, write_whole

_AS_JSON = json.JSONEncoder(ensure_ascii=False, check_circular=False).encode


def _entry(data: dict[str, Any]) -> bytes:
    """Write an entry as a line of JSON where YAML reads that alike, since it is much faster."""
    with contextlib.suppress(TypeError):  # a binary body
        if (line := _AS_JSON(data)).isprintable():
            return b"- " + line.encode() + ANSWERED
    return yaml_data.dump([data])[:-1] + ANSWERED


class Journal:
    def __init__(self, folder: Path, name: str, source: Mapping[str, str], overwrite: bool) -> None:
        self._folder, self._name, self._overwrite = folder, name, overwrite
        self._head = IN_PROGRESS + cassettes.head("", source, layout.FORMAT)
        self._file = -1
        self.path: Path | None = None
        self.exchanges = 0

    def add(self, exchange: Exchange) -> None:
        entry = _entry(layout.exchange_data(exchange))
        if self.path:
            self._append(self.path, entry)
        elif self._overwrite:
            path = self._folder / f"{cassettes.slug(self._name)}.yaml"
            write_whole(path, self._head + entry)
            self.path = path
        else:
            self.path = cassettes.write_anew(self._folder, self._name, [self._head, entry])
        self.exchanges += 1

    def amend(self, step: int, effect: Exchange) -> None:
        if self.path:
            self._append(self.path, _entry(layout.amendment_data(step, effect)))

    def _append(self, path: Path, entry: bytes) -> None:
        written = 0
        try:
            if self._file < 0:
                self._file = os.open(path, os.O_WRONLY | os.O_APPEND)
            while written < len(entry):
                written += os.write(self._file, entry[written:])
        except OSError as error:
            if written:
                os.ftruncate(self._file, os.fstat(self._file).st_size - written)
            raise cannot_write(path, error) from None

    def close_file(self) -> None:
        """Close the file until it is next needed."""
        if self._file >= 0:
            os.close(self._file)
            self._file = -1

    def revise(self, change: Callable[[Cassette], Cassette], *, last: bool = False) -> None:
        """Replace what is on disk, at one stroke. After the `last` time, it is a plain cassette."""
        if self.path is None:
            return
        self.close_file()
        before = cassettes.load(self.path)
        after = change(before)
        if last:
            cassettes.save(self.path, after)
        elif after != before:
            entries = (_entry(layout.exchange_data(exchange)) for exchange in after.exchanges)
            write_whole(self.path, chain([self._head], entries))
