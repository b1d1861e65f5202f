"""Read a message's address, headers, body and status, as data files spell them."""

import base64
import re
from typing import Any

from harness.model.http import Headers, Request, to_wire

NO_ORIGIN = "http://oracle.invalid"
_URI = re.compile(r"(?i)(https?://)(?:[^/?#]*@)?([^/?#]+)(.*)", re.DOTALL)
_STATUS = re.compile(r"\s*([1-9][0-9][0-9])(?:\.0)?\s*")


class LayoutError(Exception):
    """A part is missing or malformed. The caller knows the file and the place."""


def split_uri(uri: Any) -> tuple[str, str]:
    """Return the origin, and the target exactly as written."""
    if isinstance(uri, str) and uri.startswith("/"):
        return NO_ORIGIN, to_wire(uri)
    found = _URI.fullmatch(uri) if isinstance(uri, str) else None
    if not found:
        raise LayoutError("the address is missing, or starts with neither http://, https:// nor /")
    target = found[3] if found[3].startswith("/") else "/" + found[3]
    return to_wire(found[1] + found[2]).lower(), to_wire(target)


def wire_value(value: Any) -> str:
    if type(value) is str and value.isascii():
        return value
    if isinstance(value, bytes):
        return value.decode("latin-1")
    if not isinstance(value, str | int) or isinstance(value, bool):
        raise LayoutError("a header's name or value is not text")
    text = str(value)
    # Python's HTTP clients hold header bytes as Latin-1.
    return text if text.isascii() or max(text) <= "\xff" else to_wire(text)


def _pairs(data: Any) -> list[tuple[Any, Any]]:
    """Return each header's name with each of its values."""
    is_pairs = isinstance(data, list) and all(type(p) is list and len(p) == 2 for p in data)
    if not (is_pairs or isinstance(data, dict | None)):
        raise LayoutError("`headers` is neither a mapping of names to values nor a list of pairs")
    return [
        (name, "" if value is None else value)
        for name, values in (data.items() if isinstance(data, dict) else data or ())
        for value in (values if isinstance(values, list) else [values])
    ]


def read_headers(data: Any) -> Headers:
    return tuple([(wire_value(name), wire_value(value)) for name, value in _pairs(data)])


def utf8_headers(data: Any) -> Headers:
    """Read the headers of a tool that holds their bytes as UTF-8, as Go does."""
    return tuple((wire_value(name), wire_value(read_body(value))) for name, value in _pairs(data))


def read_body(data: Any) -> bytes:
    if isinstance(data, dict):
        if isinstance(data.get("base64_string"), str):
            return from_base64(data["base64_string"])
        if "string" not in data:
            raise LayoutError("a `body` has no `string`")
        data = data["string"]
    if data is None or isinstance(data, bytes):
        return data or b""
    if not isinstance(data, str):
        raise LayoutError("a body is neither text nor binary (put quotes around it)")
    return data.encode("utf-8", "surrogatepass")


def client_body(body: Any) -> bytes:
    """Return a body that an HTTP client holds as text, bytes, a file or an iterable."""
    if hasattr(body, "read"):
        return read_body(body.read())
    if isinstance(body, bytearray | memoryview):
        return bytes(body)
    is_whole = isinstance(body, str | bytes | None)
    return read_body(body) if is_whole else b"".join(map(client_body, body))


def from_base64(text: str) -> bytes:
    try:
        return base64.b64decode("".join(text.split()), validate=True)
    except ValueError:
        raise LayoutError("a body is not valid base64") from None


def read_status(value: Any) -> int:
    found = _STATUS.fullmatch(str(value))
    if not found:
        raise LayoutError("the status is missing, or is not a number of three digits")
    return int(found[1])


def checked(request: Request) -> Request:
    if flaw := request.flaw():
        raise LayoutError(flaw)
    return request


def text_or_binary(data: bytes) -> str | bytes:
    try:
        return data.decode()
    except UnicodeDecodeError:
        return data
