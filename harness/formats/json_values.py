"""Parse JSON and keep what `json.loads` loses: how a number is written, and repeated keys."""

import json
from dataclasses import dataclass
from decimal import Decimal, InvalidOperation
from typing import Any, NoReturn

NOT_JSON: Any = object()


@dataclass(frozen=True, slots=True)
class Number:
    text: str


class Members(list[tuple[str, Any]]):
    """Holds an object, as its pairs in order."""


def _refuse(constant: str) -> NoReturn:
    raise ValueError(f"{constant} is not JSON")


def _decoder(**hooks: Any) -> json.JSONDecoder:
    return json.JSONDecoder(parse_constant=_refuse, **hooks)


PLAIN = _decoder()
EXACT = _decoder(parse_int=Number, parse_float=Number, object_pairs_hook=Members)


def parse(body: bytes, decoder: json.JSONDecoder = PLAIN) -> Any:
    """Return the body's value, or NOT_JSON."""
    try:
        return decoder.decode(body.decode())
    except (ValueError, RecursionError):
        return NOT_JSON


def compact(value: Any) -> str:
    """Write JSON with no blanks, and no escapes beyond those that it needs."""
    if isinstance(value, Number):
        return value.text
    if isinstance(value, Members | dict):
        pairs = value.items() if isinstance(value, dict) else value
        return "{" + ",".join([f"{compact(key)}:{compact(item)}" for key, item in pairs]) + "}"
    if isinstance(value, list):
        return "[" + ",".join([compact(item) for item in value]) + "]"
    # A lone surrogate has no UTF-8 form, so it stays an escape.
    return json.dumps(value, ensure_ascii=False).encode("utf-8", "backslashreplace").decode()


def same_json(left: bytes, right: bytes) -> bool:
    """Tell whether two bodies are equal JSON but for blanks, escapes, key order and notation."""
    a, b = parse(left, EXACT), parse(right, EXACT)
    try:
        return a is not NOT_JSON and b is not NOT_JSON and bool(_meaning(a) == _meaning(b))
    except (RecursionError, InvalidOperation):
        return False


def _meaning(value: Any) -> Any:
    if isinstance(value, Members):
        return "object", [(k, _meaning(v)) for k, v in sorted(value, key=lambda pair: pair[0])]
    if isinstance(value, list):
        return "array", [_meaning(item) for item in value]
    return ("number", Decimal(value.text)) if isinstance(value, Number) else value
