"""Store the steps of open streams in order with the requests around them.

An event may come before the answer to the request that caused it. So a stream's step waits for the
requests that were under way when it happened.
"""

import contextlib
import threading
import time
from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Protocol

from harness.model.cassette import Exchange
from harness.model.http import RECEIVE, Request
from harness.proxy.conversation import Conversation

_LONGEST_WAIT = 2.0  # seconds; a request that takes longer, such as a long poll, holds nothing back
Keep = Callable[[Exchange], object]


class Proxied(Protocol):
    """One request of a client, on its way through a proxy."""

    request: Request
    exchange: Exchange | None
    conversation: Conversation | None

    @property
    def may_stay_open(self) -> bool: ...

    def run(self, seconds: float = ...) -> bool: ...


class OpenStreams:
    def __init__(self, lock: threading.RLock) -> None:
        """`lock` is the one under which exchanges are stored."""
        self._lock = lock
        self._under_way: dict[Proxied, float] = {}
        self._waiting: deque[tuple[Exchange, Keep]] = deque()
        self._open: list[Conversation] = []
        self._latest_end = 0.0

    @contextlib.contextmanager
    def request(self, proxied: Proxied, *, ends_scenario: bool) -> Iterator[None]:
        """Enclose a request. Open streams are first stored as far as they have come."""
        for other in [each for each in list(self._under_way) if each.may_stay_open]:
            if other.conversation:
                other.conversation.is_wanted.set()
                other.conversation.has_begun.wait(_LONGEST_WAIT / 4)
        if ends_scenario:
            self.leave_all()
        self._under_way[proxied] = time.time()
        try:
            yield
        finally:
            del self._under_way[proxied]
            if self._waiting:
                self._store_what_is_due()

    def begin(self, proxied: Proxied, conversation: Conversation, keep: Keep) -> None:
        self._under_way[proxied] = float("inf")  # it holds nothing back any more
        self._open = [each for each in (*self._open, conversation) if not each.is_over]

        def add(step: Exchange) -> None:
            self._waiting.append((step, keep))
            self._store_what_is_due()

        conversation.begin(add)

    def before_storing(self, exchange: Exchange) -> None:
        if self._waiting:
            self._store_until(exchange.at)
        self._latest_end = exchange.at + exchange.took

    def leave_all(self) -> None:
        for conversation in self._open:
            conversation.leave(is_endless=conversation.is_endless())
        self._store_until(float("inf"))

    def _store_what_is_due(self) -> None:
        recent = (at for at in list(self._under_way.values()) if at > time.time() - _LONGEST_WAIT)
        self._store_until(min(recent, default=float("inf")))

    def _store_until(self, moment: float) -> None:
        with self._lock:
            while self._waiting and self._waiting[0][0].at < moment:
                step, keep = self._waiting.popleft()
                if step.request.method == RECEIVE:  # it took from the step before until it came
                    start = self._latest_end or step.at
                    step = replace(step, at=start, took=max(step.at - start, 0))
                self._latest_end = max(self._latest_end, step.at + step.took)
                keep(step)
