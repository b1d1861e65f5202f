"""Parse and write HTTP/1.1 messages, as leniently as curl does, since old services need that.

The parsers in C refuse unknown methods, raw UTF-8 targets, folded lines and repeated lengths. Every
message is framed anew before it is passed on, so a lenient reading cannot be used to smuggle one.
"""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import lru_cache

from harness.model.http import TRAILER, Answer, Headers, Request, has_body, header

MAX_HEAD = 2**20
_REMEMBERED = 4096  # bytes; a short head often comes again, and is parsed once
_LAST_CHUNK = b"0\r\n"
_BLANKS = " \t"
_END_OF_HEAD = re.compile(rb"\n\r?\n")
_CHUNK_SIZE = re.compile(rb"[ \t]*([0-9A-Fa-f]{1,15})[ \t]*(?:;.*)?\r?")
_STATUS_LINE = re.compile(r"HTTP/(\d(?:\.\d)?) +([1-9]\d\d)(?:[ \t](.*))?")
_REQUEST_LINE = re.compile(r"([-!#$%&'*+.^_`|~0-9A-Za-z]+) +([^ \r]+) +HTTP/(1\.\d) *")
_METHODS_WITH_A_BODY = ("POST", "PUT", "PATCH")


class WireError(Exception):
    """The bytes are not HTTP."""


@dataclass(slots=True)
class Head:
    line: str
    headers: Headers
    by_name: Mapping[str, str]  # in lower case, with repeated values joined
    rest: bytes  # what came after it

    def has(self, name: str, token: str) -> bool:
        return token in self.by_name.get(name, "").lower()

    def stays_open(self, version: str) -> bool:
        if version == "1.1":
            return not self.has("connection", "close")
        return self.has("connection", "keep-alive")


def read_head(data: bytes) -> Head | None:
    """Parse a message's first line and headers; None until they are all there."""
    data = data.lstrip(b"\r\n")
    end = _END_OF_HEAD.search(data)
    if (end.start() if end else len(data)) > MAX_HEAD:
        raise WireError(f"its headers are over the limit of {MAX_HEAD >> 20} MB")
    if end is None:
        return None
    parse = _remembered if end.start() <= _REMEMBERED else _parsed
    line, headers, by_name = parse(data[: end.start()])
    return Head(line, headers, by_name, data[end.end() :])


def _parsed(head: bytes) -> tuple[str, Headers, Mapping[str, str]]:
    line, *lines = head.decode("latin-1").split("\n")
    headers = _headers(lines)
    by_name: dict[str, str] = {}
    for name, value in headers:
        key = name.lower()
        by_name[key] = f"{by_name[key]}, {value}" if key in by_name else value
    return line.rstrip("\r"), headers, by_name


_remembered = lru_cache(maxsize=256)(_parsed)


def _headers(lines: list[str]) -> Headers:
    headers: list[tuple[str, str]] = []
    for line in lines:
        name, colon, value = line.partition(":")
        if name[:1] in _BLANKS and headers and name:
            folded = line.strip(" \t\r")
            headers[-1] = headers[-1][0], f"{headers[-1][1]} {folded}".strip(_BLANKS)
        elif colon and name.strip(_BLANKS):
            headers.append((name.strip(_BLANKS), value.strip(" \t\r")))
        elif line.strip():
            raise WireError("a header's line has no name and colon")
    return tuple(headers)


@dataclass(frozen=True, slots=True)
class FirstLine:
    version: str
    method: str = ""
    target: str = ""
    status: int = 0
    reason: str = ""


def status_line(head: Head) -> FirstLine:
    if not (found := _STATUS_LINE.fullmatch(head.line)):
        raise WireError("its first line is no status line")
    return FirstLine(found[1], status=int(found[2]), reason=found[3] or "")


def request_line(head: Head) -> FirstLine:
    if not (found := _REQUEST_LINE.fullmatch(head.line)):
        raise WireError("its first line is not `METHOD TARGET HTTP/1.1`")
    return FirstLine(found[3], found[1], found[2])


def may_begin_an_answer(data: bytes) -> bool:
    return b"HTTP/".startswith(data.lstrip(b"\r\n")[:5])


class Body:
    """Takes the bytes after a head, and gives the content. This one ends with the connection."""

    ended = False
    ends_at_close = True
    length: int | None = None
    rest = b""  # what came after its end
    trailers: Headers = ()

    def feed(self, data: bytes) -> bytes:
        return data


class Sized(Body):
    ends_at_close = False

    def __init__(self, length: int) -> None:
        self.length = self._left = length
        self.ended = not length

    def feed(self, data: bytes) -> bytes:
        piece, self.rest = data[: self._left], data[self._left :]
        self._left -= len(piece)
        self.ended = not self._left
        return piece


class Chunked(Body):
    ends_at_close = False

    def __init__(self) -> None:
        self._left = 0  # of the open chunk
        self._unread = b""  # the start of a line
        self._closing = False  # a chunk's line break is still to come
        self._trailer_lines: list[str] | None = None
        self._trailer_bytes = 0

    def feed(self, data: bytes) -> bytes:
        data, at, pieces = self._unread + data, 0, []
        while at < len(data) and not self.ended:
            if self._left:
                pieces.append(data[at : at + self._left])
                at, self._left = at + len(pieces[-1]), self._left - len(pieces[-1])
            elif (end := data.find(b"\n", at)) >= 0:
                self._line(data[at:end])
                at = end + 1
            else:
                break
        self._unread = data[at:]
        if self.ended:
            self.rest = self._unread
        elif len(self._unread) + self._trailer_bytes > MAX_HEAD or not self._may_go_on():
            raise self._false_claim()
        return b"".join(pieces)

    def _may_go_on(self) -> bool:
        if self._trailer_lines is not None or not self._unread.strip():
            return True
        return not self._closing and _CHUNK_SIZE.fullmatch(self._unread) is not None

    @staticmethod
    def _false_claim() -> WireError:
        return WireError("it says `Transfer-Encoding: chunked`, and its body is not in chunks")

    def _line(self, line: bytes) -> None:
        if self._trailer_lines is not None:
            self._trailer_lines.append(line.decode("latin-1"))
            self._trailer_bytes += len(line)
            if not line.strip():
                self.ended = True
                self.trailers = tuple((TRAILER + k, v) for k, v in _headers(self._trailer_lines))
        elif self._closing and not line.strip():
            self._closing = False
        elif self._closing or not (size := _CHUNK_SIZE.fullmatch(line)):
            raise self._false_claim()
        elif left := int(size[1], 16):
            self._left, self._closing = left, True
        else:
            self._trailer_lines = []


def body_after(head: Head, *, of_request: bool = False) -> Body:
    if head.has("transfer-encoding", "chunked"):
        return Chunked()
    if (declared := head.by_name.get("content-length")) is None:
        return Sized(0) if of_request else Body()
    length, *others = {each.strip() for each in declared.split(",")}
    if others or not (length.isascii() and length.isdigit() and len(length) < 20):
        raise WireError("its Content-Length is not one number")
    return Sized(int(length))


def chunk(piece: bytes) -> bytes:
    return b"%x\r\n%b\r\n" % (len(piece), piece) if piece else b""


def _lines(headers: Headers) -> str:
    return "".join([f"{name}: {value}\r\n" for name, value in headers])


def last_chunk(headers: Headers) -> bytes:
    """Return the end of a chunked body, with those headers that are trailers."""
    trailers = tuple((k.removeprefix(TRAILER), v) for k, v in headers if k.startswith(TRAILER))
    return _LAST_CHUNK + f"{_lines(trailers)}\r\n".encode("latin-1")


def frame_request(request: Request, host: str) -> bytes:
    """Return a request's bytes. Only Host and the body's framing are changed."""
    body = request.body
    lines = [f"{request.method} {request.target} HTTP/1.1"]
    hosted = framed = False
    for name, value in request.headers:
        key = name.lower()
        if key == "host":
            if hosted:
                continue
            hosted, value = True, host or value
        elif key in ("content-length", "transfer-encoding"):
            if framed:
                continue
            framed = True
            if request.rest:
                name, value = "Transfer-Encoding", "chunked"
                if key == "content-length" and not _is_chunked(request):
                    name, value = "Content-Length", header(request.headers, key).partition(",")[0]
            elif key == "content-length":
                value = str(len(body))
            else:
                value, body = "chunked", chunk(body) + last_chunk(request.headers)
        elif name.startswith(TRAILER):
            continue
        lines.append(f"{name}: {value}")
    if not hosted:
        lines.insert(1, f"Host: {host}")
    if not framed and (body or request.method in _METHODS_WITH_A_BODY):
        lines.append(f"Content-Length: {len(body)}")
    return "\r\n".join([*lines, "", ""]).encode("latin-1") + body


def _is_chunked(request: Request) -> bool:
    return "chunked" in header(request.headers, "transfer-encoding").lower()


def frame_rest(request: Request) -> Iterator[bytes]:
    """Yield the pieces that follow `frame_request`, for a body that is passed on as it comes."""
    is_chunked = bool(request.rest) and _is_chunked(request)
    yield from (chunk(x) if is_chunked else x for x in request.rest or () if x)
    yield from [last_chunk(())] * is_chunked


def open_answer(
    answer: Answer, asked: FirstLine, length: int | None, *, keep: bool
) -> tuple[bytes, bool]:
    """Write an answer's head, for a body of `length` if known, and tell whether chunks follow.

    Its framing stays where it can.
    """
    lines, codings, length_at = [f"HTTP/1.1 {answer.status} {answer.reason}"], "", 0
    with_body, is_old = has_body(asked.method, answer.status), asked.version == "1.0"
    dropped = () if answer.status == 101 else ("connection", "keep-alive")
    for name, value in answer.headers:
        key = name.lower()
        if key == "transfer-encoding" and with_body:
            codings = value.lower()
            if is_old or "chunked" not in codings:
                continue
        elif key == "content-length" and with_body:
            if length_at:
                continue
            length_at, value = len(lines), str(length)
        elif key in dropped or name.startswith(TRAILER):
            continue
        lines.append(f"{name}: {value}")
    chunked = with_body and not is_old and ("chunked" in codings or length is None)
    if length_at and (chunked or length is None):
        del lines[length_at]
    if chunked and "chunked" not in codings:
        lines.append("Transfer-Encoding: chunked")
    elif with_body and not (chunked or length_at or length is None):
        lines.append(f"Content-Length: {length}")
    lines += [] if keep else ["Connection: close"]
    return "\r\n".join([*lines, "", ""]).encode("latin-1"), chunked
