"""Run scenarios against a WSGI or ASGI app in this process, with no server."""

import contextlib
from collections.abc import Callable, Iterator
from typing import Any

from harness.model.errors import InputError, ServiceError
from harness.model.http import Answer, Request
from harness.model.reset import NO_RESET, RESTART
from harness.model.settings import Settings
from harness.model.streams import is_plain
from harness.services.sandbox import time_limit
from harness.services.service import control_request
from harness.services.side_effects import SideEffects
from harness.storage.settings import variables_of
from harness.transports.transport import Sender, TransportContext, connect
from harness.transports.wsgi import ORIGIN


class InProcess:
    """Calls `load` for a new app in each scenario, unless a request or a command resets it."""

    origin = ORIGIN

    def __init__(
        self, load: Callable[[], Any], side_effects: SideEffects | None = None, limit: float = 0
    ) -> None:
        """`limit` is the seconds that a request may take. Give it only inside a sandbox."""
        self.side_effects, self._load, self._limit = side_effects, load, limit
        self._app: Sender | None = None
        self._used = False
        self._resets: dict[Settings, Request] = {}

    def start(self) -> None:
        if self._app:
            self._app.close()
        self._app, self._used = connect(self._load(), TransportContext()), False

    @contextlib.contextmanager
    def scenario(self, settings: Settings) -> Iterator[None]:
        effects = self.side_effects
        with effects.scenario(settings) if effects else contextlib.nullcontext():
            self._reset(settings)
            yield

    def _reset(self, settings: Settings) -> None:
        resets_itself = settings.reset not in (NO_RESET, RESTART)
        if self._app is None or (self._used and not resets_itself):
            self.start()
        self._used = True
        if line := settings.reset.request:
            if settings not in self._resets:
                self._resets[settings] = control_request(line, settings, variables_of(settings))
            if (status := self.send(self._resets[settings], settings.timeout).status) >= 300:
                raise ServiceError("reset", f"refused the reset with {status}")

    def send(self, request: Request, timeout: float) -> Answer:
        assert self._app
        if not is_plain(request):
            raise InputError("this command cannot replay streams. Give it the other cassettes.")
        with time_limit(self._limit) if self._limit else contextlib.nullcontext():
            return self._app.send(request, timeout)
