"""Cassettes together with the settings that hold for each."""

from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from harness.model.cassette import Cassette
from harness.model.settings import Settings
from harness.store import cassettes, finding
from harness.store.settings import SettingsFinder


class Entry(NamedTuple):
    path: Path
    cassette: Cassette
    settings: Settings


def load_all(paths: Iterable[Path], finder: SettingsFinder) -> list[Entry]:
    return [
        Entry(path, cassettes.load(path), finder.for_cassette(path)) for path in finding.find(paths)
    ]
