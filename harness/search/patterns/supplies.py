"""Giving a setup enough for its rounds, in amounts that the oracle is known to take."""

import math
from collections.abc import Iterable, Sequence
from typing import Any

from harness.search.patterns.editing import amount_keys, anew, with_amounts, with_fields
from harness.search.patterns.paths import TryOut
from harness.search.patterns.scenario import PlannedScenario, Supply
from harness.search.steps import Observation, StepTemplate
from harness.search.values import amount_in, written_as
from harness.search.vocabulary import Slot, Vocabulary


def used_up_by(
    words: Vocabulary,
    try_out: TryOut,
    numbers: Sequence[Supply],
    setup: Sequence[Observation],
    block: Sequence[Observation],
) -> list[Supply]:
    """Return those numbers of the setup that, if they are 1, do not last for the block twice."""
    once = [with_amounts(words, step, 2) for step in block]
    moves = [*(step.move for step in setup), *once, *anew(once)]

    def successes(moves: Sequence[StepTemplate]) -> set[int]:
        return {id_ for id_, step in try_out(moves).items() if step.ok}

    plain, found = successes(moves), []
    for supply in numbers:
        step, key = supply.step, supply.key
        scant = with_fields(words, step.move, {key: written_as(step.values[key], 1)})
        went = successes([scant if move.id == scant.id else move for move in moves])
        if scant.id in went and len(went) < len(plain):
            found.append(supply)
    return found


class Amounts:
    """What the oracle and the replica have both taken in each field, with the same effect."""

    def __init__(self, words: Vocabulary) -> None:
        self._words = words
        self._taken: dict[Slot, dict[float, Any]] = {}
        self.note(step for seed in words.seeds for step in seed)

    def note(self, steps: Iterable[Observation]) -> None:
        for step in steps:
            for key in amount_keys(self._words, step) if step.ok else ():
                taken = self._taken.setdefault((step.operation, key), {})
                taken[amount_in(step.values[key]) or 0] = step.values[key]

    def distrust(self, leg: PlannedScenario) -> None:
        """Its setup went wrong, so the next one gets other amounts."""
        for supply in leg.supplies:
            taken = self._taken.get((supply.step.operation, supply.key), {})
            taken.pop(self._enough(supply, self._need(leg)), None)

    def setup_for(self, leg: PlannedScenario) -> list[StepTemplate]:
        """With as much as can be had, while the leg has no rounds yet."""
        moves, need = {move.id: move for move in leg.setup}, self._need(leg)
        for supply in leg.supplies:
            step, key = supply.step, supply.key
            taken = self._taken.get((step.operation, key), {})
            amount = taken.get(self._enough(supply, need), step.values[key])
            moves[step.move.id] = with_fields(self._words, moves[step.move.id], {key: amount})
        return list(moves.values())

    def _enough(self, supply: Supply, need: float) -> float:
        """No more than is needed, since a large amount may meet a rule of its own."""
        taken = self._taken.get((supply.step.operation, supply.key), {})
        return min((number for number in taken if number >= need), default=max(taken, default=0))

    def _need(self, leg: PlannedScenario) -> float:
        if not leg.rounds:
            return math.inf
        supplying = {supply.step.move.id for supply in leg.supplies}
        sent = (self._words.grammar.values(m.request) for m in leg.moves() if m.id not in supplying)
        return sum(abs(amount_in(value) or 1) for fields in sent for value in fields.values())
