"""Read server-sent events one at a time, from a stream that stays open across other steps."""

import re
import time
from collections import deque
from collections.abc import Iterator
from dataclasses import replace

from harness.formats.body_limit import is_event_stream
from harness.model.errors import ServiceError
from harness.model.http import MAX_BODY, Answer, Request, without
from harness.model.streams import A_MESSAGE, MESSAGE, STREAM, THE_END
from harness.transports.endpoint import Endpoint
from harness.transports.http1.connection import Connection
from harness.transports.http1.pool import Pool, in_either_version
from harness.transports.stream_sender import OpenStream, StreamSender, seconds_left

END = Answer(200, ((MESSAGE, THE_END),), b"", "OK")
_EVENT = (MESSAGE, A_MESSAGE), ("Content-Type", "text/event-stream")
_BLANK_LINE = re.compile(rb"\r?\n\r?\n")


class EventReader:
    """Splits bytes into events. A comment only keeps the connection alive, so it is left out."""

    def __init__(self) -> None:
        self._unread = b""

    def feed(self, data: bytes) -> Iterator[Answer]:
        *events, self._unread = _BLANK_LINE.split(self._unread + data)
        if len(self._unread) > MAX_BODY:
            raise ServiceError("too large", f"sent an event of over {MAX_BODY >> 20} MB")
        for event in events:
            if lines := [x for x in event.splitlines() if x and not x.startswith(b":")]:
                yield Answer(200, _EVENT, b"\n".join(lines) + b"\n\n", "OK")


class _Events:
    def __init__(self, connection: Connection) -> None:
        self._connection, self._reader, self._waiting = connection, EventReader(), deque[Answer]()
        self.close = connection.close

    def send(self, request: Request, timeout: float) -> None:
        """Send nothing, since events go one way."""

    def finish(self, request: Request) -> None:
        self.close()

    def receive(self, seconds: float) -> Answer | None:
        deadline = time.monotonic() + seconds
        while not (self._waiting or self._connection.ended) and (left := seconds_left(deadline)):
            self._waiting += self._reader.feed(self._connection.read(left))
        return self._waiting.popleft() if self._waiting else END if self._connection.ended else None


class EventSender(StreamSender):
    def __init__(self, endpoint: Endpoint) -> None:
        super().__init__()
        self._pool = Pool(endpoint, strict=False)

    def open(self, request: Request, timeout: float) -> tuple[Answer, OpenStream | None]:
        plain = replace(request, headers=without(request.headers, STREAM.lower()))

        def begin() -> tuple[Connection, Answer]:
            connection = self._pool.take()
            return connection, connection.begin(plain, timeout)

        connection, head = in_either_version(self._pool.endpoint, begin)
        if is_event_stream(head):
            return head, _Events(connection)
        body = b"" if connection.ended else connection.read(timeout)
        connection.close()
        return replace(head, body=body), None
