"""Share connections to one server among several threads. They speak HTTP/2 if it takes no other."""

from collections.abc import Callable
from typing import TypeVar

from harness.model.errors import ServiceError
from harness.model.http import Answer, Request
from harness.transports import extras
from harness.transports.endpoint import ONLY_HTTP2, Endpoint
from harness.transports.http1.connection import Connection

T = TypeVar("T")


def in_either_version(endpoint: Endpoint, send: Callable[[], T]) -> T:
    """Send once more if the server speaks only HTTP/2, since it has then understood nothing."""
    try:
        return send()
    except ServiceError as error:
        if error.kind != ONLY_HTTP2:
            raise
    extras.require(extras.GRPC)
    endpoint.keep_alive.only_http2 = True
    return send()


class Pool:
    def __init__(self, endpoint: Endpoint, *, strict: bool) -> None:
        self.endpoint, self._strict = endpoint, strict
        self._idle: list[Connection] = []

    def take(self) -> Connection:
        try:
            return self._idle.pop()
        except IndexError:
            if not self.endpoint.keep_alive.only_http2:
                return Connection(self.endpoint, strict=self._strict)
        from harness.transports.http2.connection import Http2Connection

        return Http2Connection(self.endpoint)

    def give_back(self, connection: Connection) -> None:
        if not connection.ended:
            connection.close()
        self._idle.append(connection)

    def send(self, request: Request, timeout: float) -> Answer:
        return in_either_version(self.endpoint, lambda: self.send_once(request, timeout))

    def send_once(self, request: Request, timeout: float) -> Answer:
        connection = self.take()
        answer = connection.send(request, timeout)  # which closes it if anything goes wrong
        self.give_back(connection)
        return answer

    def close(self) -> None:
        while self._idle:
            self._idle.pop().close()
        self.endpoint.keep_alive.stop_watching()
