"""Decide what a proxy passes on: not the connection's own headers, nor another host's request."""

from dataclasses import replace

from harness.formats.message import Message
from harness.model.http import Request, header, without

_OF_ONE_HOP = ("keep-alive", "proxy-connection", "proxy-authorization", "http2-settings")
_ALWAYS_KEPT = ("host", "content-length", "transfer-encoding")
_OPTIONS = ("close", "keep-alive", "upgrade")


def end_to_end(message: Message) -> Message:
    """Drop the hop-by-hop headers. An offer of HTTP/2 goes too, which a server may ignore."""
    listed = [each.strip() for each in header(message.headers, "connection").split(",")]
    is_h2c = "h2c" in header(message.headers, "upgrade").lower()
    wants_trailers = header(message.headers, "te").lower() == "trailers"
    options = [
        x for x in listed if x.lower() in _OPTIONS and not (is_h2c and x.lower() == "upgrade")
    ]
    named: set[str] = {each.lower() for each in listed if each not in options} - {"", *_ALWAYS_KEPT}
    dropped = {*_OF_ONE_HOP, *named, "te"} - ({"te"} if wants_trailers else set())
    headers = without(message.headers, *dropped)
    if len(options) < len(list(filter(None, listed))):
        headers = without(headers, "connection") + (("Connection", ", ".join(options)),) * bool(
            options
        )
    return message if headers == message.headers else replace(message, headers=headers)


def named_origin(request: Request) -> str:
    """Return the address that a client names when it takes us for its HTTP proxy; else ""."""
    if request.method == "CONNECT":
        return f"tunnel://{request.target}"
    scheme, separator, rest = request.target.partition("://")
    is_absolute = separator and scheme.isalpha()
    return (
        f"{scheme}://{rest.split('/')[0].split('?')[0].rpartition('@')[2]}" if is_absolute else ""
    )
