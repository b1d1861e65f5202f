"""Trace which statements run, in any thread or task of a forked job."""

import contextlib
import time
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

from coverage import Coverage

from harness.model.results import Result
from harness.search.mutants.source_edits import Mutant
from harness.services.in_process import InProcess

Line = tuple[str, int]
_UNWATCHED = "-"


@dataclass
class LineCoverage:
    """Holds the lines that the unchanged replica runs in each scenario."""

    at_start: set[Line] = field(default_factory=set)
    lines: list[set[Line]] = field(default_factory=list)  # for each scenario
    results: list[Result] = field(default_factory=list)
    slowest: float = 0.0  # seconds, of a scenario

    def relevant(self, rival: Mutant) -> list[int]:
        """Return the scenarios that reach the rival's change: all, if it runs at the start."""
        changed = {(rival.file, line) for line in rival.lines}
        everything = not changed or not changed.isdisjoint(self.at_start)
        reaches = (everything or not changed.isdisjoint(lines) for lines in self.lines)
        return [index for index, does in enumerate(reaches) if does]

    @property
    def patience(self) -> float:
        """Return the seconds after which a rival is taken to loop."""
        return 1 + 10 * self.slowest


class Tracer:
    """Make it before the app is loaded: a thread is traced only if it starts after that.

    `owners` gives, for each line of each file, the line on which its statement begins.
    """

    def __init__(self, owners: Mapping[str, Mapping[int, int]]) -> None:
        self._owners, self._wanted = owners, list[set[Line]]()
        self._coverage = Coverage(data_file=None, config_file=False, include=list(owners))
        self._coverage.start()
        self.reach = LineCoverage()  # it has its lines after `finish`

    def start(self, target: InProcess) -> None:
        with self._into(self.reach.at_start):
            target.start()

    @contextlib.contextmanager
    def scenario(self) -> Iterator[None]:
        self.reach.lines.append(set())
        start = time.monotonic()
        with self._into(self.reach.lines[-1]):
            yield
        self.reach.slowest = max(self.reach.slowest, time.monotonic() - start)

    @contextlib.contextmanager
    def _into(self, lines: set[Line]) -> Iterator[None]:
        """Trace this block. `finish` puts its lines into the set."""
        self._coverage.switch_context(str(len(self._wanted)))
        self._wanted.append(lines)
        try:
            yield
        finally:
            self._coverage.switch_context(_UNWATCHED)

    def finish(self) -> LineCoverage:
        self._coverage.stop()
        data = self._coverage.get_data()
        for file, owners in self._owners.items():
            for number, contexts in data.contexts_by_lineno(file).items():
                for context in filter(str.isdigit, contexts):
                    self._wanted[int(context)].add((file, owners.get(number, number)))
        return self.reach
