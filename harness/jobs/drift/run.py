"""Run a whole drift check: choose, replay, save, bisect, and sum up."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

from harness.jobs.corpus import Corpus
from harness.jobs.drift import bisection, selection
from harness.jobs.drift.checker import DriftChecker, DriftResult
from harness.jobs.drift.generation import Generation
from harness.model.errors import HarnessError
from harness.model.results import Result
from harness.model.visible import brief, printable
from harness.report.curl import shell_path
from harness.report.data import Report
from harness.report.sentences import count, first_of
from harness.report.tally import Tally
from harness.search.grammar import Grammar
from harness.services.oracle import Oracle
from harness.storage.entries import Entry
from harness.storage.hooks import hooks_for

_FOR_BISECTION = 0.25  # of the budget, once something has changed


@dataclass
class DriftRun:
    entries: Sequence[Entry]
    oracle: Oracle
    generation: Generation | None = None
    bisect: bool = True
    results: dict[str, Result] = field(default_factory=dict)
    changed: list[DriftResult] = field(default_factory=list)
    flaky: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    stopped: str = ""  # why the run could not go on

    def run(self) -> None:
        try:
            self._replay()
            if self.bisect and self.changed and self.oracle.can_reset(self.entries[0].settings):
                self.notes += bisection.thresholds(self._corpus(), self.oracle, self.changed)
        except HarnessError as error:
            self.stopped = printable(str(error))
        except KeyboardInterrupt:
            self.stopped = "interrupted."

    @cached_property
    def _grammar(self) -> Grammar:
        settings = self.entries[0].settings
        return Grammar(hooks_for(settings), settings.never)

    def _corpus(self) -> Corpus:
        return Corpus(self.entries, self.entries[0].settings)

    def _plan(self) -> list[tuple[Entry, int]]:
        todo = [entry for entry in self.entries if entry.cassette.name not in self.results]
        whole = [(entry, len(entry.cassette.exchanges)) for entry in todo]
        if sum(length + entry.settings.reset.cost for entry, length in whole) <= self.oracle.left:
            return whole
        shown = selection.behaviours(todo, self._grammar)
        order = dict(selection.by_value(shown, self.entries[0].settings.reset.cost))
        # Only whole cassettes can be saved.
        first = [whole[at] if self.generation else (todo[at], order[at]) for at in order]
        return first + [pair for at, pair in enumerate(whole) if at not in order]

    def _replay(self) -> None:
        if self.generation:
            self.results |= self.generation.resumed()
        watch, budget = DriftChecker(self.oracle), self.oracle.budget
        may_bisect = self.bisect and not self.generation
        for entry, length in self._plan():
            room = self.oracle.left - entry.settings.reset.cost
            if budget and may_bisect and self._has_suspects():
                room -= int(budget * _FOR_BISECTION)
            cut = min(length, room) if not self.results and not self.generation else length
            if not 0 < cut <= room:
                continue
            reading = watch.read(entry, cut, thrifty=budget is not None and not self.generation)
            self._record(reading)
        # Those that were confirmed before the oracle showed itself flaky.
        for reading in [reading for reading in self.changed if self.flaky and not reading.flaky]:
            watch.confirm(reading)
            if reading.flaky:
                self.changed.remove(reading)
                if self.generation:
                    self.generation.path_of(reading.entry).unlink(missing_ok=True)
                self._record(reading)

    def _has_suspects(self) -> bool:
        return bool(self.changed and bisection.suspects(self._corpus(), self.changed))

    def _record(self, reading: DriftResult) -> None:
        name, result = reading.entry.cassette.name, reading.result
        origin = result["replica"] = self.oracle.origin
        result["rerun"] = f"harness drift {shell_path(name)} --upstream {shell_path(origin)}"
        result["recorded"] = len(reading.entry.cassette.exchanges)
        self.results[name] = result
        for mismatch in reading.flaky[:1]:
            title = mismatch["differences"][0]["title"]
            self.flaky.append(
                f"Flaky, since asking again gave another answer: {result['name']}, "
                f"step {mismatch['step']}: {title}"
            )
        if not reading.confirmed:
            self.notes.append(
                f"The budget did not allow asking {result['name']} again, to rule out a fluke."
            )
        if self.generation and reading.confirmed and not reading.flaky:
            self.generation.add(reading)
        if result["mismatches"]:
            self.changed.append(reading)

    def report(self) -> Report:
        stopped = [f"The run stopped early: {self.stopped}"] if self.stopped else []
        report = Tally(self.results.values()).report("drift", [*self.flaky, *stopped])
        report["notes"] += [*self.notes, *self._unchanged(), *self._left_out()]
        if self.stopped:
            report["verdict"] = "could not finish, so no verdict"
        elif report["causes"]:
            report["verdict"] = f"the oracle has changed; {report['verdict']}"
        elif self.flaky:
            report["verdict"] = "the oracle is flaky; nothing changed for certain"
        elif report["passed"]:
            report["verdict"] = "the oracle is unchanged"
        return report

    def _unchanged(self) -> list[str]:
        asked: Counter[str] = Counter()
        touched, working = set(), set()
        for entry in self.entries:
            if result := self.results.get(entry.cassette.name):
                steps = entry.cassette.exchanges[: result["exchanges"]]
                operations = [self._grammar.operation(step.request) for step in steps]
                asked.update(operations)
                working |= {operations[at] for at, x in enumerate(steps) if x.answer.status < 400}
                touched |= {operations[mismatch["step"] - 1] for mismatch in result["mismatches"]}
        same = [
            f"{brief(op.encode(errors='replace').decode('latin-1'))} ({n})"
            for op, n in asked.most_common()
            if op in working - touched
        ]
        others = sum(n for op, n in asked.items() if op not in working | touched)
        same[12:] = [f"{count(others, 'refused request')} of other kinds"] if others else []
        is_telling = same and touched and not self.flaky
        return [f"Did not change: {', '.join(same)}."] if is_telling else []

    def _left_out(self) -> list[str]:
        skipped = [each.cassette for each in self.entries if each.cassette.name not in self.results]
        cut = sum(result["recorded"] - result["exchanges"] for result in self.results.values())
        if not skipped and not cut:
            return []
        exchanges = count(cut + sum(len(cassette.exchanges) for cassette in skipped), "exchange")
        names = first_of([printable(each.name.rpartition("/")[2]) for each in skipped], 6)
        whole = count(len(skipped), "whole scenario") + (f" ({names})" if names else "")
        return [f"Left out: {exchanges}, among them {whole}."]
