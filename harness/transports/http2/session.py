"""Run one HTTP/2 connection, as client or server, and give each stream a simple interface."""

import contextlib
import socket
import threading
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator

from h2 import events
from h2.config import H2Configuration
from h2.connection import H2Connection
from h2.errors import ErrorCodes
from h2.exceptions import H2Error
from h2.settings import SettingCodes

from harness.model.errors import ServiceError
from harness.model.http import MAX_BODY, Headers
from harness.transports.duplex import Duplex
from harness.transports.http1.wire import MAX_HEAD

_STREAM_WINDOW, _WINDOW = 2**20, 2**30  # so that a stream that nobody reads stops no other
_STREAMS = 1000
_GLANCE = 0.2


def _text(headers: Iterable[tuple[bytes, bytes]]) -> Headers:
    return tuple((name.decode("latin-1"), value.decode("latin-1")) for name, value in headers)


class Stream:
    """One request and its answer. Writing to one that is gone does nothing."""

    def __init__(self, session: "Session", number: int) -> None:
        self._session, self._number = session, number
        self.head: Headers | None = None
        self.trailers: Headers = ()
        self.pieces: deque[tuple[bytes, int]] = deque()  # each with its share of the window
        self.is_complete = False  # the other side has sent all
        self.broken = ""  # how the other side broke it off

    @property
    def ended(self) -> bool:
        return self.is_complete and not self.pieces

    def wait_for_head(self, seconds: float) -> Headers | None:
        self._wait(lambda: self.head is not None, seconds)
        return self.head

    def read(self, seconds: float) -> bytes:
        """Return the next piece of the body; empty if none came in time, or it has `ended`."""
        self._wait(lambda: self.pieces or self.is_complete, seconds)
        with self._session.acting() as h2:
            data, size = self.pieces.popleft() if self.pieces else (b"", 0)
            if size:
                h2.acknowledge_received_data(size, self._number)
        return data

    def _wait(self, is_there: Callable[[], object], seconds: float) -> None:
        with self._session.changed:
            self._session.changed.wait_for(lambda: is_there() or self.broken, max(seconds, 0))
            if self.broken and not is_there():
                raise ServiceError("died", self.broken)

    def send_headers(self, headers: Headers, *, end: bool = False) -> None:
        encoded = [(name.encode("latin-1"), value.encode("latin-1")) for name, value in headers]
        with self._session.acting() as h2:
            h2.send_headers(self._number, encoded, end_stream=end)

    def write(self, data: bytes, seconds: float, *, end: bool = False) -> bool:
        """Send data as flow control allows, and tell whether the other side took it in time."""
        left, deadline = memoryview(data), time.monotonic() + seconds
        while not self.broken and time.monotonic() < deadline:
            with self._session.acting() as h2:
                window = max(h2.local_flow_control_window(self._number), 0)
                size = min(len(left), window, h2.max_outbound_frame_size)
                if left and not size:
                    self._make_room(h2)
                    self._session.socket.put(h2.data_to_send())
                    self._session.changed.wait(_GLANCE)
                    continue
                h2.send_data(self._number, bytes(left[:size]), end and size == len(left))
                if left := left[size:]:
                    continue
            return self._session.socket.flush(seconds)  # also if h2 says that the stream is closed
        return bool(self.broken)

    def _make_room(self, h2: H2Connection) -> None:
        """Take in more of an early answer: its sender may not read on until it is rid of it."""
        owed = sum(size for _, size in self.pieces)
        if owed and sum(len(data) for data, _ in self.pieces) < MAX_BODY:
            self.pieces = deque((data, 0) for data, _ in self.pieces)
            h2.acknowledge_received_data(owed, self._number)

    def close(self, code: ErrorCodes = ErrorCodes.CANCEL) -> None:
        """Forget the stream, and reset it if it is still open."""
        with self._session.acting() as h2:
            self._session.streams.pop(self._number, None)
            self._session.used_at = time.monotonic()
            h2.acknowledge_received_data(sum(size for _, size in self.pieces), self._number)
            if self._number in h2.streams and not h2.streams[self._number].closed:
                h2.reset_stream(self._number, code)


class Session:
    def __init__(
        self, sock: socket.socket, on_request: Callable[[Stream], object] | None = None
    ) -> None:
        """With `on_request`, this is the server."""
        config = H2Configuration(
            client_side=on_request is None,
            validate_inbound_headers=False,
            validate_outbound_headers=False,
        )
        self._h2, self._on_request = H2Connection(config), on_request
        self.socket, self.changed = Duplex(sock), threading.Condition()
        self.streams: dict[int, Stream] = {}
        self.is_ending, self.used_at = False, time.monotonic()
        with self.acting() as h2:
            h2.initiate_connection()
            limits: dict[int, int] = {
                SettingCodes.MAX_CONCURRENT_STREAMS: _STREAMS,
                SettingCodes.MAX_HEADER_LIST_SIZE: MAX_HEAD,
            }
            pushes: dict[int, int] = {} if on_request else {SettingCodes.ENABLE_PUSH: 0}
            h2.update_settings(
                {SettingCodes.INITIAL_WINDOW_SIZE: _STREAM_WINDOW, **limits, **pushes}
            )
            h2.increment_flow_control_window(_WINDOW)

    @contextlib.contextmanager
    def acting(self) -> Iterator[H2Connection]:
        """Use the connection, and send what that makes. An action on a closed stream is dropped."""
        with self.changed:
            try:
                with contextlib.suppress(H2Error):
                    yield self._h2
            finally:
                self.socket.put(self._h2.data_to_send())

    @property
    def has_room(self) -> bool:
        return (
            not self.is_ending
            and len(self.streams) < self._h2.remote_settings.max_concurrent_streams
        )

    def open(self, headers: Headers, *, end: bool) -> Stream:
        with self.changed:
            number = self._h2.get_next_available_stream_id()
            stream = self.streams[number] = Stream(self, number)
            stream.broken = "closed the connection without answering" * self.is_ending
            stream.send_headers(headers, end=end)
        return stream

    def run(self, first: bytes = b"") -> None:
        """Take what comes, until the connection ends."""
        why, data = "closed the connection before the end of its answer", first or None
        try:
            while data != b"" and not self.socket.is_closed:
                if data:
                    self._take(data)
                data = self.socket.read(_GLANCE)
        except H2Error as error:
            why = f"did not answer in HTTP/2 ({type(error).__name__})"
        with self.changed:
            self.is_ending = True
            for stream in self.streams.values():
                stream.broken = stream.broken or why
            self.changed.notify_all()
        self.socket.close()

    def _take(self, data: bytes) -> None:
        with self.changed:
            try:
                for event in self._h2.receive_data(data):
                    self._note(event)
            finally:
                self.socket.put(self._h2.data_to_send())
            self.changed.notify_all()

    def _note(self, event: events.Event) -> None:
        if isinstance(event, events.RequestReceived) and self._on_request:
            new = self.streams[event.stream_id] = Stream(self, event.stream_id)
            new.head = _text(event.headers)
            self._on_request(new)
        elif isinstance(event, events.ConnectionTerminated):
            self.is_ending = True
        elif stream := self.streams.get(getattr(event, "stream_id", 0)):
            if isinstance(event, events.ResponseReceived):
                stream.head = _text(event.headers)
            elif isinstance(event, events.TrailersReceived):
                stream.trailers = _text(event.headers)
            elif isinstance(event, events.DataReceived):
                stream.pieces.append((event.data, event.flow_controlled_length))
            elif isinstance(event, events.StreamEnded):
                stream.is_complete = True
            elif isinstance(event, events.StreamReset):
                stream.broken = (
                    f"reset the stream with {getattr(event.error_code, 'name', 'an error')}"
                )
