"""A WSGI or ASGI app in this process, as a target."""

import contextlib
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

from harness.model.errors import ServiceError
from harness.model.http import Answer, Request
from harness.model.settings import Settings
from harness.services.app_loader import is_asgi
from harness.services.service import control_request
from harness.services.side_effects import SideEffects
from harness.storage.settings import variables_of
from harness.transports import wsgi
from harness.transports.asgi import AsgiCaller


class InProcess:
    """`load` imports the app anew: for each scenario, unless a request or a command resets it."""

    origin = f"http://{wsgi.HOST}"

    def __init__(self, load: Callable[[], Any], side_effects: SideEffects | None = None) -> None:
        self.side_effects = side_effects
        self._load = load
        self._app: Callable[[Request], Answer] | None = None
        self._used = False
        self._resets: dict[Settings, Request] = {}
        self.around: Callable[[], contextlib.AbstractContextManager[object]] = (
            contextlib.nullcontext
        )

    def start(self) -> None:
        if isinstance(self._app, AsgiCaller):
            self._app.close()
        app, self._used = self._load(), False
        self._app = AsgiCaller(app, wsgi.HOST) if is_asgi(app) else partial(wsgi.call, app)

    @contextlib.contextmanager
    def scenario(self, settings: Settings) -> Iterator[None]:
        with (
            self.side_effects.scenario(settings) if self.side_effects else contextlib.nullcontext()
        ):
            self._reset(settings)
            yield

    def _reset(self, settings: Settings) -> None:
        resets_itself = settings.reset.request or settings.reset.command
        if self._app is None or (self._used and not resets_itself):
            self.start()
        self._used = True
        if settings.reset.request:
            if settings not in self._resets:
                self._resets[settings] = control_request(
                    settings.reset.request, settings, variables_of(settings)
                )
            if (status := self.send(self._resets[settings], settings.timeout).status) >= 300:
                raise ServiceError("reset", f"refused the reset with {status}")

    def send(self, request: Request, timeout: float) -> Answer:
        assert self._app
        with self.around():
            try:
                return self._app(request)
            except Exception:
                return Answer(500)  # as a server answers for an app that raises
