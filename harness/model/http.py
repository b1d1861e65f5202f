"""Requests and answers as they are on the wire.

Targets and headers are *wire text*: one character per byte (Latin-1), so nothing is lost.
"""

import re
import sys
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache

from harness.model.visible import brief

Headers = tuple[tuple[str, str], ...]

MAX_BODY = 128 * 2**20
RECEIVE = "RECEIVE"  # the method of a step that takes a stream's next message
SAFE_METHODS = frozenset({"GET", "HEAD", "OPTIONS", RECEIVE})
PLAIN_TEXT: Headers = (("Content-Type", "text/plain; charset=utf-8"),)
TRAILER = "Trailer."  # a trailer is kept among the headers, with this before its name

_TOKEN = re.compile(r"[-!#$%&'*+.^_`|~0-9A-Za-z]+")
_LINE_BREAK = re.compile(r"[\r\n]")
_BAD_TARGET = re.compile(r"[\r\n ]")
# A version is no id, and nor is a gRPC service such as `shop.v1.Orders`.
_ID_SEGMENT = re.compile(r"(?!v\d+$|[a-z][\w.]*\.[A-Z][a-z]\w*$).*\d.*|\$\{.*|[0-9a-f]{8,}")
_EXTENSION = re.compile(r"\.[a-z][a-z0-9]{1,4}\Z")
_LONGEST_ROUTE = 300  # characters that are shown


@dataclass(frozen=True, slots=True)
class BodyLimit:
    """How much of an answer's body to read, where that is not all of it."""

    items: int = 0  # each ends with the separator; with none, they are bytes
    separator: bytes = b""  # a regular expression
    digest: bool = False  # read it all, and keep its size and digest


UNLIMITED = BodyLimit(sys.maxsize)  # all of it, also beyond MAX_BODY


@dataclass(frozen=True, slots=True)
class Request:
    method: str
    target: str
    headers: Headers = ()
    body: bytes = b""
    intake: BodyLimit | None = field(default=None, compare=False, repr=False)
    # In place of a body that is too large to hold: its pieces, which are passed on as they come.
    rest: Iterator[bytes] | None = field(default=None, compare=False, repr=False)

    @property
    def path(self) -> str:
        return self.target.partition("?")[0]

    @property
    def route(self) -> str:
        """Return the method and path, with `*` for segments that look like ids."""
        parts = ("*" if _ID_SEGMENT.fullmatch(part) else part for part in self.path.split("/"))
        return f"{self.method} {'/'.join(parts)}"

    def flaw(self) -> str | None:
        """Return why this cannot be sent as one HTTP request, or None if it can."""
        if not _TOKEN.fullmatch(self.method):
            return "the method is not a single word"
        if not self.target or _BAD_TARGET.search(self.target):
            return "the path is empty or holds a blank or a line break (write a blank as %20)"
        for name, value in self.headers:
            if not _TOKEN.fullmatch(name):
                return f"{name!a} is not a header name"
            if _LINE_BREAK.search(value):
                return f"the header {name} holds a line break"
        return None


@dataclass(frozen=True, slots=True)
class Answer:
    status: int
    headers: Headers = ()
    body: bytes = b""
    reason: str = ""


NO_ANSWER = Answer(0)  # for an exchange that has only its request


def typed_route(method: str, path: str) -> str:
    """Return the route with each id's extension kept: `/issues/3.json` is `/issues/*.json`."""

    def general(segment: str) -> str:
        if not _ID_SEGMENT.fullmatch(segment):
            return segment
        extension = _EXTENSION.search(segment)
        return f"*{extension[0]}" if extension else "*"

    return f"{method} {'/'.join(map(general, path.split('/')))}"


@lru_cache(maxsize=4096)
def shown_route(method: str, path: str) -> str:
    """Return the name of the route in reports."""
    return brief(typed_route(method, path), _LONGEST_ROUTE)


def header(headers: Headers, name: str) -> str:
    """Return all values of the header `name` (in lower case), joined; empty if there is none."""
    return ", ".join([value for key, value in headers if key.lower() == name])


def without(headers: Headers, *names: str) -> Headers:
    return tuple(pair for pair in headers if pair[0].lower() not in names)


def has_body(method: str, status: int) -> bool:
    return method != "HEAD" and status not in (204, 304) and status >= 200


def to_wire(text: str) -> str:
    """Return the UTF-8 bytes of `text`, as wire text."""
    return text if text.isascii() else text.encode("utf-8", "surrogatepass").decode("latin-1")


def from_wire(wire: str) -> str:
    return wire if wire.isascii() else wire.encode("latin-1").decode("utf-8", "replace")
