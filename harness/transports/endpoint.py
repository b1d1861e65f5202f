"""Connect to a server's address, and learn whether its connections may be reused.

Some servers (uWSGI, for one) close after each answer without saying so. A request that crosses with
that close is lost, and may not be sent again. So unless a server says `Connection: keep-alive`, its
first connection is only watched, while new ones carry the requests. If that one stays open, they
are reused from then on.
"""

import select
import socket
import threading
import time
from urllib.parse import urlsplit

from harness.model.errors import InputError, ServiceError
from harness.model.settings import Tls

PROBATION = 0.5  # seconds for which the first connection is watched
BAD_ADDRESS = "an address is written as http://host:port or https://host."
ONLY_HTTP2 = "HTTP/2"
# The kinds of error after which the service knows nothing of the request.
NEVER_SENT = ("unreachable", "untrusted", ONLY_HTTP2)


class KeepAliveState:
    """Remembers whether a server keeps connections open and speaks HTTP/1.1, across restarts."""

    def __init__(self) -> None:
        self.keeps_open: bool | None = None
        self.only_http2 = False
        self.until = 0.0  # when the watch ends, or 0
        self._watched: socket.socket | None = None
        self._lock = threading.Lock()

    def watch(self, sock: socket.socket, seconds: float) -> None:
        """Take over an idle socket, to see whether the server closes it."""
        with self._lock:
            if self._watched or self.keeps_open is not None:
                sock.close()
            else:
                self._watched, self.until = sock, time.monotonic() + seconds

    def settle(self) -> None:
        """End a watch that is due, since a server with one thread serves nobody else till then."""
        with self._lock:
            if self._watched and time.monotonic() >= self.until:
                self.keeps_open = self.keeps_open is None and not is_readable(self._watched, 0)
                self._end_watch()

    def stop_watching(self) -> None:
        with self._lock:
            self._end_watch()

    def _end_watch(self) -> None:
        if self._watched:
            self._watched.close()
        self._watched, self.until = None, 0.0


def address_of(url: str) -> tuple[str, int]:
    """Return a URL's host and port, spelt alike for every URL of one server."""
    parts = urlsplit(url)
    host = (parts.hostname or "").replace("localhost", "127.0.0.1")
    return host, parts.port or (443 if parts.scheme == "https" else 80)


def is_readable(file: socket.socket | int, seconds: float) -> bool:
    poll = select.poll()
    poll.register(file, select.POLLIN)
    return bool(poll.poll(seconds * 1000))


class Endpoint:
    def __init__(
        self, url: str, tls: Tls | None = None, keep_alive: KeepAliveState | None = None
    ) -> None:
        try:
            parts = urlsplit(url)
            port = parts.port
        except ValueError:
            parts, port = urlsplit(""), None
        if parts.scheme not in ("http", "https") or not parts.hostname or not url.isascii():
            raise InputError(BAD_ADDRESS)
        if parts.username or parts.path.strip("/") or parts.query:
            raise InputError(
                f"give the address as {parts.scheme}://{parts.netloc.rpartition('@')[2]} alone: "
                "paths and credentials come from the requests."
            )
        self.host = parts.netloc.lower()  # for the Host header; if empty, a request keeps its own
        self.address = parts.hostname, port or (443 if parts.scheme == "https" else 80)
        self.origin = f"{parts.scheme}://{self.host}"
        self.keep_alive = keep_alive or KeepAliveState()
        self.tls = None
        if parts.scheme == "https":
            from harness.transports.tls import TlsWrapper

            self.tls = TlsWrapper(tls or Tls(), parts.hostname, self.origin)

    def is_at(self, url: str) -> bool:
        return address_of(url) == address_of(self.origin)

    def connect(self, timeout: float, *, http2: bool = False) -> socket.socket:
        try:
            sock = socket.create_connection(self.address, timeout)
        except OSError as error:
            raise ServiceError(
                "unreachable", f"cannot be reached at {self.origin} ({error.strerror or error})"
            ) from None
        sock.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        sock = self.tls.wrap(sock, http2=http2) if self.tls else sock
        sock.setblocking(False)
        return sock
