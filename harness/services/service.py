"""Start, await, reset and stop a service that scenarios run against."""

import contextlib
import os
import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import partial
from typing import TYPE_CHECKING

from harness.model.errors import InputError, ServiceError
from harness.model.http import Answer, Request
from harness.model.reset import RESTART
from harness.model.settings import OLD_SERVICE, REPLICA, Settings
from harness.secrets.configured import exported_secrets
from harness.secrets.vault import Vault
from harness.services import fallback, service_log
from harness.services.adapter import Adapter
from harness.services.app_loader import WSGI
from harness.services.launch import Started, start
from harness.services.process import environment
from harness.services.side_effects import SideEffects, take_turns
from harness.storage.settings import filled, replica_variables, variables_of
from harness.transports import endpoint
from harness.transports.dispatcher import Dispatcher
from harness.transports.endpoint import (
    BAD_ADDRESS,
    ONLY_HTTP2,
    Endpoint,
    KeepAliveState,
    is_readable,
)
from harness.transports.http1.connection import Connection
from harness.transports.http1.pool import in_either_version
from harness.transports.http1.together import Held
from harness.transports.transport import Sender, TransportContext, connect

if TYPE_CHECKING:
    from harness.services.debugger import Debugger

_START_ATTEMPTS = 2
_LAST_WORDS = 0.05  # seconds for which a log may lag behind what happened
_NO_SUCH_ROUTE = (404, 405, 501)


def control_request(line: str, settings: Settings, variables: Mapping[str, str]) -> Request:
    """Build the request for the reset or the health check from its setting."""
    method, _, target = line.partition(" ")
    target = filled(target, variables)
    headers = tuple((name, filled(value, variables)) for name, value in settings.headers.items())
    return Request(method, target, headers)


class Service(contextlib.AbstractContextManager["Service"]):
    """Runs the replica, with its `fallback` beside it where only some routes are migrated."""

    def __init__(
        self,
        settings: Settings,
        side: str = REPLICA,
        *,
        beside: "Service | None" = None,
        pay: Callable[[], object] | None = None,
        debugger: "Debugger | None" = None,
        reconnects: bool = False,
    ) -> None:
        """`beside` is the replica whose fallback this is. `pay` precedes each request to one.

        With `reconnects`, stray bytes after one scenario cannot spoil the reset for the next.
        """
        if not settings.replica:
            raise InputError(
                "no replica is named. Pass --replica=module:app, --replica=http://host:port or "
                "--replica-command='CMD {port}', or set `app`, `url` or `command` in the settings."
            )
        if settings.url and settings.reset == RESTART:
            raise InputError(
                'reset = "restart" needs a replica that the harness starts, not a URL. '
                'Use --replica-command, or reset = "POST /path".'
            )
        if settings.command and "{port}" not in settings.command:
            raise InputError("the command must hold {port}, where the port to listen on goes.")
        self._settings, self._who = settings, OLD_SERVICE if beside else side
        self._pay, self._debugger = pay if beside else None, debugger
        self._reconnects = reconnects
        started = not (settings.url or (settings.has_fallback and settings.fallback.url))
        self.side_effects: SideEffects = (
            beside.side_effects if beside else SideEffects(settings, side, started=started)
        )
        self._variables = variables_of(settings)
        self.adapter = Adapter(settings.replica_side, self._variables)
        self._keep_alive, strict = KeepAliveState(), self._who == REPLICA
        self._context = TransportContext(settings.tls, strict, self._keep_alive, settings.proto)
        self._others: Dispatcher | None = None  # for what is not plain HTTP/1.1
        self._sender: Sender = self._connect(settings.url or "http://127.0.0.1")
        self._log_start = 0  # where the log stood before the latest request, or pipeline
        self.fallback: Service | None = None
        if settings.has_fallback:
            old = fallback.settings_for(settings)
            self.fallback = Service(old, beside=self, pay=pay or fallback.quota_for(old))
        self._started: Started | None = None
        self._spare: Started | None = None  # for the next scenario
        self._ready = self._used = False
        self._pipelining: Connection | None = None  # the sender, if our own WSGI worker listens
        self._failed_starts: list[ServiceError] = []
        self._failed_post: ServiceError | None = None

    def _connect(self, url: str) -> Sender:
        sender = connect(url, self._context)
        if isinstance(sender, Connection):
            sender.endpoint.host = self._settings.replica_side.host or sender.endpoint.host
            sender.paused_until = self._debugger.paused_until if self._debugger else float
            self._others = Dispatcher(sender.endpoint, self._context)
        return sender

    @property
    def origin(self) -> str:
        """Return the address by which the service knows itself."""
        host, origin = self._settings.replica_side.host, self._sender.origin
        return f"{origin.partition('://')[0]}://{host}" if host else origin

    def serving(self, request: Request, settings: Settings) -> "Service":
        """Return the side that this recorded request goes to."""
        if settings.is_migrated(request):
            return self
        if not self.fallback:
            raise InputError(
                f"`{request.route}` is not migrated. Name the old service as fallback."
            )
        return self.fallback

    @property
    def endpoint(self) -> Endpoint:
        """Return the address for a proxy's own connections, which speak only HTTP/1.1."""
        if not isinstance(self._sender, Connection):
            raise InputError(BAD_ADDRESS)
        return self._sender.endpoint

    def launch(self) -> None:
        """Start it, without waiting."""
        if not (self._started or self._settings.url):
            self._started, self._spare = self._spare or self._start(), None
            self._sender = self._connect(f"http://127.0.0.1:{self._started.port}")

    def _start(self) -> Started:
        settings = self._settings
        env = environment(replica_variables(settings) | self.side_effects.variables())
        env |= self._debugger.variables(env) if self._debugger else {}
        return start(settings, env)

    def is_booting(self) -> bool:
        signal = self._started.signal if self._started else -1
        return signal >= 0 and not self._ready and not is_readable(signal, 0)

    def make_ready(self) -> None:
        if self._ready:
            return
        if len(self._failed_starts) >= _START_ATTEMPTS:
            raise self._failed_starts[-1]
        self.launch()
        try:
            self._await(time.monotonic() + self._settings.patience)
        except ServiceError as error:
            self._failed_starts.append(self._give_up(error))
            raise error from None
        self._failed_starts.clear()
        self._ready = True

    def _await(self, deadline: float) -> None:
        settings = self._settings
        probe = Request("GET", "/")
        if settings.health:
            probe = control_request(settings.health, settings, self._variables)
        problem, is_loaded = "is still loading", False
        paused_until = self._debugger.paused_until if self._debugger else float
        while (left := max(deadline, paused_until() + settings.patience) - time.monotonic()) > 0:
            if self._started and (status := self._started.process.exit_status()) is not None:
                raise ServiceError("start", f"did not start: it exited with status {status}")
            if self._started and settings.app and not is_loaded:
                if not is_readable(self._started.signal, min(left, 0.02)):
                    continue
                said = os.read(self._started.signal, 1)
                is_loaded = bool(said)
                if said == WSGI and isinstance(self._sender, Connection) and not self.adapter:
                    self._pipelining = None if settings.threads else self._sender
            if is_loaded and not settings.health:
                return
            try:
                if settings.url and not settings.health:
                    if isinstance(self._sender, Connection):  # a request might change its state
                        self.endpoint.connect(left).close()
                    return
                answer = (self._send if settings.health else self._sender.send)(probe, left)
            except ServiceError as error:
                if error.kind == "untrusted":
                    raise
                if error.kind == ONLY_HTTP2:  # a gRPC server would never answer a GET
                    return
                problem = "gave no answer" if error.kind == "timeout" else str(error)
            else:
                if not settings.health or answer.status < 300:
                    return
                problem = f"answers {answer.status} to `{settings.health}`"
            time.sleep(0.01)
        raise ServiceError(
            "start",
            f"was not ready within {settings.patience:g} s: it {problem}. "
            "If it needs longer, set `start_timeout`",
        )

    def _give_up(self, error: ServiceError) -> ServiceError:
        """Attach the log, and see that the next scenario gets a fresh process."""
        error.who = self._who
        if self._started:
            if error.kind in ("died", "unreachable"):
                time.sleep(_LAST_WORDS)
            error.log = self._without_secrets(self._started.process.log())
        self.stop(gently=False)
        return error

    def _without_secrets(self, log: str) -> str:
        known = self._variables | replica_variables(self._settings)
        return Vault(exported_secrets(known)).scrub_text(log)

    def log_of(self, request: Request) -> str:
        """Return what it has logged for this request, which is the latest one."""
        if not self._started:
            return ""
        time.sleep(_LAST_WORDS / 2)
        text = self._started.process.log_since(self._log_start)
        own = service_log.of_request(text, request if self._pipelining else None)
        return self._without_secrets(service_log.shortened(own))

    @contextlib.contextmanager
    def scenario(self, settings: Settings) -> Iterator[None]:
        with self._exclusive(), self.side_effects.scenario(settings):
            sides = [self.fallback, self] if self.fallback else [self]
            for side in sides:
                side._prepare(settings)
            if settings.reset.request:
                self._reset_by_request(sides, settings)
            yield

    def _prepare(self, settings: Settings) -> None:
        is_ahead = self._pipelining and self._pipelining.is_ahead
        has_died = self._used and self._started and self._started.process.exit_status() is not None
        if (settings.reset == RESTART and self._used) or is_ahead or has_died:
            self.stop()
        elif self._reconnects:
            self._sender.close()
        self.make_ready()
        self._end_streams()
        self._used, self._failed_post = True, None
        if settings.reset == RESTART and self._settings.own_state and not self._spare:
            self._spare = self._start()

    @staticmethod
    def _reset_by_request(sides: "list[Service]", settings: Settings) -> None:
        """Send it to each side. One of two may lack that route, since they share their data."""
        reset = settings.reset.request
        statuses = {side: side._status_of(reset, settings) for side in sides}
        is_done = min(statuses.values()) < 300
        for side, status in statuses.items():
            if status >= 300 and not (is_done and status in _NO_SUCH_ROUTE):
                message = f"refused the reset: `{reset}` got {status}. "
                advice = "Check the `reset` and `headers` settings"
                raise side._give_up(ServiceError("reset", message + advice))

    def _exclusive(self) -> contextlib.AbstractContextManager[object]:
        """Lock a service given by URL: it has one state, so its users here take turns."""
        if not self._settings.url:
            return contextlib.nullcontext()
        host, port = endpoint.address_of(self._sender.origin)
        return take_turns(f"{host}-{port}")

    @property
    def can_post(self) -> bool:
        """Tell whether a request may be written early. A started one's log must keep in step."""
        is_direct = isinstance(self._sender, Connection) and not (self.adapter or self._pay)
        return bool(self._settings.url) and is_direct

    def post(self, request: Request, timeout: float) -> None:
        """Write the request whose `send` comes next. If that fails, `send` raises the error."""
        if isinstance(self._sender, Connection) and not self._keep_alive.only_http2:
            try:
                self._sender.post(request, timeout)
            except ServiceError as error:
                if error.kind != ONLY_HTTP2:  # in which case `send` changes the version
                    self._failed_post = error

    def announce(self, requests: Iterable[Request]) -> None:
        """Name the requests that are sent next. None may depend on an earlier one's answer."""
        if self._pipelining:
            self._pipelining.announce(requests)

    def send(self, request: Request, timeout: float) -> Answer:
        if self._pay:
            self._pay()
        if self._started and not (self._pipelining and self._pipelining.has_posted(request)):
            self._log_start = self._started.process.log_size()
        if error := self._failed_post:
            self._failed_post = None
            raise self._give_up(error)
        try:
            if not self.adapter:
                return self._send(request, timeout)
            answer = self._send(self.adapter.request(request), timeout)
            return self.adapter.answer(answer, self.origin)
        except ServiceError as error:
            raise self._give_up(error) from None

    def _send(self, request: Request, timeout: float) -> Answer:
        if (others := self._others) is None:
            return self._sender.send(request, timeout)
        return in_either_version(
            others.endpoint,
            lambda: (others if others.takes(request) else self._sender).send(request, timeout),
        )

    def hold(self, request: Request, timeout: float) -> Held:
        """Send all of a request but its last byte, on a connection of its own."""
        if self._pay:
            self._pay()
        held = Held(
            self.endpoint, self.adapter.request(request) if self.adapter else request, timeout
        )
        held.adapt = partial(self.adapter.answer, origin=self.origin) if self.adapter else None
        return held

    def check_alive(self, settings: Settings) -> None:
        if self._started and (status := self._started.process.exit_status()) is not None:
            raise self._give_up(ServiceError("died", f"exited with status {status}"))
        if settings.health and (status := self._status_of(settings.health, settings)) >= 300:
            message = f"now answers {status} to `{settings.health}`"
            raise self._give_up(ServiceError("died", message))

    def _status_of(self, line: str, settings: Settings) -> int:
        return self.send(control_request(line, settings, self._variables), settings.timeout).status

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self.stop()
        if self._spare:
            self._spare.stop(gently=not self._settings.app)
        self._spare = None
        if self.fallback:
            self.fallback.close()
        self.side_effects.close()

    def start_over(self) -> None:
        """Stop the replica, since its code has changed. Its fallback stays up."""
        self.stop()
        if self._spare:
            self._spare.stop(gently=False)
        self._spare, self._failed_starts = None, []

    def _end_streams(self) -> None:
        if self._others:
            self._others.end_scenario()

    def stop(self, *, gently: bool = True) -> None:
        self._sender.close()
        self._end_streams()
        self._keep_alive.stop_watching()
        if self._started:
            self._started.stop(gently=gently and not self._settings.app)
        self._started = self._pipelining = None
        self._ready = self._used = False
