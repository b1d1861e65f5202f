"""Give a setup enough for its rounds, in amounts that the oracle is known to take."""

import math
from collections.abc import Iterable, Sequence
from typing import Any

from harness.search.patterns.editing import amount_keys, copies_of, with_amounts, with_fields
from harness.search.patterns.paths import TryOut
from harness.search.patterns.scenario import PlannedScenario, Supply
from harness.search.steps import Observation, StepTemplate
from harness.search.values import amount_in, written_as
from harness.search.vocabulary import Slot, Vocabulary


def used_up_by(
    vocabulary: Vocabulary,
    try_out: TryOut,
    numbers: Sequence[Supply],
    setup: Sequence[Observation],
    block: Sequence[Observation],
) -> list[Supply]:
    """Return those numbers of the setup that, if they are 1, do not last for the block twice."""
    once = [with_amounts(vocabulary, step, 2) for step in block]
    templates = [*(step.template for step in setup), *once, *copies_of(once)]

    def successes(templates: Sequence[StepTemplate]) -> set[int]:
        return {id_ for id_, step in try_out(templates).items() if step.ok}

    plain, found = successes(templates), []
    for supply in numbers:
        step, key = supply.step, supply.key
        scant = with_fields(vocabulary, step.template, {key: written_as(step.values[key], 1)})
        observed = successes([scant if each.id == scant.id else each for each in templates])
        if scant.id in observed and len(observed) < len(plain):
            found.append(supply)
    return found


class AcceptedAmounts:
    """Remembers the amounts that both sides have taken in each field, with the same effect."""

    def __init__(self, vocabulary: Vocabulary) -> None:
        self._vocabulary = vocabulary
        self._taken: dict[Slot, dict[float, Any]] = {}
        self.note(step for seed in vocabulary.seeds for step in seed)

    def note(self, steps: Iterable[Observation]) -> None:
        for step in steps:
            for key in amount_keys(self._vocabulary, step) if step.ok else ():
                taken = self._taken.setdefault((step.operation, key), {})
                taken[amount_in(step.values[key]) or 0] = step.values[key]

    def distrust(self, scenario: PlannedScenario) -> None:
        """Forget the amounts of a setup that went wrong, so that the next one gets others."""
        for supply in scenario.supplies:
            taken = self._taken.get((supply.step.operation, supply.key), {})
            taken.pop(self._enough(supply, self._need(scenario)), None)

    def setup_for(self, scenario: PlannedScenario) -> list[StepTemplate]:
        """Return the setup with enough for the rounds, or with the most if there are none yet."""
        templates, need = {each.id: each for each in scenario.setup}, self._need(scenario)
        for supply in scenario.supplies:
            step, key = supply.step, supply.key
            taken = self._taken.get((step.operation, key), {})
            amount = taken.get(self._enough(supply, need), step.values[key])
            template = templates[step.template.id]
            templates[template.id] = with_fields(self._vocabulary, template, {key: amount})
        return list(templates.values())

    def _enough(self, supply: Supply, need: float) -> float:
        """Return the least amount that will do, since a large one may meet a rule of its own."""
        taken = self._taken.get((supply.step.operation, supply.key), {})
        return min((number for number in taken if number >= need), default=max(taken, default=0))

    def _need(self, scenario: PlannedScenario) -> float:
        if not scenario.rounds:
            return math.inf
        supplying = {supply.step.template.id for supply in scenario.supplies}
        requests = (each.request for each in scenario.templates() if each.id not in supplying)
        sent = map(self._vocabulary.grammar.values, requests)
        return sum(abs(amount_in(value) or 1) for fields in sent for value in fields.values())
