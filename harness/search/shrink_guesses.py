"""Guess which steps of a scenario its last step's difference needs, the likeliest first.

A guess names only those steps. The shrinker adds what they need in order to go as they did.
"""

from collections import Counter
from collections.abc import Container, Iterator, Mapping, Sequence

from harness.search.steps import Observation, StepTemplate

Steps = Sequence[Observation]
Guesses = Iterator[list[StepTemplate]]

_SUSPECTS = 2
_A_COUNT = 3  # steps alike, from which their number is the likeliest cause


def _related(steps: Steps) -> list[Observation]:
    """Return the earlier steps that touch what the last one does."""
    *before, last = steps
    reach: dict[int, set[int]] = {}
    for step in steps:
        used = (reach.get(ref.template, ()) for _, ref in step.template.refs)
        reach[step.template.id] = {step.template.id}.union(*used)
    touched = reach[last.template.id]
    return [s for s in before if reach[s.template.id] & touched] if last.template.refs else before


def _writes(steps: Steps, readers: Container[str]) -> list[Observation]:
    return [step for step in _related(steps) if step.operation not in readers]


def _ending_in(last: Observation, steps: Steps) -> list[StepTemplate]:
    return [*(step.template for step in steps), last.template]


def unread(steps: Steps, readers: Container[str]) -> list[StepTemplate]:
    """Return the writes that the last step, a read, is the first to look at."""
    read, writes = steps[-1].template, list[StepTemplate]()
    makers = {ref.template for _, ref in read.refs}
    for step in _related(steps):
        if step.template.request == read.request or step.template.id in makers:
            writes.clear()
        if step.operation not in readers:
            writes.append(step.template)
    return writes


def for_the_last_write(steps: Steps, readers: Container[str]) -> Guesses:
    """Yield guesses for a read that shows what the write before it did wrong."""
    read, writes = steps[-1], _writes(steps, readers)
    for culprit in writes[-1:]:
        yield _ending_in(read, [culprit])
        yield _ending_in(read, [step for step in writes if step.sent == culprit.sent])
        yield _ending_in(read, [s for s in writes if s.template.refs == culprit.template.refs])
        yield _ending_in(read, [step for step in writes if step.operation == culprit.operation])
    yield _ending_in(read, writes)


def for_many_writes(steps: Steps, readers: Container[str]) -> Guesses:
    """Yield guesses for a read that shows what only several writes together do wrong."""
    read, writes = steps[-1], _writes(steps, readers)
    for operation, _ in Counter(step.operation for step in writes).most_common(1):
        yield _ending_in(read, [step for step in writes if step.operation == operation])
    yield _ending_in(read, writes)


def for_a_step(steps: Steps, readers: Container[str], novelty: Mapping[int, int]) -> Guesses:
    """Yield guesses for a step that differs only after others. `novelty` is by step id."""
    *before, last = steps
    writes = _writes(steps, readers)
    alike = [step for step in before if step.operation == last.operation]
    for previous in writes[-1:]:
        if previous.operation != last.operation or previous.sent == last.sent:
            yield _ending_in(last, [previous])
    on_the_same = [step for step in alike if step.template.refs == last.template.refs]
    for same in ([step for step in on_the_same if step.values == last.values], on_the_same):
        if len(same) + 1 >= _A_COUNT:
            yield _ending_in(last, same)
    accepted = [step for step in writes if step.ok]
    if alike and last.operation not in readers:
        yield _ending_in(last, alike[-1:])
        yield _ending_in(last, [step for step in alike if step.ok])
    for suspect in sorted(accepted, key=lambda s: novelty.get(s.template.id, 0))[::-1][:_SUSPECTS]:
        yield _ending_in(last, [suspect])
    for operation, times in Counter(step.operation for step in accepted).most_common(2):
        if times >= _A_COUNT:
            yield _ending_in(last, [step for step in accepted if step.operation == operation])
    for wanted in (alike, accepted, _related(steps), before):
        yield _ending_in(last, wanted)
