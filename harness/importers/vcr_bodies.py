"""Recover a request's bytes from vcrpy, which keeps whatever object the client was given."""

import json
import re
from typing import Any
from urllib.parse import urlencode

from harness.storage.message_parts import LayoutError, read_body
from harness.storage.yaml_data import Tagged, Unquoted

FORM, JSON = "application/x-www-form-urlencoded", "application/json"
_NUMBER = re.compile(r"-?(?:0|[1-9]\d*)(?:\.\d+(?:e[-+]\d+)?)?", re.ASCII)


def is_rebuilt(body: Any) -> bool:
    """Tell whether the client made the bytes after vcrpy had looked."""
    is_bytes = isinstance(body, dict) and len(body) <= 2 and {"string", "base64_string"} & set(body)
    return isinstance(body, dict | list) and not is_bytes


def content_of(body: Tagged) -> bytes | None:
    """Return the bytes of an in-memory file or iterator, and None for any other object."""
    try:
        if body.name.endswith("BytesIO"):
            content, position, *_ = body.value["state"]
            return read_body(content)[int(position) :]
        if body.name.endswith((".iter", ".bytearray")):
            first = (body.value["args"] if isinstance(body.value, dict) else body.value)[0]
            return b"".join(map(read_body, first if isinstance(first, list) else [first]))
    except (LayoutError, LookupError, TypeError, ValueError):
        pass
    return None


def _typed(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _typed(item) for key, item in value.items()}
    if isinstance(value, list):
        return list(map(_typed, value))
    if isinstance(value, Unquoted) and (value in ("true", "false") or _NUMBER.fullmatch(value)):
        return json.loads(value)
    return value


def rebuilt(body: Any, content_type: str) -> bytes | None:
    """Encode a mapping as aiohttp does. Return None if it held a file."""
    try:
        if FORM in content_type:
            pairs = body if isinstance(body, dict) else list(map(tuple, body))
            return urlencode(pairs, doseq=True).encode()
        return None if "multipart" in content_type else json.dumps(_typed(body)).encode()
    except (TypeError, ValueError):
        return None
