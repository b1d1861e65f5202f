"""Sweeps: one operation again and again on the same things, with ever other values.

Each request so tests a count and a value at once, and all share one setup. Where the numbers grow
by a digit, the round goes on: the same again, the things swapped, whatever can be done to the
thing that it made, and a read.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import cycle, pairwise, zip_longest
from typing import Any

from harness.search.fields import Fields, Key
from harness.search.patterns.context import PlanningContext
from harness.search.patterns.editing import amount_keys, anew, free_keys, with_fields
from harness.search.patterns.paths import SuccessPath
from harness.search.patterns.scenario import PlannedScenario
from harness.search.steps import Observation, StepTemplate
from harness.search.sweep_values import digits, thinned
from harness.search.values import amount_in

Series = dict[Key, list[Any]]

_ECHO_DIGITS = 5  # larger amounts are not sent twice
_NAMESAKES = 3
_LONG_TEXT = 20  # characters
_LAST_EVENTS = 3
_UNANSWERED = 2  # values of a field, after which the rest are not tried: each may take a timeout


class Sweep:
    def __init__(
        self,
        stage: PlanningContext,
        way: SuccessPath,
        leg: PlannedScenario,
        block: Sequence[StepTemplate],
    ) -> None:
        """`block` is the ending of the way that is repeated, and `leg` holds the rest."""
        self._stage, self._way, self._leg, self._block = stage, way, leg, block
        self._is_write = way.last.operation not in stage.words.readers
        self._renames = stage.takes(leg, _renamed(stage, way, block))
        self.untaken: Series = {}  # numbers that this way does not allow
        self._refusals: dict[object, Fields] = {}

    def _round(self, fields: Fields) -> list[StepTemplate]:
        block = _renamed(self._stage, self._way, self._block) if self._renames else self._block
        *before, last = block
        return anew([*before, with_fields(self._stage.words, last, fields)])

    def _taken(self, key: Key, values: Sequence[Any]) -> list[Any]:
        """All in one run; one that is refused there gets a second try on its own."""
        setup, try_out = self._stage.amounts.setup_for(self._leg), self._stage.try_out
        grammar, request = self._stage.words.grammar, self._block[-1].request
        values = [v for v in values if grammar.allows(grammar.with_field(request, key, v))]
        rounds = [self._round({key: value}) for value in values]
        together = try_out([*setup, *(move for each in rounds for move in each)])
        taken, unanswered = [], 0
        # Short ones first, so that the refusal which is kept lies close to the limit.
        for value, moves in sorted(zip(values, rounds, strict=True), key=lambda p: len(str(p[0]))):
            went = together.get(moves[-1].id)
            if not (went and went.ok):
                went = try_out([*setup, *moves]).get(moves[-1].id)
            if went and went.ok:
                taken.append(value)
                continue
            self._note_refusal(key, value, went)
            if amount_in(value) is not None:
                self.untaken.setdefault(key, []).append(value)
            if (unanswered := unanswered + (went is None)) == _UNANSWERED:
                break
        return [value for value in values if value in taken]

    def _note_refusal(self, key: Key, value: Any, step: Observation | None) -> None:
        """The first value for each kind of answer. One answer may stand for several checks of
        a text, so long ones and foreign ones count apart.
        """
        text = value if isinstance(value, str) else ""
        kind = key, step and step.outcome, text.isascii(), len(text) > _LONG_TEXT
        self._refusals.setdefault(kind, {key: value})

    def leg(self, series: Series, *, is_first: bool) -> PlannedScenario:
        """Only the first leg of an operation goes beyond values and reads."""
        known = {key: each for key, each in series.items() if key in self._way.last.values}
        columns = ([(key, value) for value in self._taken(key, known[key])] for key in known)
        rows = [dict(filter(None, row)) for row in zip_longest(*columns)]
        sizes, reads = [self._digits(row) for row in rows], cycle(self._leg.closing)
        goes_on = is_first and self._is_write and len(self._block) == 1
        rounds = [self._round(row) for row in rows]
        last_of_a_size = [at for at, (size, then) in enumerate(pairwise(sizes)) if then > size]
        for at in thinned(last_of_a_size, self._stage.share):
            rounds[at] += self._after(rounds[at][0], sizes[at]) if goes_on else ()
            rounds[at] += [next(reads).again()] if self._leg.closing else ()
        leg = replace(self._leg, rounds=rounds)
        return self._with_finale(leg) if goes_on and rounds else leg

    def refusals(self) -> PlannedScenario:
        """The replica may refuse what the oracle takes."""
        return replace(
            self._leg, rounds=list(map(self._round, self._refusals.values())), refused=True
        )

    def _digits(self, row: Fields) -> int:
        keys = amount_keys(self._stage.words, self._way.last)
        return max((digits(row[key]) for key in keys if key in row), default=0)

    def _after(self, move: StepTemplate, size: int) -> list[StepTemplate]:
        stage, step, moves = self._stage, self._way.last, []
        if not move.refs:
            return []
        if size <= _ECHO_DIGITS:
            moves.append(move.again())
            moves += [move.between(*self._way.used[::-1])] if stage.is_on_two_alike(step) else ()
        for event in stage.own_events(self._way):
            if not free_keys(stage.words, event.example):
                moves.append(event.move.again({step.move.id: move.id}))
        return moves

    def _with_finale(self, leg: PlannedScenario) -> PlannedScenario:
        """What so many steps have done may show only in another operation, or on an old thing."""
        stage, way = self._stage, self._way
        if not way.used:
            (same,) = self._round({})
            return replace(leg, rounds=[*leg.rounds, [same.again() for _ in range(_NAMESAKES)]])
        on_old = [event for event in stage.own_events(way) if not event.deletes][:1]
        others = [
            event
            for event in stage.events(SuccessPath(way.setup), way.used)
            if event.example.operation != way.last.operation and not event.deletes
        ]
        moves = [event.move for event in (*on_old, *others[:_LAST_EVENTS])]
        return replace(leg, opening=self._block if on_old else (), finale=moves)


def _renamed(
    stage: PlanningContext, way: SuccessPath, block: Sequence[StepTemplate]
) -> list[StepTemplate]:
    return [stage.renamed(*pair) for pair in zip(way.steps[-len(block) :], block, strict=True)]


def sweeps(
    stage: PlanningContext, first: SuccessPath, *others: SuccessPath, least: int = 1
) -> Iterator[PlannedScenario]:
    """Sweep one operation. Each further path gets the numbers that the one before did not allow,
    and the fields that it alone has. A round repeats at least `least` steps of the path.
    """
    swept, series = set[Key](), Series()
    for way in (first, *others):
        keys = [key for key in free_keys(stage.words, way.last) if key not in swept]
        series |= {key: stage.values(way.last, key) for key in keys}
        swept.update(keys)
        if series and (sweep := _sweep_of(stage, way, least)):
            yield sweep.leg(series, is_first=way is first)
            if way is first:
                yield sweep.refusals()
            series = sweep.untaken


def _sweep_of(stage: PlanningContext, way: SuccessPath, least: int) -> Sweep | None:
    """Sweep the fewest final steps that can be repeated with the same outcome."""
    for length in range(least, len(way.steps) + 1):
        leg, steps = stage.leg_before(way, length), way.steps[-length:]
        block = [stage.small(leg, steps[0]) if length == 1 else step.move for step in steps]
        for again in (anew(block), anew(_renamed(stage, way, block))):
            went = stage.try_out([*stage.amounts.setup_for(leg), *block, *again])
            if again[-1].id in went and went[again[-1].id].outcome == way.last.outcome:
                return Sweep(stage, way, leg, block)
    return None
