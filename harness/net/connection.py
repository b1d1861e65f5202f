"""The HTTP/1.1 sender. It writes a request exactly as given, and never sends one twice."""

import select
import socket
import time
from collections.abc import Callable
from typing import Any
from urllib.parse import urlsplit

import httptools

from harness.model.errors import InputError, ServiceError
from harness.model.http import MAX_BODY, Answer, Request, has_body

# Servers close idle connections (gunicorn after 2 s). A request that crosses with the close
# may not be sent again, so a connection is dropped well before.
_IDLE = 0.9
_SPARE = 0.005  # seconds of one wait that other work may fill
_MAX_HEAD = 2**20
_DRAINABLE = 32_768  # a server may close rather than read a larger body that it has refused

# A slice of other work, to do while waiting. It returns whether there is more.
Meanwhile = Callable[[], bool]


def frame(request: Request, host: str) -> bytes:
    """The bytes on the wire. Only Host and the body's framing are ours."""
    body = request.body
    lines = [f"{request.method} {request.target} HTTP/1.1"]
    hosted = framed = False
    for name, value in request.headers:
        key = name.lower()
        if key == "host":
            if hosted:
                continue
            hosted, value = True, host
        elif key in ("content-length", "transfer-encoding"):
            if framed:
                continue
            framed = True
            if key == "content-length":
                value = str(len(body))
            else:
                value = "chunked"
                body = (b"%x\r\n%b\r\n" % (len(body), body) if body else b"") + b"0\r\n\r\n"
        lines.append(f"{name}: {value}")
    if not hosted:
        lines.insert(1, f"Host: {host}")
    if not framed and (body or request.method in ("POST", "PUT", "PATCH")):
        lines.append(f"Content-Length: {len(body)}")
    return "\r\n".join([*lines, "", ""]).encode("latin-1") + body


class _Reply:
    """Collects one answer from the parser's callbacks."""

    def __init__(self) -> None:
        self.parser = httptools.HttpResponseParser(self)
        self.expect("GET")

    def expect(self, method: str) -> None:
        self.method = method
        self.status = 0
        self.reason = b""
        self.headers: list[tuple[str, str]] = []
        self.chunks: list[bytes] = []
        self.done = self.reusable = self.surplus = False

    def on_message_begin(self) -> None:
        self.surplus = self.done

    def on_status(self, reason: bytes) -> None:
        self.reason += reason

    def on_header(self, name: bytes, value: bytes) -> None:
        if not self.status:
            self.headers.append((name.decode("latin-1"), value.decode("latin-1")))

    def on_headers_complete(self) -> None:
        if not self.done:
            self.status = self.parser.get_status_code()
            self.done = self.status >= 200 and not has_body(self.method, self.status)

    def on_body(self, chunk: bytes) -> None:
        if not self.done:
            self.chunks.append(chunk)

    def on_message_complete(self) -> None:
        if self.status < 200 and self.status != 101:
            self.expect(self.method)
        elif not self.surplus:
            self.done = True
            self.reusable = self.parser.should_keep_alive()

    def ends_at_close(self) -> bool:
        framing = ("content-length", "transfer-encoding")
        return self.status >= 200 and not any(name.lower() in framing for name, _ in self.headers)


class Connection:
    """A kept-alive connection to the one address that the user gave."""

    def __init__(self, url: str) -> None:
        try:
            parts = urlsplit(url)
            port = parts.port
        except ValueError:
            parts, port = urlsplit(""), None
        if parts.scheme not in ("http", "https") or not parts.hostname or not url.isascii():
            raise InputError("an address is written as http://host:port or https://host.")
        if parts.username or parts.path.strip("/") or parts.query:
            raise InputError(
                f"give the address as {parts.scheme}://{parts.netloc.rpartition('@')[2]} alone: "
                "paths and credentials come from the requests."
            )
        self._secure = parts.scheme == "https"
        self._host = parts.netloc.lower()
        self.address = parts.hostname, port or (443 if self._secure else 80)
        self.origin = f"{parts.scheme}://{self._host}"
        self._socket: socket.socket | None = None
        self._not_yet: tuple[type[OSError], ...] = (BlockingIOError,)
        self._poll = select.poll()
        self._reply = _Reply()
        self._used = 0.0

    def close(self) -> None:
        if self._socket:
            self._socket.close()
            self._socket = None

    def connect(self, timeout: float) -> None:
        self._open(timeout)
        self._used = time.monotonic()

    def _open(self, timeout: float) -> socket.socket:
        self.close()
        try:
            sock = socket.create_connection(self.address, timeout)
            sock.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            if self._secure:
                sock = self._wrap(sock)
        except OSError as error:
            untrusted = hasattr(error, "verify_message")
            hint = ". To trust its issuer, set SSL_CERT_FILE" if untrusted else ""
            raise ServiceError(
                "untrusted" if untrusted else "unreachable",
                f"cannot be reached at {self.origin} ({error.strerror or error}){hint}",
            ) from None
        sock.setblocking(False)
        self._socket, self._poll, self._reply = sock, select.poll(), _Reply()
        self._poll.register(sock, select.POLLIN)
        return sock

    def _wrap(self, sock: socket.socket) -> socket.socket:
        import ssl

        self._not_yet = (BlockingIOError, ssl.SSLWantReadError, ssl.SSLWantWriteError)
        return ssl.create_default_context().wrap_socket(sock, server_hostname=self.address[0])

    def send(self, request: Request, timeout: float, meanwhile: Meanwhile | None = None) -> Answer:
        """`timeout` covers the whole exchange, so an answer that drips for ever is cut off."""
        start = time.monotonic()
        sock = self._socket
        if sock is None or start - self._used > _IDLE or self._poll.poll(0):
            sock = self._open(timeout)
        reply = self._reply
        reply.expect(request.method)
        whole = False
        try:
            whole = self._exchange(sock, frame(request, self._host), start, timeout, meanwhile)
        finally:
            if not (whole and reply.reusable) or len(request.body) > _DRAINABLE:
                self.close()
        self._used = time.monotonic()
        body = b"".join(reply.chunks)
        return Answer(reply.status, tuple(reply.headers), body, reply.reason.decode("latin-1"))

    def _exchange(
        self,
        sock: socket.socket,
        data: bytes,
        start: float,
        timeout: float,
        meanwhile: Meanwhile | None,
    ) -> bool:
        """Write and read at once, since an answer may come early. True if all was written."""
        reply, received = self._reply, 0
        unsent = self._write(sock, memoryview(data))
        while not unsent and meanwhile and not self._poll.poll(0) and meanwhile():
            if time.monotonic() - start > _SPARE:
                break
        while not reply.done:
            left = start + timeout - time.monotonic()
            if left <= 0 or not self._poll.poll(left * 1000):
                what = (
                    f"sent {received} bytes but no whole answer" if received else "gave no answer"
                )
                raise ServiceError("timeout", f"{what} within the timeout of {timeout:g} s")
            if unsent:
                unsent = self._write(sock, unsent)
            chunk = self._attempt(sock.recv, 65536)
            if chunk is None:
                continue
            if not chunk:
                if chunk == b"" and reply.ends_at_close():
                    return False
                when = "in the middle of its answer" if received else "without answering"
                raise ServiceError("died", f"closed the connection {when}")
            received += len(chunk)
            if received > (MAX_BODY if reply.status else _MAX_HEAD):
                raise ServiceError(
                    "too large", f"sent over {MAX_BODY >> 20} MB, or 1 MB of headers"
                )
            self._feed(chunk)
        return not unsent

    def _attempt(self, call: Callable[[Any], Any], argument: Any) -> Any:
        """The result; None if it would block; False if the connection broke."""
        try:
            return call(argument)
        except self._not_yet:
            return None
        except OSError:
            return False

    def _write(self, sock: socket.socket, data: memoryview) -> memoryview:
        sent = self._attempt(sock.send, data)
        rest = data[sent or 0 :]
        waiting = bool(rest) and sent is not False
        self._poll.modify(sock, select.POLLIN | (select.POLLOUT if waiting else 0))
        return rest

    def _feed(self, chunk: bytes) -> None:
        reply = self._reply
        try:
            reply.parser.feed_data(chunk)
        except httptools.HttpParserUpgrade:
            reply.done, reply.reusable = True, False
        except httptools.HttpParserError as error:
            if not reply.done:
                raise ServiceError("invalid HTTP", f"did not answer in HTTP ({error})") from None
            reply.surplus = True
        if reply.surplus:
            reply.reusable = False
            if has_body(reply.method, reply.status):
                raise ServiceError("invalid HTTP", "sent more bytes than its answer announced")
