"""Track when each step was recorded and replayed, to know when its effects are due.

An effect is a call or a change of state. One that the oracle had after its answer is *late*, and
the time between the two is its *lag*. If the recorded client had sent further requests by then,
any of them may be the real cause, so the replay sends those too before it waits for the effect.
"""

import time
from collections import deque
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from harness.model.cassette import Exchange
from harness.model.http import SAFE_METHODS

_ROUNDING = 0.002  # seconds; a cassette keeps times to the millisecond


def lag_of(effect: Exchange, step: Exchange) -> float:
    """Return the seconds from a step's recorded answer to its effect; 0 if it was not late."""
    # A state at the end of an older cassette has the time of its reading, not of its change.
    is_timed = effect.at and step.at and (effect.is_call or step.watched_state)
    lag = effect.at - step.at - step.took
    return lag if is_timed and lag > _ROUNDING else 0.0


def longest_lag(steps: Iterable[Exchange]) -> float:
    return max((lag_of(each, x) for x in steps for each in (*x.calls, *x.state)), default=0.0)


@dataclass(slots=True, eq=False)
class SentStep:
    number: int
    exchange: Exchange
    is_polled: bool
    start: float  # by the clock, in this replay
    answered: float = 0.0  # 0 while its request is under way


class Progress:
    def __init__(self) -> None:
        self.upcoming: deque[Exchange] = deque()  # empty, too, where they are not known
        self.sent: list[SentStep] = []

    @property
    def current(self) -> SentStep:
        return self.sent[-1]

    @property
    def last_write(self) -> SentStep:
        """Return the latest step that is no read; if all are, the latest of all."""
        writes = (s for s in reversed(self.sent) if s.exchange.request.method not in SAFE_METHODS)
        return next(writes, self.current)

    def begin(self, steps: Sequence[Exchange], *, is_polled: bool) -> list[SentStep]:
        """Note that these steps are sent now: one, or all those of a poll."""
        first, now = len(self.sent), time.time()
        for exchange in steps:
            if self.upcoming:
                self.upcoming.popleft()
            self.sent.append(SentStep(len(self.sent) + 1, exchange, is_polled, now))
        return self.sent[first:]

    def note_answer(self) -> None:
        for step in reversed(self.sent):
            if step.answered:
                return
            step.answered = time.time()

    def is_due(self, effect: Exchange, step: SentStep) -> bool:
        """Tell whether the oracle had had this effect before the next request came."""
        if not (self.upcoming and lag_of(effect, step.exchange)):
            return True
        return effect.at <= self.upcoming[0].at

    def is_as_late(self, effect: Exchange, within: float) -> bool:
        """Tell whether a step that was answered may have caused this later step's effect.

        Then the replica, which has the effect now, must have taken about as long as the oracle.
        """
        now = time.time()
        lags = ((lag_of(effect, each.exchange), each.answered) for each in self.sent)
        return any(0 < lag <= within and 0 < end <= now - lag / 2 for lag, end in lags)
