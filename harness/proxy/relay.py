"""Forward one client's request to the oracle, and stream the answer back.

An answer that is whole within a moment is passed on in one piece. Any other is passed on as it
arrives, but for its end, which waits for `finish`: the caller can store the exchange first. The
proxy's address becomes the oracle's on the way in, and the reverse on the way out.
"""

import contextlib
import re
import threading
import time
from dataclasses import dataclass, field, replace

from harness.formats import body_limit
from harness.formats.addresses import Swap, is_binary, swap
from harness.formats.digests import CHECKSUM_HEADER, kept_true
from harness.model.cassette import CUT, DIGEST, Exchange
from harness.model.errors import InputError, ServiceError
from harness.model.http import Answer, Request, header, without
from harness.model.streams import EVENTS, WEBSOCKET
from harness.proxy.conversation import Conversation
from harness.proxy.forwarding import end_to_end
from harness.proxy.websocket_tunnel import tunnel
from harness.services.oracle import Incoming, Oracle, UnansweredError
from harness.services.signing import Signer
from harness.storage.message_parts import split_uri
from harness.transports import extras
from harness.transports.event_stream import END, EventReader
from harness.transports.http1.connection import SWITCHING
from harness.transports.http1.server import Client
from harness.transports.transport import just_answered

_GLANCE = 0.05  # seconds between looks at whether the client is still there
_READ_BACK = 1024  # bytes that are searched for the start of an address
_EXTENSIONS = "sec-websocket-extensions"
_HOST = re.compile(r"(?:[\w.-]+|\[[0-9a-f:]+\])(?::\d{1,5})?", re.ASCII)
_HOLDS_LINKS = re.compile(r"html|json|xml|javascript|css|event-stream|mpegurl")


@dataclass(frozen=True)
class Relay:
    oracle: Oracle
    timeout: float  # seconds for which the oracle may be silent
    most: int  # bytes of a body that are kept
    retries_refusals: bool = True
    translates: bool = True
    signer: Signer | None = None
    notes_streams: bool = False
    stopping: threading.Event = field(default_factory=threading.Event)  # it ends open streams


class ProxiedExchange:
    def __init__(self, relay: Relay, request: Request, client: Client) -> None:
        self._relay, self._client, self._as_it_came = relay, client, request
        self._front = ""  # the address by which the client knows us
        host = client.head.by_name.get("host", "").lower()
        if request.target[:8].lower().startswith(("http://", "https://")):
            # Used as a forward proxy: the request still goes to the upstream alone.
            request = replace(request, target=split_uri(request.target)[1])
        elif relay.translates and _HOST.fullmatch(host):
            self._front = f"http{'s' * hasattr(client.socket, 'cipher')}://{host}"
        self.request = end_to_end(request)
        self.exchange: Exchange | None = None  # once it is over, unless it stayed open
        self.leaks_address = False  # the client was shown the oracle's own
        self._incoming: Incoming | None = None
        self._outward: Swap | None = None
        self._stream: _Stream | None = None
        self.conversation: Conversation | None = None  # of a stream that may stay open
        is_websocket = header(request.headers, "upgrade").lower() == WEBSOCKET
        self._notes_messages = (
            is_websocket and relay.notes_streams and not extras.lacking(WEBSOCKET)
        )
        if self._notes_messages:  # an extension would hide them
            self.request = replace(self.request, headers=without(self.request.headers, _EXTENSIONS))

    @property
    def is_upgrade(self) -> bool:
        return self._incoming is not None and self._incoming.head.status == SWITCHING

    def run(self, seconds: float = float("inf")) -> bool:
        """Relay for about that long, and tell whether the exchange is over."""
        incoming = self._incoming or self._ask()
        if self.exchange or self.is_upgrade:
            return True
        relay, events = self._relay, self.conversation
        self._stream = self._stream or _Stream(relay, incoming, self._client, self._outward, events)
        try:
            if not self._stream.flow(seconds):
                return bool(events and events.is_wanted.is_set())
        except ServiceError as error:
            incoming.release()
            raise UnansweredError(error) from None
        self.leaks_address = self._stream.leaks_address
        self._note(*self._stream.kept())
        incoming.release()
        return True

    def _ask(self) -> Incoming:
        relay, rest = self._relay, self.request.rest
        if self._front not in ("", origin := relay.oracle.origin):
            with contextlib.suppress(InputError):  # too large to unpack
                swapped = kept_true(self.request, swap(self._front, origin).message(self.request))
                self.request = replace(swapped, rest=rest) if rest else swapped
            self._outward = swap(origin, self._front)
        if relay.signer and not rest:
            self.request = relay.signer.for_relay(self.request, self._as_it_came, origin)
        incoming = self._incoming = relay.oracle.begin(
            self.request, relay.timeout, self._pass_on_interim, retry=relay.retries_refusals
        )
        if incoming.whole:
            self._note(incoming.whole, "bytes")
        elif self._notes_messages and incoming.head.status == SWITCHING:
            self._note_opening(WEBSOCKET, incoming)
        elif (
            relay.notes_streams
            and body_limit.is_event_stream(incoming.head)
            and not header(incoming.head.headers, "content-encoding")
        ):
            self._note_opening(EVENTS, incoming)
        return incoming

    def _note_opening(self, kind: str, incoming: Incoming) -> None:
        request = replace(self.request, headers=without(self.request.headers, "sec-websocket-key"))
        head = replace(
            incoming.head, headers=without(incoming.head.headers, "sec-websocket-accept")
        )
        opening = just_answered(request, head, self._relay.oracle.origin, incoming.at)
        self.conversation = Conversation(kind, opening)

    @property
    def may_stay_open(self) -> bool:
        """Tell whether steps that begin now would have to be replayed while this one is open."""
        return self.conversation is not None

    def _pass_on_interim(self, head: Answer) -> None:
        self._client.send_interim(self._outward.message(head) if self._outward else head)

    def _note(self, answer: Answer, fidelity: str) -> None:
        assert self._incoming
        whole = just_answered(self.request, answer, self._relay.oracle.origin, self._incoming.at)
        self.exchange = replace(whole, fidelity=fidelity) if fidelity != "bytes" else whole

    def finish(self) -> None:
        """Let the client have the end of its answer."""
        if self._stream:
            if self.conversation and not self.exchange and self._incoming:
                self._stream.flow_as(self.conversation)
                self._incoming.release()
            self._stream.finish()
        elif self.exchange:
            answer = self.exchange.answer
            with contextlib.suppress(InputError):  # too large to unpack
                answer = (
                    kept_true(answer, self._outward.message(answer)) if self._outward else answer
                )
            self._client.send(end_to_end(answer))
        elif self._incoming:
            self._client.send(self._incoming.head)
            self._client.stays_open = False
            (oracle, first), client = self._incoming.connection.detach(), self._client
            sockets, unread = (client.socket, oracle), (client.head.rest, first)
            tunnel(sockets, unread, self._relay.stopping, self.conversation)

    def fail(self, answer: Answer) -> None:
        """Send this answer; or, if another has begun, break that off as the oracle did."""
        if self._stream:
            self._client.stays_open = False
        else:
            self._client.send(answer)


class _Stream:
    def __init__(
        self,
        relay: Relay,
        incoming: Incoming,
        client: Client,
        outward: Swap | None,
        events: Conversation | None,
    ) -> None:
        self._events, self._event_reader = events, EventReader()
        self._relay, self._incoming, self._client = relay, incoming, client
        self._connection, head = incoming.connection, incoming.head
        self._collector = body_limit.BodyCollector(most=relay.most)
        self._heard, self._held = time.monotonic(), b""
        self._body = self._connection.body  # the connection may serve another, once it is over
        length = self._body.length
        content_type = header(head.headers, "content-type").lower()
        is_readable = not any(header(head.headers, f"content-{x}") for x in ("encoding", "range"))
        is_readable &= not any(CHECKSUM_HEADER.search(name) for name, _ in head.headers)
        has_links = _HOLDS_LINKS.search(content_type) or (
            length is None and not is_binary(incoming.start.decode("latin-1"))
        )
        self._outward, self._swaps = outward, bool(outward and is_readable and has_links)
        self._is_packed_text = bool(has_links) and not is_readable
        self.leaks_address = False
        # Its length cannot be known before its end, if addresses may change it.
        shown = end_to_end(outward.message(head) if outward else head)
        client.begin(shown, None if self._swaps else length)
        self._take(incoming.start)

    def flow(self, seconds: float) -> bool:
        connection, relay, until = self._connection, self._relay, time.monotonic() + seconds
        while not connection.ended:
            now = time.monotonic()
            self._client.check()
            is_silent = now - self._heard > relay.timeout
            if self._body.length is None and (self._client.has_left or relay.stopping.is_set()):
                return True
            if is_silent and body_limit.is_event_stream(self._incoming.head):
                return True
            if is_silent:
                raise connection.late(relay.timeout)
            if now > until or (
                self._events
                and self._events.is_wanted.is_set()
                and not self._events.has_begun.is_set()
            ):
                return False
            self._take(connection.read(_GLANCE))
        return True

    def flow_as(self, conversation: Conversation) -> None:
        """Relay the rest of an event stream, and note how it ends."""

        def listen(seconds: float) -> None:
            until = time.monotonic() + seconds
            while time.monotonic() < until and not self._connection.ended:
                self._take(self._connection.read(_GLANCE))

        try:
            self.flow(float("inf"))
            is_endless = not self._relay.stopping.is_set() and conversation.is_endless(listen)
        except ServiceError:
            is_endless = True
        if self._connection.ended:
            conversation.note_received(END, is_last=True)
        conversation.leave(is_endless=is_endless)

    def _take(self, piece: bytes) -> None:
        data, self._held = self._held + piece, b""
        if piece:
            self._heard = time.monotonic()
            self._collector.add(piece)
        if self._events:
            for event in self._event_reader.feed(piece):
                self._events.note_received(event)
        if self._connection.ended:
            self._held = data
        else:
            if self._outward and self._swaps and piece:
                cut = len(data) - self._outward.undecided(data[-_READ_BACK:].decode("latin-1"))
                data, self._held = data[:cut], data[cut:]
            self._client.write(self._swapped(data))

    def _swapped(self, data: bytes) -> bytes:
        if not (self._outward and self._swaps):
            return data
        return self._outward.text(data.decode("latin-1")).encode("latin-1")

    def kept(self) -> tuple[Answer, str]:
        """Return the answer as it is recorded, and its fidelity."""
        head, collector = self._incoming.head, self._collector
        answer = replace(head, headers=head.headers + self._body.trailers, body=collector.body())
        if not self._body.ended:
            seen = b"" if collector.is_digest else body_limit.whole_items(answer)
            return replace(answer, body=seen), CUT
        if self._outward and self._is_packed_text and not collector.is_digest:
            with contextlib.suppress(InputError):  # too large to unpack
                self.leaks_address = self._outward.message(answer).body != answer.body
        return answer, DIGEST if collector.is_digest else "bytes"

    def finish(self) -> None:
        if self._body.ended:
            self._client.end(self._swapped(self._held), self._body.trailers)
        else:
            self._client.stays_open = False
