"""Let each recorded outgoing call fail, to see that the replica still answers."""

import threading
from collections.abc import Iterator
from dataclasses import replace

from harness.engine.replay import Replay
from harness.engine.replay_hooks import ReplayHooks
from harness.jobs.corpus import Corpus
from harness.model.cassette import Cassette, Exchange
from harness.model.errors import ServiceError
from harness.model.http import Answer
from harness.model.settings import Settings
from harness.model.visible import brief, code
from harness.services.service import Service

_HANG = "hangs"
_JSON = (("Content-Type", "application/json"),)
_FAILURES = {
    "answers 500": Answer(500, (), b"Internal Server Error", "Internal Server Error"),
    "answers garbage": Answer(200, _JSON, b'\xff{"<html>', "OK"),
    _HANG: Answer(504, (), b"", "Gateway Timeout"),
}


class FailingCalls:
    def __init__(self, corpus: Corpus, service: Service, settings: Settings) -> None:
        self._corpus, self._service, self._settings = corpus, service, settings
        self.requests = 0

    def _shortest_ways(self) -> list[tuple[Cassette, Exchange]]:
        """Return each kind of call that each route makes, with the fewest steps up to it."""
        ways: dict[object, tuple[Cassette, Exchange]] = {}
        for entry in self._corpus.entries:
            for length, step in enumerate(entry.cassette.exchanges, 1):
                for call in step.calls:
                    kind = step.request.route, call.about, call.request.route
                    if kind not in ways or length < len(ways[kind][0].exchanges):
                        # Once the one call has failed, the others need not come.
                        calls = (call, *(other for other in step.calls if other.at < call.at))
                        last = replace(step, calls=calls, state=(), watched_state=())
                        steps = (*entry.cassette.exchanges[: length - 1], last)
                        ways[kind] = replace(entry.cassette, exchanges=steps), call
        return list(ways.values())

    def findings(self) -> Iterator[str]:
        for cassette, call in self._shortest_ways():
            for failure in _FAILURES:
                try:
                    self._try(cassette, call, failure)
                except ServiceError as error:
                    asked = code(brief(cassette.exchanges[-1].request.route))
                    called = code(brief(call.request.route))
                    yield f"when the call {called} {failure}, the replica {error}, given {asked}"

    def _try(self, cassette: Cassette, failing: Exchange, failure: str) -> None:
        hooks = _FailingCall(failing, failure)
        run = Replay(cassette, self._settings, self._corpus.variables, self._service, hooks)
        try:
            self.requests += len(list(run))
        finally:
            hooks.over.set()
        self._service.check_alive(self._settings)


class _FailingCall(ReplayHooks):
    def __init__(self, call: Exchange, failure: str) -> None:
        self._call, self._failure, self.over = call, failure, threading.Event()

    def call_answer(self, call: Exchange) -> Answer | None:
        if call is self._call and self._failure == _HANG:
            self.over.wait()
        return _FAILURES[self._failure] if call is self._call else None
