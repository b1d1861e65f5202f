"""Shrinking a difference, with as few questions to the oracle as will do.

Each try costs a whole run on the oracle, so the replica, which is free, vets it first: a try that
changes the replica's own answers would show another cause. Likely guesses come before the blind
dropping of steps, and values are simplified last.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import chain
from typing import Any

from harness.mutate.moves import Move, Observation
from harness.mutate.shrinking import drop_steps, simplify
from harness.mutate.vocabulary import Slot
from harness.work.corpus import Corpus
from harness.work.explore.scout import Scout
from harness.work.explore.trials import READ, Symptom, Trial, TrialRunner

_SUSPECTS = 3
_A_COUNT = 3  # steps alike, from which their number is the likeliest cause
_SHORT, _LONG = 5, 7  # steps
_FOR_VALUES = 24  # requests


def _related(steps: Sequence[Observation]) -> list[Observation]:
    """The earlier steps that touch what the last one does."""
    *before, last = steps
    reach: dict[int, set[int]] = {}
    for step in steps:
        used = (reach.get(ref.move, ()) for _, ref in step.move.refs)
        reach[step.move.id] = {step.move.id}.union(*used)
    return [s for s in before if not last.move.refs or reach[s.move.id] & reach[last.move.id]]


class Shrinker:
    """`best` always shows the symptom, so it can be saved whenever the budget ends."""

    def __init__(
        self, corpus: Corpus, trials: TrialRunner, scout: Scout, trial: Trial, symptom: Symptom
    ) -> None:
        self._corpus, self._trials, self._scout = corpus, trials, scout
        self.best, self.symptom = trial, symptom
        self._outcomes = self._on_replica(self.moves)

    @property
    def moves(self) -> list[Move]:
        return [step.move for step in self.best.steps]

    def _on_replica(self, moves: Sequence[Move]) -> dict[int, tuple[object, object]]:
        """For each step, the kind of the replica's answer, and the signs of the numbers in it."""
        return {
            step.move.id: (
                step.outcome[:1] if step.ok else step.outcome,
                [(number > 0) - (number < 0) for _, number in step.amounts][:4],
            )
            for step in self._scout.try_out(moves).values()
        }

    def _keeps(self, moves: Sequence[Move], wanted: Sequence[Move], parts: int = 1) -> bool:
        now = self._on_replica(moves)
        return all(
            now.get(m.id, ())[:parts] == self._outcomes.get(m.id, ())[:parts] for m in wanted
        )

    def holds(self, moves: list[Move], intact: Sequence[Move] = ()) -> bool:
        # If the replica itself now answers otherwise, the cause would be another: no need to ask.
        if not self._keeps(moves, [*intact, moves[-1]]):
            return False
        trial = self._trials.run(
            moves, lambda seen: self.symptom in seen.symptoms or not seen.harmless
        )
        if self.symptom not in trial.sightings[-1].symptoms:
            return False
        self.best = trial
        self._outcomes = self._on_replica(self.moves)
        return True

    def _holds_intact(self, moves: list[Move]) -> bool:
        """Not worth asking if a step that the replica accepted is now refused."""
        accepted = {step.move.id for step in self.best.steps if step.ok}
        return self.holds(moves, [move for move in moves if move.id in accepted])

    def _around(self, wanted: Sequence[Move], among: Sequence[Move]) -> list[Move]:
        """These steps, those that name their things, and what the replica needs to answer them
        as before.
        """
        ids = {move.id for move in wanted}
        for move in reversed(among):
            ids |= {ref.move for _, ref in move.refs if move.id in ids}
        ids &= {move.id for move in among}
        return drop_steps(
            among, lambda moves: ids <= {m.id for m in moves} and self._keeps(moves, wanted, 2)
        )

    def _culprit(self) -> int:
        """Which step did the damage that the last one reads, or -1. One run tells, if it reads
        after every step.
        """
        *before, read = self.moves
        ids = [move.id for move in before]
        made = [ids.index(ref.move) for _, ref in read.refs if ref.move in ids]
        start = max([0, *made, *(i for i, m in enumerate(before) if m.request == read.request)])
        moves, after, related = before[:start], {}, _related(self.best.steps)
        for index, step in enumerate(self.best.steps[start:-1], start):
            moves.append(step.move)
            if step.operation not in self._corpus.vocabulary.readers and step in related:
                moves.append(read.again())
                after[moves[-1].id] = index
        if len(after) < 2:
            return next(iter(after.values()), -1)
        trial = self._trials.run(moves, lambda seen: self.symptom in seen.symptoms)
        shown = self.symptom in trial.sightings[-1].symptoms
        return after.get(trial.steps[-1].move.id, -1) if shown else -1

    def _guesses(self, steps: list[Observation]) -> Iterator[list[Move]]:
        last, readers = steps[-1], self._corpus.vocabulary.readers
        same = [
            s.move for s in steps if (s.operation, s.move.refs) == (last.operation, last.move.refs)
        ]
        if len(same) >= _A_COUNT and self.symptom.operation != READ:
            yield same
        related = _related(steps)
        # What the two have never agreed on before is the likeliest trigger.
        seen = self._scout.replay(self.moves)
        novelty = {
            s.move.id: len(f - self._scout.agreed)
            for s, f in zip(seen.steps, seen.features, strict=False)
        }
        writes = [step.move for step in related if step.ok and step.operation not in readers]
        alike = [step.move for step in steps if step.operation == last.operation]
        if len(alike) > 1 and last.operation not in readers:
            yield alike[-2:]
            yield [s.move for s in steps if s is last or (s.ok and s.operation == last.operation)]
        for suspect in sorted(writes, key=lambda move: novelty.get(move.id, 0))[::-1][:_SUSPECTS]:
            yield [suspect, last.move]
        for operation, times in Counter(
            s.operation for s in related if s.move in writes
        ).most_common(2):
            if times > 2:
                yield [*(s.move for s in related if s.ok and s.operation == operation), last.move]
        yield alike
        yield [*writes, last.move]
        yield [*(step.move for step in related), last.move]
        yield [step.move for step in steps]

    def guess(self) -> None:
        # Where a reset is slow, asking the replica is slow too.
        if self._corpus.for_tries.reset.is_slow:
            return
        steps, last = self.best.steps, self.best.steps[-1]
        if self._one_holds([[last.move]], steps):
            return
        guesses = self._guesses(steps)
        if self.symptom.operation == READ and len(steps) > _SHORT and (at := self._culprit()) >= 0:
            steps, culprit = [*steps[: at + 1], last], steps[at]
            kind = culprit.operation, culprit.outcome
            alike = [s.move for s in steps if (s.operation, s.outcome) == kind]
            guesses = chain(([culprit.move, last.move], [*alike, last.move]), self._guesses(steps))
        self._one_holds(guesses, steps)

    def _one_holds(self, guesses: Iterable[list[Move]], steps: list[Observation]) -> bool:
        """It gives up once they have cost as much as the scenario that they would replace."""
        oracle, among = self._trials.oracle, [step.move for step in steps]
        limit = oracle.spent + self._trials.cost(among)
        before, self._outcomes = self._outcomes, self._on_replica(among)
        for wanted in guesses:
            fewer = self._around(wanted, among)
            if len(fewer) == len(self.moves) or self.holds(fewer):
                return True
            if oracle.spent > limit:
                break
        self._outcomes = before
        return False

    def steps(self) -> None:
        if len(self.moves) > _SHORT:
            # Steps that are alike can be dropped for the price of one: the runs are the same.
            slots = Counter(slot for step in self.best.steps for slot in self._unusual(step))
            for slot, times in slots.most_common(2):
                if times > 2:
                    self._holds_with(slot, self._corpus.vocabulary.usual(slot), None, self.moves)
        drop_steps(self.moves, self._holds_intact)

    def _unusual(self, step: Observation) -> Iterator[Slot]:
        for key, value in step.values.items():
            usual = self._corpus.vocabulary.usual((step.operation, key))
            if (
                key not in dict(step.move.refs)
                and repr(value) != repr(usual)
                and "${" not in repr(value)
            ):
                yield step.operation, key

    def _holds_with(self, slot: Slot, new: Any, only: Move | None, moves: list[Move]) -> bool:
        grammar, changed = self._corpus.grammar, []
        for move in moves:
            request = move.request
            mine = grammar.operation(request) == slot[0] and slot[1] in grammar.fields(request)
            if mine and new is not None and (only is None or only.id == move.id):
                request = grammar.with_field(request, slot[1], new)
            changed.append(move.sending(request))
        return all(grammar.allows(move.request) for move in changed) and self._holds_intact(changed)

    def values(self) -> None:
        """From the last step back. Each try costs a whole run, so there is a limit, and a long
        scenario has only its last step simplified.
        """
        oracle = self._trials.oracle
        limit = oracle.spent + max(_FOR_VALUES, 2 * self._trials.cost(self.moves))
        for step in self.best.steps[::-1][: None if len(self.moves) <= _LONG else 1]:
            for slot in self._unusual(step):
                holds = partial(self._holds_with, slot, only=step.move, moves=self.moves)
                if oracle.spent < limit and any(move.id == step.move.id for move in self.moves):
                    simplify(step.values[slot[1]], self._corpus.vocabulary.usual(slot), holds)
        drop_steps(self.moves, self._holds_intact, singly=True)

    def finish(self) -> None:
        """A reader of the cassette drops steps as they stand, with no ids following along."""
        while True:
            moves = [replace(move, refs=()) for move in self.moves]
            drop_steps(moves, self.holds, singly=True)
            if len(self.moves) == len(moves):
                return
