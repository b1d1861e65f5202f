"""What every kind of leg is planned with: the ways, and a replica to try steps on."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import product
from random import Random
from typing import Any

from harness.compare.links import Ref
from harness.search.fields import Key
from harness.search.patterns.editing import amount_keys, name_key, with_amounts, with_fields
from harness.search.patterns.paths import SuccessPath, TryOut, made_by, succeed
from harness.search.patterns.scenario import PlannedScenario, Supply
from harness.search.patterns.supplies import Amounts, used_up_by
from harness.search.reads import reads_of
from harness.search.steps import Observation, StepTemplate
from harness.search.sweep_values import namesake
from harness.search.vocabulary import Vocabulary

_CLOSING_READS = 3


@dataclass(frozen=True)
class Event:
    """A write that can be done to a thing."""

    move: StepTemplate
    example: Observation  # of its operation, on other things

    @property
    def deletes(self) -> bool:
        return self.move.request.method == "DELETE"


@dataclass
class PlanningContext:
    words: Vocabulary
    try_out: TryOut
    rng: Random
    amounts: Amounts
    writes: Sequence[Observation]  # an example of each operation that changes something
    values: Callable[[Observation, Key], list[Any]]  # to sweep a field of a step with
    share: float  # of a full leg's rounds that the budget allows
    many: int = 13  # repeats: past any limit of up to a dozen
    tries_supplies: bool = True  # else every amount of a setup is taken for one

    def leg_before(self, way: SuccessPath, length: int = 1) -> PlannedScenario:
        """With no rounds yet: for repeating the way's last steps, so many of them."""
        setup, block = way.steps[:-length], way.steps[-length:]
        used = [ref for step in block for _, ref in step.move.refs]
        is_read = way.last.operation in self.words.readers
        supplies = [Supply(step, key) for step in setup for key in amount_keys(self.words, step)]
        if supplies and self.tries_supplies:
            supplies = used_up_by(self.words, self.try_out, supplies, setup, block)
        return PlannedScenario(
            setup=[step.move for step in setup],
            supplies=supplies,
            closing=[] if is_read else self.reads(SuccessPath(setup), used)[:_CLOSING_READS],
        )

    def takes(self, leg: PlannedScenario, moves: Sequence[StepTemplate]) -> bool:
        """Whether these succeed after its setup."""
        return bool(succeed(self.try_out, [*self.amounts.setup_for(leg), *moves]))

    def reads(self, way: SuccessPath, refs: Iterable[Ref]) -> list[StepTemplate]:
        """Of these things, and of those that they were made from."""
        uses = {step.move.id: step.move.refs for step in way.steps}
        wanted = [ref.move for ref in refs]
        for maker in wanted:
            wanted += [ref.move for _, ref in uses.get(maker, ()) if ref.move not in wanted]
        return reads_of(self.words, way.things, wanted)

    def events(self, way: SuccessPath, refs: Iterable[Ref]) -> list[Event]:
        """On any of these things, with whatever else the way has made. Deleting comes last."""
        return sorted(self._events(way, set(refs)), key=lambda event: event.deletes)

    def _events(self, way: SuccessPath, refs: set[Ref]) -> Iterator[Event]:
        things = way.things
        for operation, other in {w.operation: w for w in reversed(self.writes)}.items():
            keys = [key for key, _ in other.move.refs]
            kinds = (self.words.ids.get((operation, key), "") for key in keys)
            for chosen in product(*([ref for ref, _ in things.get(k, [])] for k in kinds)):
                if len(set(chosen)) == len(chosen) and not refs.isdisjoint(chosen):
                    tied = tuple(zip(keys, chosen, strict=True))
                    yield Event(StepTemplate(other.move.template, tied), other)

    def own_events(self, way: SuccessPath) -> list[Event]:
        """What can be done to the thing that its last step makes, without making another."""
        events = self.events(way, made_by(self.words, way.last).values())
        own = [event for event in events if not made_by(self.words, event.example)]
        order = list(self.words.templates)
        return sorted(own, key=lambda e: (e.deletes, order.index(e.example.operation)))

    def is_on_two_alike(self, step: Observation) -> bool:
        kinds = [self.words.ids.get((step.operation, key)) for key, _ in step.move.refs]
        return len(kinds) == 2 and kinds[0] == kinds[1]

    def small(self, leg: PlannedScenario, step: Observation) -> StepTemplate:
        """The step with amounts that use up little, if it may have such."""
        move = with_amounts(self.words, step, 2)
        return move if step.move.refs and self.takes(leg, [move]) else step.move

    def renamed(self, step: Observation, move: StepTemplate) -> StepTemplate:
        """A maker under another name, since many a service refuses a name twice."""
        key = name_key(self.words, step)
        fields = {key: namesake(self.rng, step.values[key])} if key else {}
        return with_fields(self.words, move, fields)
