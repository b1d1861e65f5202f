"""Choose the scenarios that show the most distinct behaviour for the fewest requests."""

import heapq
from collections.abc import Iterator, Sequence

from harness.search.grammar import Grammar
from harness.search.steps import StepTemplate, observe
from harness.search.values import number_in
from harness.storage.entries import Entry

Behaviour = tuple[object, ...]


def behaviours(entries: Sequence[Entry], grammar: Grammar) -> list[list[dict[Behaviour, float]]]:
    """Return, for each step of each cassette, what it shows and how much that counts."""
    runs = [
        [observe(grammar, StepTemplate(x), x) for x in entry.cassette.exchanges]
        for entry in entries
    ]
    known = {step.operation for run in runs for step in run if step.ok}
    accepted = {
        (step.operation, key) for run in runs for step in run if step.ok for key in step.values
    }
    result = []
    for run in runs:
        steps = []
        for step in run:
            what = (step.operation if step.operation in known else "", step.outcome)
            shown: dict[Behaviour, float] = {("answer", step.outcome): 4, what: 1}
            for key, value in step.values.items() if step.ok else ():
                # A limit that moves shows at the largest and smallest values that were accepted.
                if (number := number_in(value)) is not None and (step.operation, key) in accepted:
                    shown[*what, key, len(str(abs(int(number))))] = 1.5
            steps.append(shown)
        result.append(steps)
    return result


def by_value(
    shown: list[list[dict[Behaviour, float]]], reset_cost: int
) -> Iterator[tuple[int, int]]:
    """Yield (cassette, steps to replay), best first, until all behaviour is covered."""
    covered: set[Behaviour] = set()

    def best(index: int) -> tuple[float, int, int]:
        seen: dict[Behaviour, float] = {}
        gain, top = 0.0, (0.0, index, 0)
        for length, step in enumerate(shown[index], 1):
            new = {
                key: value for key, value in step.items() if key not in covered and key not in seen
            }
            seen |= new
            gain += sum(new.values())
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
