"""Give the patterns what they plan with: the service's writes, and a replica to try steps on."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import product
from random import Random
from typing import Any

from harness.compare.links import Ref
from harness.search.fields import Key
from harness.search.patterns.editing import amount_keys, name_key, with_amounts, with_fields
from harness.search.patterns.paths import StepPath, TryOut, made_by, succeed
from harness.search.patterns.scenario import PlannedScenario, Supply
from harness.search.patterns.supplies import AcceptedAmounts, used_up_by
from harness.search.reads import reads_of
from harness.search.steps import Observation, StepTemplate
from harness.search.sweep_values import namesake
from harness.search.vocabulary import Vocabulary

_CLOSING_READS = 3


@dataclass(frozen=True)
class Write:
    """Holds a write that can be done to a resource."""

    template: StepTemplate
    example: Observation  # of its operation, on other resources

    @property
    def deletes(self) -> bool:
        return self.template.request.method == "DELETE"


@dataclass
class PlanningContext:
    vocabulary: Vocabulary
    try_out: TryOut
    rng: Random
    amounts: AcceptedAmounts
    writes: Sequence[Observation]  # an example of each operation that changes something
    values: Callable[[Observation, Key], list[Any]]  # to sweep a field of a step with
    share: float  # of a full plan's rounds that the budget allows
    many: int = 13  # repeats: past any limit of up to a dozen
    tries_supplies: bool = True  # else every amount of a setup is taken for one

    def setup_before(self, path: StepPath, length: int = 1) -> PlannedScenario:
        """Return a scenario with no rounds yet, for repeating the path's last `length` steps."""
        setup, block = path.steps[:-length], path.steps[-length:]
        used = [ref for step in block for _, ref in step.template.refs]
        is_read = path.last.operation in self.vocabulary.readers
        supplies = [Supply(s, key) for s in setup for key in amount_keys(self.vocabulary, s)]
        if supplies and self.tries_supplies:
            supplies = used_up_by(self.vocabulary, self.try_out, supplies, setup, block)
        closing = [] if is_read else self.reads(StepPath(setup), used)[:_CLOSING_READS]
        return PlannedScenario(path.templates[:-length], supplies=supplies, closing=closing)

    def takes(self, scenario: PlannedScenario, templates: Sequence[StepTemplate]) -> bool:
        """Tell whether these steps succeed after the scenario's setup."""
        return bool(succeed(self.try_out, [*self.amounts.setup_for(scenario), *templates]))

    def reads(self, path: StepPath, refs: Iterable[Ref]) -> list[StepTemplate]:
        """Return reads of these resources, and of those that they were made from."""
        uses = {step.template.id: step.template.refs for step in path.steps}
        wanted = [ref.template for ref in refs]
        for maker in wanted:
            wanted += [ref.template for _, ref in uses.get(maker, ()) if ref.template not in wanted]
        return reads_of(self.vocabulary, path.resources, wanted)

    def writes_on(self, path: StepPath, refs: Iterable[Ref]) -> list[Write]:
        """Return the writes that the path allows on these resources. Deleting comes last."""
        return sorted(self._writes_on(path, set(refs)), key=lambda write: write.deletes)

    def _writes_on(self, path: StepPath, refs: set[Ref]) -> Iterator[Write]:
        resources = path.resources
        for operation, other in {w.operation: w for w in reversed(self.writes)}.items():
            keys = [key for key, _ in other.template.refs]
            kinds = (self.vocabulary.ids.get((operation, key), "") for key in keys)
            for chosen in product(*([ref for ref, _ in resources.get(k, [])] for k in kinds)):
                if len(set(chosen)) == len(chosen) and not refs.isdisjoint(chosen):
                    tied = tuple(zip(keys, chosen, strict=True))
                    yield Write(StepTemplate(other.template.exchange, tied), other)

    def writes_on_new(self, path: StepPath) -> list[Write]:
        """Return the writes on the resource that the last step makes, which make no other."""
        writes_on = self.writes_on(path, made_by(self.vocabulary, path.last).values())
        own = [write for write in writes_on if not made_by(self.vocabulary, write.example)]
        order = list(self.vocabulary.examples)
        return sorted(own, key=lambda e: (e.deletes, order.index(e.example.operation)))

    def is_on_two_alike(self, step: Observation) -> bool:
        kinds = [self.vocabulary.ids.get((step.operation, key)) for key, _ in step.template.refs]
        return len(kinds) == 2 and kinds[0] == kinds[1]

    def small(self, scenario: PlannedScenario, step: Observation) -> StepTemplate:
        """Return the step with amounts that use up little, if the replica takes those."""
        template = with_amounts(self.vocabulary, step, 2)
        return template if template.refs and self.takes(scenario, [template]) else step.template

    def renamed(self, step: Observation, template: StepTemplate) -> StepTemplate:
        """Return a creating step with another name, since many a service refuses a name twice."""
        key = name_key(self.vocabulary, step)
        fields = {key: namesake(self.rng, step.values[key])} if key else {}
        return with_fields(self.vocabulary, template, fields)
