"""What an operator sees: JSON log lines, and metrics and readiness on a port of their own."""

import contextlib
import json
import os
import sys
import threading
import time
import zlib
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING

from replica.config import Config, refuse_to_start
from replica.store import StoreDownError

if TYPE_CHECKING:
    from wsgiref.types import StartResponse, WSGIEnvironment

_BUCKETS = (0.0001, 0.00025, 0.0005, 0.001, 0.0025, 0.005, 0.01, 0.05, 0.25, 1.0)
_INSTANCE = "X-Instance"


def log(event: str, **fields: object) -> None:
    """Callers pass fixed words and numbers, never anything that a client sent."""
    sys.stderr.write(json.dumps({"time": round(time.time(), 3), "event": event, **fields}) + "\n")


def _instance() -> str:
    """The same for all workers of one gunicorn, which alone may share the port."""
    folder = os.environ.get("PROMETHEUS_MULTIPROC_DIR", "")
    return str(zlib.crc32(os.fsencode(folder)) if folder else os.getppid())


def _instance_at(host: str, port: int) -> str | None:
    from http.client import HTTPConnection, HTTPException

    with contextlib.closing(HTTPConnection(host, port, timeout=5)) as connection:
        try:
            connection.request("GET", "/")
            return connection.getresponse().getheader(_INSTANCE)
        except (OSError, HTTPException):
            return None


class Observer:
    def __init__(self, config: Config) -> None:
        self._logs = config.log_requests
        self._metrics = _Metrics(config) if config.metrics_address else None

    def note(self, command: str, status: int, body: Mapping[str, object], seconds: float) -> None:
        command, code = command or "none", str(body.get("error", "ok"))
        if self._metrics:
            self._metrics.requests.labels(command, code).inc()
            self._metrics.latency.labels(command).observe(seconds)
        if self._logs:
            log("request", command=command, code=code, status=status, ms=round(seconds * 1000, 3))


class _Metrics:
    def __init__(self, config: Config) -> None:
        try:
            from prometheus_client import CollectorRegistry, Counter, Histogram, make_wsgi_app
            from prometheus_client.multiprocess import MultiProcessCollector
        except ImportError:
            raise refuse_to_start("CAJA_METRICS needs the `metrics` extra. Install it.") from None
        own = served = CollectorRegistry()
        if "PROMETHEUS_MULTIPROC_DIR" in os.environ:
            served = CollectorRegistry()
            MultiProcessCollector(served)  # type: ignore[no-untyped-call]
        elif config.workers > 1:
            raise refuse_to_start(
                "each worker would report only its own metrics. Start gunicorn with "
                "`-c python:replica.serving`, or set PROMETHEUS_MULTIPROC_DIR."
            )
        self.requests = Counter("caja_requests", "Requests.", ["command", "code"], registry=own)
        self.latency = Histogram(
            "caja_request_seconds", "Time to answer.", ["command"], buckets=_BUCKETS, registry=own
        )
        self._exposition = make_wsgi_app(served)
        self._store = next(iter(config.stores.values()))
        self._listen(config.metrics_address)

    def _listen(self, address: str) -> None:
        from wsgiref.simple_server import WSGIRequestHandler

        from prometheus_client.exposition import ThreadingWSGIServer

        class Server(ThreadingWSGIServer):
            allow_reuse_port = True  # every worker listens, and any can answer for all

        class Quiet(WSGIRequestHandler):
            timeout = 5

            def log_message(self, *_: object, **__: object) -> None:
                return

        host, _, port = address.rpartition(":")
        try:
            if _instance_at(host or "127.0.0.1", int(port)) not in (None, _instance()):
                raise OSError("another instance listens there")
            server = Server((host or "127.0.0.1", int(port)), Quiet)
        except (OSError, ValueError, OverflowError) as error:
            raise refuse_to_start(
                f"CAJA_METRICS must be a free PORT or HOST:PORT ({error})."
            ) from None
        server.set_app(self._serve)
        threading.Thread(target=server.serve_forever, daemon=True).start()

    def _serve(self, environ: "WSGIEnvironment", start: "StartResponse") -> Iterable[bytes]:
        if environ["PATH_INFO"] == "/metrics":
            page: Iterable[bytes] = self._exposition(environ, start)
            return page
        status = "404 Not Found"
        if environ["PATH_INFO"] == "/ready":
            try:
                self._store.check()
                status = "200 OK"
            except StoreDownError:
                status = "503 Service Unavailable"
        start(status, [("Content-Type", "text/plain"), (_INSTANCE, _instance())])
        return [f"{status}\n".encode()]
