"""Send requests to the oracle, within its rate limit and the budget. Nothing else may."""

import contextlib
import itertools
import threading
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from email.utils import parsedate_to_datetime
from functools import partial
from typing import TypeVar

from harness.formats.body_limit import is_event_stream
from harness.model import streams
from harness.model.errors import BudgetSpentError, InputError, OracleError, ServiceError
from harness.model.http import Answer, Request, header, to_wire
from harness.model.reset import NO_RESET, RESTART
from harness.model.settings import ORACLE, Refusal, Settings, Side
from harness.services.quota import LONGEST_WAIT, Quota
from harness.services.service import Service, control_request
from harness.services.side_effects import SideEffects
from harness.storage.settings import variables_of
from harness.transports.dispatcher import Dispatcher
from harness.transports.endpoint import NEVER_SENT, Endpoint
from harness.transports.http1.connection import SWITCHING, Connection, OnInterim
from harness.transports.http1.pool import Pool, in_either_version
from harness.transports.http1.together import Held
from harness.transports.transport import TransportContext

T = TypeVar("T")
_ATTEMPTS = 4
_MOMENT, _AT_ONCE = 0.05, 2**20  # seconds and bytes within which an answer counts as whole


class ThrottledError(OracleError):
    def __init__(self, answer: Answer) -> None:
        super().__init__(
            "the oracle is throttled: its gateway keeps answering "
            f"{answer.status}. Lower --rate, or "
            "try later. If that is the service's own answer, say how to tell with `refusal`."
        )
        self.answer = answer


def is_refusal(refusal: Refusal, answer: Answer) -> bool:
    name, _, value = refusal.header.partition(":")
    if refusal == Refusal() or refusal.status not in (0, answer.status):
        return False
    has_header = any(k.lower() == name.lower() and value.strip() in v for k, v in answer.headers)
    return (has_header or not name) and to_wire(refusal.body).encode("latin-1") in answer.body


def retry_after(answer: Answer) -> float | None:
    value = header(answer.headers, "retry-after").strip()
    try:
        if value.replace(".", "", 1).isdigit():
            return min(float(value), 86_400)
        return min(max(parsedate_to_datetime(value).timestamp() - time.time(), 0), 86_400)
    except ValueError:
        return None


@dataclass(slots=True)
class Incoming:
    """An answer that has begun. Unless it is `whole`, read the rest, and then `release`."""

    at: float
    head: Answer
    start: bytes
    whole: Answer | None
    connection: Connection
    pool: Pool

    def release(self) -> None:
        self.pool.give_back(self.connection)


class Oracle(contextlib.AbstractContextManager["Oracle"]):
    """Reaches the oracle at the URL `upstream`; or, with `command`, starts it by that command."""

    def __init__(
        self,
        upstream: str,
        settings: Settings,
        budget: int | None = None,
        *,
        command: bool = False,
        progress: Callable[[Quota], object] = lambda _: None,
    ) -> None:
        self.spent, self.budget = 0, budget
        self._refusal, self._progress = settings.refusal, progress
        self._counting = threading.Lock()
        own = replace(settings, app="", url="", command=upstream, env={})
        own = replace(own, migrated=None, replica_side=Side())
        self._service = Service(own, ORACLE) if command else None
        if self._service:
            self.side_effects = self._service.side_effects
        else:
            self.side_effects = SideEffects(settings, ORACLE, started=False)
        endpoint = Endpoint("http://127.0.0.1" if command else upstream, settings.tls)
        self._pool = Pool(endpoint, strict=False)
        self.quota = Quota(endpoint.address, settings.rate, settings.daily)
        self.is_counted = True
        self._others = Dispatcher(
            endpoint, TransportContext(settings.tls, False, None, settings.proto)
        )

    @property
    def origin(self) -> str:
        return self.endpoint.origin

    @property
    def endpoint(self) -> Endpoint:
        return self._service.endpoint if self._service else self._pool.endpoint

    @property
    def left(self) -> int:
        return 10**9 if self.budget is None else self.budget - self.spent

    def can_reset(self, settings: Settings) -> bool:
        return bool(self._service) if settings.reset == RESTART else settings.reset != NO_RESET

    def start_afresh(self) -> None:
        """Give the next scenario a new process, if the harness started this one."""
        if self._service:
            self._service.stop()

    @contextlib.contextmanager
    def scenario(self, settings: Settings) -> Iterator[None]:
        with contextlib.ExitStack() as stack:
            # A reset by request is paid for, so we send it ourselves.
            own = replace(settings, reset=NO_RESET) if settings.reset.request else settings
            own = replace(own, own_state=False)  # that is said of the replica
            try:
                stack.enter_context((self._service or self.side_effects).scenario(own))
            except ServiceError as error:
                raise OracleError(f"the oracle {error}. {error.log[-300:]}") from None
            self._others.end_scenario()
            if settings.reset.request:
                self._reset(settings)
            yield

    def _reset(self, settings: Settings) -> None:
        try:
            request = control_request(settings.reset.request, settings, variables_of(settings))
        except InputError as error:
            raise InputError(f"for the reset, {error}") from None
        status = self.send(request, settings.timeout).status
        if status >= 300:
            why = "the token is refused" if status in (401, 403) else "it cannot be reset"
            raise OracleError(
                f"the oracle answers {status} to `{settings.reset.request}`, so {why}. "
                "Check the `reset` and `headers` settings, and the variables that they name."
            )

    def send(self, request: Request, timeout: float) -> Answer:
        if not streams.is_opening(request) and streams.stream_of(request):
            return self._answered(self._send, request, timeout)  # a stream is paid for once
        for attempt in itertools.count():
            answer = self._paid(self._send, request, timeout)
            if not self._is_to_be_repeated(answer, attempt):
                break
        return answer

    def _send(self, request: Request, timeout: float) -> Answer:
        if self._service:
            return self._service.send(request, timeout)
        others = self._others
        return in_either_version(
            others.endpoint,
            lambda: (others.send if others.takes(request) else self._pool.send_once)(
                request, timeout
            ),
        )

    def hold(self, request: Request, timeout: float) -> Held:
        """Send all of a request but its last byte, on a connection of its own."""
        return self._paid(partial(Held, self.endpoint), request, timeout)

    def begin(
        self, request: Request, timeout: float, on_interim: OnInterim, *, retry: bool
    ) -> Incoming:
        """Send a request, and return its answer while that is still arriving."""
        for attempt in itertools.count():
            incoming = self._paid(partial(self._begin, on_interim), request, timeout)
            if not (retry and incoming.whole and self._is_to_be_repeated(incoming.whole, attempt)):
                break
        return incoming

    def _paid(self, send: Callable[[Request, float], T], request: Request, timeout: float) -> T:
        self.pay()
        return self._answered(send, request, timeout)

    @staticmethod
    def _answered(send: Callable[[Request, float], T], request: Request, timeout: float) -> T:
        try:
            return send(request, timeout)
        except ServiceError as error:
            raise UnansweredError(error) from None

    def _begin(self, on_interim: OnInterim, request: Request, timeout: float) -> Incoming:
        if self._pool.endpoint is not self.endpoint:  # it was started anew
            self._pool.close()
            self._pool = Pool(self.endpoint, strict=False)
        pool, at = self._pool, time.time()

        def begin() -> tuple[Connection, Answer]:
            taken = pool.take()
            return taken, taken.begin(request, timeout, on_interim)

        (connection, head), start = in_either_version(pool.endpoint, begin), b""
        is_urgent = connection.body.length is None and is_event_stream(head)
        until = time.monotonic() + (0 if is_urgent else _MOMENT)
        while not connection.ended and len(start) < _AT_ONCE:
            if (left := until - time.monotonic()) <= 0:
                break
            start += connection.read(left)
        incoming = Incoming(at, head, start, None, connection, pool)
        if connection.ended and head.status != SWITCHING:
            headers = head.headers + connection.body.trailers
            incoming.whole = Answer(head.status, headers, start, head.reason)
            incoming.release()
        return incoming

    def _is_to_be_repeated(self, answer: Answer, attempt: int) -> bool:
        """Tell whether the gateway refused the request, which alone is safe to send again."""
        if not is_refusal(self._refusal, answer):
            if answer.status == 429 and (wait := retry_after(answer)):
                self.quota.hold(min(wait, LONGEST_WAIT))
            return False
        wait = retry_after(answer)
        self.quota.hold(0.25 * 2**attempt if wait is None else wait)
        if attempt + 1 == _ATTEMPTS or (wait or 0) > LONGEST_WAIT:
            raise ThrottledError(answer)
        return True

    def pay(self) -> None:
        with self._counting:
            if self.left <= 0:
                raise BudgetSpentError(f"the budget of {self.budget} requests is spent.")
            if self.is_counted:
                self.quota.take()
            self.spent += 1
        self._progress(self.quota)

    def __exit__(self, *_: object) -> None:
        self._pool.close()
        self._others.end_scenario()
        self.quota.close()
        (self._service or self.side_effects).close()


class UnansweredError(OracleError):
    def __init__(self, error: ServiceError) -> None:
        self.kind, self.may_have_acted = error.kind, error.kind not in NEVER_SENT
        super().__init__(f"the oracle is unreachable: it {error}. Check --upstream and `timeout`.")
        self.what = f"the oracle {error}"
