"""Ask a gRPC server for the schema of one of its services."""

import contextlib
import time
from collections.abc import Callable

from harness.formats.protobuf import wire
from harness.formats.protobuf.wire import SIZED, NotProtobufError, Record
from harness.model.errors import ServiceError
from harness.model.http import Request
from harness.transports.grpc.codec import Codec, on_the_wire
from harness.transports.grpc.framing import framed
from harness.transports.grpc.sender import Call
from harness.transports.http2.connection import Streams

PREFIX = "/grpc.reflection."
_PATHS = [
    f"{PREFIX}{version}.ServerReflection/ServerReflectionInfo" for version in ("v1", "v1alpha")
]
_FILE_CONTAINING_SYMBOL = _FILES = 4  # the numbers of these fields, in a request and in its answer
_TIMEOUT = 5.0


def descriptor_set(streams: Streams, call: Request, pay: Callable[[], object]) -> bytes:
    """Return the files that define this call's service, if any. Ask with its metadata."""
    service = call.path.strip("/").partition("/")[0].encode("latin-1")
    question = framed(wire.joined([Record(_FILE_CONTAINING_SYMBOL, SIZED, service)]))
    for path in _PATHS:
        pay()
        with contextlib.suppress(ServiceError, NotProtobufError):
            stream = streams.open(
                on_the_wire(Request("POST", path, call.headers)), _TIMEOUT, end=False
            )
            with contextlib.closing(stream):
                stream.write(question, _TIMEOUT, end=True)
                message = Call(stream, Codec(path)).next_message(time.monotonic() + _TIMEOUT)
            if message:
                # That field has the layout of a descriptor set.
                return b"".join(x.content for x in wire.records(message) if x.number == _FILES)
    return b""
