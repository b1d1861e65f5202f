"""Replay the steps of streams that stay open: what WebSockets, events and gRPC have in common."""

import time
from abc import ABC, abstractmethod
from typing import Protocol

from harness.model import streams
from harness.model.http import RECEIVE, Answer, Request
from harness.model.streams import CLOSE, DONE, LEAVE, MESSAGE, NOTHING, SEND

QUIET = 0.15  # seconds for which a stream must bring nothing more, before it is closed or left
_AFTER_A_MISS = 0.5  # seconds to wait for a message, once one has failed to come
_NOTHING = Answer(200, ((MESSAGE, NOTHING),))


class OpenStream(Protocol):
    def send(self, request: Request, timeout: float) -> None:
        """Send the message that is this step's body."""

    def finish(self, request: Request) -> None:
        """Say that no more messages will be sent."""

    def receive(self, seconds: float) -> Answer | None:
        """Return the next message, or the stream's end; None if nothing came in time."""

    def close(self) -> None: ...


class StreamSender(ABC):
    origin = ""

    def __init__(self) -> None:
        self._open: dict[str, OpenStream] = {}
        self._missed: set[str] = set()

    @abstractmethod
    def open(self, request: Request, timeout: float) -> tuple[Answer, OpenStream | None]:
        """Return the answer to the opening step, and the stream unless it was refused."""

    def send(self, request: Request, timeout: float) -> Answer:
        name = streams.stream_of(request)
        if streams.is_opening(request):
            answer, opened = self.open(request, timeout)
            self._open |= {name: opened} if opened else {}
            return answer
        if (stream := self._open.get(name)) is None:
            return _NOTHING
        if request.method == SEND:
            stream.send(request, timeout)
            return DONE
        if request.method == RECEIVE:
            patience = min(timeout, _AFTER_A_MISS) if name in self._missed else timeout
            if (message := stream.receive(patience)) is None:
                self._missed.add(name)
            return message or _NOTHING
        return self._end(name, request)

    def _end(self, name: str, request: Request) -> Answer:
        """Close or leave a stream. Whatever it still brings is one message too many."""
        stream, is_endless = self._open[name], request.intake is not None
        # After a gRPC client's last message, the answers to the earlier ones may still be due.
        may_be_due = request.method == CLOSE and streams.is_grpc(request)
        extra = None if is_endless or may_be_due else stream.receive(QUIET)
        if request.method == LEAVE:
            self._open.pop(name).close()
        else:
            stream.finish(request)
        return extra or DONE

    def close(self) -> None:
        self._missed.clear()
        while self._open:
            self._open.popitem()[1].close()


def seconds_left(deadline: float) -> float:
    return max(deadline - time.monotonic(), 0)
