"""An HTTP/1.1 server that hands each request to a function, with the client to answer."""

import contextlib
import select
import socket
import socketserver
import struct
import threading
import time
from collections.abc import Callable, Iterator
from typing import Any

from harness.model.errors import InputError
from harness.model.http import MAX_BODY, PLAIN_TEXT, Answer, Headers, Request, has_body
from harness.transports import extras
from harness.transports.cpu_cores import keep_to_one_core
from harness.transports.http1 import wire

IDLE = 120  # seconds for which a client may neither send nor take a byte
_READ = 65_536
_POLL = 0.01  # seconds that stopping may take
_QUIET = 0.1  # seconds after which an open connection is taken to have no request on its way
_TLS_HANDSHAKE, _HTTP2 = b"\x16", b"PRI * HTTP/2.0"  # how a connection starts
_HUNG_UP = getattr(select, "POLLRDHUP", select.POLLHUP)


def own_answer(status: int, text: str) -> Answer:
    headers = (*PLAIN_TEXT, ("X-Harness", "not recorded"))
    return Answer(status, headers, f"pytest-oracle: {text}\n".encode(), "Not Recorded")


class Client:
    """Writes one request's answer. Writing never raises: a client that is gone `has_left`."""

    def __init__(
        self, sock: socket.socket, head: wire.Head, line: wire.FirstLine, address: str = ""
    ) -> None:
        self.socket, self.head, self._line, self.address = sock, head, line, address
        self.stays_open = head.stays_open(line.version)
        self.has_left = self._chunked = self._half_closed = False

    def send(self, answer: Answer) -> None:
        opening = self._open(answer, len(answer.body))
        body = answer.body if has_body(self._line.method, answer.status) else b""
        self._send(opening + self._closing(body, answer.headers))

    def send_interim(self, head: Answer) -> None:
        """Send a 1xx answer. The client has had its 100 from us, and HTTP/1.0 knows none."""
        if self._line.version != "1.0" and not (
            head.status == 100 and "expect" in self.head.by_name
        ):
            self._send(wire.open_answer(head, self._line, None, keep=True)[0])

    def begin(self, head: Answer, length: int | None) -> None:
        """Send the head of an answer whose body comes in pieces."""
        self._half_closed = self._has_hung_up()  # some do so right after their request
        self._send(self._open(head, length))

    def write(self, piece: bytes) -> None:
        self._send(wire.chunk(piece) if self._chunked else piece)

    def end(self, piece: bytes, trailers: Headers) -> None:
        self._send(self._closing(piece, trailers))

    def check(self) -> None:
        self.has_left |= not self._half_closed and self._has_hung_up()

    def _has_hung_up(self) -> bool:
        poll = select.poll()
        poll.register(self.socket, _HUNG_UP)
        return bool(poll.poll(0))

    def _open(self, answer: Answer, length: int | None) -> bytes:
        self.stays_open &= self._line.version != "1.0"
        head, self._chunked = wire.open_answer(answer, self._line, length, keep=self.stays_open)
        return head

    def _closing(self, piece: bytes, headers: Headers) -> bytes:
        return wire.chunk(piece) + wire.last_chunk(headers) if self._chunked else piece

    def _send(self, data: bytes) -> None:
        try:
            if data and not self.has_left:
                self.socket.sendall(data)
        except OSError:
            self.has_left = True


Handler = Callable[[Request, Client], object]


class _TooLargeError(Exception):
    pass


class _Connection(socketserver.BaseRequestHandler):
    server: "Proxy"

    def handle(self) -> None:
        sock: socket.socket = self.request
        # The kernel's own timeouts cost no further system call for each read and write.
        for option in (socket.SO_RCVTIMEO, socket.SO_SNDTIMEO):
            sock.setsockopt(socket.SOL_SOCKET, option, struct.pack("ll", IDLE, 0))
        sock.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self._unread = b""
        try:
            self._open()
            while self._serve_one():
                pass
        except wire.WireError as error:
            self._refuse(400, f"the request is not HTTP/1.1: {error}")
        except _TooLargeError:
            self._refuse(413, f"the request is over the limit of {MAX_BODY >> 20} MB")
        except (OSError, EOFError):
            pass

    def _open(self) -> None:
        """Begin TLS if the client does, and hand the connection over if it speaks HTTP/2."""
        if self.request.recv(1, socket.MSG_PEEK) == _TLS_HANDSHAKE:
            from harness.transports.certificate import server_context

            protocols = ("http/1.1",) if extras.lacking(extras.GRPC) else ("h2", "http/1.1")
            self.request = server_context(protocols).wrap_socket(self.request, server_side=True)
        self._unread = self._receive()
        while _HTTP2.startswith(self._unread) and self._unread != _HTTP2:
            self._unread += self._receive()
        if self._unread.startswith(_HTTP2):
            if advice := extras.lacking(extras.GRPC):
                self.server.warn(f"Refused: {advice}")
            else:
                from harness.transports.http2.server import serve

                serve(self.server, self.request, self._unread, self.client_address[0])
            raise EOFError

    def finish(self) -> None:
        if hasattr(self.request, "cipher"):  # the server knows only the socket beneath it
            self.request.close()

    def _refuse(self, status: int, why: str) -> None:
        client = Client(self.request, wire.Head("", (), {}, b""), wire.FirstLine("1.0"))
        client.send(own_answer(status, why))

    def _receive(self) -> bytes:
        data: bytes = self.request.recv(_READ)
        if not data:
            raise EOFError
        return data

    def _serve_one(self) -> bool:
        """Serve one request, and tell whether the connection stays open."""
        server, data = self.server, self._unread or self._receive()
        server.busy.add(self)
        try:
            while (head := wire.read_head(data)) is None:
                data += self._receive()
            line = wire.request_line(head)
            request = self._request(head, line)
            head.rest = self._unread
            client = Client(self.request, head, line, self.client_address[0])
            client.stays_open &= server.keeps_alive and not request.rest
            server.handler(request, client)
        finally:
            server.busy.discard(self)
        return client.stays_open and not client.has_left

    def _request(self, head: wire.Head, line: wire.FirstLine) -> Request:
        body = wire.body_after(head, of_request=True)
        is_too_large = (body.length or 0) > MAX_BODY
        if is_too_large and not self.server.takes_any_size:
            raise _TooLargeError
        if head.has("expect", "100-continue"):
            self.request.sendall(b"HTTP/1.1 100 Continue\r\n\r\n")
        content = bytearray(body.feed(head.rest))
        while not (body.ended or is_too_large):
            content += body.feed(self._receive())
            is_too_large = len(content) > MAX_BODY
        self._unread = body.rest.lstrip(b"\r\n")
        if not is_too_large:
            headers = head.headers + body.trailers
            request = Request(line.method, line.target, headers, bytes(content))
        elif self.server.takes_any_size:
            rest = self._pieces(bytes(content), body)
            request = Request(line.method, line.target, head.headers, rest=rest)
        else:
            raise _TooLargeError
        if flaw := request.flaw():
            raise wire.WireError(flaw)
        return request

    def _pieces(self, first: bytes, body: wire.Body) -> Iterator[bytes]:
        yield first
        while not body.ended:
            yield body.feed(self._receive())


class Proxy(socketserver.ThreadingTCPServer):
    daemon_threads = allow_reuse_address = True
    request_queue_size = 1024
    keeps_alive = True
    takes_any_size = False  # a body over the limit is then handed on as it comes

    def __init__(self, host: str, port: int, handler: Handler, setting: str = "--port") -> None:
        self.handler = handler
        self.grpc_handler: Callable[[Request, Any], object] | None = None  # given an Http2Client
        self.warn: Callable[[str], object] = len
        self.busy: set[object] = set()  # the connections and streams with a request under way
        self.address_family = socket.AF_INET6 if ":" in host else socket.AF_INET
        try:
            super().__init__((host, port), _Connection)
        except (OSError, OverflowError) as error:
            raise InputError(
                f"cannot listen on {host}:{port} ({error}). Choose another {setting}."
            ) from None
        self.origin = f"http://{f'[{host}]' if ':' in host else host}:{self.server_address[1]}"

    def start(self, *, on_one_core: bool = False) -> None:
        """Serve in a thread. `on_one_core` is quicker, but child processes would inherit it."""

        def serve() -> None:
            if on_one_core:
                keep_to_one_core(self.server_address[1])
            self.serve_forever(_POLL)

        threading.Thread(target=serve, daemon=True).start()

    def stop(self) -> None:
        """Take no more connections. Those that are open close after their next answer."""
        self.keeps_alive = False
        self.shutdown()
        self.socket.setblocking(False)
        with contextlib.suppress(OSError):
            while True:  # the kernel has already accepted these
                sock, address = self.get_request()
                sock.setblocking(True)
                self.process_request(sock, address)
        self.server_close()

    def drain(self, seconds: float) -> int:
        """Wait until no request has been under way for a moment. Returns how many still are."""
        deadline, quiet_since = time.monotonic() + seconds, time.monotonic()
        while (now := time.monotonic()) < deadline and now - quiet_since < _QUIET:
            quiet_since = now if self.busy else quiet_since
            time.sleep(_QUIET / 20)
        return len(self.busy)
