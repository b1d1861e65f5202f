"""The reads that show what a scenario's writes did."""

from collections.abc import Sequence
from dataclasses import replace

from harness.compare.links import Ref
from harness.search.features import MALFORMED_STATUSES
from harness.search.steps import Observation, StepTemplate, invented
from harness.search.vocabulary import Vocabulary

Things = dict[str, list[tuple[Ref, str]]]  # by what they are: where each was named, and its id


def note_things(things: Things, step: Observation) -> None:
    for about, ref, text in invented(step):
        if all(text != other for _, other in things.setdefault(about, [])):
            things[about].append((ref, text))


def reads_of(words: Vocabulary, things: Things, made_by: Sequence[int]) -> list[StepTemplate]:
    """Of the things that these moves made, in their order."""
    reads = []
    for operation in words.readers:
        step = words.templates[operation][0]
        key = next((key for key in step.values if (operation, key) in words.ids), ())
        for ref, text in things.get(words.ids[operation, key], []) if key else ():
            if ref.move in made_by:
                request = words.grammar.with_field(step.exchange.request, key, text)
                reads.append(StepTemplate(replace(step.exchange, request=request), ((key, ref),)))
    return sorted(reads, key=lambda read: made_by.index(read.refs[0][1].move))


def reads_after(
    words: Vocabulary, things: Things, steps: Sequence[Observation]
) -> list[StepTemplate]:
    """Listings, and then each thing that was written to and not read since, the latest first."""
    return [*_listings(words), *reads_of(words, things, _stale(words, steps)[::-1])]


def _listings(words: Vocabulary) -> list[StepTemplate]:
    examples = (words.templates[operation][0] for operation in words.readers if words.creators)
    return [
        StepTemplate(step.exchange)
        for step in examples
        if not any((step.operation, key) in words.ids for key in step.values)
        and any(isinstance(part, int) for path in step.leaves for part in path)
    ]


def _stale(words: Vocabulary, steps: Sequence[Observation]) -> list[int]:
    stale: dict[int, None] = {}
    parents = {step.move.id: [ref.move for _, ref in step.move.refs] for step in steps}
    for step in steps:
        direct = parents[step.move.id]
        if step.operation in words.readers:
            for move in direct:
                stale.pop(move, None)
        elif step.outcome[0] not in MALFORMED_STATUSES:
            made = [step.move.id] if step.operation in words.echoed else []
            for move in [*(p for d in direct for p in parents.get(d, [])), *made, *direct]:
                stale.pop(move, None)
                stale[move] = None
    return list(stale)
