"""Load cassettes together with the settings that hold for each."""

from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from harness.model.cassette import Cassette
from harness.model.settings import Settings
from harness.storage import cassette_paths, cassettes
from harness.storage.settings import SettingsFinder


class Entry(NamedTuple):
    path: Path
    cassette: Cassette
    settings: Settings


def load_all(paths: Iterable[Path], finder: SettingsFinder) -> list[Entry]:
    return [
        Entry(path, cassettes.load(path), finder.for_cassette(path))
        for path in cassette_paths.find(paths)
    ]
