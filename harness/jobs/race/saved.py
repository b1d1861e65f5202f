"""Save a race as a `.race` file, and repeat one for the gate."""

from pathlib import Path

from harness.jobs.corpus import Corpus
from harness.jobs.race import runs, wording
from harness.jobs.race.search import Attempts, RaceRunner
from harness.model.cassette import Cassette
from harness.model.errors import InputError
from harness.model.settings import Settings
from harness.search.races import Race
from harness.services.service import Service
from harness.storage import race_files
from harness.storage.entries import Entry
from harness.storage.race_files import RaceFile
from harness.storage.settings_writer import carry_over

_SURE, _LEAST, _MOST = 12, 40, 400  # rounds: for each that it took to fail; and their bounds
_SECONDS = 30
NEVER_OVERLAPPED = (
    "nothing was tested: the requests never overlapped, since the replica serves one at a time. "
    "Start it with threads or several workers, as in production."
)


def save(corpus: Corpus, attempts: Attempts, out: Path) -> Path:
    race = attempts.race
    exchanges = tuple(attempts.orders.run_of(tuple(race.together)).exchanges.values())
    about = f"When found, {wording.title(attempts)}"
    cassette = corpus.fit_to_save(Cassette("", exchanges, about, {"tool": "harness race"}))
    rounds = min(max(_SURE * attempts.rounds // attempts.failures, _LEAST), _MOST)
    carry_over(corpus.entries[0].path.parent, out)
    name = " and ".join(dict.fromkeys(step.request.route for step in race.together)).lower()
    return race_files.save(out, name, RaceFile(cassette, len(race.setup), attempts.delay, rounds))


def repeat(path: Path, settings: Settings, replica: Service) -> tuple[int, list[str]]:
    """Return how many requests were sent, and the race in words if it is still there."""
    file = race_files.load(path)
    corpus = Corpus([Entry(path, file.cassette, settings)], settings)
    steps = [step.template for seed in corpus.vocabulary.seeds for step in seed]
    if len(steps) != len(file.cassette.exchanges):
        raise InputError("it has a step that must never be sent, or that needs --oracle-fallback.")
    if not runs.serves_two_at_once(corpus, replica):
        raise InputError(NEVER_OVERLAPPED)
    race = Race(steps[: file.setup], steps[file.setup : file.setup + 2], steps[file.setup + 2 :])
    runner = RaceRunner(corpus, replica, 0)
    attempts = runner.start(race)
    serial = attempts.orders.run_of(tuple(race.together)).exchanges.values()
    for number, (was, now) in enumerate(zip(file.cassette.exchanges, serial, strict=True), 1):
        if was.answer.status < 400 <= now.answer.status:
            raise InputError(f"step {number} now gets {now.answer.status}, even one at a time.")
    has_failed = runner.repeat(attempts, file.delay, file.rounds, _SECONDS)
    if attempts.is_noisy:
        raise InputError(f"{wording.outcome(attempts)}, even one at a time. Run `harness learn`.")
    lines = [wording.title(attempts), *wording.details(corpus, attempts)] if has_failed else []
    return attempts.rounds * len(steps), ["\n  ".join(lines)] * has_failed
