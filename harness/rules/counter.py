"""`[counter]`: a number may start anywhere, but must then move as the oracle's did.

Fields of one name are one counter, whatever their route.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from harness.compare.links import Link
from harness.compare.masking import RuleMatch
from harness.compare.rule_kind import StagedKind
from harness.model.cassette import Exchange
from harness.model.rules import Rule
from harness.rules import value_shapes
from harness.rules.samples import Sample, by_pass, histories, values_of
from harness.secrets.names import snake

_SLOW_GROWTH = 1000  # a counter moves less than this between passes, or less than a hundredth
_JITTER = 10  # between the moves of a counter that was seen to move only a few times


@dataclass(frozen=True)
class CounterOptions:
    same_steps: bool = False


class Counter(StagedKind):
    name, Options, affects_requests = "counter", CounterOptions, True

    def predict(self, match: RuleMatch) -> str | None:
        name, a, b = snake(match.pair.recorded.name), match.expected, match.actual
        if not (value_shapes.is_whole(a) and value_shapes.is_whole(b)):
            return None
        match.scenario.links.add(Link(a, b, name, name, for_requests=True))
        last = match.scenario.counters.get(name)
        now = match.scenario.counters[name] = int(a), int(b)
        due = _miss(match.options, last, now)
        return b if due is None else str(due)

    def describe(self, options: CounterOptions) -> str:
        return "may start anywhere"

    def explain(self, options: CounterOptions) -> str:
        how = "by the same steps" if options.same_steps else "the same way"
        return f"a counter, which moves {how}"

    def could_free(self, options: CounterOptions, value: str, exchange: Exchange) -> bool:
        return value_shapes.measurement(value) is not None


COUNTER = Counter()


def _miss(
    options: CounterOptions, last: tuple[int, int] | None, now: tuple[int, int]
) -> int | None:
    """Return where the live counter should be, or None if it moved as the recorded one did."""
    recorded, live = now
    if last is None:
        return recorded if live < 0 <= recorded else None
    step, moved = recorded - last[0], live - last[1]
    right = moved == step if options.same_steps else step == 0 or step * moved > 0
    return None if right else last[1] + step


def moves_steadily(samples: Sequence[Sample]) -> bool:
    """Tell whether a whole number goes one way from pass to pass, a little each time."""
    if not all(map(value_shapes.is_whole, values_of(samples))):
        return False
    runs = [[int(value) for value in seen] for seen in histories(samples)]
    # The recording may be long ago, and the oracle restarted since.
    moves = [b - a for run in runs for a, b in pairwise(run[1:])]
    slow = max(_SLOW_GROWTH, max(abs(run[0]) for run in runs) // 100)
    regular = len(moves) > 4 or max(moves, default=0) - min(moves, default=0) <= _JITTER
    is_one_way = any(all(0 < move * way <= slow for move in moves) for way in (1, -1))
    return bool(moves) and regular and is_one_way


def infer(samples: Sequence[Sample]) -> Rule | None:
    if not moves_steadily(samples):
        return None
    passes = [[(int(s.recorded), int(s.live)) for s in each] for each in by_pass(samples).values()]
    moves = [move for each in passes for move in zip([None, *each], each, strict=False)]
    rules = COUNTER.rule(same_steps=True), COUNTER.rule()
    return next((r for r in rules if all(_miss(r.options, *move) is None for move in moves)), None)
