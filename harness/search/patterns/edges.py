"""Short legs for where rules gather: nothing left, one thing twice, and many of the same."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from harness.search.patterns.context import PlanningContext
from harness.search.patterns.editing import amount_keys, anew, with_amounts
from harness.search.patterns.paths import SuccessPath, succeed
from harness.search.patterns.scenario import PlannedScenario
from harness.search.steps import StepTemplate

_SIZABLE, _A_LITTLE = (2001, 9999), 3  # amounts


def on_itself(stage: PlanningContext, way: SuccessPath) -> Iterator[PlannedScenario]:
    """An operation on two things, given one of them for both."""
    if stage.is_on_two_alike(way.last):
        thing = way.used[0]
        move = way.last.move.between(thing, thing)
        yield PlannedScenario(
            way.moves[:-1], [[move]], closing=stage.reads(way, [thing]), refused=True
        )


def used_up(stage: PlanningContext, way: SuccessPath) -> Iterator[PlannedScenario]:
    """Every number of the way the same, so that its last step takes all that there is."""
    if not (supplies := stage.leg_before(way).supplies):
        return
    read, number = stage.reads(way, way.used)[:1], stage.rng.randint(*_SIZABLE)
    least, sizable = (
        [with_amounts(stage.words, step, each) for step in way.steps] for each in (1, number)
    )
    if succeed(stage.try_out, least):
        refills = [each.step.move.again() for each in supplies if each.step.move.refs]
        relieved = [*refills, least[-1].again()] if refills else []
        yield PlannedScenario(
            rounds=[[*least, *_asking_for_more(stage, least), *anew(read), *relieved]]
        )
    if succeed(stage.try_out, sizable):
        nearly_all = with_amounts(stage.words, way.last, number - _A_LITTLE)
        yield PlannedScenario(rounds=[[*sizable, *anew(read), *_undoing(stage, way, read)]])
        yield PlannedScenario(rounds=[[*sizable[:-1], nearly_all, *anew(read)]])


def _undoing(
    stage: PlanningContext, way: SuccessPath, read: Sequence[StepTemplate]
) -> Iterator[StepTemplate]:
    """The oldest step first: to undo what brought a supply in may leave less than nothing."""
    for length in range(1, len(way.steps) + 1):
        start = SuccessPath(way.steps[:length])
        for event in stage.own_events(start)[:1] if start.used else ():
            yield from (event.move, *anew(read))


def _asking_for_more(stage: PlanningContext, moves: Sequence[StepTemplate]) -> list[StepTemplate]:
    """Many times if the replica counts refusals, as for a lock-out: the oracle may count on."""
    more = [moves[-1].again() for _ in range(stage.many)]
    went = stage.try_out([*moves, *more])
    return more if len({went[m.id].outcome for m in more if m.id in went}) > 1 else more[:1]


def on_large_things(stage: PlanningContext, way: SuccessPath) -> Iterator[PlannedScenario]:
    """The last step as it was, on things whose other numbers are large, such as a price."""
    supplies = stage.leg_before(way).supplies
    if sum(len(amount_keys(stage.words, step)) for step in way.makers) > len(supplies):
        number = stage.rng.randint(*_SIZABLE)
        moves = [*(with_amounts(stage.words, step, number) for step in way.setup), way.last.move]
        if succeed(stage.try_out, moves):
            yield PlannedScenario(rounds=[moves])


def repeated(
    stage: PlanningContext, way: SuccessPath, length: int = 1
) -> Iterator[PlannedScenario]:
    """Repeat the last `length` steps many times, if the last one keeps going the same way."""
    leg = stage.leg_before(way, length)
    blocks = [anew(way.moves[-length:]) for _ in range(stage.many)]
    moves = [move for block in blocks for move in block]
    went = stage.try_out([*stage.amounts.setup_for(leg), *moves])
    if all(last.id in went and went[last.id].outcome == way.last.outcome for *_, last in blocks):
        yield replace(leg, rounds=[moves])
