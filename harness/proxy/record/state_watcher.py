"""Give each change of a state, while recording, to the step that made it.

A write owns all that changes from its request on, until the next write. A read takes over only if
something changed while it was being answered.
"""

import time
from dataclasses import dataclass

from harness.effects.state import Content, State
from harness.effects.ticks import holds_this_second
from harness.model.http import SAFE_METHODS
from harness.proxy.record.call_watcher import Answered

LONGEST_LAG = 10.0  # seconds; a change after that belongs to the latest request of any kind
_POLLING = 2.0  # seconds within which the same request again is taken for a poll


@dataclass
class _Owner:
    step: Answered
    since: Content


class StateWatcher:
    """Watches one state through one scenario."""

    def __init__(self, state: State) -> None:
        self.state = state
        self._stored = state.latest  # the reading up to which changes have been given to a step
        self._owner: _Owner | None = None
        self._last: Answered | None = None
        self._has_entry = False
        self.stamped_at = 0.0  # when a row last got the time, in whole seconds

    def note_answer(self, step: Answered) -> None:
        """Store what the reading after this answer showed."""
        request, last = step.exchange.request, self._last
        has_changed = self.state.latest != self._stored
        is_poll = last and last.exchange.request == request and step.end - last.end < _POLLING
        if request.method not in SAFE_METHODS or not self._owner or (has_changed and not is_poll):
            self._owner = _Owner(step, self._stored)
        self._last = step
        if has_changed:
            self._store(self._owner, step.end if self._owner.step is step else time.time())

    def read_between_requests(self) -> bool:
        """Store a late change, and tell whether there was one."""
        if not (self.state.read() and self._owner and self._last):
            return False
        if time.time() - self._owner.step.end > LONGEST_LAG and self._owner.step is not self._last:
            self._owner = _Owner(self._last, self._stored)
        self._store(self._owner, time.time())
        return True

    def end(self) -> None:
        """Store that nothing changed, if so, since the report then counts the state as checked."""
        if self._last:
            self.state.require_content()
            if not self._has_entry:
                self._store(_Owner(self._last, self._stored), self._last.end)

    def _store(self, owner: _Owner, at: float) -> None:
        if change := self.state.changes(owner.since, at):
            owner.step.amend(change)
            self._has_entry = True
            self.stamped_at = time.time() if holds_this_second(change) else self.stamped_at
        self._stored = self.state.latest
