"""Make gRPC calls: a whole call as one exchange, or a stream step by step."""

import contextlib
import time
from collections import deque
from collections.abc import Sequence

from harness.model import streams
from harness.model.errors import ServiceError
from harness.model.http import MAX_BODY, Answer, Request
from harness.model.streams import A_MESSAGE, DONE, MESSAGE
from harness.transports.endpoint import Endpoint
from harness.transports.grpc.codec import TYPE, Codec, on_the_wire, schema_for
from harness.transports.grpc.framing import Splitter, framed
from harness.transports.http2 import headers
from harness.transports.http2.connection import Streams
from harness.transports.http2.session import Stream
from harness.transports.stream_sender import OpenStream, StreamSender, seconds_left


def as_step(codec: Codec, message: bytes) -> Answer:
    """Return one message of a stream, as the answer to a RECEIVE step."""
    return Answer(200, ((MESSAGE, A_MESSAGE), TYPE), codec.body([message], of_answer=True), "OK")


class Call:
    def __init__(self, stream: Stream, codec: Codec) -> None:
        self._stream, self._codec, self._waiting = stream, codec, deque[bytes]()
        self._splitter: Splitter | None = None
        self.close = stream.close

    def send(self, request: Request, timeout: float, *, end: bool = False) -> None:
        data = b"".join(map(framed, self._codec.messages(request.body, of_answer=False)))
        if not self._stream.write(data, timeout, end=end):
            raise ServiceError(
                "timeout", f"did not take the call within the timeout of {timeout:g} s"
            )

    def finish(self, request: Request) -> None:
        self._stream.write(b"", 1, end=True)

    def next_message(self, deadline: float) -> bytes | None:
        stream = self._stream
        while not (self._waiting or stream.ended) and (left := seconds_left(deadline)):
            piece = stream.read(left)
            if piece and headers.answer_of(stream.head or ()).status == 200:
                self._splitter = self._splitter or Splitter(stream.head or ())
                self._waiting += self._splitter.feed(piece)
        return self._waiting.popleft() if self._waiting else None

    def outcome(self, messages: Sequence[bytes] | None) -> Answer | None:
        if not self._stream.ended:
            return None
        if self._splitter and self._splitter.is_within_a_message:
            raise ServiceError("invalid gRPC", "ended its answer in the middle of a message")
        return self._codec.answer(self._stream.head or (), self._stream.trailers, messages)

    def receive(self, seconds: float) -> Answer | None:
        message = self.next_message(time.monotonic() + seconds)
        return self.outcome(None) if message is None else as_step(self._codec, message)


class GrpcSender(StreamSender):
    def __init__(self, endpoint: Endpoint, proto: tuple[str, ...]) -> None:
        super().__init__()
        self._streams, self._schema = Streams(endpoint), schema_for(proto)

    def _begin(self, request: Request, timeout: float) -> Call:
        codec = Codec.as_recorded(request, self._schema)
        return Call(self._streams.open(on_the_wire(request), timeout, end=False), codec)

    def open(self, request: Request, timeout: float) -> tuple[Answer, OpenStream | None]:
        return DONE, self._begin(request, timeout)

    def send(self, request: Request, timeout: float) -> Answer:
        if streams.stream_of(request):
            return super().send(request, timeout)
        deadline, messages, size = time.monotonic() + timeout, list[bytes](), 0
        with contextlib.closing(self._begin(request, timeout)) as call:
            call.send(request, timeout, end=True)
            while (message := call.next_message(deadline)) is not None:
                messages.append(message)
                if (size := size + len(message) + 1) > MAX_BODY:
                    raise ServiceError("too large", f"sent over {MAX_BODY >> 20} MB")
            if answer := call.outcome(messages):
                return answer
        said = (
            f"sent {len(messages):,} messages but did not end the call"
            if messages
            else "gave no answer"
        )
        raise ServiceError("timeout", f"{said} within the timeout of {timeout:g} s")

    def close(self) -> None:
        super().close()
        self._streams.close()
