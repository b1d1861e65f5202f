"""Pass a WebSocket's bytes both ways as they are, and note the messages among them."""

import socket
import threading
from collections.abc import Callable

from harness.model.errors import ServiceError
from harness.model.streams import CLOSE, SEND
from harness.proxy.conversation import Conversation
from harness.transports.duplex import Duplex

_GLANCE, _PATIENCE = 0.05, 120.0  # seconds between looks at the end; and for a side to take bytes
Tap = Callable[[bytes], object]  # is shown each piece before it is passed on; empty at the end


def tunnel(
    sockets: tuple[socket.socket, socket.socket],
    unread: tuple[bytes, bytes],
    stop: threading.Event,
    conversation: Conversation | None,
) -> None:
    """Relay until one side closes. Each pair has the client's first, and then the oracle's."""
    client, oracle = map(Duplex, sockets)
    up, down = _taps(conversation) if conversation else (len, len)
    arguments = oracle, client, unread[1], down, stop
    answers = threading.Thread(target=_pump, args=arguments, daemon=True)
    answers.start()
    _pump(client, oracle, unread[0], up, stop)
    answers.join()


def _pump(
    source: Duplex, sink: Duplex, data: bytes | None, tap: Tap, stop: threading.Event
) -> None:
    data = data or None
    while data != b"" and not (stop.is_set() or source.is_closed):
        if data:
            tap(data)
            sink.put(data)
            sink.flush(_PATIENCE)
        data = source.read(_GLANCE)
    if not (source.is_closed or stop.is_set()):
        tap(b"")
    sink.close()


def _taps(conversation: Conversation) -> tuple[Tap, Tap]:
    from harness.transports.websocket import MessageReader, is_close

    from_client, from_oracle = MessageReader(from_client=True), MessageReader(from_client=False)

    def up(data: bytes) -> None:
        for message in from_client.feed(data):
            if not is_close(message):
                conversation.note_sent(SEND, message.headers, message.body)
            elif (is_endless := conversation.is_endless()) or not data:
                conversation.leave(is_endless=is_endless)
            else:
                conversation.note_sent(CLOSE, message.headers, message.body)

    def down(data: bytes) -> None:
        for message in from_oracle.feed(data):
            conversation.note_received(message, is_last=is_close(message))

    def guarded(tap: Tap) -> Tap:
        def shown(data: bytes) -> None:
            try:
                if not conversation.is_over:
                    tap(data)
            except ServiceError:  # a message is too large to keep
                conversation.leave(is_endless=True)

        return shown

    return guarded(up), guarded(down)
