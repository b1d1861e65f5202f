"""Recover the bytes of a HAR's bodies, which it holds as text, as base64, or in files."""

import codecs
import json
import re
from typing import Any
from urllib.parse import urlencode

from harness.formats.coding import coding_of, pack, unpack
from harness.importers.bodies import LEFT_OUT, MANGLED, declared_length
from harness.importers.source import Source
from harness.model.http import Headers, header
from harness.storage.files import read_bytes
from harness.storage.message_parts import LayoutError, from_base64, read_body

_PACKING_SLACK = 64  # bytes by which compression may grow a small body
# Browsers read Latin-1, and text with no charset, as windows-1252 with its gaps filled.
_AS_BROWSERS = codecs.charmap_build(
    "".join(bytes([n]).decode("cp1252", "ignore") or chr(n) for n in range(256))
)
_WESTERN = ("iso-8859-1", "latin1", "latin-1", "windows-1252", "us-ascii")
_POLLY_CHUNKS = re.compile(r'\[\s*"[\w+/=",\s]*"\s*\]')


def _attached(part: dict[str, Any], source: Source) -> bytes | None:
    """Read a body that Playwright attached, if it is a plain file in the HAR's own folder."""
    name = part.get("_file")
    if not (name and source.folder) or part.get("text"):
        return None
    path = source.folder / name
    if path.name == name and path.is_file() and not path.is_symlink():
        return read_bytes(path)
    source.note("a body is attached in a file that is not beside the HAR")
    return None


def _decode(part: dict[str, Any], headers: Headers, source: Source) -> bytes | None:
    """Return the bytes of a part that is marked as binary, if it really is."""
    is_base64 = str(part.get("encoding") or part.get("_encoding")).lower() == "base64"
    is_hex = part.get("_isBinary") or part.get("encoding") == "hex"
    try:
        if _POLLY_CHUNKS.fullmatch(part["text"]):
            chunks = json.loads(part["text"])
            if is_base64:
                return b"".join(map(from_base64, chunks))
            # Polly.js before 4 does not mark a packed body.
            if is_hex or (chunks[0].startswith("1f8b") and coding_of(headers)):
                return bytes.fromhex("".join(chunks))
        if is_hex:
            return bytes.fromhex(part["text"])
        return from_base64(part["text"]) if is_base64 else None
    except (LayoutError, ValueError):
        source.note("marked as base64 but plain text; read as text")
    return None


def _encoded(text: str, charset: str) -> bytes | None:
    try:
        if charset in _WESTERN and max(text) > "\xff":
            return codecs.charmap_encode(text, "strict", _AS_BROWSERS)[0]
        return text.encode("latin-1" if charset in _WESTERN else charset)
    except (LookupError, UnicodeError):
        return None


def _encode(part: dict[str, Any], headers: Headers) -> bytes | None:
    """Encode a HAR's text again. Its charset, or else its length, tells which bytes it was."""
    text, utf8 = part["text"], read_body(part["text"])
    types = f"{header(headers, 'content-type')} {part.get('mimeType')}".lower()
    declared = found[1] if (found := re.search(r"charset=\"?([\w-]+)", types)) else ""
    if text.isascii() and not declared.startswith("utf-16"):
        return utf8
    tried = (_encoded(text, declared), utf8, _encoded(text, _WESTERN[0]))
    spellings = [each for each in tried if each is not None]
    length = None if coding_of(headers) else declared_length(headers)
    if length is not None:
        return next((each for each in spellings if len(each) == length), None)
    fitting = [each for each in spellings if len(each) == part.get("size")]
    if declared or "json" in types:  # some exporters give the size in characters
        return utf8 if utf8 in fitting else spellings[0]
    return (fitting or spellings)[0]


def request_body(request: dict[str, Any], headers: Headers, source: Source) -> bytes | None:
    part, length = request.get("postData") or {}, header(headers, "content-length")
    if (attached := _attached(part, source)) is not None:
        return attached
    if part.get("text"):
        body = _decode(part, headers, source)
        if body is None:
            if "\ufffd" in part["text"]:
                source.note("request bodies hold U+FFFD: the exporter may have replaced bytes")
            if (body := _encode(part, headers)) is None:
                return None
        coding = coding_of(headers)
        body = pack(body, coding) if unpack(body, coding) is None else body
        is_upload = "multipart/" in header(headers, "content-type")
        if is_upload and length.isdigit() and int(length) > len(body):
            return None  # browsers leave out the files of an upload
        return body
    if part.get("params") and "urlencoded" in part.get("mimeType", ""):
        source.note("request bodies were rebuilt from their form fields")
        return urlencode([(p["name"], p.get("value", "")) for p in part["params"]]).encode()
    announced = length not in ("", "0") or (request.get("bodySize") or 0) > 0
    return None if announced or part.get("params") else b""


def answer_body(response: dict[str, Any], headers: Headers, source: Source) -> bytes | None:
    part = response.get("content") or {}
    if (attached := _attached(part, source)) is not None:
        return attached
    size, length = part.get("size"), header(headers, "content-length")
    if not part.get("text"):
        known_empty = length == "0" or (not length and size in (0, None) and "text" in part)
        if known_empty or (size == 0 and not length and response.get("bodySize") == 0):
            return b""
        source.note(LEFT_OUT)
        return None
    body = _decode(part, headers, source)
    if body is not None and _POLLY_CHUNKS.fullmatch(part["text"]):
        return body  # its size is that of the text
    mangled = body is None and "\ufffd" in part["text"]
    body = _encode(part, headers) if body is None else body
    if body is None or _is_cut(body, size, headers) or (mangled and size != len(body)):
        source.note(MANGLED)
        return None
    return body


def _is_cut(body: bytes, size: object, headers: Headers) -> bool:
    slack = _PACKING_SLACK if coding_of(headers) else 0
    packed = bool(slack) and unpack(body, coding_of(headers)) is not None
    is_short = isinstance(size, int) and size > len(body) + slack and not packed
    return is_short and declared_length(headers) != len(body)
