"""Note what happens on a stream, as the steps that a cassette would hold for it."""

import itertools
import threading
import time
from collections.abc import Callable
from dataclasses import replace

from harness.model.cassette import CUT, Exchange
from harness.model.http import RECEIVE, Answer, Headers, Request
from harness.model.streams import CLOSE, DONE, LEAVE, PROTOBUF, STREAM, WEBSOCKET

MOST_STEPS = 10_000
_LINGER = 0.4  # seconds for which the oracle is still heard, once the client has gone
_numbers = itertools.count(1)


class Conversation:
    """Gathers steps until it `begins`, and from then on hands each to a function at once."""

    def __init__(self, kind: str, opening: Exchange) -> None:
        request, self._origin, self._lock = opening.request, opening.origin, threading.RLock()
        marker = STREAM, f"{kind} {next(_numbers)}"
        self._kind, self._path, self._awaits_its_close = kind, request.path, False
        self._markers = (marker, *(pair for pair in request.headers if pair[0] == PROTOBUF))
        self._steps = [
            replace(opening, request=replace(request, headers=(*request.headers, marker)))
        ]
        self._keep: Callable[[Exchange], object] | None = None
        self.at, self.length, self.received, self.is_over = opening.at, 1, 0, False
        self.is_wanted = threading.Event()  # another step follows, so it is no single exchange
        self.has_begun = threading.Event()

    def begin(self, keep: Callable[[Exchange], object]) -> None:
        with self._lock:
            self._keep = keep
            while self._steps:
                keep(self._steps.pop(0))
        self.has_begun.set()

    def _add(
        self, method: str, headers: Headers, body: bytes, answer: Answer, fidelity: str = "bytes"
    ) -> None:
        request = Request(method, self._path, self._markers + headers, body)
        step = Exchange(request, answer, self._origin, "", fidelity, True, at=time.time())
        with self._lock:
            if not self.is_over:
                (self._keep or self._steps.append)(step)
                self.length += 1
                if self.length == MOST_STEPS:
                    self.leave(is_endless=True)

    def note_sent(self, method: str, headers: Headers = (), body: bytes = b"") -> None:
        self._add(method, headers, body, DONE)
        self._awaits_its_close = method == CLOSE and self._kind == WEBSOCKET

    def note_received(self, message: Answer, *, is_last: bool = False) -> None:
        self._add(RECEIVE, (), b"", message)
        self.received += 1
        self.is_over |= is_last

    def is_endless(self, listen: Callable[[float], object] = time.sleep) -> bool:
        """Listen for a moment, and tell whether messages keep coming though nobody asks."""
        before = self.received
        listen(0 if self.is_over else _LINGER)
        return self.received > before + 1

    def leave(self, *, is_endless: bool = False) -> None:
        """End it from the client's side. After an endless one, what would follow is not checked."""
        with self._lock:
            if not self._awaits_its_close:  # which a replay would take for one message too many
                self._add(LEAVE, (), b"", DONE, CUT if is_endless else "bytes")
            self.is_over = True
