"""Which legs a service gets, and in which order: those that find most for a request come first."""

from collections.abc import Iterator
from random import Random

from harness.model.http import SAFE_METHODS
from harness.search.patterns import edges
from harness.search.patterns.context import PlanningContext
from harness.search.patterns.editing import free_keys
from harness.search.patterns.orders import orders
from harness.search.patterns.paths import TryOut, find_ways
from harness.search.patterns.scenario import PlannedScenario
from harness.search.patterns.supplies import Amounts
from harness.search.patterns.sweeps import sweeps
from harness.search.vocabulary import Vocabulary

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
    stage = PlanningContext(words, try_out, rng, amounts, writes, share)
    # Shorter ways come first, so a field is swept before a setup depends on it.
    for ways in kinds:
        if ways[0].last.operation in changing:
            yield from sweeps(stage, ways)
    for way in writes:
        yield from edges.on_itself(stage, way)
        if free_keys(words, way.last):
            yield from edges.used_up(stage, way)
            yield from edges.on_large_things(stage, way)
    for way in writes:
        yield from orders(stage, way)
        yield from edges.among_several(stage, way)
    reads = {ways[0].last.operation: ways for ways in reversed(kinds) if ways[0] not in writes}
    for ways in reads.values():
        yield from sweeps(stage, ways)
    for way in (*writes, *(ways[0] for ways in reads.values())):
        is_of_nothing = not way.used and way.last.exchange.request.method in SAFE_METHODS
        if not (free_keys(words, way.last) or is_of_nothing):
            yield from edges.repeated(stage, way)
