"""Send requests over HTTP/2, with TLS or with prior knowledge, and never one twice."""

import threading
import time
from dataclasses import replace

from harness.model.errors import ServiceError
from harness.model.http import Answer, Request, has_body, header
from harness.transports.endpoint import Endpoint
from harness.transports.http1 import wire
from harness.transports.http1.connection import Connection, OnInterim
from harness.transports.http2 import headers
from harness.transports.http2.session import Session, Stream

_IDLE = 0.9  # seconds, as for HTTP/1.1


class Streams:
    """Opens streams to one server, on as few connections as it allows."""

    def __init__(self, endpoint: Endpoint) -> None:
        self.endpoint, self._lock = endpoint, threading.Lock()
        self._sessions: list[Session] = []

    def open(self, request: Request, timeout: float, *, end: bool) -> Stream:
        endpoint = self.endpoint
        with self._lock:
            for each in list(self._sessions):
                if not each.streams and (each.is_ending or time.monotonic() > each.used_at + _IDLE):
                    each.socket.close()
                    self._sessions.remove(each)
            if not (session := next((each for each in self._sessions if each.has_room), None)):
                session = Session(endpoint.connect(timeout, http2=True))
                self._sessions.append(session)
                threading.Thread(target=session.run, daemon=True).start()
            return session.open(headers.head_of(request, endpoint.origin, endpoint.host), end=end)

    def close(self) -> None:
        while self._sessions:
            self._sessions.pop().socket.close()


class Http2Connection(Connection):
    """Does one exchange at a time, as its base class does over HTTP/1.1."""

    def __init__(self, endpoint: Endpoint) -> None:
        super().__init__(endpoint, strict=False)
        self._streams = Streams(endpoint)
        self._stream: Stream | None = None

    def close(self) -> None:
        self._streams.close()

    def begin(self, request: Request, timeout: float, on_interim: OnInterim = None) -> Answer:
        deadline, trailers = time.monotonic() + timeout, headers.trailers_in(request.headers)
        if request.rest:
            request = replace(request, body=b"".join(request.rest))
        self.body, self._received = wire.Body(), 0
        stream = self._stream = self._streams.open(
            request, timeout, end=not (request.body or trailers)
        )
        if request.body and not stream.write(request.body, timeout, end=not trailers):
            raise self.late(timeout)
        if trailers:
            stream.send_headers(trailers, end=True)
        if (head := stream.wait_for_head(deadline - time.monotonic())) is None:
            self.close()
            raise self.late(timeout)
        answer = headers.answer_of(head)
        length = header(answer.headers, "content-length")
        if length.isascii() and length.isdigit() and has_body(request.method, answer.status):
            self.body.length = int(length)
        self._note_end()
        return answer

    def read(self, seconds: float) -> bytes:
        assert self._stream
        try:
            piece = self._stream.read(seconds)
        except ServiceError:
            self.close()
            raise
        self._received += len(piece)
        self._note_end()
        return piece

    def _note_end(self) -> None:
        if self._stream and self._stream.ended:
            self.body.ended, self.body.trailers = True, headers.as_trailers(self._stream.trailers)
            self._stream.close()
