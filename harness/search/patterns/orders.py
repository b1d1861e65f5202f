"""Operations on one thing in every order, and around those on the things it was made from."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import cycle

from harness.search.patterns.context import Event, PlanningContext
from harness.search.patterns.editing import amount_keys, with_fields
from harness.search.patterns.paths import SuccessPath
from harness.search.patterns.scenario import PlannedScenario
from harness.search.steps import Observation, StepTemplate
from harness.search.sweep_values import thinned
from harness.search.values import written_as

# Above the least amounts, which rules often spare; and what is made holds more than is taken.
_MADE_WITH, _CHANGED_BY = (20, 48), (5, 19)


def orders(stage: PlanningContext, way: SuccessPath) -> Iterator[PlannedScenario]:
    """For the thing that the way's last step makes. Each round makes a new one."""
    if not (own := stage.own_events(way)):
        return
    leg, around = stage.leg_before(way), stage.events(SuccessPath(way.setup), way.used)
    sequences = [(first, first, then) for first in own for then in own]
    sequences += [(outer, inner, outer) for outer in around for inner in own]
    reads = cycle(leg.closing)
    rounds = [
        _round(stage, leg, way, events) + ([next(reads).again()] if leg.closing else [])
        for events in thinned(sequences, stage.share)
    ]
    yield replace(leg, rounds=rounds)


def _round(
    stage: PlanningContext, leg: PlannedScenario, way: SuccessPath, events: Sequence[Event]
) -> list[StepTemplate]:
    def varied(
        move: StepTemplate, of: Observation, bounds: tuple[int, int], before: Sequence[StepTemplate]
    ) -> StepTemplate:
        """With amounts of its own, so that no step is a repeat, if the replica takes them."""
        sent = of.values
        fields = {
            key: written_as(sent[key], stage.rng.randint(*bounds))
            for key in amount_keys(stage.words, of)
        }
        new = with_fields(stage.words, stage.renamed(of, move), fields)
        return (new if new == move or stage.takes(leg, [*before, new]) else move).again()

    maker = varied(way.last.move, way.last, _MADE_WITH, [])
    on_it = {way.last.move.id: maker.id}
    return [maker, *(varied(e.move.again(on_it), e.example, _CHANGED_BY, [maker]) for e in events)]
