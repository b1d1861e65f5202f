"""Give each step that is no plain HTTP/1.1 request to the transport that carries it."""

import re
import time
from dataclasses import replace

from harness.model import streams
from harness.model.errors import InputError
from harness.model.http import RECEIVE, Answer, Request
from harness.transports.endpoint import Endpoint
from harness.transports.transport import TRANSPORTS, Sender, TransportContext

_TO_SUBSCRIBE = 0.15  # seconds for a service to act on a message, before another step may follow
_GRPC_METHOD = re.compile(r"/[\w.]+/[A-Z]\w*", re.ASCII)


class Dispatcher:
    def __init__(self, endpoint: Endpoint, context: TransportContext) -> None:
        self.endpoint, self._context = endpoint, context
        self._senders: dict[str, Sender] = {}
        self._unanswered = "", 0.0  # the stream that was last sent something, and when

    def takes(self, request: Request) -> bool:
        """Tell whether to `send` the request here. Call it before every request."""
        if (stream := self._unanswered[0]) and stream != streams.stream_of(request):
            time.sleep(max(self._unanswered[1] + _TO_SUBSCRIBE - time.monotonic(), 0))
            self._unanswered = "", 0.0
        return self.endpoint.keep_alive.only_http2 or not streams.is_plain(request)

    def send(self, request: Request, timeout: float) -> Answer:
        is_bare = request.method == "POST" and not request.body and streams.is_plain(request)
        if is_bare and _GRPC_METHOD.fullmatch(request.target):  # the reset, or the health check
            request = replace(
                request, headers=(*request.headers, (streams.PROTOBUF, streams.BY_NUMBER))
            )
        transport = TRANSPORTS.first(
            lambda each: hasattr(each, "carries") and each.carries(request)
        )
        if transport is None:
            raise InputError("a stream is of a kind that is unknown here. Upgrade pytest-oracle.")
        if transport.name not in self._senders:
            self._senders[transport.name] = transport.connect(self.endpoint, self._context)
        answer = self._senders[transport.name].send(request, timeout)
        stream = streams.stream_of(request) if request.method != RECEIVE else ""
        self._unanswered = stream, time.monotonic()
        return answer

    def end_scenario(self) -> None:
        """Close every stream and connection."""
        self._unanswered = "", 0.0
        while self._senders:
            self._senders.popitem()[1].close()
