"""Check whether another tool kept a body's exact bytes, and note it where it did not."""

import re
from dataclasses import replace
from urllib.parse import unquote

from harness.formats.base64_text import to_base64
from harness.formats.coding import coding_of, pack, unpack
from harness.importers.source import Source
from harness.model.cassette import Exchange
from harness.model.http import Answer, Headers, Request, has_body, header, to_wire
from harness.secrets.placeholders import encoded_mark
from harness.storage.message_parts import checked

LOST_REQUEST = "skipped: the request's body was not kept (later steps may depend on it)"
LEFT_OUT = "the answer's body was left out: only status and headers are compared"
MANGLED = "the answer's body was cut short or mangled: only status and headers are compared"
DECODED = "kept decoded under a Content-Encoding header; the content is compared"
_LOGIN = re.compile(r"(?i)https?://([^/?#]+)@")
_REPLACEMENT = "\ufffd".encode()


def declared_length(headers: Headers) -> int | None:
    length = header(headers, "content-length").strip()
    return int(length) if length.isascii() and length.isdigit() and len(length) < 20 else None


def _is_intact(headers: Headers, body: bytes) -> bool:
    length = declared_length(headers)
    if length is None or unpack(body, coding_of(headers)) is None:
        return _REPLACEMENT not in body
    return length == len(body)


def with_login(headers: Headers, uri: str) -> Headers:
    """Add the header that a client makes of a name and a password in its address."""
    login = _LOGIN.match(uri)
    if not login or header(headers, "authorization"):
        return headers
    name, _, password = unquote(to_wire(login[1]), "latin-1").partition(":")
    return (*headers, ("Authorization", basic_login(f"{name}:{password}")))


def basic_login(pair: str) -> str:
    if "${" in pair:
        return f"Basic {encoded_mark(pair, url_safe=False, padded=True, spelling=())}"
    return f"Basic {to_base64(pair, url_safe=False, padded=True)}"


def verified(
    request: Request, answer: Answer, origin: str, row: str, source: Source
) -> list[Exchange]:
    """Build the exchange from bodies kept as text, if their declared lengths show them intact."""
    if not _is_intact(request.headers, request.body):
        source.note(LOST_REQUEST)
        return []
    if unpack(request.body, coding := coding_of(request.headers)) is None:
        request = replace(request, body=pack(request.body, coding))
    body: bytes | None = answer.body
    if has_body(request.method, answer.status) and not _is_intact(answer.headers, answer.body):
        source.note(MANGLED if body else LEFT_OUT)
        body = None
    return [exchange_with(request, answer, body, origin, row, source)]


def exchange_with(
    request: Request, head: Answer, body: bytes | None, origin: str, row: str, source: Source
) -> Exchange:
    """Build the exchange, with `body` None if the answer's body was not kept."""
    body = body if has_body(request.method, head.status) else b""
    fidelity = "no-body" if body is None else "bytes"
    if body and unpack(body, coding_of(head.headers)) is None:
        source.note(DECODED)
        fidelity = "decoded"
    answer = Answer(head.status, head.headers, body or b"", head.reason)
    return Exchange(checked(request), answer, origin, row, fidelity)
