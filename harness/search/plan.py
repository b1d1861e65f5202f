"""Choose among the patterns: all of them in a fixed order, or one by chance."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from random import Random
from typing import Any

from harness.model.http import SAFE_METHODS
from harness.search.features import MALFORMED_STATUSES
from harness.search.fields import Key
from harness.search.patterns import edges, refusals
from harness.search.patterns.context import PlanningContext
from harness.search.patterns.editing import free_keys
from harness.search.patterns.orders import orders
from harness.search.patterns.paths import SuccessPath, TryOut, find_ways, paths_in
from harness.search.patterns.scenario import PlannedScenario
from harness.search.patterns.supplies import Amounts
from harness.search.patterns.sweeps import sweeps
from harness.search.steps import Observation, StepTemplate
from harness.search.sweep_values import thinned, values_for
from harness.search.value_picker import NewValues
from harness.search.vocabulary import Vocabulary

Pattern = Callable[[PlanningContext, SuccessPath], Iterator[PlannedScenario]]

# How often chance takes each pattern.
_AFTER_A_SUCCESS: dict[Pattern, int] = {
    sweeps: 10,
    partial(sweeps, least=2): 2,
    edges.repeated: 2,
    partial(edges.repeated, length=2): 1,
    edges.on_itself: 1,
    edges.used_up: 2,
    edges.on_large_things: 1,
    orders: 2,
}
_AFTER_A_REFUSAL: dict[Pattern, int] = {
    refusals.with_unknown_ids: 1,
    refusals.after_other_writes: 2,
    refusals.with_similar_names: 1,
    edges.repeated: 4,
}
_REPEATS, _ROUNDS = (2, 3, 4, 5, 6, 8, 12, 16, 21), (2, 4, 8, 14, 22)
_FULL = 60  # requests that all the legs of one operation take, about
_LEAST_SHARE = 0.25  # of that; with less, a sweep is too thin to meet a band or a count


def plan(
    words: Vocabulary, try_out: TryOut, rng: Random, amounts: Amounts, requests: int, reset: str
) -> Iterator[PlannedScenario]:
    """Each is planned when it is due, with the amounts that the oracle has taken until then.

    `reset` is the operation that resets the service, which is not toured.
    """
    changing = set(words.templates) - {*words.readers, reset}
    share = min(requests / (_FULL * max(len(changing), 1)), 1)
    if share < _LEAST_SHARE:
        return
    kinds = [ways for ways in find_ways(words, try_out) if ways[0].last.operation != reset]
    writes = [ways[0] for ways in kinds if ways[0].last.operation in changing]

    def values(step: Observation, key: Key) -> list[Any]:
        usual = words.middling((step.operation, key))
        return thinned(values_for(rng, step.values[key], usual), share)

    stage = PlanningContext(words, try_out, rng, amounts, [w.last for w in writes], values, share)
    # Shorter ways come first, so a field is swept before a setup depends on it.
    for ways in kinds:
        if ways[0].last.operation in changing:
            yield from sweeps(stage, *ways)
    for way in writes:
        yield from edges.on_itself(stage, way)
        if free_keys(words, way.last):
            yield from edges.used_up(stage, way)
            yield from edges.on_large_things(stage, way)
    for way in writes:
        yield from orders(stage, way)
    reads = {ways[0].last.operation: ways for ways in reversed(kinds) if ways[0] not in writes}
    for ways in reads.values():
        yield from sweeps(stage, *ways)
    for way in (*writes, *(ways[0] for ways in reads.values())):
        is_of_nothing = not way.used and way.last.exchange.request.method in SAFE_METHODS
        if not (free_keys(words, way.last) or is_of_nothing):
            yield from list(edges.repeated(stage, way)) or edges.repeated(stage, way, length=2)


class Chance:
    """Applies patterns without asking the replica: whoever runs the result sees how it goes."""

    def __init__(self, words: Vocabulary, rng: Random) -> None:
        self._words, self._rng, self._amounts = words, rng, Amounts(words)
        self._writes = [
            max(examples, key=lambda example: len(example.move.refs))
            for operation, examples in words.templates.items()
            if operation not in words.readers
        ]

    def _context(self, way: SuccessPath) -> PlanningContext:
        def as_the_last(moves: Sequence[StepTemplate]) -> dict[int, Observation]:
            return {move.id: way.last for move in moves}

        words, rng, amounts, writes = self._words, self._rng, self._amounts, self._writes
        return PlanningContext(
            words, as_the_last, rng, amounts, writes, lambda *_: [], 1, tries_supplies=False
        )

    def scenario(self, way: SuccessPath, new: NewValues) -> list[StepTemplate]:
        """Return a few rounds of one pattern on this path, with values and counts by chance."""
        rng, rounds = self._rng, self._rng.choice(_ROUNDS)
        keys = free_keys(self._words, way.last)
        swept = rng.sample(keys, rng.randint(min(len(keys), 1), len(keys)))
        stage = replace(
            self._context(way),
            values=lambda step, key: [new.novel(step, key) for _ in range(rounds * (key in swept))],
            share=rng.uniform(0.1, 0.7),
            many=rng.choice([*_REPEATS, *(n + 1 for n in new.hinted_numbers if 1 < n < 30)]),
        )
        odds = _AFTER_A_SUCCESS if way.last.ok else _AFTER_A_REFUSAL
        for pattern in sorted(odds, key=lambda pattern: rng.expovariate(odds[pattern])):
            if legs := [leg for leg in pattern(stage, way) if leg.rounds]:
                leg = rng.choice(legs)
                leg = replace(leg, rounds=rng.sample(leg.rounds, min(rounds, len(leg.rounds))))
                return leg.moves(rng.choice((leg.setup, self._amounts.setup_for(leg))))
        return way.moves

    def after_refusals(self, runs: Iterable[Sequence[Observation]]) -> Iterator[list[StepTemplate]]:
        """Yield the patterns of a refusal, on the shortest path to each kind that these met."""
        words, shortest = self._words, dict[object, SuccessPath]()
        ways = (way for run in runs for way in paths_in(words, run) if not way.last.ok)
        for way in sorted(ways, key=lambda way: len(way.steps)):
            if way.used and way.last.operation in words.templates:
                shortest.setdefault((way.last.operation, way.last.outcome), way)
        for way in shortest.values():
            patterns: list[Pattern] = [refusals.with_unknown_ids]
            if way.last.outcome[0] not in MALFORMED_STATUSES:
                patterns += [refusals.after_other_writes, refusals.with_similar_names]
            yield from (leg.moves() for each in patterns for leg in each(self._context(way), way))
