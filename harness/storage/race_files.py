"""Load and save `.race` files. Their answers are the replica's own, so they are no cassettes."""

from dataclasses import dataclass
from pathlib import Path

from harness.model.cassette import Cassette
from harness.model.errors import InputError
from harness.storage import cassettes, layout, yaml_data
from harness.storage.cassette_paths import RACE
from harness.storage.files import display, read_utf8, write_whole

FORMAT = 1
_MOST_ROUNDS, _LONGEST_DELAY_MS = 100_000, 60_000


@dataclass(frozen=True)
class RaceFile:
    cassette: Cassette  # the steps, with the answers that they got one at a time
    setup: int  # steps before the two that are sent together
    delay: float  # seconds from the first of those to the second
    rounds: int


def save(folder: Path, name: str, race: RaceFile) -> Path:
    path = cassettes.free_path(folder, name, RACE)
    keys = {"format": FORMAT, "together": [race.setup + 1, race.setup + 2]}
    keys |= {"delay_ms": round(race.delay * 1000), "rounds": race.rounds}
    write_whole(path, [yaml_data.dump({"race": keys}), *cassettes.content_of(race.cassette)])
    return path


def load(path: Path) -> RaceFile:
    name = display(path)
    data = cassettes.parse(read_utf8(path), name)
    cassette = layout.read_cassette(data, name)
    try:
        keys = data["race"]
        if int(keys["format"]) != FORMAT:
            raise InputError(
                f"{name}: format {keys['format']} is unknown here. Upgrade pytest-oracle."
            )
        first, second = map(int, keys["together"])
        delay, rounds = int(keys["delay_ms"]), int(keys["rounds"])
        is_sound = 0 < first == second - 1 < len(cassette.exchanges) and 0 < rounds <= _MOST_ROUNDS
    except (LookupError, TypeError, ValueError):
        is_sound = False
    if not is_sound or abs(delay) > _LONGEST_DELAY_MS:
        raise InputError(
            f"{name}: `race` is not as it was saved. Restore it, or run `harness race`."
        )
    return RaceFile(cassette, first - 1, delay / 1000, rounds)
