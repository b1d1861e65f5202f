"""Shrinking a difference, with as few questions to the oracle as will do.

Each try costs a whole run on the oracle, so the replica, which is free, vets it first: a try that
changes the replica's own answers would show another cause. Likely guesses come before the blind
dropping of steps, and values are simplified last.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from harness.jobs.corpus import Corpus
from harness.jobs.explore.picker import ScenarioPicker
from harness.jobs.explore.symptoms import READ, Symptom
from harness.jobs.explore.trials import Trial, TrialRunner
from harness.search import shrink_guesses
from harness.search.shrinking import drop_steps, simplify
from harness.search.steps import Observation, StepTemplate
from harness.search.vocabulary import Slot

_SHORT, _LONG = 5, 7  # steps
_FOR_VALUES = 24  # requests


class Shrinker:
    """`best` always shows the symptom, so it can be saved whenever the budget ends."""

    def __init__(
        self,
        corpus: Corpus,
        trials: TrialRunner,
        scout: ScenarioPicker,
        trial: Trial,
        symptom: Symptom,
    ) -> None:
        self._corpus, self._trials, self._scout = corpus, trials, scout
        self.best, self.symptom = trial, symptom
        self.runs: list[Trial] = []  # which may have met other differences
        self._outcomes = self._on_replica(self.moves)

    @property
    def moves(self) -> list[StepTemplate]:
        return [step.move for step in self.best.steps]

    def _on_replica(self, moves: Sequence[StepTemplate]) -> dict[int, tuple[object, object]]:
        """For each step, the kind of the replica's answer, and the signs of the numbers in it."""
        return {
            step.move.id: (
                step.outcome[:1] if step.ok else step.outcome,
                [(number > 0) - (number < 0) for _, number in step.amounts][:4],
            )
            for step in self._scout.try_out(moves).values()
        }

    def _keeps(
        self, moves: Sequence[StepTemplate], wanted: Sequence[StepTemplate], parts: int = 1
    ) -> bool:
        now = self._on_replica(moves)
        return all(
            now.get(m.id, ())[:parts] == self._outcomes.get(m.id, ())[:parts] for m in wanted
        )

    def holds(self, moves: list[StepTemplate], intact: Sequence[StepTemplate] = ()) -> bool:
        # If the replica itself now answers otherwise, the cause would be another: no need to ask.
        return self._keeps(moves, [*intact, moves[-1]]) and self._shows_it(moves)

    def _shows_it(self, moves: list[StepTemplate]) -> bool:
        trial = self._trials.run(
            moves, lambda seen: self.symptom in seen.symptoms or not seen.harmless
        )
        self.runs.append(trial)
        if self.symptom not in trial.sightings[-1].symptoms:
            return False
        self.best = trial
        self._outcomes = self._on_replica(self.moves)
        return True

    def _holds_intact(self, moves: list[StepTemplate]) -> bool:
        """Not worth asking if a step that the replica accepted is now refused."""
        accepted = {step.move.id for step in self.best.steps if step.ok}
        return self.holds(moves, [move for move in moves if move.id in accepted])

    def _around(
        self, wanted: Sequence[StepTemplate], among: Sequence[StepTemplate]
    ) -> list[StepTemplate]:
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

    def _ends_at_the_culprit(self, suspects: Sequence[StepTemplate]) -> bool:
        """Which of these did the damage that the last step reads? One run tells, if it reads after
        each. That run is the best from then on, unless the damage needs earlier steps too.
        """
        read, moves = self.moves[-1], []
        for move in self._around([*suspects, read], self.moves)[:-1]:
            moves += [move, read.again()] if move in suspects else [move]
        return self._shows_it(moves)

    def guess(self) -> None:
        # Where a reset is slow, asking the replica is slow too.
        if self._corpus.for_tries.reset.is_slow:
            return
        readers = self._corpus.vocabulary.readers
        unread = (
            shrink_guesses.unread(self.best.steps, readers)
            if self.symptom.operation == READ
            else []
        )
        if not unread:
            if not self._one_holds([self.moves[-1:]]):
                self._one_holds(
                    shrink_guesses.for_a_step(self.best.steps, readers, self._novelty())
                )
        elif len(unread) == 1 or self._ends_at_the_culprit(unread):
            self._one_holds(shrink_guesses.for_the_last_write(self.best.steps, readers))
        else:
            self._one_holds(shrink_guesses.for_many_writes(self.best.steps, readers))

    def _novelty(self) -> dict[int, int]:
        """By the id of each move: how much of it the two have never agreed on."""
        seen = self._scout.replay(self.moves)
        pairs = zip(seen.steps, seen.features, strict=True)
        return {step.move.id: len(features - self._scout.agreed) for step, features in pairs}

    def _one_holds(self, candidates: Iterable[list[StepTemplate]]) -> bool:
        """It gives up once they have cost as much as the scenario that they would replace."""
        oracle, among = self._trials.oracle, self.moves
        limit = oracle.spent + self._trials.cost(among)
        for wanted in candidates:
            fewer = self._around(wanted, among)
            if len(fewer) == len(among) or self.holds(fewer):
                return True
            if oracle.spent > limit:
                break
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

    def _holds_with(
        self, slot: Slot, new: Any, only: StepTemplate | None, moves: list[StepTemplate]
    ) -> bool:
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
