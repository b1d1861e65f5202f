"""A WSGI app in this process, called as gunicorn would call it, with no socket in between."""

import contextlib
import io
from collections.abc import Callable, Iterator
from typing import Any
from urllib.parse import unquote

from harness.formats.intake import Collector
from harness.model.errors import ServiceError
from harness.model.http import Answer, Request, has_body
from harness.model.settings import Settings
from harness.net.service import control_request
from harness.net.surroundings import Surroundings
from harness.store.settings import variables_of

_HOST = "127.0.0.1:8000"
_ENVIRON = {
    "SCRIPT_NAME": "",
    "SERVER_NAME": "127.0.0.1",
    "SERVER_PORT": "8000",
    "SERVER_PROTOCOL": "HTTP/1.1",
    "REMOTE_ADDR": "127.0.0.1",
    "wsgi.version": (1, 0),
    "wsgi.url_scheme": "http",
    "wsgi.multithread": False,
    "wsgi.multiprocess": False,
    "wsgi.run_once": False,
    "wsgi.input_terminated": True,
}


class InProcess:
    """`load` imports the app anew. It is called again for each scenario, unless a
    request resets.
    """

    origin = f"http://{_HOST}"

    def __init__(self, load: Callable[[], Any], surroundings: Surroundings | None = None) -> None:
        self.surroundings = surroundings
        self._load = load
        self._app: Any = None
        self._used = False
        self._resets: dict[Settings, Request] = {}
        self.around: Callable[[], contextlib.AbstractContextManager[object]] = (
            contextlib.nullcontext
        )

    def start(self) -> None:
        self._app, self._used = self._load(), False

    @contextlib.contextmanager
    def scenario(self, settings: Settings) -> Iterator[None]:
        with (
            self.surroundings.scenario(settings) if self.surroundings else contextlib.nullcontext()
        ):
            self._reset(settings)
            yield

    def _reset(self, settings: Settings) -> None:
        if self._app is None or (self._used and not settings.reset.request):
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
        path, _, query = request.target.partition("?")
        environ = _ENVIRON | {
            "REQUEST_METHOD": request.method,
            "RAW_URI": request.target,
            "PATH_INFO": unquote(path, "latin-1"),
            "QUERY_STRING": query,
            "wsgi.input": io.BytesIO(request.body),
            "wsgi.errors": io.StringIO(),
        }
        for name, value in request.headers:
            key = name.upper().replace("-", "_")
            key = key if key == "CONTENT_TYPE" else f"HTTP_{key}"
            if "_" not in name and key != "HTTP_CONTENT_LENGTH":
                value = value.strip(" \t")
                environ[key] = f"{environ[key]},{value}" if key in environ else value
        environ["HTTP_HOST"] = _HOST
        if (
            request.body or request.method in ("POST", "PUT", "PATCH")
        ) and "HTTP_TRANSFER_ENCODING" not in environ:
            environ["CONTENT_LENGTH"] = str(len(request.body))
        with self.around():
            try:
                return self._call(request, environ)
            except Exception:
                return Answer(500)  # as a server answers for an app that raises

    def _call(self, request: Request, environ: dict[str, Any]) -> Answer:
        head: list[Any] = []
        collector = Collector(request.intake)

        def start_response(
            status: str, headers: Any, _error: Any = None
        ) -> Callable[[bytes], None]:
            head[:] = int(status[:3]), tuple(headers)
            return collector.add

        body = self._app(environ, start_response)
        try:
            for piece in body:
                collector.add(piece)
                if collector.has_enough:
                    break
        finally:
            if hasattr(body, "close"):
                body.close()
        content = collector.body() if has_body(request.method, head[0]) else b""
        return Answer(head[0], head[1], content)
