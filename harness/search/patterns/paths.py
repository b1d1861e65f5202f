"""Find the short paths that lead to each operation's success, or to one of its refusals."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass

from harness.compare.links import Ref
from harness.search.features import MALFORMED_STATUSES
from harness.search.patterns.editing import amount_keys
from harness.search.reads import Things, note_things
from harness.search.shrinking import drop_steps
from harness.search.steps import Observation, StepTemplate, invented
from harness.search.values import amount_in
from harness.search.vocabulary import Vocabulary

# Runs moves on a replica that was just reset. By their ids: how each went, if it was answered.
TryOut = Callable[[Sequence[StepTemplate]], dict[int, Observation]]
# An operation, and those that made its things: undoing a deposit is not undoing a transfer.
Kind = tuple[str, tuple[str, ...]]

_LONGEST = 40  # writes of a cassette that a way is looked for in


@dataclass(frozen=True)
class SuccessPath:
    """A step, after those that may have changed the state that it meets."""

    steps: Sequence[Observation]

    @property
    def setup(self) -> Sequence[Observation]:
        return self.steps[:-1]

    @property
    def last(self) -> Observation:
        return self.steps[-1]

    @property
    def moves(self) -> list[StepTemplate]:
        return [step.move for step in self.steps]

    @property
    def used(self) -> list[Ref]:
        """The things that the last step is given."""
        return [ref for _, ref in self.last.move.refs]

    @property
    def makers(self) -> list[Observation]:
        by_id = {step.move.id: step for step in self.steps}
        return [by_id[ref.move] for ref in self.used if ref.move in by_id]

    @property
    def kind(self) -> Kind:
        return self.last.operation, tuple(step.operation for step in self.makers)

    @property
    def things(self) -> Things:
        things: Things = {}
        for step in self.steps:
            note_things(things, step)
        return things


def made_by(words: Vocabulary, step: Observation) -> dict[str, Ref]:
    """Return the resources that the step makes and other operations take, by their noun."""
    taken = set(words.ids.values())
    return {about: ref for about, ref, _ in reversed(invented(step)) if about in taken}


def succeed(try_out: TryOut, moves: Sequence[StepTemplate]) -> SuccessPath | None:
    """The moves as they went, if all of them succeed."""
    went = try_out(moves)
    steps = [went[move.id] for move in moves if move.id in went and went[move.id].ok]
    return SuccessPath(steps) if len(steps) == len(moves) else None


def find_ways(words: Vocabulary, try_out: TryOut) -> list[list[SuccessPath]]:
    """For each kind the plainest way; then the one with the largest amount, if it is another."""
    recorded: dict[Kind, list[SuccessPath]] = {}
    for steps in (*words.seeds, *words.rehearsed):
        for way in paths_in(words, (step for step in steps if step.ok)):
            recorded.setdefault(way.kind, []).append(way)
    ways: dict[Kind, list[SuccessPath]] = {}
    for kind, found in recorded.items():
        found.sort(key=lambda way: (_has_twins(way), len(way.steps)))
        largest = max(found, key=lambda way: _largest_amount(words, way.last))
        chosen = [found[0]] if largest is found[0] else [found[0], largest]
        if short := [each for way in chosen if (each := _shortened(way, try_out))]:
            ways[kind] = short
    for way in _on_other_makers(words, [each[0] for each in ways.values()], try_out):
        ways.setdefault(way.kind, [way])
    return sorted(ways.values(), key=lambda each: len(each[0].steps))


def paths_in(words: Vocabulary, steps: Iterable[Observation]) -> Iterator[SuccessPath]:
    """Yield the path to each step of a scenario. Reads and malformed requests change nothing."""
    before: list[Observation] = []
    for step in steps:
        if len(before) < _LONGEST:
            yield SuccessPath([*before, step])
        is_read = step.operation in words.readers and not (step.named or step.exchange.issued)
        if not (is_read or step.outcome[0] in MALFORMED_STATUSES):
            before.append(step)


def _has_twins(way: SuccessPath) -> bool:
    """Two things that were made alike are often exempt from a rule."""
    return len({step.exchange.request for step in way.makers}) < len(way.makers)


def _largest_amount(words: Vocabulary, step: Observation) -> float:
    return max((amount_in(step.values[key]) or 0 for key in amount_keys(words, step)), default=0)


def _shortened(way: SuccessPath, try_out: TryOut) -> SuccessPath | None:
    recorded = {move.id for move in way.moves}

    def holds(moves: list[StepTemplate]) -> bool:
        needed = {ref.move for move in moves for _, ref in move.refs} & recorded
        return needed <= {move.id for move in moves} and bool(succeed(try_out, moves))

    return succeed(try_out, drop_steps(way.moves, holds))


def _on_other_makers(
    words: Vocabulary, ways: Sequence[SuccessPath], try_out: TryOut
) -> Iterator[SuccessPath]:
    """An operation on a thing, where another operation than in the cassettes made that thing."""
    kinds = {way.kind for way in ways}
    for step in (way.last for way in ways if len(way.used) == 1):
        ((key, _),) = step.move.refs
        for maker in ways:
            ref = made_by(words, maker.last).get(words.ids.get((step.operation, key), ""))
            if ref and (step.operation, (maker.last.operation,)) not in kinds:
                move = StepTemplate(step.move.template, ((key, ref),))
                if way := succeed(try_out, [*maker.moves, move]):
                    yield way
