"""Send mirrored requests to the replica over several connections."""

import contextlib
import select
from collections.abc import Sequence
from dataclasses import replace

from harness.engine.runner import PreparedRequest
from harness.model.http import Answer, Request, header, without
from harness.model.settings import Settings
from harness.services.adapter import Adapter
from harness.transports.dispatcher import Dispatcher
from harness.transports.http1.connection import Connection
from harness.transports.http1.pool import Pool, in_either_version
from harness.transports.transport import TransportContext


def _marked(request: Request, client: str) -> Request:
    """Say that it is mirrored, and add its client's address as a proxy would."""
    chain = ", ".join(filter(None, [header(request.headers, "x-forwarded-for"), client]))
    added = (("X-Harness-Shadow", "1"), ("X-Forwarded-For", chain))
    return replace(request, headers=without(request.headers, "x-forwarded-for") + added)


class ConcurrentTarget:
    """Lets the replica work on several requests at once."""

    side_effects = None

    def __init__(
        self, pool: Pool, origin: str, adapter: Adapter, proto: tuple[str, ...] = ()
    ) -> None:
        self._pool, self.origin, self._adapter = pool, origin, adapter
        self._posted: dict[int, tuple[Connection, Request]] = {}
        self._others = Dispatcher(pool.endpoint, TransportContext(proto=proto))
        self._deferred: dict[int, Request] = {}  # over HTTP/2, they are sent one at a time

    def scenario(self, _settings: Settings) -> contextlib.AbstractContextManager[None]:
        return contextlib.nullcontext()

    def post(self, request: Request, timeout: float, client: str) -> None:
        mirrored = _marked(self._adapter.request(request) if self._adapter else request, client)
        if self._others.takes(mirrored):
            self._deferred[id(request)] = mirrored
            return
        connection = self._pool.take()
        connection.post(mirrored, timeout)
        self._posted[id(request)] = connection, mirrored

    def first_answered(self, waiting: Sequence[PreparedRequest]) -> PreparedRequest:
        """Return the request that is answered first, or the oldest if none is soon."""
        if deferred := [each for each in waiting if id(each.request) in self._deferred]:
            return deferred[0]
        poll, by_socket = (
            select.poll(),
            {self._posted[id(p.request)][0].fileno(): p for p in waiting},
        )
        for fd in by_socket:
            poll.register(fd, select.POLLIN)
        ready = poll.poll(100) if len(waiting) > 1 else ()
        return by_socket[ready[0][0]] if ready else waiting[0]

    def send(self, request: Request, timeout: float) -> Answer:
        connection, mirrored = self._posted.pop(id(request), None) or (
            None,
            self._deferred.pop(id(request)),
        )

        def send() -> Answer:
            if connection is None or self._others.takes(mirrored):
                return self._others.send(mirrored, timeout)
            try:
                return connection.send(mirrored, timeout)
            finally:
                self._pool.give_back(connection)

        answer = in_either_version(self._pool.endpoint, send)
        return self._adapter.answer(answer, self.origin) if self._adapter else answer
