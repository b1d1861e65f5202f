"""Read and write WebSocket messages, through wsproto. Pings, fragments and masks are framing."""

import base64
import contextlib
import hashlib
import os
import time
from collections import deque
from collections.abc import Iterator
from dataclasses import replace

from wsproto import ConnectionType, events
from wsproto.connection import Connection as Framing
from wsproto.utilities import LocalProtocolError

from harness.model.errors import ServiceError
from harness.model.http import MAX_BODY, Answer, Headers, Request, header, without
from harness.model.streams import MESSAGE, STREAM
from harness.transports.duplex import Duplex
from harness.transports.endpoint import Endpoint
from harness.transports.http1.connection import SWITCHING, Connection
from harness.transports.stream_sender import OpenStream, StreamSender, seconds_left

# They belong to one connection. No extension is offered, so nothing is compressed.
OF_THE_HANDSHAKE = ("sec-websocket-key", "sec-websocket-accept", "sec-websocket-extensions")
_ACCEPT_SALT = b"258EAFA5-E914-47DA-95CA-C5AB0DC85B11"  # of RFC 6455
_TEXT, _BINARY, _CLOSE = "text", "binary", "close "


def is_close(message: Answer) -> bool:
    return header(message.headers, MESSAGE.lower()).startswith(_CLOSE)


class MessageReader:
    """Turns the bytes of one direction into messages, each as the answer to a RECEIVE step."""

    def __init__(self, *, from_client: bool) -> None:
        self.framing = Framing(ConnectionType.SERVER if from_client else ConnectionType.CLIENT)
        self._content, self.pings = bytearray(), list[events.Ping]()

    def feed(self, data: bytes) -> Iterator[Answer]:
        """Take bytes; empty ones mean that the connection has ended."""
        with contextlib.suppress(LocalProtocolError):  # it is closed already
            self.framing.receive_data(data or None)
        for event in self.framing.events():
            if isinstance(event, events.Ping):
                self.pings = [event]
            elif isinstance(event, events.CloseConnection):
                yield _message(f"{_CLOSE}{int(event.code)}", (event.reason or "").encode())
            elif isinstance(event, events.Message):
                self._content += event.data.encode() if isinstance(event.data, str) else event.data
                if len(self._content) > MAX_BODY:
                    raise ServiceError("too large", f"sent a message of over {MAX_BODY >> 20} MB")
                if event.message_finished:
                    content, self._content = bytes(self._content), bytearray()
                    yield _message(_TEXT if isinstance(event.data, str) else _BINARY, content)


def _message(kind: str, content: bytes) -> Answer:
    return Answer(200, ((MESSAGE, kind),), content, "OK")


class _Socket:
    def __init__(self, socket: Duplex, first: bytes) -> None:
        self._socket, self._reader = socket, MessageReader(from_client=False)
        self._waiting = deque(self._reader.feed(first) if first else ())

    def _write(self, event: events.Event) -> None:
        with contextlib.suppress(LocalProtocolError):  # it is closed, as the next RECEIVE shows
            self._socket.put(self._reader.framing.send(event))

    def send(self, request: Request, timeout: float) -> None:
        if header(request.headers, MESSAGE.lower()) == _BINARY:
            self._write(events.BytesMessage(request.body))
        else:
            self._write(events.TextMessage(request.body.decode(errors="replace")))
        self._socket.flush(timeout)

    def finish(self, request: Request) -> None:
        code = header(request.headers, MESSAGE.lower()).removeprefix(_CLOSE)
        reason = request.body.decode(errors="replace") or None
        self._write(events.CloseConnection(int(code) if code.isdecimal() else 1000, reason))

    def receive(self, seconds: float) -> Answer | None:
        deadline = time.monotonic() + seconds
        while not self._waiting and (left := seconds_left(deadline)):
            if (data := self._socket.read(left)) is not None:
                self._waiting += self._reader.feed(data)
                while self._reader.pings:
                    self._write(self._reader.pings.pop().response())
            if data == b"":
                break
        if self._waiting and is_close(self._waiting[0]):
            self._write(events.CloseConnection(1000))
        return self._waiting.popleft() if self._waiting else None

    def close(self) -> None:
        self._socket.close()


class WebSocketSender(StreamSender):
    def __init__(self, endpoint: Endpoint) -> None:
        super().__init__()
        self._endpoint = endpoint

    def open(self, request: Request, timeout: float) -> tuple[Answer, OpenStream | None]:
        key = base64.b64encode(os.urandom(16))
        own: Headers = (("Sec-WebSocket-Key", key.decode()),)
        headers = without(request.headers, STREAM.lower(), *OF_THE_HANDSHAKE) + own
        connection = Connection(self._endpoint, strict=False)
        head = connection.begin(replace(request, headers=headers), timeout)
        if head.status != SWITCHING:
            with contextlib.closing(connection):
                return replace(
                    head, body=b"" if connection.ended else connection.read(timeout)
                ), None
        sock, first = connection.detach()
        due = base64.b64encode(hashlib.sha1(key + _ACCEPT_SALT, usedforsecurity=False).digest())
        if header(head.headers, "sec-websocket-accept") != due.decode():
            sock.close()
            raise ServiceError("invalid HTTP", "sent a wrong Sec-WebSocket-Accept")
        kept = without(head.headers, *OF_THE_HANDSHAKE[:2])
        return replace(head, headers=kept), _Socket(Duplex(sock), first)
