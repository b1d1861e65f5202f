"""Replay the cassettes against every mutant of the replica, and count those that fail."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

from harness.engine.replay import Replay
from harness.engine.results import check
from harness.jobs.strength.program import Program
from harness.jobs.strength.tracing import LineCoverage, Tracer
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
        targets, tracer = {}, Tracer(self.program.owners)
        for _, cassette, settings in self.entries:
            if settings not in targets:
                targets[settings] = self.program.target(settings, settings.timeout)
                tracer.start(targets[settings])
            with tracer.scenario():
                result = check(cassette, settings, self._variables[settings], targets[settings])
            tracer.reach.results.append(result)
        return tracer.finish()

    def _try_quick_resets(self) -> None:
        """Use the quick resets only if the replica itself passes with them, twice over."""
        for settings in self._quick.values():
            with SideEffects(replace(settings, calls=()), REPLICA, started=True).scenario(settings):
                pass  # it takes the snapshot, for every job to inherit
        if sandbox.once(lambda: {self._outcome(None) for _ in range(2)}) != {SURVIVED}:
            self._quick = {settings: settings for settings in self._quick}

    def _outcome(self, rival: Mutant | None) -> str:
        targets: dict[Settings, InProcess] = {}
        loaded, changes = False, [rival] if rival else []
        relevant = self.reach.relevant(rival) if rival else range(len(self.entries))
        try:
            # Long scenarios show the most, so most rivals fall to the first.
            for index in sorted(relevant, key=lambda index: -len(self.reach.lines[index])):
                _, cassette, settings = self.entries[index]
                if settings not in targets:
                    targets[settings] = self.program.target(settings, self.reach.patience, changes)
                    targets[settings].start()
                loaded, quick = True, self._quick[settings]
                replay = Replay(cassette, quick, self._variables[settings], targets[settings])
                if any(step.differs for step in replay):
                    return RULED_OUT
        except (Exception, SystemExit, sandbox.HungError):
            return RULED_OUT if loaded else BROKEN
        return SURVIVED

    def score(
        self, progress: Callable[[int], object] = lambda _: None
    ) -> tuple[Strength, list[Mutant]]:
        reached = [rival for rival in self.rivals if self.reach.relevant(rival)]
        outcomes = dict.fromkeys(self.rivals, SURVIVED)
        progress(len(self.rivals) - len(reached))
        for rival, outcome in sandbox.each(self._outcome, reached):
            outcomes[rival] = outcome or RULED_OUT
            progress(1)
        survivors = [rival for rival in self.rivals if outcomes[rival] == SURVIVED]
        survivors.sort(key=lambda rival: (rival.file, rival.line))
        ruled_out = sum(outcome == RULED_OUT for outcome in outcomes.values())
        strength = Strength(
            rivals=ruled_out + len(survivors),
            ruled_out=ruled_out,
            broken=len(outcomes) - ruled_out - len(survivors),
            survivors=list(map(self._survivor, survivors)),
            files=list(map(self._source_file, self.program.mutable)),
        )
        return strength, survivors

    def _survivor(self, rival: Mutant) -> Survivor:
        return Survivor(
            file=printable(display(Path(rival.file))),
            line=rival.line,
            title=printable(rival.title),
            diff=printable_lines(self.program.diff(rival)),
            reached=bool(self.reach.relevant(rival)),
        )

    def _source_file(self, file: str) -> SourceFile:
        source, reached = self.program.sources[file], self.reach.at_start.union(*self.reach.lines)
        return SourceFile(
            name=printable(display(Path(file))),
            lines=[printable(line.decode().expandtabs()) for line in source.splitlines()],
            unreached=sorted(n for n in runnable_lines(source) if (file, n) not in reached),
        )
