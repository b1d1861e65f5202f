"""Share HTTP/1.1 connections to one server among several threads."""

from harness.model.http import Answer, Request
from harness.transports.endpoint import Endpoint
from harness.transports.http1.connection import Connection


class Pool:
    def __init__(self, endpoint: Endpoint, *, strict: bool) -> None:
        self.endpoint, self._strict = endpoint, strict
        self._idle: list[Connection] = []

    def take(self) -> Connection:
        try:
            return self._idle.pop()
        except IndexError:
            return Connection(self.endpoint, strict=self._strict)

    def give_back(self, connection: Connection) -> None:
        if not connection.ended:
            connection.close()
        self._idle.append(connection)

    def send(self, request: Request, timeout: float) -> Answer:
        connection = self.take()
        try:
            return connection.send(request, timeout)
        finally:
            self.give_back(connection)

    def close(self) -> None:
        while self._idle:
            self._idle.pop().close()
        self.endpoint.keep_alive.stop_watching()
