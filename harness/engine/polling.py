"""Recognise polling: a request that the client repeated until its answer changed."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from harness.compare.rule_kind import kind_of
from harness.compare.scope import applies
from harness.model.cassette import Exchange
from harness.model.rules import Rule
from harness.model.streams import stream_of

FIRST_PAUSE, _GROWTH, _LONGEST_PAUSE = 0.05, 1.5, 1.0


def repeats(exchanges: Sequence[Exchange]) -> Iterator[list[Exchange]]:
    """Group consecutive equal requests. Their headers may differ, as a signature does."""

    def key(exchange: Exchange) -> object:
        request = exchange.request  # but a stream's next message is no repeat of the last
        return object() if stream_of(request) else (request.method, request.target, request.body)

    runs = groupby(exchanges, key)
    return (list(run) for _, run in runs)


def rule_for(rules: Sequence[Rule], run: Sequence[Exchange]) -> Rule | None:
    """Return the rule that polls these requests. A write that was sent once is never repeated."""
    return covering(rules, run[0]) if len(run) > 1 or run[0].request.method == "GET" else None


def covering(rules: Sequence[Rule], exchange: Exchange) -> Rule | None:
    """Return the first `poll` rule that applies to an exchange."""
    return next((rule for rule in rules if kind_of(rule).repeats and applies(rule, exchange)), None)


def pauses(pause: float = FIRST_PAUSE) -> Iterator[float]:
    while True:
        yield pause
        pause = min(pause * _GROWTH, _LONGEST_PAUSE)
