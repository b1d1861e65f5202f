"""The one sender to an oracle: every request is paced, counted and paid for here."""

import contextlib
import threading
import time
from collections.abc import Callable, Iterator
from dataclasses import replace
from email.utils import parsedate_to_datetime

from harness.model.errors import BudgetSpentError, InputError, OracleError, ServiceError
from harness.model.http import Answer, Request, header, to_wire
from harness.model.reset import NO_RESET, RESTART
from harness.model.settings import ORACLE, Refusal, Settings
from harness.net.connection import Connection
from harness.net.quota import LONGEST_WAIT, Quota
from harness.net.service import Service, control_request
from harness.net.surroundings import Surroundings
from harness.store.settings import variables_of

_ATTEMPTS = 4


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
    return (
        refusal != Refusal()
        and refusal.status in (0, answer.status)
        and (
            not name
            or any(k.lower() == name.lower() and value.strip() in v for k, v in answer.headers)
        )
        and to_wire(refusal.body).encode("latin-1") in answer.body
    )


def retry_after(answer: Answer) -> float | None:
    value = header(answer.headers, "retry-after").strip()
    try:
        if value.replace(".", "", 1).isdigit():
            return min(float(value), 86_400)
        return min(max(parsedate_to_datetime(value).timestamp() - time.time(), 0), 86_400)
    except ValueError:
        return None


class Oracle(contextlib.AbstractContextManager["Oracle"]):
    """`upstream` is a URL; or, with `command`, an original that we start and can restart."""

    def __init__(
        self, upstream: str, settings: Settings, budget: int | None = None, *, command: bool = False
    ) -> None:
        self.spent, self.budget = 0, budget
        self.on_request: Callable[[], object] = lambda: None
        self._refusal = settings.refusal
        self._counting = threading.Lock()
        self._idle: list[Connection] = []
        self._service = None
        if command:
            own = replace(settings, app="", url="", command=upstream, env={})
            self._service = Service(own, ORACLE)
        self.surroundings = (
            self._service.surroundings
            if self._service
            else Surroundings(settings, ORACLE, started=False)
        )
        self._url = "http://127.0.0.1" if command else upstream
        connection = Connection(self._url)
        self._origin = connection.origin
        self.quota = Quota(connection.address, settings.rate, settings.daily)

    @property
    def origin(self) -> str:
        return self._service.origin if self._service else self._origin

    @property
    def left(self) -> int:
        return 10**9 if self.budget is None else self.budget - self.spent

    def can_reset(self, settings: Settings) -> bool:
        return bool(self._service) if settings.reset == RESTART else settings.reset != NO_RESET

    def start_afresh(self) -> None:
        """A new process for the next scenario, if the process is ours."""
        if self._service:
            self._service.stop()

    @contextlib.contextmanager
    def scenario(self, settings: Settings) -> Iterator[None]:
        with contextlib.ExitStack() as stack:
            # A reset by request is paid for, so we send it ourselves.
            own = replace(settings, reset=NO_RESET) if settings.reset.request else settings
            try:
                stack.enter_context((self._service or self.surroundings).scenario(own))
            except ServiceError as error:
                raise OracleError(f"the oracle {error}. {error.log[-300:]}") from None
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
        """A refused request never reached the service, so only such a one is sent again."""
        for attempt in range(_ATTEMPTS):
            self._pay()
            answer = self._transmit(request, timeout)
            refused, wait = is_refusal(self._refusal, answer), retry_after(answer)
            if not refused:
                if answer.status == 429 and wait:
                    self.quota.hold(min(wait, LONGEST_WAIT))
                return answer
            self.quota.hold(0.25 * 2**attempt if wait is None else wait)
            if wait and wait > LONGEST_WAIT:
                break
        raise ThrottledError(answer)

    def _pay(self) -> None:
        with self._counting:
            if self.left <= 0:
                raise BudgetSpentError(f"the budget of {self.budget} requests is spent.")
            self.quota.take()
            self.spent += 1
        self.on_request()

    def _transmit(self, request: Request, timeout: float) -> Answer:
        try:
            if self._service:
                return self._service.send(request, timeout)
            with self._counting:
                connection = self._idle.pop() if self._idle else Connection(self._url)
            answer = connection.send(request, timeout)
        except ServiceError as error:
            raise UnansweredError(error) from None
        self._idle.append(connection)
        return answer

    def __exit__(self, *_: object) -> None:
        for connection in self._idle:
            connection.close()
        self.surroundings.close()
        if self._service:
            self._service.stop()


class UnansweredError(OracleError):
    def __init__(self, error: ServiceError) -> None:
        super().__init__(f"the oracle is unreachable: it {error}. Check --upstream and `timeout`.")
        self.kind = error.kind
