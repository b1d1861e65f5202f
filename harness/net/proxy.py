"""An HTTP/1.1 server that hands each request on, and each answer back, unchanged."""

import contextlib
import socket
import socketserver
from collections import deque
from collections.abc import Callable

import httptools

from harness.model.errors import InputError
from harness.model.http import MAX_BODY, Answer, Request, has_body, header, without

_IDLE = 120.0


class _Requests:
    """Collects requests from the parser's callbacks."""

    def __init__(self, client: socket.socket) -> None:
        self.parser = httptools.HttpRequestParser(self)
        self.whole: deque[tuple[Request, bool, bool]] = deque()  # with keep-alive, and HTTP/1.0
        self._client = client
        self.on_message_begin()

    def on_message_begin(self) -> None:
        self._target = b""
        self._headers: list[tuple[str, str]] = []
        self._chunks: list[bytes] = []
        self._in_body = False

    def on_url(self, piece: bytes) -> None:
        self._target += piece

    def on_header(self, name: bytes, value: bytes) -> None:
        if not self._in_body:
            self._headers.append((name.decode("latin-1"), value.decode("latin-1")))

    def on_headers_complete(self) -> None:
        self._in_body = True
        if header(tuple(self._headers), "expect").lower() == "100-continue":
            self._client.sendall(b"HTTP/1.1 100 Continue\r\n\r\n")

    def on_body(self, chunk: bytes) -> None:
        self._chunks.append(chunk)

    def on_message_complete(self) -> None:
        method, target = self.parser.get_method().decode(), self._target.decode("latin-1")
        request = Request(method, target, tuple(self._headers), b"".join(self._chunks))
        old = self.parser.get_http_version() == "1.0"
        self.whole.append((request, self.parser.should_keep_alive() and not old, old))


def own_answer(status: int, text: str) -> Answer:
    headers = (("Content-Type", "text/plain; charset=utf-8"), ("X-Harness", "not recorded"))
    return Answer(status, headers, f"harness record: {text}\n".encode(), "Not Recorded")


def _frame(method: str, answer: Answer, keep: bool, old: bool) -> bytes:
    headers, body = without(answer.headers, "connection", "keep-alive"), answer.body
    if has_body(method, answer.status):
        if "chunked" in header(headers, "transfer-encoding").lower() and not old:
            body = (b"%x\r\n%b\r\n" % (len(body), body) if body else b"") + b"0\r\n\r\n"
        elif not header(headers, "content-length"):
            headers = (*without(headers, "transfer-encoding"), ("Content-Length", str(len(body))))
    lines = [f"HTTP/1.1 {answer.status} {answer.reason}", *(f"{k}: {v}" for k, v in headers)]
    return (
        "\r\n".join([*lines, *([] if keep else ["Connection: close"]), "", ""]).encode("latin-1")
        + body
    )


class _Client(socketserver.BaseRequestHandler):
    server: "Proxy"

    def handle(self) -> None:
        client: socket.socket = self.request
        client.settimeout(_IDLE)
        client.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        with contextlib.suppress(OSError):
            if refusal := self._serve(client):
                client.sendall(_frame("GET", refusal, keep=False, old=False))

    def _serve(self, client: socket.socket) -> Answer | None:
        requests, size = _Requests(client), 0
        while data := client.recv(65536):
            size += len(data)
            if size > MAX_BODY:
                return own_answer(413, f"the request is over the limit of {MAX_BODY >> 20} MB")
            try:
                requests.parser.feed_data(data)
            except httptools.HttpParserUpgrade:
                return own_answer(501, "protocol upgrades are not recorded; use plain HTTP/1.1")
            except httptools.HttpParserError as error:
                return own_answer(400, f"the request is not valid HTTP/1.1 ({error})")
            while requests.whole:
                request, keep, old = requests.whole.popleft()
                keep = keep and self.server.keeps_alive
                client.sendall(_frame(request.method, self.server.exchange(request), keep, old))
                if not keep:
                    return None
                size = 0
        return None


class Proxy(socketserver.ThreadingTCPServer):
    daemon_threads = allow_reuse_address = True
    request_queue_size = 128
    keeps_alive = True

    def __init__(
        self, host: str, port: int, exchange: Callable[[Request], Answer], setting: str = "--port"
    ) -> None:
        self.exchange = exchange
        self.address_family = socket.AF_INET6 if ":" in host else socket.AF_INET
        try:
            super().__init__((host, port), _Client)
        except (OSError, OverflowError) as error:
            raise InputError(
                f"cannot listen on {host}:{port} ({error}). Choose another {setting}."
            ) from None
