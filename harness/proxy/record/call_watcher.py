"""Forward the oracle's outgoing calls while recording, and give each to the step that made it."""

import contextlib
import threading
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from harness.model.cassette import Exchange
from harness.model.http import SAFE_METHODS, Answer, Request
from harness.model.settings import Settings
from harness.services.side_effects import SideEffects

Amend = Callable[[Exchange], object]


@dataclass(frozen=True)
class Answered:
    """A step that is stored, and the way to add a call or a change to it."""

    exchange: Exchange
    amend: Amend

    @property
    def end(self) -> float:
        return self.exchange.at + self.exchange.took


class CallWatcher:
    """A call belongs to the request that is under way. Between requests, it belongs to the last
    write, if that was within the provider's `wait`; and else to the last request of any kind.
    """

    def __init__(self, side_effects: SideEffects, settings: Settings, show: Amend = id) -> None:
        """`show` is given each call as soon as it is answered."""
        self.watched = side_effects.addresses()
        self._side_effects, self._show = side_effects, show
        side_effects.require_real_services()
        self._waits = {each.name: each.wait for each in settings.calls}
        self._lock = threading.Lock()
        self._during: list[Exchange] | None = None
        self._last: Answered | None = None
        self._last_write: Answered | None = None
        self._under_way: list[Request] = []
        self._latest_end = 0.0
        self.latest_late = 0.0  # when the last call between two requests came
        side_effects.answer_calls(self._pass_on, always=True)

    @property
    def latest_activity(self) -> float:
        return time.time() if self._under_way else self._latest_end

    @contextlib.contextmanager
    def step(self) -> Iterator[list[Exchange]]:
        """Gather a request's calls. Those that the caller leaves in the list are added later."""
        calls: list[Exchange] = []
        self._during = calls
        try:
            yield calls
        finally:
            with self._lock:
                self._during = None
            for call in calls:
                self._amend(call)

    def note(self, step: Answered) -> None:
        self._last = step
        if step.exchange.request.method not in SAFE_METHODS:
            self._last_write = self._last

    def _pass_on(self, name: str, request: Request) -> Answer:
        at, began_in = time.time(), self._during
        self.latest_late = at if began_in is None else self.latest_late
        self._under_way.append(request)
        try:
            call = self._side_effects.forward(name, request)
            self._show(call)
        finally:
            self._latest_end = time.time()
            self._under_way.remove(request)
        with self._lock:
            if began_in is not None and began_in is self._during:
                began_in.append(call)
                return call.answer
        self._amend(call)
        return call.answer

    def _amend(self, call: Exchange) -> None:
        write, wait = self._last_write, self._waits[call.about.name] if call.about else 0
        if cause := write if write and call.at <= write.end + wait else self._last:
            cause.amend(call)

    def wait_for_late_calls(self) -> None:
        """Wait until no call can belong to the scenario's last write any more."""
        if self._last_write and self._waits:
            time.sleep(max(self._last_write.end + max(self._waits.values()) - time.time(), 0))

    def end_scenario(self) -> None:
        self._last = self._last_write = None
