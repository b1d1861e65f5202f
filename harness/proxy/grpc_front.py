"""Start the gRPC calls of a proxy's clients, with the schema where one is known or can be had."""

import contextlib
import threading
from collections.abc import Callable

from harness.formats.protobuf.wire import NotProtobufError
from harness.model.http import Request
from harness.proxy.grpc_relay import ProxiedCall
from harness.proxy.relay import Relay
from harness.transports.grpc import reflection
from harness.transports.grpc.codec import Codec, load_schema
from harness.transports.http2.connection import Streams
from harness.transports.http2.server import Http2Client


class GrpcFront:
    def __init__(
        self, relay: Relay, proto: tuple[str, ...], keep: Callable[[bytes], object] | None = None
    ) -> None:
        """With `keep`, the oracle is asked for what `proto` lacks. It is given the whole schema."""
        self._relay, self._schema, self._keep = relay, load_schema(proto), keep
        self._asked: set[str] = set()
        self._lock, self._streams = threading.Lock(), Streams(relay.oracle.endpoint)

    def call(self, head: Request, client: Http2Client) -> ProxiedCall:
        with self._lock:
            if self._streams.endpoint is not self._relay.oracle.endpoint:  # it was started anew
                self._streams.close()
                self._streams = Streams(self._relay.oracle.endpoint)
            service = head.path.rpartition("/")[0]
            if self._keep and service not in self._asked and not is_reflection(head):
                self._asked.add(service)
                self._ask_for(head, self._keep)
        return ProxiedCall(
            self._relay, self._streams, Codec.for_new_call(head.path, self._schema), head, client
        )

    def _ask_for(self, head: Request, keep: Callable[[bytes], object]) -> None:
        if head.path not in self._schema.methods:
            with contextlib.suppress(NotProtobufError):
                self._schema.add_set(
                    reflection.descriptor_set(self._streams, head, self._relay.oracle.pay)
                )
        if head.path in self._schema.methods:
            keep(self._schema.as_set())


def is_reflection(request: Request) -> bool:
    """Tell whether a client asks for the schema, which is no part of what the service does."""
    return request.path.startswith(reflection.PREFIX)
