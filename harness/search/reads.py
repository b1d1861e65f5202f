"""Find the reads that show what a scenario's writes did."""

from collections.abc import Sequence

from harness.compare.links import Ref
from harness.search.steps import Observation, StepTemplate, ids_given
from harness.search.vocabulary import Vocabulary

Resources = dict[str, list[tuple[Ref, str]]]  # by what they are: where each was named, and its id


def note_resources(resources: Resources, step: Observation) -> None:
    for about, ref, text in ids_given(step):
        if all(text != other for _, other in resources.setdefault(about, [])):
            resources[about].append((ref, text))


def reads_of(
    vocabulary: Vocabulary, resources: Resources, made_by: Sequence[int]
) -> list[StepTemplate]:
    """Return reads of the resources that these steps made, in their order."""
    reads = []
    for operation in vocabulary.readers:
        step = vocabulary.examples[operation][0]
        key = next((key for key in step.values if (operation, key) in vocabulary.ids), ())
        for ref, text in resources.get(vocabulary.ids[operation, key], []) if key else ():
            if ref.template in made_by:
                request = vocabulary.grammar.with_field(step.request, key, text)
                reads.append(StepTemplate(step.exchange, ((key, ref),)).sending(request))
    return sorted(reads, key=lambda read: made_by.index(read.refs[0][1].template))


def reads_after(
    vocabulary: Vocabulary, resources: Resources, steps: Sequence[Observation]
) -> list[StepTemplate]:
    """Return the listings, then a read of each resource written to and not read since."""
    listings = _listings(vocabulary) if vocabulary.creators else []
    return listings + reads_of(vocabulary, resources, _stale(vocabulary, steps)[::-1])


def _listings(vocabulary: Vocabulary) -> list[StepTemplate]:
    return [
        StepTemplate(step.exchange)
        for step in (vocabulary.examples[operation][0] for operation in vocabulary.readers)
        if not any((step.operation, key) in vocabulary.ids for key in step.values)
        and any(isinstance(part, int) for path in step.leaves for part in path)
    ]


def _stale(vocabulary: Vocabulary, steps: Sequence[Observation]) -> list[int]:
    stale: dict[int, None] = {}
    parents = {step.template.id: [ref.template for _, ref in step.template.refs] for step in steps}
    for step in steps:
        direct = parents[step.template.id]
        if step.operation in vocabulary.readers:
            for template in direct:
                stale.pop(template, None)
        elif not step.is_malformed:
            made = [step.template.id] if step.operation in vocabulary.echoed else []
            for template in [*(p for d in direct for p in parents.get(d, [])), *made, *direct]:
                stale.pop(template, None)
                stale[template] = None
    return list(stale)
