"""Make requests overlap: send each but for its last byte, and then release those at once."""

import time
from collections.abc import Callable, Sequence

from harness.model.errors import ServiceError
from harness.model.http import Answer, Request
from harness.transports.endpoint import Endpoint
from harness.transports.http1.connection import Connection

_ARRIVAL = 0.002  # seconds in which the server takes the connections and reads what has come


class Held:
    """A request whose last byte has not been sent."""

    def __init__(self, endpoint: Endpoint, request: Request, timeout: float) -> None:
        self._connection, self._request = Connection(endpoint, strict=False), request
        self.adapt: Callable[[Answer], Answer] | None = None
        self._connection.post(request, timeout, hold=True)
        self.release, self.close = self._connection.release, self._connection.close

    def answer(self, timeout: float) -> Answer | ServiceError:
        try:
            answer = self._connection.send(self._request, timeout)
        except ServiceError as error:
            return error
        finally:
            self.close()
        return self.adapt(answer) if self.adapt else answer


def release(
    held: Sequence[Held], delays: Sequence[float], timeout: float
) -> list[Answer | ServiceError]:
    """Complete each request after its delay in seconds, and return how each was answered."""
    start = time.perf_counter() + _ARRIVAL
    for at in sorted(range(len(held)), key=delays.__getitem__):
        if (left := start + delays[at] - time.perf_counter()) > 0:
            time.sleep(left)
        held[at].release()
    deadline = time.perf_counter() + timeout
    return [each.answer(max(deadline - time.perf_counter(), timeout / 10)) for each in held]
