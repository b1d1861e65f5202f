"""Find the short paths that lead to each operation's success, or to one of its refusals."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass

from harness.compare.links import Ref
from harness.search.patterns.editing import amount_keys
from harness.search.reads import Resources, note_resources
from harness.search.shrinking import drop_steps
from harness.search.steps import Observation, StepTemplate, ids_given
from harness.search.values import amount_in
from harness.search.vocabulary import Vocabulary

# Runs steps on a replica that was just reset. By their ids: how each went, if it was answered.
TryOut = Callable[[Sequence[StepTemplate]], dict[int, Observation]]
# An operation, and those that made its resources: undoing a deposit is not undoing a transfer.
Kind = tuple[str, tuple[str, ...]]

_LONGEST = 40  # writes of a cassette that a path is looked for in


@dataclass(frozen=True)
class StepPath:
    """Holds a step, after those that may have changed the state that it meets."""

    steps: Sequence[Observation]

    @property
    def setup(self) -> Sequence[Observation]:
        return self.steps[:-1]

    @property
    def last(self) -> Observation:
        return self.steps[-1]

    @property
    def templates(self) -> list[StepTemplate]:
        return [step.template for step in self.steps]

    @property
    def used(self) -> list[Ref]:
        """Return the resources that the last step is given."""
        return [ref for _, ref in self.last.template.refs]

    @property
    def makers(self) -> list[Observation]:
        by_id = {step.template.id: step for step in self.steps}
        return [by_id[ref.template] for ref in self.used if ref.template in by_id]

    @property
    def kind(self) -> Kind:
        return self.last.operation, tuple(step.operation for step in self.makers)

    @property
    def resources(self) -> Resources:
        resources: Resources = {}
        for step in self.steps:
            note_resources(resources, step)
        return resources

    def ends_like(self, step: Observation | None) -> bool:
        return step is not None and step.outcome == self.last.outcome


def made_by(vocabulary: Vocabulary, step: Observation) -> dict[str, Ref]:
    """Return the resources that the step makes and other operations take, by their noun."""
    taken = set(vocabulary.ids.values())
    return {about: ref for about, ref, _ in reversed(ids_given(step)) if about in taken}


def succeed(try_out: TryOut, templates: Sequence[StepTemplate]) -> StepPath | None:
    """Return the steps as they went, if all of them succeed."""
    observed = try_out(templates)
    steps = [step for each in templates if (step := observed.get(each.id)) and step.ok]
    return StepPath(steps) if len(steps) == len(templates) else None


def find_paths(vocabulary: Vocabulary, try_out: TryOut) -> list[list[StepPath]]:
    """Return each kind's plainest path, and then the one with the largest amount, if another."""
    recorded: dict[Kind, list[StepPath]] = {}
    for steps in (*vocabulary.seeds, *vocabulary.from_replica):
        for path in paths_in(vocabulary, (step for step in steps if step.ok)):
            recorded.setdefault(path.kind, []).append(path)
    paths: dict[Kind, list[StepPath]] = {}
    for kind, found in recorded.items():
        found.sort(key=lambda path: (_has_twins(path), len(path.steps)))
        largest = max(found, key=lambda path: _largest_amount(vocabulary, path.last))
        chosen = [found[0]] if largest is found[0] else [found[0], largest]
        if short := [each for path in chosen if (each := _shortened(path, try_out))]:
            paths[kind] = short
    for path in _on_other_makers(vocabulary, [each[0] for each in paths.values()], try_out):
        paths.setdefault(path.kind, [path])
    return sorted(paths.values(), key=lambda each: len(each[0].steps))


def paths_in(vocabulary: Vocabulary, steps: Iterable[Observation]) -> Iterator[StepPath]:
    """Yield the path to each step of a scenario. Reads and malformed requests change nothing."""
    before: list[Observation] = []
    for step in steps:
        if len(before) < _LONGEST:
            yield StepPath([*before, step])
        is_read = step.operation in vocabulary.readers and not (step.named or step.exchange.issued)
        if not (is_read or step.is_malformed):
            before.append(step)


def _has_twins(path: StepPath) -> bool:
    """Tell whether two of its resources were made alike, which rules often exempt."""
    return len({step.request for step in path.makers}) < len(path.makers)


def _largest_amount(vocabulary: Vocabulary, step: Observation) -> float:
    amounts = (amount_in(step.values[key]) or 0 for key in amount_keys(vocabulary, step))
    return max(amounts, default=0)


def _shortened(path: StepPath, try_out: TryOut) -> StepPath | None:
    recorded = {template.id for template in path.templates}

    def holds(templates: list[StepTemplate]) -> bool:
        needed = {ref.template for template in templates for _, ref in template.refs} & recorded
        is_whole = needed <= {template.id for template in templates}
        return is_whole and bool(succeed(try_out, templates))

    return succeed(try_out, drop_steps(path.templates, holds))


def _on_other_makers(
    vocabulary: Vocabulary, paths: Sequence[StepPath], try_out: TryOut
) -> Iterator[StepPath]:
    """Yield each operation on a resource that another operation made than in the cassettes."""
    kinds = {path.kind for path in paths}
    for step in (path.last for path in paths if len(path.used) == 1):
        ((key, _),) = step.template.refs
        for maker in paths:
            ref = made_by(vocabulary, maker.last).get(vocabulary.ids.get((step.operation, key), ""))
            if ref and (step.operation, (maker.last.operation,)) not in kinds:
                template = StepTemplate(step.template.exchange, ((key, ref),))
                if path := succeed(try_out, [*maker.templates, template]):
                    yield path
