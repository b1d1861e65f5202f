"""Shrinking a difference, with as few questions to the oracle as will do."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from harness.mutate.grammar import Key
from harness.mutate.moves import Move
from harness.mutate.shrinking import drop_steps, simplify
from harness.work.explore.lab import Lab, Symptom, Trial
from harness.work.explore.scout import Scout
from harness.work.performing import Subject

_SUSPECTS = 4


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

    def _on_replica(self, moves: Sequence[Move]) -> dict[int, object]:
        return {
            step.move.id: step.outcome[:1] if step.ok else step.outcome
            for step in self._scout.replay(moves).steps
        }

    def _keeps(self, moves: Sequence[Move], wanted: Sequence[Move]) -> bool:
        outcomes = self._on_replica(moves)
        return all(outcomes.get(move.id) == self._outcomes.get(move.id) for move in wanted)

    def holds(self, moves: list[Move]) -> bool:
        # If the replica itself now answers otherwise, the cause would be another: no need to ask.
        if not self._keeps(moves, moves[-1:]):
            return False
        trial = self._lab.run(
            moves, lambda seen: self._symptom in seen.symptoms or not seen.harmless
        )
        if self._symptom not in trial.sightings[-1].symptoms:
            return False
        if len(trial.steps) < len(moves):
            self._outcomes = self._on_replica([step.move for step in trial.steps])
        self.best = trial
        return True

    def _around(self, wanted: Sequence[Move]) -> list[Move]:
        """These steps, and only what the replica needs to answer them as before."""
        ids = {move.id for move in wanted}
        return drop_steps(
            self.moves, lambda moves: ids <= {m.id for m in moves} and self._keeps(moves, wanted)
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
        for suspect in sorted(reversed(writes), key=lambda move: -novelty.get(move.id, 0))[
            :_SUSPECTS
        ]:
            yield [suspect, last.move]
        yield alike
        yield [*writes, last.move]
        yield [*(step.move for step in related), last.move]

    def steps(self) -> None:
        if self._subject.settings.reset != "restart":  # there, asking the replica is slow too
            for wanted in self._guesses():
                if len(fewer := self._around(wanted)) < len(self.moves) and self.holds(fewer):
                    break
        self._drop(literal=False)

    def _drop(self, *, literal: bool) -> None:
        while True:
            moves = [replace(move, refs=()) for move in self.moves] if literal else self.moves
            drop_steps(moves, self.holds)
            if len(self.moves) == len(moves):
                return

    def values(self) -> None:
        grammar, done = self._subject.grammar, set()
        for step in reversed(self.best.steps):
            for key, value in step.values.items():
                same = (step.operation, key, repr(value))
                if key in dict(step.move.refs) or same in done or "${" in repr(value):
                    continue
                done.add(same)

                def holds(
                    new: Any, key: Key = key, same: object = same, moves: list[Move] = self.moves
                ) -> bool:
                    changed = []
                    for move in moves:
                        mine = (
                            grammar.operation(move.request),
                            key,
                            repr(grammar.fields(move.request).get(key)),
                        )
                        request = (
                            grammar.with_field(move.request, key, new)
                            if mine == same
                            else move.request
                        )
                        changed.append(move.sending(request))
                    return all(grammar.allows(move.request) for move in changed) and self.holds(
                        changed
                    )

                simplify(value, self._subject.vocabulary.usual((step.operation, key)), holds)
        self._drop(literal=False)

    def finish(self) -> None:
        """A reader of the cassette drops steps as they stand, with no ids following along."""
        self._drop(literal=True)
