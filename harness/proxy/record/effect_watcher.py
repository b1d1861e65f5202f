"""Keep steps apart in time while recording, so that each call and change has one cause.

A write is held back until the calls and the state have been quiet for `settle` seconds. A read is
held only for a moment after a write, so that a page loads, and a poll sees a job under way. Where
mail is recorded that moment is `settle`, or the read would pass for the cause of the write's mail.
"""

import contextlib
import threading
import time
from collections.abc import Iterator

from harness.effects.ticks import wait_for_second_after
from harness.model.cassette import Exchange
from harness.model.errors import HarnessError
from harness.model.http import SAFE_METHODS, Request
from harness.model.settings import COMMIT_TIME, SETTLE, Settings
from harness.proxy.record.call_watcher import Amend, Answered, CallWatcher
from harness.proxy.record.state_watcher import LONGEST_LAG, StateWatcher
from harness.services.side_effects import SideEffects

_GLANCE = 0.05  # seconds between two readings, at the least
_EXTENSIONS = 10  # times the quiet time, after which the effects are taken never to stop


class EffectWatcher:
    def __init__(
        self, side_effects: SideEffects, settings: Settings, lock: threading.RLock, show_call: Amend
    ) -> None:
        """`lock` is the one under which exchanges are stored."""
        self._side_effects, self._settings, self._lock = side_effects, settings, lock
        self.calls = CallWatcher(side_effects, settings, show_call)
        self._states: list[StateWatcher] = []
        self._answered = self._written = self._changed = 0.0  # when each last happened
        self._is_in_step = False
        self._scenario_ended = threading.Event()
        self.longest_lag = 0.0  # from an answer to an effect, with no request in between
        self.is_never_quiet = False

    @property
    def watched_state(self) -> tuple[str, ...]:
        return tuple(each.state.about.name for each in self._states)

    def begin_scenario(self) -> None:
        """Note the state before the first step."""
        follow, settings = self._side_effects.follow_state, self._settings
        self._states = [StateWatcher(follow(each, settings.settle)) for each in settings.state]
        self._scenario_ended = ended = threading.Event()
        if self._states:
            threading.Thread(target=self._keep_reading, args=(ended,), daemon=True).start()

    @contextlib.contextmanager
    def step(self, request: Request) -> Iterator[list[Exchange]]:
        """Hold the request back as long as need be, and then gather the calls that it makes."""
        if request.method in SAFE_METHODS:
            settle = self._settings.settle
            pause = settle if self._side_effects.has_queued_calls else min(settle, COMMIT_TIME)
            time.sleep(max(self._written + pause - time.time(), 0))
        else:
            self._wait_until_quiet()
            wait_for_second_after(max((each.stamped_at for each in self._states), default=0))
        with self._lock:
            self._read_state()
            self._is_in_step = True
        try:
            with self.calls.step() as calls:
                yield calls
        finally:
            self._is_in_step = False

    def read_after_answer(self) -> None:
        """Read the state before the exchange is stored, since that says that it was read."""
        for each in self._states:
            each.state.read()

    def note(self, exchange: Exchange, amend: Amend) -> None:
        """Take an exchange that is stored, with the way to add an effect to it."""
        step = Answered(exchange, amend)
        self._note_lag(self.calls.latest_late)
        self._answered = step.end
        self._written = self._written if exchange.request.method in SAFE_METHODS else step.end
        self.calls.note(step)
        for each in self._states:
            each.note_answer(step)

    def end_scenario(self) -> None:
        try:
            self.calls.wait_for_late_calls()
            self._wait_until_quiet()
            with self._lock:
                for each in self._states:
                    each.end()
        finally:
            self._scenario_ended.set()
            self.calls.end_scenario()
            with self._lock:
                self._states, self._answered, self._written = [], 0.0, 0.0

    def _wait_until_quiet(self) -> None:
        quiet = max(self._settings.settle, self.longest_lag)
        latest = time.time() + _EXTENSIONS * max(quiet, SETTLE)
        while self._answered:
            effects = () if self.is_never_quiet else (self._changed, self.calls.latest_activity)
            if (left := max((self._answered, *effects)) + quiet - time.time()) > 0:
                time.sleep(min(left, quiet))
            elif not self._read_state() or self.is_never_quiet:
                break
            if time.time() > latest and not self.is_never_quiet:
                self.is_never_quiet, self.longest_lag = True, 0.0
        self._note_lag(self.calls.latest_late)

    def _keep_reading(self, ended: threading.Event) -> None:
        """Read ever less often after an answer, to learn roughly when a late change came."""
        read_at = took = 0.0
        while not ended.wait(_GLANCE):
            now = time.time()
            if self._answered and now - read_at >= max(took, (now - self._answered) / 4):
                # A state that cannot be read is reported by the next request, or by the end.
                with self._lock, contextlib.suppress(HarnessError):
                    if not (self._is_in_step or ended.is_set()):
                        self._read_state()
                read_at = time.time()
                took = read_at - now

    def _read_state(self) -> bool:
        """Store what changed since the last reading, and tell whether anything did."""
        with self._lock:
            changed = [each.read_between_requests() for each in self._states]
            if any(changed):
                self._changed = time.time()
                self._note_lag(self._changed)
        return any(changed)

    def _note_lag(self, effect_at: float) -> None:
        lag = effect_at - self._answered
        if self._answered and lag <= LONGEST_LAG and not self.is_never_quiet:
            self.longest_lag = max(self.longest_lag, lag)
