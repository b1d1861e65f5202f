"""Plan writes on one resource in every order, and around writes on what it was made from."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import cycle, islice

from harness.search.patterns.context import PlanningContext, Write
from harness.search.patterns.editing import amount_keys, copies_of, with_fields
from harness.search.patterns.paths import StepPath
from harness.search.patterns.scenario import PlannedScenario
from harness.search.steps import Observation, StepTemplate
from harness.search.sweep_values import thinned
from harness.search.values import written_as

# Above the least amounts, which rules often spare; and what is made holds more than is taken.
_MADE_WITH, _CHANGED_BY = (20, 48), (5, 19)


def orders(context: PlanningContext, path: StepPath) -> Iterator[PlannedScenario]:
    """Order the writes on the resource that the last step makes. Each round makes a new one."""
    if not (own := context.writes_on_new(path)):
        return
    scenario = context.setup_before(path)
    around = context.writes_on(StepPath(path.setup), path.used)
    sequences = [(first, first, then) for first in own for then in own]
    sequences += [(outer, inner, outer) for outer in around for inner in own]
    reads = cycle(scenario.closing)
    rounds = [
        _round(context, scenario, path, writes) + copies_of(islice(reads, 1))
        for writes in thinned(sequences, context.share)
    ]
    yield replace(scenario, rounds=rounds)


def _round(
    context: PlanningContext, scenario: PlannedScenario, path: StepPath, writes_on: Sequence[Write]
) -> list[StepTemplate]:
    def varied(template: StepTemplate, of: Observation, *before: StepTemplate) -> StepTemplate:
        """Return the step with amounts of its own, so that it is no repeat, if they are taken."""
        bounds, keys = _CHANGED_BY if before else _MADE_WITH, amount_keys(context.vocabulary, of)
        fields = {key: written_as(of.values[key], context.rng.randint(*bounds)) for key in keys}
        new = with_fields(context.vocabulary, context.renamed(of, template), fields)
        is_taken = new == template or context.takes(scenario, [*before, new])
        return new.again() if is_taken else template.again()

    maker = varied(path.last.template, path.last)
    on_it = {path.last.template.id: maker.id}
    return [maker, *(varied(w.template.again(on_it), w.example, maker) for w in writes_on)]
