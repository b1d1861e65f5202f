"""Call a WSGI app in this process as gunicorn would, with no socket in between."""

import io
from collections.abc import Callable
from typing import Any
from urllib.parse import unquote

from harness.formats.body_limit import BodyCollector
from harness.model.http import Answer, Request, has_body

HOST = "127.0.0.1:8000"
ORIGIN = f"http://{HOST}"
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


def _environ(request: Request) -> dict[str, Any]:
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
    environ["HTTP_HOST"] = HOST
    with_body = request.body or request.method in ("POST", "PUT", "PATCH")
    if with_body and "HTTP_TRANSFER_ENCODING" not in environ:
        environ["CONTENT_LENGTH"] = str(len(request.body))
    return environ


def _call(app: Any, request: Request) -> Answer:
    head: list[Any] = []
    collector = BodyCollector(request.intake)

    def start_response(status: str, headers: Any, _error: Any = None) -> Callable[[bytes], None]:
        head[:] = int(status[:3]), tuple(headers)
        return collector.add

    body = app(_environ(request), start_response)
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


class WsgiSender:
    origin = ORIGIN

    def __init__(self, app: Any) -> None:
        self._app = app

    def send(self, request: Request, timeout: float) -> Answer:
        try:
            return _call(self._app, request)
        except Exception:
            return Answer(500)  # as a server answers for an app that raises

    def close(self) -> None:
        """Do nothing, since WSGI has no shutdown."""
