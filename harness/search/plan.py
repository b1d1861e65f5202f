"""Choose among the patterns: all of them in a fixed order, or one by chance."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from random import Random
from typing import Any

from harness.model.http import SAFE_METHODS
from harness.search.fields import Key
from harness.search.patterns import edges, refusals
from harness.search.patterns.context import PlanningContext
from harness.search.patterns.editing import free_keys
from harness.search.patterns.orders import orders
from harness.search.patterns.paths import StepPath, TryOut, find_paths, paths_in
from harness.search.patterns.scenario import PlannedScenario
from harness.search.patterns.supplies import AcceptedAmounts
from harness.search.patterns.sweeps import sweeps
from harness.search.steps import Observation, StepTemplate
from harness.search.sweep_values import thinned, values_for
from harness.search.value_picker import ValuePicker
from harness.search.vocabulary import Vocabulary

Pattern = Callable[[PlanningContext, StepPath], Iterator[PlannedScenario]]

# How often chance takes each pattern.
_AFTER_A_SUCCESS: dict[Pattern, int] = {
    sweeps: 10,
    partial(sweeps, least=2): 2,
    edges.repeated: 2,
    partial(edges.repeated, length=2): 1,
    edges.on_itself: 1,
    edges.used_up: 2,
    edges.with_large_setup: 1,
    orders: 2,
}
_AFTER_A_REFUSAL: dict[Pattern, int] = {
    refusals.with_unknown_ids: 1,
    refusals.after_other_writes: 2,
    refusals.with_similar_names: 1,
    edges.repeated: 4,
}
_REPEATS, _ROUNDS = (2, 3, 4, 5, 6, 8, 12, 16, 21), (2, 4, 8, 14, 22)
_FULL = 60  # requests that all the scenarios of one operation take, about
_LEAST_SHARE = 0.25  # of that; with less, a sweep is too thin to meet a band or a count


def plan(
    vocabulary: Vocabulary,
    try_out: TryOut,
    rng: Random,
    amounts: AcceptedAmounts,
    requests: int,
    reset: str,
) -> Iterator[PlannedScenario]:
    """Yield the tour's scenarios, each planned when due, with the amounts taken until then.

    `reset` is the operation that resets the service, which is not toured.
    """
    is_migrated = vocabulary.grammar.is_migrated
    changing = {
        name for name, steps in vocabulary.examples.items() if is_migrated(steps[0].request)
    }
    changing -= {*vocabulary.readers, reset}
    share = min(requests / (_FULL * max(len(changing), 1)), 1)
    if share < _LEAST_SHARE:
        return
    kinds = [paths for paths in find_paths(vocabulary, try_out) if paths[0].last.operation != reset]
    kinds = [paths for paths in kinds if is_migrated(paths[0].last.request)]
    writes = [paths[0] for paths in kinds if paths[0].last.operation in changing]

    def values(step: Observation, key: Key) -> list[Any]:
        usual = vocabulary.middling((step.operation, key))
        return thinned(values_for(rng, step.values[key], usual), share)

    context = PlanningContext(
        vocabulary, try_out, rng, amounts, [w.last for w in writes], values, share
    )
    # Shorter paths come first, so a field is swept before a setup depends on it.
    for paths in kinds:
        if paths[0].last.operation in changing:
            yield from sweeps(context, *paths)
    for path in writes:
        yield from edges.on_itself(context, path)
        if free_keys(vocabulary, path.last):
            yield from edges.used_up(context, path)
            yield from edges.with_large_setup(context, path)
    for path in writes:
        yield from orders(context, path)
    reads = {paths[0].last.operation: paths for paths in reversed(kinds) if paths[0] not in writes}
    for paths in reads.values():
        yield from sweeps(context, *paths)
    for path in (*writes, *(paths[0] for paths in reads.values())):
        is_of_nothing = not path.used and path.last.request.method in SAFE_METHODS
        if not (free_keys(vocabulary, path.last) or is_of_nothing):
            alone = list(edges.repeated(context, path))
            yield from alone or edges.repeated(context, path, length=2)


class Chance:
    """Applies patterns without asking the replica: whoever runs the result sees how it goes."""

    def __init__(self, vocabulary: Vocabulary, rng: Random) -> None:
        self._vocabulary, self._rng, self._amounts = vocabulary, rng, AcceptedAmounts(vocabulary)
        self._followed_up: set[object] = set()  # kinds of refusal
        self._writes = [
            max(examples, key=lambda example: len(example.template.refs))
            for operation, examples in vocabulary.examples.items()
            if operation not in vocabulary.readers
        ]

    def _context(self, path: StepPath) -> PlanningContext:
        def as_the_last(templates: Sequence[StepTemplate]) -> dict[int, Observation]:
            return {template.id: path.last for template in templates}

        vocabulary, rng, amounts, writes = self._vocabulary, self._rng, self._amounts, self._writes
        return PlanningContext(
            vocabulary, as_the_last, rng, amounts, writes, lambda *_: [], 1, tries_supplies=False
        )

    def scenario(self, path: StepPath, new: ValuePicker) -> list[StepTemplate]:
        """Return a few rounds of one pattern on this path, with values and counts by chance."""
        rng, rounds = self._rng, self._rng.choice(_ROUNDS)
        keys = free_keys(self._vocabulary, path.last)
        swept = rng.sample(keys, rng.randint(min(len(keys), 1), len(keys)))
        context = replace(
            self._context(path),
            values=lambda s, k: [new.instead_of(s.values[k]) for _ in range(rounds * (k in swept))],
            share=rng.uniform(0.1, 0.7),
            many=rng.choice([*_REPEATS, *(n + 1 for n in new.hinted_numbers if 1 < n < 30)]),
        )
        odds = _AFTER_A_SUCCESS if path.last.ok else _AFTER_A_REFUSAL
        for pattern in sorted(odds, key=lambda pattern: rng.expovariate(odds[pattern])):
            if planned := [each for each in pattern(context, path) if each.rounds]:
                whole = rng.choice(planned)
                part = replace(whole, rounds=rng.sample(whole.rounds, len(whole.rounds))[:rounds])
                return part.templates(rng.choice((part.setup, self._amounts.setup_for(part))))
        return path.templates

    def after_refusals(self, runs: Iterable[Sequence[Observation]]) -> Iterator[list[StepTemplate]]:
        """Yield the patterns of a refusal, on the shortest path to each new kind that these met."""
        paths = (path for run in runs for path in paths_in(self._vocabulary, run))
        for path in sorted(paths, key=lambda path: len(path.steps)):
            last, kind = path.last, (path.last.operation, path.last.outcome)
            is_known = last.operation in self._vocabulary.examples
            if path.used and is_known and not (last.ok or kind in self._followed_up):
                self._followed_up.add(kind)
                patterns = [refusals.with_unknown_ids] if last.is_malformed else _AFTER_A_REFUSAL
                for pattern in patterns:
                    yield from (each.templates() for each in pattern(self._context(path), path))
