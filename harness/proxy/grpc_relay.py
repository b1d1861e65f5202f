"""Pass one gRPC call through to the oracle as it comes, and note it as a cassette would hold it.

A call whose client has sent all before the first answer is one exchange. Any other, and one that
is still open when another step begins, is a conversation. Its end waits for `finish`.
"""

import contextlib
import threading
import time
from dataclasses import replace

from harness.model.cassette import Exchange
from harness.model.errors import ServiceError
from harness.model.http import MAX_BODY, Request, header
from harness.model.streams import CLOSE, DONE, GRPC, SEND
from harness.proxy.conversation import MOST_STEPS, Conversation
from harness.proxy.relay import Relay
from harness.services.oracle import UnansweredError
from harness.transports.grpc import stand_in
from harness.transports.grpc.codec import TYPE, Codec, is_too_late, with_deadline
from harness.transports.grpc.framing import Splitter
from harness.transports.grpc.sender import as_step
from harness.transports.http2.connection import Streams
from harness.transports.http2.server import Http2Client
from harness.transports.http2.session import Stream
from harness.transports.transport import just_answered

_GLANCE = 0.05
_SLOW = 0.05  # seconds, after which a call with no schema is taken for a stream
_UNSAVED = 2.0  # seconds for which a stream's messages may wait to be written


class ProxiedCall:
    """Serves the recorder and the shadow as a `ProxiedExchange` does."""

    def __init__(
        self, relay: Relay, streams: Streams, codec: Codec, head: Request, client: Http2Client
    ) -> None:
        self._relay, self._streams, self._codec, self._client = relay, streams, codec, client
        self._head, self.request = head, codec.request(head, None)
        self.exchange: Exchange | None = None
        self.conversation: Conversation | None = None
        self._sent: list[bytes] = []
        self._received: list[bytes] = []
        self._upstream: Stream | None = None
        self.error: ServiceError | None = None
        self._is_over, self._at, self._size, self._has_head = threading.Event(), 0.0, 0, False

    @property
    def is_unary(self) -> bool:
        return self._codec.is_unary is not False and len(self._sent) == 1 >= len(self._received)

    @property
    def may_stay_open(self) -> bool:
        is_slow = time.time() > self._at + _SLOW
        return (
            bool(self.conversation)
            and is_slow
            and not (self._codec.is_unary or self._is_over.is_set())
        )

    def run(self, seconds: float = float("inf")) -> bool:
        """Relay for about that long, and tell whether it is over or has become a conversation."""
        conversation, until = self.conversation or self._begin(), time.monotonic() + seconds
        while not (self._is_over.wait(_GLANCE / 5) or conversation.is_wanted.is_set()):
            if self._received and time.time() > self._at + _UNSAVED and not self._codec.is_unary:
                conversation.is_wanted.set()
            elif time.monotonic() > until:
                return False
        if self.error and not self._received:
            raise UnansweredError(self.error)
        upstream = self._upstream
        if upstream and upstream.ended and not conversation.is_wanted.is_set():
            self.request = replace(self.request, body=self._codec.body(self._sent, of_answer=False))
            answer = self._codec.answer(upstream.head or (), upstream.trailers, self._received)
            self.request = with_deadline(self.request, self._head, answer)
            self.exchange = just_answered(self.request, answer, self._relay.oracle.origin, self._at)
        return True

    def _begin(self) -> Conversation:
        oracle, self._at = self._relay.oracle, time.time()
        oracle.pay()
        kept = {name.lower() for name, _ in self.request.headers}
        own = (
            x
            for x in self._head.headers
            if x[0].lower() in kept or not x[0].startswith("x-harness")
        )
        try:
            upstream = self._streams.open(
                replace(self._head, headers=tuple(own)), self._relay.timeout, end=False
            )
        except ServiceError as error:
            raise UnansweredError(error) from None
        self._upstream = upstream
        conversation = Conversation(
            GRPC, just_answered(self.request, DONE, oracle.origin, self._at)
        )
        for pump in (self._pass_up, self._pass_down):
            threading.Thread(target=pump, args=(upstream, conversation), daemon=True).start()
        self.conversation = conversation
        return conversation

    def _keep(self, among: list[bytes], message: bytes, conversation: Conversation) -> None:
        self._size += len(message)
        if self._size > MAX_BODY or conversation.length >= MOST_STEPS // 2:
            conversation.is_wanted.set()
        if not (conversation.is_wanted.is_set() and among):
            among.append(message)

    def _pass_up(self, upstream: Stream, conversation: Conversation) -> None:
        client, splitter = self._client.stream, Splitter(self._head.headers)
        try:
            while not (client.ended or self._is_over.is_set()):
                piece = client.read(_GLANCE)
                for message in splitter.feed(piece):
                    if self._received:
                        conversation.is_wanted.set()
                    self._keep(self._sent, message, conversation)
                    conversation.note_sent(
                        SEND, (TYPE,), self._codec.body([message], of_answer=False)
                    )
                if piece:
                    upstream.write(piece, self._relay.timeout)
            if client.ended:
                conversation.note_sent(CLOSE)
                upstream.write(b"", self._relay.timeout, end=True)
        except ServiceError as error:
            if error.kind != "died":  # or else the client has left, as the other thread sees
                self.error = ServiceError(error.kind, f"was called by a client that {error}")

    def _pass_down(self, upstream: Stream, conversation: Conversation) -> None:
        splitter: Splitter | None = None

        def listen(seconds: float) -> None:
            nonlocal splitter
            until = time.monotonic() + seconds
            while time.monotonic() < until and not upstream.ended:
                if (head := upstream.wait_for_head(_GLANCE)) is None or header(head, "grpc-status"):
                    continue
                if splitter is None:
                    splitter, self._has_head = Splitter(head), True
                    self._client.stream.send_headers(head)
                piece = upstream.read(_GLANCE)
                for message in splitter.feed(piece) if header(head, ":status") == "200" else ():
                    self._keep(self._received, message, conversation)
                    conversation.note_received(as_step(self._codec, message))
                self._client.write(piece)

        is_endless = False
        try:
            while not (
                upstream.ended
                or self._client.stream.broken
                or self.error
                or self._relay.stopping.is_set()
            ):
                listen(_GLANCE)
                if (
                    not self._received
                    and self._codec.is_unary
                    and time.time() > self._at + self._relay.timeout
                ):
                    raise ServiceError("timeout", "gave no answer within the timeout")
            is_endless = bool(self.error) or (
                not upstream.ended and conversation.is_endless(listen)
            )
        except ServiceError as error:
            self.error, is_endless = error, True
        if upstream.ended:
            outcome = self._codec.answer(upstream.head or (), upstream.trailers, None)
            if self._received and is_too_late(outcome):  # the client's deadline cut it off
                is_endless = True
                conversation.is_wanted.set()
            else:
                conversation.note_received(outcome, is_last=True)
        conversation.leave(is_endless=is_endless)
        self._is_over.set()

    def finish(self) -> None:
        """Let the client have the end of its answer."""
        self._is_over.wait()
        with (
            contextlib.closing(self._upstream)
            if self._upstream
            else contextlib.nullcontext() as upstream
        ):
            if upstream and upstream.ended:
                last = upstream.trailers if self._has_head else upstream.head
                self._client.is_finished = True
                if last:
                    self._client.stream.send_headers(last, end=True)
                else:
                    self._client.stream.write(b"", _GLANCE, end=True)

    def fail(self, why: str) -> None:
        if self._upstream:
            self._upstream.close()
        if not self._has_head:
            stand_in.refuse(self._client, stand_in.UNAVAILABLE, f"pytest-oracle: {why}")
