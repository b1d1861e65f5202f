"""Split a gRPC stream into its messages, and frame messages to send."""

from collections.abc import Iterator

from harness.formats.coding import unpack
from harness.model.errors import InputError, ServiceError
from harness.model.http import MAX_BODY, Headers, header

_PREFIX = 5  # bytes: whether it is compressed, and its length


def framed(message: bytes) -> bytes:
    return b"\0" + len(message).to_bytes(4) + message


class Splitter:
    def __init__(self, head: Headers) -> None:
        self._coding, self._unread = header(head, "grpc-encoding").lower(), bytearray()

    @property
    def is_within_a_message(self) -> bool:
        return bool(self._unread)

    def feed(self, data: bytes) -> Iterator[bytes]:
        self._unread += data
        while len(self._unread) >= _PREFIX:
            if (end := _PREFIX + int.from_bytes(self._unread[1:_PREFIX])) > MAX_BODY:
                raise ServiceError("too large", f"sent a message of over {MAX_BODY >> 20} MB")
            if len(self._unread) < end:
                return
            is_packed, message = self._unread[0], bytes(self._unread[_PREFIX:end])
            del self._unread[:end]
            yield self._unpacked(message) if is_packed else message

    def _unpacked(self, message: bytes) -> bytes:
        try:
            content = unpack(message, self._coding) if self._coding in ("gzip", "deflate") else None
        except InputError:
            raise ServiceError("too large", f"sent a message of over {MAX_BODY >> 20} MB") from None
        if content is None:
            raise ServiceError(
                "invalid gRPC", "sent a message that is not packed by gzip or deflate"
            )
        return content
