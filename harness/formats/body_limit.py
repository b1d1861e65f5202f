"""Limit how much of a body is kept: the start of an endless one, the digest of a large one."""

import hashlib
import re

from harness.model.cassette import CUT, DIGEST, Exchange
from harness.model.http import Answer, BodyLimit, header

# A stream is measured in events or lines where it has them, since noise changes their length.
_EVENT_END, _LINE_END = rb"\r?\n\r?\n", rb"\n"


def is_event_stream(answer: Answer) -> bool:
    return "text/event-stream" in header(answer.headers, "content-type").lower()


def _separator(answer: Answer) -> bytes:
    if is_event_stream(answer):
        return _EVENT_END
    return _LINE_END if b"\n" in answer.body and b"\0" not in answer.body else b""


def whole_items(answer: Answer) -> bytes:
    """Return the body of a stream that was cut, without the event or line that was under way."""
    if header(answer.headers, "content-encoding"):
        return b""  # half of a packed body cannot be unpacked
    if not (separator := _separator(answer)):
        return answer.body
    return answer.body[: max((end.end() for end in re.finditer(separator, answer.body)), default=0)]


def body_limit_for(exchange: Exchange) -> BodyLimit | None:
    """Return how much of a live answer to read, so that it can be compared with this one."""
    if exchange.fidelity == DIGEST:
        return BodyLimit(digest=True)
    if exchange.fidelity != CUT:
        return None
    body, separator = exchange.answer.body, _separator(exchange.answer)
    return BodyLimit(len(re.findall(separator, body)) if separator else len(body), separator)


class BodyCollector:
    """Gathers a body. One of over `most` bytes becomes a line with its size and digest."""

    def __init__(self, intake: BodyLimit | None = None, most: float = float("inf")) -> None:
        self._intake = intake if intake and not intake.digest else None
        self._most = -1 if intake and intake.digest else most
        self._kept, self._hash = bytearray(), hashlib.sha256()
        self._items = self._end_of_items = self.size = 0

    @property
    def is_digest(self) -> bool:
        return self.size > self._most

    @property
    def has_enough(self) -> bool:
        return self._intake is not None and self._items >= self._intake.items

    def add(self, piece: bytes) -> None:
        self.size += len(piece)
        self._kept += piece
        if self.is_digest:
            self._hash.update(self._kept)
            self._kept = bytearray()
        elif self._intake and not self._intake.separator:
            self._items = self._end_of_items = min(self.size, self._intake.items)
        elif self._intake:
            for end in re.compile(self._intake.separator).finditer(self._kept, self._end_of_items):
                if not self.has_enough:
                    self._items, self._end_of_items = self._items + 1, end.end()

    def body(self) -> bytes:
        if self.is_digest:
            return f"{self.size} bytes with the SHA-256 {self._hash.hexdigest()}".encode()
        return bytes(self._kept[: self._end_of_items] if self.has_enough else self._kept)
