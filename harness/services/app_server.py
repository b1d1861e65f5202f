"""Serve a user's app with gunicorn and one worker, on a socket that the harness hands over.

Run as a script: APP LISTENING_FD READY_FD FOLDER... It reads no gunicorn.conf.py, which could
add workers or listen elsewhere.
"""

import contextlib
import gc
import os
import select
import socket
import sys
import threading
from collections.abc import Callable
from pathlib import Path
from typing import Any

from gunicorn.app.base import BaseApplication
from gunicorn.arbiter import Arbiter
from gunicorn.http import RequestParser
from gunicorn.http.errors import NoMoreData
from gunicorn.workers.base_async import AsyncWorker

from harness.model.http import has_body
from harness.services import app_loader
from harness.services.service_log import END_OF_REQUEST
from harness.transports.cpu_cores import stay_awake

_PARENT_CHECK_MS = 1000
_LOG = 2  # the file descriptor


class _Client(socket.socket):
    """Joins an answer's head and body in one write, since two would wake the gate twice."""

    address: object
    requests: RequestParser
    head: bytes | None = None  # empty while one is awaited

    def sendall(self, data: Any, flags: int = 0) -> None:
        if self.head == b"":
            self.head = bytes(data)
        else:
            head, self.head = self.head, None
            super().sendall(head + data if head else data, flags)

    def flush(self) -> None:
        head, self.head = self.head, None
        if head:
            super().sendall(head)


def _serve_asgi(app: Any, listener: socket.socket, on_started: Callable[[], object]) -> None:
    import uvicorn

    class Uvicorn(uvicorn.Server):
        async def startup(self, sockets: list[socket.socket] | None = None) -> None:
            await super().startup(sockets)
            if self.started:
                on_started()

    Uvicorn(uvicorn.Config(app, log_level="warning", timeout_keep_alive=30)).run([listener])


def _close_if_short(_worker: object, request: Any, _environ: object, answer: Any) -> None:
    """Close after a short body, or the next answer would pass for the rest of it."""
    promised = answer and answer.response_length
    if promised and answer.sent < promised and has_body(request.method, answer.status_code):
        request.force_close()


class KeepAliveWorker(AsyncWorker):  # type: ignore[misc]
    """Like gunicorn's default worker, it runs the app in the thread that imported it, one request
    at a time. Unlike that one, it keeps connections open. For races, each of them gets a thread.
    """

    _marked = 0  # the size of the log after the last mark

    def run(self) -> None:
        gc.freeze()  # what the app imported need not be scanned again and again
        listener, app, threads = self.sockets[0], self.app.wsgi(), self.app.has_threads
        if app_loader.is_asgi(app):
            _serve_asgi(app, listener.sock, lambda: self.app.say_ready(app_loader.ASGI))
            sys.exit(Arbiter.WORKER_BOOT_ERROR)  # or gunicorn would start it again and again
        self.wsgi = lambda environ, start: app(environ | {"wsgi.multithread": threads}, start)
        self.app.say_ready(app_loader.WSGI)
        name, waiting = listener.getsockname(), select.poll()
        waiting.register(listener, select.POLLIN)
        connections: dict[int, _Client] = {}
        while self.alive and self.ppid == os.getppid():
            if not threads:
                stay_awake(waiting)
            for fd, _ in waiting.poll(_PARENT_CHECK_MS):
                if fd not in connections:
                    with contextlib.suppress(OSError):
                        new = self._accept(listener)
                        if threads:
                            threading.Thread(
                                target=self._serve, args=(new, name), daemon=True
                            ).start()
                            continue
                        connections[new.fileno()] = new
                        waiting.register(new, select.POLLIN)
                elif not self._answer_all(connections[fd], name):
                    waiting.unregister(fd)
                    connections.pop(fd).close()

    def _accept(self, listener: socket.socket) -> _Client:
        accepted, address = listener.accept()
        client = _Client(fileno=accepted.detach())
        client.setblocking(True)
        client.address, client.requests = address, RequestParser(self.cfg, client, address)
        return client

    def _serve(self, client: _Client, listener_name: object) -> None:
        with client:
            while self._answer(client, listener_name):
                pass

    def _answer_all(self, client: _Client, listener_name: object) -> bool:
        """Answer a request and those pipelined after it. Tell whether the connection stays open."""
        while self._answer(client, listener_name):
            if not client.requests.unreader.buf.getvalue():
                return True
        return False

    def _answer(self, client: _Client, listener_name: object) -> bool:
        request = None
        try:
            request = next(client.requests)
            client.head = b""
            try:
                self.handle_request(listener_name, request, client, client.address)
            finally:
                client.flush()
                self._mark_log(request)
            request.body.read()  # what the app left unread would pass for the next request
            return not request.should_close()
        except (StopIteration, NoMoreData, BrokenPipeError, ConnectionResetError):
            return False
        except OSError:
            self.log.exception("Socket error processing request.")
            return False
        except (Exception, SystemExit) as error:
            self.handle_error(request, client, client.address, error)
            self._mark_log(request)
            return False

    def _mark_log(self, request: Any) -> None:
        """Say which request the latest output belongs to, since the gate sends some ahead."""
        with contextlib.suppress(OSError):
            if request and os.lseek(_LOG, 0, os.SEEK_CUR) != self._marked:
                line = ascii(f"{request.method} {request.uri}")
                os.write(_LOG, f"{END_OF_REQUEST}{line}\n".encode())
                self._marked = os.lseek(_LOG, 0, os.SEEK_CUR)


class Server(BaseApplication):  # type: ignore[misc]
    def __init__(self, app: str, listener: int, ready: int, *, threads: bool) -> None:
        self.has_threads = threads
        self._app, self._listener, self._ready = app, listener, ready
        super().__init__()

    def load_config(self) -> None:
        wanted = {
            "bind": f"fd://{self._listener}",
            "workers": 1,
            "worker_class": f"{__name__}.{KeepAliveWorker.__name__}",
            "keepalive": 30,
            "timeout": 0,
            "graceful_timeout": 1,
            "loglevel": "warning",
            # Odd requests are the app's to answer, not gunicorn's.
            "limit_request_line": 0,
            "permit_unconventional_http_method": True,
            # Loopback, which is trusted anyway, is the only peer: spare checking each request.
            "forwarded_allow_ips": "*",
            "sendfile": False,  # it would overtake a head that is held back
            "post_request": _close_if_short,
            "control_socket_disable": True,
        }
        for name, value in wanted.items():
            if name in self.cfg.settings:
                self.cfg.set(name, value)
        # Each request reads some twenty settings, and gunicorn's own look-up is slow.
        plain = (name for name in self.cfg.settings if not hasattr(type(self.cfg), name))
        for name in plain:
            object.__setattr__(self.cfg, name, getattr(self.cfg, name))

    def say_ready(self, kind: bytes) -> None:
        os.write(self._ready, kind)

    def load(self) -> Any:
        gc.freeze()  # or the app's imports make the collector visit all of gunicorn again
        return app_loader.load(self._app)


def main(app: str, listener: str, ready: str, *folders: str) -> None:
    app_loader.prefer(app, [Path(folder) for folder in folders])
    # The app may have a package of our name. What we need of ours is loaded by now.
    for name in [name for name in sys.modules if name.partition(".")[0] == "harness"]:
        del sys.modules[name]
    Server(app, int(listener), int(ready), threads=app_loader.THREADS in os.environ).run()


if __name__ == "__main__":
    main(*sys.argv[1:])
