"""Send HTTP/1.1 requests exactly as given, and never one twice."""

import select
import socket
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator

from harness.formats.body_limit import BodyCollector
from harness.model.errors import ServiceError
from harness.model.http import MAX_BODY, UNLIMITED, Answer, Request, has_body, header
from harness.transports.cpu_cores import stay_awake
from harness.transports.endpoint import ONLY_HTTP2, PROBATION, Endpoint
from harness.transports.http1 import wire

# Servers close idle connections (gunicorn after 2 s). A request that crosses with the close
# may not be sent again, so a connection is dropped well before.
_IDLE = 0.9
_STRAY, _ANNOUNCED_STRAY = 0.005, 0.05  # seconds to wait for a body that must not come
_DRAINABLE = 32_768  # a server may close rather than read a larger body that it has refused
_READ = 65_536
_PIPELINED = 8192  # bytes; a server that closes with some unread would reset its last answer
SWITCHING = 101
_FIRST_FRAMES = (b"\4\0\0\0\0\0", b"\7\0\0\0\0\0")  # of HTTP/2: SETTINGS and GOAWAY
OnInterim = Callable[[Answer], object] | None  # is given each 1xx answer


class Connection:
    """One exchange at a time: `send`; or `begin`, and then `read` until it has `ended`.

    If it is `strict`, bytes that belong to no answer are an error, since they break real clients.
    """

    def __init__(self, to: str | Endpoint, *, strict: bool = True) -> None:
        self.endpoint = Endpoint(to) if isinstance(to, str) else to
        self.address, self.origin = self.endpoint.address, self.endpoint.origin
        self._strict, tls = strict, self.endpoint.tls
        self._not_yet = (BlockingIOError, *(tls.NOT_YET if tls else ()))
        self._socket: socket.socket | None = None
        self._poll = select.poll()
        self._used = self._probation = 0.0
        self._unsent, self._unread, self._received = memoryview(b""), b"", 0
        self._held = b""
        self._reusable = self._promised = self._sent_chunks = False
        self._rest: Iterator[bytes] | None = None  # of a body that is passed on as it comes
        self._piece_came = 0.0
        self._queued: deque[Request] = deque()  # and not yet written
        self._posted: deque[Request] = deque()  # written, and their answers not yet begun
        self.body: wire.Body = wire.Sized(0)
        # Gives the latest moment at which the server stood in a debugger. Timeouts count from then.
        self.paused_until: Callable[[], float] = float

    @property
    def ended(self) -> bool:
        return self.body.ended

    @property
    def is_ahead(self) -> bool:
        """Tell whether the server has pipelined requests whose answers nobody has read."""
        return bool(self._posted)

    def has_posted(self, request: Request) -> bool:
        return bool(self._posted) and self._posted[0] is request

    def fileno(self) -> int:
        return self._socket.fileno() if self._socket else -1

    def close(self) -> None:
        if self._socket:
            self._socket.close()
            self._socket = None

    def detach(self) -> tuple[socket.socket, bytes]:
        """Give up the socket, as after a 101, with what was already read from it."""
        sock, self._socket = self._socket, None
        assert sock
        return sock, self._unread

    def send(self, request: Request, timeout: float) -> Answer:
        """Send a request and read its answer. `timeout` covers both, so a drip is cut off."""
        deadline = time.monotonic() + timeout
        head, collector = self.begin(request, timeout), BodyCollector(request.intake)
        try:
            while not (self.ended or collector.has_enough):
                if (left := self._left(deadline, timeout)) <= 0:
                    raise self.late(timeout)
                collector.add(self.read(left))
                is_limited = not (collector.is_digest or request.intake is UNLIMITED)
                if is_limited and collector.size > MAX_BODY:
                    raise ServiceError("too large", f"sent over {MAX_BODY >> 20} MB")
        finally:
            if not self.ended or head.status == SWITCHING:
                self.close()
        return Answer(head.status, head.headers + self.body.trailers, collector.body(), head.reason)

    def announce(self, requests: Iterable[Request]) -> None:
        """Name the requests that are sent next, so that they are written before their turn.

        Only for a server that takes one at a time, and none after an answer that says `close`.
        """
        self._queued = deque(requests)

    def release(self) -> None:
        """Write the byte that `post` held back."""
        self._unsent, self._held = memoryview(bytes(self._unsent) + self._held), b""
        self._write()

    def post(self, request: Request, timeout: float, *, hold: bool = False) -> None:
        """Write a request now, whose `send` or `begin` comes next; with `hold`, but for a byte."""
        announced, host = self._queued, self.endpoint.host
        if announced and announced.popleft() is not request:
            announced.clear()
        try:
            self._make_ready(time.monotonic(), timeout)
            posted, data = deque([request]), wire.frame_request(request, host)
            while announced:
                if len(more := data + wire.frame_request(announced[0], host)) > _PIPELINED:
                    break
                posted.append(announced.popleft())
                data = more
            data, self._held = (data[:-1], data[-1:]) if hold else (data, b"")
            self._unread, self._unsent = b"", memoryview(data)
            self._rest = wire.frame_rest(request) if request.rest else None
            self._write()
            self._posted = posted
        except BaseException:
            self.close()
            raise

    def begin(self, request: Request, timeout: float, on_interim: OnInterim = None) -> Answer:
        """Send the request, and return the answer's head."""
        start = time.monotonic()
        if not self.has_posted(request):
            self.post(request, timeout)
        self._posted.popleft()
        self._received, self.body = len(self._unread), wire.Sized(1)
        if not self._socket:
            raise self._died()  # it may have acted on the request, which is not sent again
        try:
            if self._strict and not (self._unsent or self._unread):
                stay_awake(self._poll)
            return self._head(request, start + timeout, timeout, on_interim)
        except BaseException as error:
            self.close()
            raise _in_our_words(error) from None

    def read(self, seconds: float) -> bytes:
        """Return the next piece of the body; empty if none came in time."""
        try:
            data, self._unread = self._unread or self._receive(seconds), b""
            if data == b"" and not self.body.ends_at_close:
                raise self._died()
            self.body.ended |= data == b""
            piece = self.body.feed(data) if data else b""
            if self.body.ended:
                self._finish(self.body.rest, "more bytes than its answer announced")
        except BaseException as error:
            self.close()
            raise _in_our_words(error) from None
        return piece

    def _left(self, deadline: float, timeout: float) -> float:
        return max(deadline, self.paused_until() + timeout) - time.monotonic()

    def late(self, timeout: float) -> ServiceError:
        what = f"sent {self._received} bytes but no whole" if self._received else "gave no"
        return ServiceError("timeout", f"{what} answer within the timeout of {timeout:g} s")

    def _died(self) -> ServiceError:
        when = "in the middle of its answer" if self._received else "without answering"
        return ServiceError("died", f"closed the connection {when}")

    def _make_ready(self, now: float, timeout: float) -> None:
        self._probation = min(PROBATION, timeout / 4)
        if self._socket and (now - self._used > _IDLE or not self.ended or self._posted):
            self.close()
        if self._socket and self._poll.poll(0) and (stray := self._receive(0)) is not None:
            self.close()
            if stray and self._strict:
                raise ServiceError("invalid HTTP", "sent more bytes after its previous answer")
            if not (stray or self._promised):
                self.endpoint.keep_alive.keeps_open = False
        if self._socket is None:
            self._socket, self._poll = self.endpoint.connect(timeout), select.poll()
            self._poll.register(self._socket, select.POLLIN)

    def _head(
        self, request: Request, deadline: float, timeout: float, on_interim: OnInterim
    ) -> Answer:
        while True:
            head = wire.read_head(self._unread) if self._unread else None
            if head:
                line, self._unread = wire.status_line(head), head.rest
                if line.status >= 200 or line.status == SWITCHING:
                    break
                if on_interim:
                    on_interim(Answer(line.status, head.headers, b"", line.reason))
            elif self._unread[:1] == b"\0" and self._unread[3:9] in _FIRST_FRAMES:
                raise ServiceError(ONLY_HTTP2, "speaks only HTTP/2")
            elif not wire.may_begin_an_answer(self._unread):
                raise wire.WireError("it does not start with HTTP/")
            elif (left := self._left(max(deadline, self._piece_came + timeout), timeout)) <= 0:
                raise self.late(timeout)
            elif (data := self._receive(left)) == b"":
                raise self._died()
            else:
                self._unread += data or b""
        answer = Answer(line.status, head.headers, b"", line.reason)
        with_body = has_body(request.method, line.status)
        self.body = wire.body_after(head) if with_body else wire.Sized(0)
        self._promised = head.has("connection", "keep-alive")
        if self._posted and not head.stays_open(line.version):
            self._queued, self._posted = self._posted + self._queued, deque()
        # Some servers leave chunks unread, and answer them as if they were the next request.
        # One that is sent a pipeline does not.
        self._sent_chunks = bool(header(request.headers, "transfer-encoding")) and not self._posted
        self._reusable = (
            head.stays_open(line.version)
            and not self.body.ends_at_close
            and len(request.body) <= _DRAINABLE
            and not (request.rest or self._sent_chunks)
            and "close" not in header(request.headers, "connection").lower()
        )
        if self.body.ended and line.status != SWITCHING:
            self._finish_without_body(request, answer, with_body=with_body)
        return answer

    def _finish_without_body(self, request: Request, head: Answer, *, with_body: bool) -> None:
        stray = self._unread
        if self._strict and not (stray or with_body):
            is_announced = head.status == 204 and header(head.headers, "content-length").strip("0")
            stray = self._receive(_ANNOUNCED_STRAY if is_announced else _STRAY) or b""
        after = "HEAD" if request.method == "HEAD" else f"a {head.status}"
        self._finish(stray, "a body after " + ("Content-Length: 0" if with_body else after))

    def _finish(self, stray: bytes, what: str) -> None:
        if self._posted and wire.may_begin_an_answer(stray):
            self._unread, stray = stray, b""
        if stray and self._strict and not self._sent_chunks:
            raise ServiceError("invalid HTTP", f"sent {what}, which breaks a client's next request")
        keep_alive, self._used = self.endpoint.keep_alive, time.monotonic()
        if stray or self._unsent or not self._reusable:
            self.close()
        elif not (self._promised or keep_alive.keeps_open):
            keep_alive.watch(self.detach()[0], self._probation)

    def _receive(self, seconds: float) -> bytes | None:
        """Return the bytes that came: None if none did, empty if the connection ended.

        It writes meanwhile, since an answer may come before the whole request has left.
        """
        keep_alive, sock = self.endpoint.keep_alive, self._socket
        assert sock
        if keep_alive.until:
            keep_alive.settle()
            seconds = min(seconds, max(keep_alive.until - time.monotonic(), 0.001))
        if not self._poll.poll(seconds * 1000):
            return None
        if self._unsent:
            self._write()
        try:
            data = sock.recv(_READ)
        except self._not_yet:
            return None
        except OSError as error:
            if refusal := self.endpoint.tls and self.endpoint.tls.refusal(error):
                raise refusal from None
            if self.body.ends_at_close and isinstance(error, ConnectionResetError):
                raise self._died() from None
            return b""
        self._received += len(data)
        return data

    def _write(self) -> None:
        assert self._socket
        can_go_on = True
        try:
            self._unsent = self._unsent[self._socket.send(self._unsent) :]
        except self._not_yet:
            pass
        except OSError:
            can_go_on = False  # its answer may still be there to read
        if self._rest and not self._unsent:
            self._unsent, self._piece_came = memoryview(next(self._rest, b"")), time.monotonic()
        waiting = select.POLLOUT if self._unsent and can_go_on else 0
        self._poll.modify(self._socket, select.POLLIN | waiting)


def _in_our_words(error: BaseException) -> BaseException:
    if isinstance(error, wire.WireError):
        return ServiceError("invalid HTTP", f"did not answer in HTTP: {error}")
    return error
