"""Translate between the headers of HTTP/2 and the requests and answers that cassettes hold."""

from harness.model.http import TRAILER, Answer, Headers, Request, header

_NOT_IN_HTTP2 = {"connection", "keep-alive", "proxy-connection", "transfer-encoding", "upgrade"}


def regular(headers: Headers) -> Headers:
    return tuple(pair for pair in headers if not pair[0].startswith(":"))


def to_send(headers: Headers) -> Headers:
    kept = (pair for pair in headers if not pair[0].startswith(TRAILER))
    return tuple((name.lower(), value) for name, value in kept if name.lower() not in _NOT_IN_HTTP2)


def as_trailers(trailers: Headers) -> Headers:
    return tuple((TRAILER + name, value) for name, value in regular(trailers))


def trailers_in(headers: Headers) -> Headers:
    return to_send(tuple((k.removeprefix(TRAILER), v) for k, v in headers if k.startswith(TRAILER)))


def request_of(head: Headers) -> Request:
    host = header(head, ":authority")
    hosts = (("Host", host),) * bool(host and not header(head, "host"))
    return Request(header(head, ":method"), header(head, ":path"), hosts + regular(head))


def head_of(request: Request, origin: str, host: str) -> Headers:
    """Return a request's headers. Only the host and a stated length are changed."""
    scheme, _, address = origin.partition("://")
    authority = host or header(request.headers, "host") or address
    first = (":method", request.method), (":scheme", scheme), (":authority", authority)
    others = (
        (name, str(len(request.body)) if name == "content-length" else value)
        for name, value in to_send(request.headers)
        if name != "host"
    )
    return (*first, (":path", request.target), *others)


def answer_of(head: Headers) -> Answer:
    status = header(head, ":status")
    return Answer(int(status) if status.isascii() and status.isdigit() else 502, regular(head))
