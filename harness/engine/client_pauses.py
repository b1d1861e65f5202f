"""Find where the recorded client waited, perhaps for the service to finish a write."""

from collections.abc import Sequence
from itertools import pairwise
from statistics import median_low

from harness.compare.rule_kind import Stage, kind_of
from harness.compare.scope import applies
from harness.model.cassette import Exchange
from harness.model.http import SAFE_METHODS
from harness.model.rules import Rule
from harness.model.streams import stream_of

_SHORTEST = 0.1  # seconds
_LATELY = 3  # steps, since a client may ask for something else after its pause
_STANDS_OUT = 10  # times the client's usual gap


def _gap(earlier: Exchange, later: Exchange) -> float:
    return later.at - earlier.at - earlier.took if earlier.at and later.at else 0


def before(exchanges: Sequence[Exchange], index: int) -> float:
    """Return the seconds of the pause before a step that comes after a write, or else 0."""
    if stream_of(exchanges[index].request) or not index:
        return 0
    gap = _gap(exchanges[index - 1], exchanges[index])
    is_pause = gap >= _SHORTEST and any(
        each.request.method not in SAFE_METHODS for each in exchanges[:index]
    )
    return gap if is_pause else 0


def lately(exchanges: Sequence[Exchange], index: int) -> float:
    """Return the longest pause before this step, or before one of the few that it follows."""
    return max(before(exchanges, at) for at in range(max(index - _LATELY + 1, 0), index + 1))


def is_awaited(exchange: Exchange, rules: Sequence[Rule]) -> bool:
    """Tell whether a `pause` or `poll` rule makes the replay wait for this step."""
    return any(kind_of(rule).stage is Stage.SENDING and applies(rule, exchange) for rule in rules)


def left_out(exchanges: Sequence[Exchange], rules: Sequence[Rule]) -> dict[int, float]:
    """Return, by index, the script's sleeps for which no rule makes a replay wait."""
    sleeps = _sleeps(exchanges).items()
    return {at: gap for at, gap in sleeps if not is_awaited(exchanges[at], rules)}


def _sleeps(exchanges: Sequence[Exchange]) -> dict[int, float]:
    """Return, by index, the pauses that are a script's sleeps and no person's usual pace."""
    gaps = [_gap(*pair) for pair in pairwise(exchanges)]
    least = max(_STANDS_OUT * median_low(gaps or [0]), _SHORTEST)
    return {at: gap for at, gap in enumerate(gaps, 1) if gap >= least and before(exchanges, at)}
