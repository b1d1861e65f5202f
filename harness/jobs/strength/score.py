"""Replay the cassettes against every mutant of the replica, and count those that fail."""

import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from harness.engine.results import check
from harness.engine.runner import Replay
from harness.jobs.strength.program import Program
from harness.jobs.strength.tracing import Line, Tracer
from harness.model.errors import HarnessError, InputError
from harness.model.results import Result
from harness.model.settings import REPLICA, Settings
from harness.model.visible import printable, printable_lines
from harness.report.data import SourceFile, Strength, Survivor
from harness.search.mutants.source_edits import Mutant, runnable_lines
from harness.services import sandbox
from harness.services.in_process import InProcess
from harness.services.side_effects import SideEffects
from harness.storage.entries import Entry
from harness.storage.files import display
from harness.storage.hooks import hooks_for
from harness.storage.settings import variables_of

SURVIVED, RULED_OUT, BROKEN = "survived", "ruled out", "broken"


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
        return [
            index
            for index, lines in enumerate(self.lines)
            if everything or not changed.isdisjoint(lines)
        ]

    @property
    def patience(self) -> float:
        """Return the seconds after which a rival is taken to loop."""
        return 1 + 10 * self.slowest


def require_passing(result: Result) -> None:
    error, mismatches = result["error"], result["mismatches"]
    if error or mismatches:
        why = error["message"] if error else mismatches[0]["differences"][0]["title"]
        raise HarnessError(
            f"the replica itself fails {result['name']} ({why}), so a score "
            "would mean nothing. Make the gate pass first."
        )


class MutantScorer:
    def __init__(self, entries: Sequence[Entry]) -> None:
        if len({entry.settings.app for entry in entries}) > 1:
            raise InputError(
                "these cassettes name different replicas. Give those of one at a time."
            )
        self.entries = entries
        self.program = Program(entries[0].settings)
        self._variables = {entry.settings: variables_of(entry.settings) for entry in entries}
        reach = sandbox.once(self._trace)
        if reach is None:
            raise InputError(
                "the replica dies or hangs on these cassettes. Run the gate, and mend it first."
            )
        for result in reach.results:
            require_passing(result)
        self.reach = reach
        self._quick = {settings: settings.for_tries for settings in self._variables}
        if any(quick is not settings for settings, quick in self._quick.items()):
            self._try_quick_resets()
        self.rivals = self.program.rivals(hooks_for(entries[0].settings).rivals)

    def _trace(self) -> LineCoverage:
        reach, targets, tracer = LineCoverage(), {}, Tracer(self.program.owners)
        for _, cassette, settings in self.entries:
            if settings not in targets:
                targets[settings] = self.program.target(settings, settings.timeout)
                with tracer.into(reach.at_start):
                    targets[settings].start()
            reach.lines.append(set())
            start = time.monotonic()
            with tracer.into(reach.lines[-1]):
                reach.results.append(
                    check(cassette, settings, self._variables[settings], targets[settings])
                )
            reach.slowest = max(reach.slowest, time.monotonic() - start)
        tracer.finish()
        return reach

    def _try_quick_resets(self) -> None:
        """Use the quick resets only if the replica itself passes with them, twice over."""
        for settings in self._quick.values():
            with SideEffects(replace(settings, calls=()), REPLICA, started=True).scenario(settings):
                pass  # it takes the snapshot, for every job to inherit
        if sandbox.once(lambda: {self._outcome(None) for _ in range(2)}) != {SURVIVED}:
            self._quick = {settings: settings for settings in self._quick}

    def _outcome(self, rival: Mutant | None) -> str:
        targets: dict[Settings, InProcess] = {}
        loaded = False
        try:
            # Long scenarios show the most, so most rivals fall to the first.
            for index in sorted(
                self.reach.relevant(rival) if rival else range(len(self.entries)),
                key=lambda i: -len(self.reach.lines[i]),
            ):
                _, cassette, settings = self.entries[index]
                if settings not in targets:
                    targets[settings] = self.program.target(
                        settings, self.reach.patience, [rival] if rival else []
                    )
                    targets[settings].start()
                loaded = True
                if any(
                    step.differs
                    for step in Replay(
                        cassette,
                        self._quick[settings],
                        self._variables[settings],
                        targets[settings],
                    )
                ):
                    return RULED_OUT
        except (Exception, SystemExit, sandbox.HungError):
            return RULED_OUT if loaded else BROKEN
        return SURVIVED

    def outcomes(self) -> Iterator[tuple[Mutant, str]]:
        reached = [rival for rival in self.rivals if self.reach.relevant(rival)]
        yield from ((rival, SURVIVED) for rival in self.rivals if not self.reach.relevant(rival))
        yield from (
            (rival, outcome or RULED_OUT) for rival, outcome in sandbox.each(self._outcome, reached)
        )

    def score(self, progress: Callable[[], object] = lambda: None) -> tuple[Strength, list[Mutant]]:
        outcomes = {}
        for rival, outcome in self.outcomes():
            outcomes[rival] = outcome
            progress()
        survivors = sorted(
            (r for r in self.rivals if outcomes[r] == SURVIVED), key=lambda r: (r.file, r.line)
        )
        ruled_out = sum(outcome == RULED_OUT for outcome in outcomes.values())
        reached = self.reach.at_start.union(*self.reach.lines)
        program = self.program
        strength = Strength(
            rivals=ruled_out + len(survivors),
            ruled_out=ruled_out,
            broken=len(outcomes) - ruled_out - len(survivors),
            survivors=[
                Survivor(
                    file=printable(display(Path(rival.file))),
                    line=rival.line,
                    title=printable(rival.title),
                    diff=printable_lines(program.diff(rival)),
                    reached=bool(self.reach.relevant(rival)),
                )
                for rival in survivors
            ],
            files=[
                SourceFile(
                    name=printable(display(Path(file))),
                    lines=[
                        printable(line.decode().expandtabs())
                        for line in program.sources[file].splitlines()
                    ],
                    unreached=sorted(
                        n for n in runnable_lines(program.sources[file]) if (file, n) not in reached
                    ),
                )
                for file in program.mutable
            ],
        )
        return strength, survivors
