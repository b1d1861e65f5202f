"""Send each planned race again and again, until it goes wrong or the time is up."""

import contextlib
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from random import Random

from harness.jobs.corpus import Corpus
from harness.jobs.race import runs
from harness.jobs.race.runs import Racer, Run
from harness.jobs.race.serial import Departure, SerialOrders
from harness.model.differences import Difference, DifferenceKind
from harness.model.errors import ServiceError
from harness.search.races import Race
from harness.services.oracle import UnansweredError
from harness.services.service import Service

_AT_ONCE = 4  # one round in so many has no delay
_OF_WRITES = 4  # rounds in one turn
_LONGEST_WAIT = 0.5  # seconds for which both requests are held
_TO_COUNT = 10  # more rounds after a find, to say how often it happens
_TICK = 1.05  # seconds, after which a clock that no rule covers has moved
_RECOVERY = 15  # seconds for which a service that we cannot restart may stay stuck


@dataclass
class Attempts:
    """Holds what one race has shown so far on one service."""

    orders: SerialOrders
    rounds: int = 0
    failures: int = 0
    delay: float = 0.0  # of the second request behind the first, in the first run that failed
    run: Run | None = None  # that one
    departures: list[Departure] = field(default_factory=list)
    is_noisy: bool = False  # it varies even one request at a time

    @property
    def race(self) -> Race:
        return self.orders.race

    @property
    def difference(self) -> Difference:
        """Return the first difference from the order that the run followed longest."""
        return max(self.departures, key=lambda each: each.matched).difference

    @property
    def routes(self) -> frozenset[str]:
        return frozenset(step.request.route for step in self.race.together)

    @property
    def cause(self) -> object:
        """Return a key that another sight of the same race shares."""
        return self.routes, self.difference.identity if self.departures else None


class RaceRunner:
    def __init__(self, corpus: Corpus, target: Racer, seed: int) -> None:
        self._corpus, self._target, self._rng = corpus, target, Random(seed)

    def start(self, race: Race) -> Attempts:
        return Attempts(SerialOrders(self._corpus, self._target, race))

    def search(
        self, attempts: Sequence[Attempts], rounds: int, seconds: float
    ) -> Iterator[Attempts]:
        """Give each race its turn, again and again, and yield those that fail."""
        deadline, found = time.monotonic() + seconds, set[object]()
        # Most races are between two writes, and a slow service has time for few rounds.
        turns = [x for x in attempts for _ in range(_OF_WRITES if x.race.is_of_writes else 1)]
        for _ in range(rounds):
            for each in (x for x in turns if x.rounds < rounds):
                if time.monotonic() > deadline:
                    return
                # Each further sight of a deadlock would cost a whole timeout.
                if each.run or each.is_noisy or (each.rounds and (each.routes, None) in found):
                    continue
                if self.fails(each, self._delay(each)) and each.cause not in found:
                    found.add(each.cause)
                    for _ in range(_TO_COUNT if each.departures else 0):
                        self.fails(each, each.delay)
                    yield each

    def repeat(self, attempts: Attempts, delay: float, rounds: int, seconds: float) -> bool:
        """Tell whether a known race fails again, with about the delay at which it did."""
        deadline = time.monotonic() + seconds
        while attempts.rounds < rounds and time.monotonic() < deadline and not attempts.is_noisy:
            if self.fails(attempts, self._delay(attempts) if attempts.rounds % 2 else delay):
                return True
        return False

    def _delay(self, attempts: Attempts) -> float:
        """Return a moment while one request is served. Below 0, the second goes first."""
        if not attempts.rounds % _AT_ONCE:
            return 0
        race = attempts.race
        first, second = (
            attempts.orders.run_of(tuple(race.together)).exchanges[x.id] for x in race.together
        )
        return self._rng.uniform(-second.took, first.took)

    def fails(self, attempts: Attempts, delay: float) -> bool:
        """Run one round, and tell whether it ended as no serial order does."""
        race = attempts.race
        serial = attempts.orders.run_of(tuple(race.together))  # which must get its answers
        # An app that reads its body late gets time to come that far with both, and goes on as one.
        wait = min(2 * sum(serial.exchanges[step.id].took for step in race.together), _LONGEST_WAIT)
        delays = (max(-delay, 0), max(delay, 0)) if delay else (wait, wait)
        run = runs.together(self._corpus, self._target, race, delays)
        attempts.rounds += 1
        if run.error:
            self._recover(attempts)
        departures = [] if run.error else attempts.orders.departures(run)
        if not (run.error or departures):
            return False
        if attempts.run is None:
            attempts.departures = departures
            attempts.is_noisy = bool(departures) and not self._is_steady(attempts)
            if attempts.is_noisy:
                return False
            attempts.run, attempts.delay = run, delay
        attempts.failures += 1
        return True

    def _is_steady(self, attempts: Attempts) -> bool:
        if attempts.difference.kind is not DifferenceKind.STATUS:
            time.sleep(max(attempts.orders.first_run_at + _TICK - time.time(), 0))
        return attempts.orders.is_steady()

    def _recover(self, attempts: Attempts) -> None:
        """Get past a deadlock: with a new process, or by waiting until its requests have ended."""
        target, race = self._target, attempts.race
        if not isinstance(target, Service):
            target.start_afresh()
        elif not self._corpus.settings.url:
            target.stop(gently=False)
        deadline = time.monotonic() + _RECOVERY
        while time.monotonic() < deadline:
            with contextlib.suppress(ServiceError, UnansweredError):
                runs.in_order(self._corpus, target, race, race.together)
                return
            time.sleep(_TICK)
