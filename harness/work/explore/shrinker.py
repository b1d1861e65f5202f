"""Shrinking a difference, with as few questions to the oracle as will do."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from harness.mutate.behaviour import amounts
from harness.mutate.generator import Slot
from harness.mutate.moves import Move, Observation
from harness.mutate.shrinking import drop_steps, simplify
from harness.work.explore.lab import Lab, Symptom, Trial
from harness.work.explore.scout import Scout
from harness.work.performing import Subject

_SUSPECTS = 3
_SHORT = 5  # steps
_FOR_VALUES = 24  # requests


class Shrinker:
    """`best` always shows the symptom, so it can be saved whenever the budget ends."""

    def __init__(
        self, subject: Subject, lab: Lab, scout: Scout, trial: Trial, symptom: Symptom
    ) -> None:
        self._subject, self._lab, self._scout = subject, lab, scout
        self.best, self._symptom = trial, symptom
        self._outcomes = self._on_replica(self.moves)

    @property
    def moves(self) -> list[Move]:
        return [step.move for step in self.best.steps]

    def _on_replica(self, moves: Sequence[Move]) -> dict[int, tuple[object, object]]:
        """For each step, the kind of the replica's answer, and the signs of the numbers in it."""
        return {
            step.move.id: (
                step.outcome[:1] if step.ok else step.outcome,
                [(number > 0) - (number < 0) for _, number in amounts(step)][:4],
            )
            for step in self._scout.replay(moves).steps
        }

    def _keeps(self, moves: Sequence[Move], wanted: Sequence[Move], parts: int = 1) -> bool:
        now = self._on_replica(moves)
        return all(
            now.get(m.id, ())[:parts] == self._outcomes.get(m.id, ())[:parts] for m in wanted
        )

    def holds(self, moves: list[Move]) -> bool:
        # If the replica itself now answers otherwise, the cause would be another: no need to ask.
        if not self._keeps(moves, moves[-1:]):
            return False
        trial = self._lab.run(
            moves, lambda seen: self._symptom in seen.symptoms or not seen.harmless
        )
        if self._symptom not in trial.sightings[-1].symptoms:
            return False
        self.best = trial
        self._outcomes = self._on_replica(self.moves)
        return True

    def _around(self, wanted: Sequence[Move]) -> list[Move]:
        """These steps, and only what the replica needs to answer them as before."""
        ids = {move.id for move in wanted}
        return drop_steps(
            self.moves, lambda moves: ids <= {m.id for m in moves} and self._keeps(moves, wanted, 2)
        )

    def _guesses(self) -> Iterator[list[Move]]:
        steps, last = self.best.steps, self.best.steps[-1]
        yield [last.move]
        reach: dict[int, set[int]] = {}
        for step in steps:
            reach[step.move.id] = {step.move.id}.union(
                *(reach.get(ref.move, ()) for _, ref in step.move.refs)
            )
        related = (
            [s for s in steps[:-1] if reach[s.move.id] & reach[last.move.id]]
            if last.move.refs
            else steps[:-1]
        )
        # What the two have never agreed on before is the likeliest trigger.
        seen = self._scout.replay(self.moves)
        novelty = {
            s.move.id: len(f - self._scout.agreed)
            for s, f in zip(seen.steps, seen.features, strict=False)
        }
        readers = self._subject.vocabulary.readers
        writes = [step.move for step in related if step.ok and step.operation not in readers]
        alike = [step.move for step in steps if step.operation == last.operation]
        if len(alike) > 2 and last.operation not in readers:
            yield alike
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

    def steps(self) -> None:
        if self._subject.settings.reset != "restart":  # there, asking the replica is slow too
            for wanted in self._guesses():
                fewer = self._around(wanted)
                if len(fewer) == len(self.moves) or self.holds(fewer):
                    break
        if len(self.moves) > _SHORT:
            # Steps that are alike can be dropped for the price of one: the runs are the same.
            slots = Counter(slot for step in self.best.steps for slot in self._unusual(step))
            for slot, times in slots.most_common(2):
                if times > 2:
                    self._holds_with(slot, self._subject.vocabulary.usual(slot), None, self.moves)
        self._drop(literal=False)

    def _drop(self, *, literal: bool) -> None:
        while True:
            moves = [replace(move, refs=()) for move in self.moves] if literal else self.moves
            drop_steps(moves, self.holds)
            if len(self.moves) == len(moves):
                return

    def _unusual(self, step: Observation) -> Iterator[Slot]:
        for key, value in step.values.items():
            usual = self._subject.vocabulary.usual((step.operation, key))
            if (
                key not in dict(step.move.refs)
                and repr(value) != repr(usual)
                and "${" not in repr(value)
            ):
                yield step.operation, key

    def _holds_with(self, slot: Slot, new: Any, only: Move | None, moves: list[Move]) -> bool:
        grammar, changed = self._subject.grammar, []
        for move in moves:
            request = move.request
            mine = grammar.operation(request) == slot[0] and slot[1] in grammar.fields(request)
            if mine and new is not None and (only is None or only.id == move.id):
                request = grammar.with_field(request, slot[1], new)
            changed.append(move.sending(request))
        return all(grammar.allows(move.request) for move in changed) and self.holds(changed)

    def values(self) -> None:
        """From the last step back. Each try costs a whole run, so there is a limit."""
        oracle = self._lab.oracle
        limit = oracle.spent + max(_FOR_VALUES, 2 * self._lab.cost(self.moves))
        for step in reversed(self.best.steps):
            for slot in self._unusual(step):
                holds = partial(self._holds_with, slot, only=step.move, moves=self.moves)
                if oracle.spent < limit and any(move.id == step.move.id for move in self.moves):
                    simplify(step.values[slot[1]], self._subject.vocabulary.usual(slot), holds)
        self._drop(literal=False)

    def finish(self) -> None:
        """A reader of the cassette drops steps as they stand, with no ids following along."""
        self._drop(literal=True)
