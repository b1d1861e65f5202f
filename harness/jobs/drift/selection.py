"""Choose the scenarios that show the most distinct behaviour for the fewest requests."""

import heapq
from collections.abc import Iterator, Sequence

from harness.search.grammar import Grammar
from harness.search.steps import Observation, StepTemplate, observe
from harness.search.values import number_in
from harness.storage.entries import Entry

Behaviour = tuple[object, ...]


def behaviours(entries: Sequence[Entry], grammar: Grammar) -> list[list[dict[Behaviour, float]]]:
    """Return, for each step of each cassette, what it shows and how much that counts."""
    recordings = (entry.cassette.exchanges for entry in entries)
    runs = [[observe(grammar, StepTemplate(x), x) for x in steps] for steps in recordings]
    known = {step.operation for run in runs for step in run if step.ok}
    return [[_shown_by(step, known) for step in run] for run in runs]


def _shown_by(step: Observation, known: set[str]) -> dict[Behaviour, float]:
    what = (step.operation if step.operation in known else "", step.outcome)
    shown: dict[Behaviour, float] = {("answer", step.outcome): 4, what: 1}
    for key, value in step.values.items() if step.ok else ():
        # A limit that moves shows at the largest and smallest values that were accepted.
        if (number := number_in(value)) is not None:
            shown[*what, key, len(str(abs(int(number))))] = 1.5
    return shown


def by_value(
    shown: list[list[dict[Behaviour, float]]], reset_cost: int
) -> Iterator[tuple[int, int]]:
    """Yield (cassette, steps to replay), best first, until all behaviour is covered."""
    covered: set[Behaviour] = set()

    def best(index: int) -> tuple[float, int, int]:
        seen: set[Behaviour] = set()
        gain, top = 0.0, (0.0, index, 0)
        for length, step in enumerate(shown[index], 1):
            new = step.keys() - covered - seen
            seen |= new
            gain += sum(step[key] for key in new)
            if new:  # to its last news: coming back later would pay for the start again
                top = -gain / (length + reset_cost), index, length
        return top

    heap = sorted(map(best, range(len(shown))))
    while heap:
        current = best(heapq.heappop(heap)[1])
        if heap and current > heap[0]:
            heapq.heappush(heap, current)
        elif current[2]:
            covered.update(key for step in shown[current[1]][: current[2]] for key in step)
            yield current[1], current[2]
