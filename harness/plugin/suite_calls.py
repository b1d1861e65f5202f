"""Forward the oracle's outgoing calls in `--oracle-record`, and keep each under its request."""

import time
from collections.abc import Sequence
from dataclasses import replace

from harness.model.cassette import Exchange
from harness.model.http import NO_ANSWER, Request
from harness.model.settings import Settings
from harness.plugin.interception import Sent
from harness.proxy.record.call_watcher import Answered, CallWatcher
from harness.services.side_effects import SideEffects

_EXTENSIONS = 10  # times `settle`, for calls that keep coming


class SuiteCalls:
    def __init__(self, side_effects: SideEffects, settings: Settings) -> None:
        self._watcher, self._settle = CallWatcher(side_effects, settings), settings.settle
        self._calls: list[Exchange] = []
        # Whose a call is can be told only afterwards, since a test may send requests at once.
        no_step = Exchange(Request("GET", "/"), NO_ANSWER)
        self._watcher.note(Answered(no_step, lambda call: self._calls.append(call)))

    def begin_test(self) -> None:
        self._calls = []

    def give_to(self, sent: Sequence[Sent]) -> None:
        """Wait for late calls, and add each call to the last request that was sent before it."""
        if not (sent and self._watcher.watched):
            return
        for _ in range(_EXTENSIONS):
            time.sleep(self._settle)
            if time.time() - self._watcher.latest_activity >= self._settle:
                break
        ends = [*(each.at for each in sent[1:]), float("inf")]
        for each, end in zip(sent, ends, strict=True):
            if each.exchange:
                calls = tuple(call for call in self._calls if each.at <= call.at < end)
                each.exchange = replace(each.exchange, watched=self._watcher.watched, calls=calls)
