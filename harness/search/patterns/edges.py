"""Plan short scenarios for where rules gather: nothing left, one id twice, many of the same."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from harness.search.patterns.context import PlanningContext
from harness.search.patterns.editing import amount_keys, copies_of, with_amounts
from harness.search.patterns.paths import StepPath, succeed
from harness.search.patterns.scenario import PlannedScenario
from harness.search.steps import StepTemplate

_SIZABLE, _A_LITTLE = (2001, 9999), 3  # amounts


def on_itself(context: PlanningContext, path: StepPath) -> Iterator[PlannedScenario]:
    """Give an operation on two resources the same one for both."""
    if context.is_on_two_alike(path.last):
        resource = path.used[0]
        step = path.last.template.between(resource, resource)
        reads = context.reads(path, [resource])
        yield PlannedScenario(path.templates[:-1], [[step]], closing=reads, refused=True)


def used_up(context: PlanningContext, path: StepPath) -> Iterator[PlannedScenario]:
    """Use equal amounts throughout, so that the last step takes all that there is."""
    if not (supplies := context.setup_before(path).supplies):
        return
    read, number = context.reads(path, path.used)[:1], context.rng.randint(*_SIZABLE)
    least = [with_amounts(context.vocabulary, step, 1) for step in path.steps]
    sizable = [with_amounts(context.vocabulary, step, number) for step in path.steps]
    if succeed(context.try_out, least):
        refills = [each.step.template.again() for each in supplies if each.step.template.refs]
        relieved = [*refills, least[-1].again()] if refills else []
        more = _asking_for_more(context, least)
        yield PlannedScenario(rounds=[[*least, *more, *copies_of(read), *relieved]])
    if succeed(context.try_out, sizable):
        nearly_all = with_amounts(context.vocabulary, path.last, number - _A_LITTLE)
        yield PlannedScenario(rounds=[[*sizable, *copies_of(read), *_undoing(context, path, read)]])
        yield PlannedScenario(rounds=[[*sizable[:-1], nearly_all, *copies_of(read)]])


def _undoing(
    context: PlanningContext, path: StepPath, read: Sequence[StepTemplate]
) -> Iterator[StepTemplate]:
    """Undo each step, oldest first: to undo a supply may leave less than nothing."""
    for length in range(1, len(path.steps) + 1):
        start = StepPath(path.steps[:length])
        for write in context.writes_on_new(start)[:1] if start.used else ():
            yield from (write.template, *copies_of(read))


def _asking_for_more(
    context: PlanningContext, templates: Sequence[StepTemplate]
) -> list[StepTemplate]:
    """Ask for more once, or many times if the replica counts refusals, as for a lock-out."""
    more = [templates[-1].again() for _ in range(context.many)]
    observed = context.try_out([*templates, *more])
    return more if len({observed[m.id].outcome for m in more if m.id in observed}) > 1 else more[:1]


def with_large_setup(context: PlanningContext, path: StepPath) -> Iterator[PlannedScenario]:
    """Send the last step to resources whose other numbers, such as a price, are large."""
    supplies = context.setup_before(path).supplies
    if sum(len(amount_keys(context.vocabulary, step)) for step in path.makers) > len(supplies):
        number = context.rng.randint(*_SIZABLE)
        templates = [with_amounts(context.vocabulary, step, number) for step in path.setup]
        templates.append(path.last.template)
        if succeed(context.try_out, templates):
            yield PlannedScenario(rounds=[templates])


def repeated(
    context: PlanningContext, path: StepPath, length: int = 1
) -> Iterator[PlannedScenario]:
    """Repeat the last `length` steps many times, if the last one keeps going the same way."""
    scenario = context.setup_before(path, length)
    blocks = [copies_of(path.templates[-length:]) for _ in range(context.many)]
    templates = [template for block in blocks for template in block]
    observed = context.try_out([*context.amounts.setup_for(scenario), *templates])
    if all(path.ends_like(observed.get(last.id)) for *_, last in blocks):
        yield replace(scenario, rounds=[templates])
