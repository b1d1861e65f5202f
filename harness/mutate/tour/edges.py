"""Short legs for where rules gather: nothing left, one thing twice, and many of the same."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from harness.mutate.moves import Move
from harness.mutate.tour.editing import amount_keys, anew, with_amounts
from harness.mutate.tour.legs import Leg
from harness.mutate.tour.stage import Stage
from harness.mutate.tour.ways import Way, succeed

_MANY = 13  # past any limit of up to a dozen
_SIZABLE = (2001, 9999)


def on_itself(stage: Stage, way: Way) -> Iterator[Leg]:
    """An operation on two things, given one of them for both."""
    if stage.is_on_two_alike(way.last):
        (one, thing), (other, _) = way.last.move.refs
        move = Move(way.last.move.template, ((one, thing), (other, thing)))
        yield Leg(way.moves[:-1], [[move]], closing=stage.reads(way, [thing]), refused=True)


def used_up(stage: Stage, way: Way) -> Iterator[Leg]:
    """Every number of the way the same, so that its last step takes all that there is."""
    if not stage.leg_before(way).supplies:
        return
    read = stage.reads(way, way.used)[:1]
    least, sizable = (
        [with_amounts(stage.words, step, number) for step in way.steps]
        for number in (1, stage.rng.randint(*_SIZABLE))
    )
    if succeed(stage.try_out, least):
        yield Leg(rounds=[[*least, *_asking_for_more(stage, least), *anew(read)]])
    if succeed(stage.try_out, sizable):
        moves = [*sizable, *anew(read)]
        # To undo what brought the supply in, once it is spent, may leave less than nothing.
        for at in range(len(way.steps)):
            start = Way(way.steps[: at + 1])
            for event in stage.own_events(start)[:1] if start.used else ():
                moves += [event.move, *anew(read)]
        yield Leg(rounds=[moves])


def _asking_for_more(stage: Stage, moves: Sequence[Move]) -> list[Move]:
    """Many times if the replica counts refusals, as for a lock-out: the oracle may count on."""
    more = [moves[-1].again() for _ in range(_MANY)]
    went = stage.try_out([*moves, *more])
    return more if len({went[m.id].outcome for m in more if m.id in went}) > 1 else more[:1]


def on_large_things(stage: Stage, way: Way) -> Iterator[Leg]:
    """The last step as it was, on things whose other numbers are large, such as a price."""
    supplies = stage.leg_before(way).supplies
    if sum(len(amount_keys(stage.words, step)) for step in way.makers) > len(supplies):
        number = stage.rng.randint(*_SIZABLE)
        moves = [*(with_amounts(stage.words, step, number) for step in way.setup), way.last.move]
        if succeed(stage.try_out, moves):
            yield Leg(rounds=[moves])


def repeated(stage: Stage, way: Way) -> Iterator[Leg]:
    """A step with no values to sweep, for as long as it goes the same way."""
    leg, moves = stage.leg_before(way), [way.last.move.again() for _ in range(_MANY)]
    went = stage.try_out([*stage.amounts.setup_for(leg), *moves])
    if all(move.id in went and went[move.id].outcome == way.last.outcome for move in moves):
        yield replace(leg, rounds=[moves])
