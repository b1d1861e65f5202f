"""gunicorn's settings for the replica. Use them with `-c python:replica.serving`."""

import os
import shutil
import socket
import struct
import tempfile
from typing import Any

# A slow client holds a thread, so there are many. They are started only when needed.
worker_class = "gthread"
threads = 512
worker_connections = 2048
graceful_timeout = 10
# Odd requests get the service's own E404, not gunicorn's HTML.
limit_request_line = 8190
permit_unconventional_http_method = True

_SILENCE = 10  # seconds after which a client that stalls in mid-request is dropped
_METRICS = "PROMETHEUS_MULTIPROC_DIR"
_PREFIX = "caja-metrics-"

if os.environ.get("CAJA_METRICS") and _METRICS not in os.environ:
    os.environ[_METRICS] = tempfile.mkdtemp(prefix=_PREFIX)


def when_ready(server: Any) -> None:
    for listener in server.LISTENERS:  # connections inherit these
        for option in (socket.SO_RCVTIMEO, socket.SO_SNDTIMEO):
            listener.setsockopt(socket.SOL_SOCKET, option, struct.pack("ll", _SILENCE, 0))


def on_exit(_server: Any) -> None:
    if os.path.basename(os.environ.get(_METRICS, "")).startswith(_PREFIX):
        shutil.rmtree(os.environ[_METRICS], ignore_errors=True)
