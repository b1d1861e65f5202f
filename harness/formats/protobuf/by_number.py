"""Read a message with no schema. Its keys are like `field3`, some with a word for their type.

What has a length may be text, bytes or a message. It is taken for a message if it is one, and is
no plain text. So what is read here is written back as the same fields, if perhaps in another order.
"""

import math
import struct
from collections.abc import Iterator
from datetime import UTC, datetime
from typing import Any

from harness.formats.protobuf import wire
from harness.formats.protobuf.wire import FIXED32, FIXED64, SIZED, VARINT, NotProtobufError, Record

TIME, FIELD = "time", "field"
SECONDS, NANOS = "field1", "field2"  # of a Timestamp
_DEEPEST = 40
_FIXED = {"fixed64": (FIXED64, "<d"), "fixed32": (FIXED32, "<f")}
_RECENT = range(10**9, 2**32)  # seconds since 1970: from 2001 to 2106


def time_text(seconds: int, nanos: int) -> str:
    """Write a Timestamp, always with nine digits, since languages differ in how many they fill."""
    whole = datetime.fromtimestamp(seconds, UTC).replace(tzinfo=None).isoformat()
    return f"{whole}.{nanos:09d}Z"


def time_bytes(text: str) -> bytes:
    nanos = text[19:].strip(".Z")
    seconds = int(datetime.fromisoformat(text[:19]).replace(tzinfo=UTC).timestamp())
    numbers = enumerate((seconds, int(nanos.ljust(9, "0"))), 1)
    return wire.joined(Record(n, VARINT, wire.varint(value)) for n, value in numbers if value)


def _is_time(value: Any) -> bool:
    if not (isinstance(value, dict) and {SECONDS} <= value.keys() <= {SECONDS, NANOS}):
        return False
    seconds, nanos = value[SECONDS], value.get(NANOS, 1)
    return type(seconds) is type(nanos) is int and seconds in _RECENT and 0 < nanos < 10**9


def _sized(content: bytes, depth: int, exact: bool) -> Any:
    text = wire.as_text(content)
    if (text is None or text[:1] in ("\t", "\r", "\n")) and depth < _DEEPEST:
        try:
            value, fields = decode(content, depth + 1, exact=exact), list(wire.records(content))
        except NotProtobufError:
            return wire.spelt(content)
        if (encode(value) if exact else wire.joined(fields)) == content:
            return value
    return wire.spelt(content)


def _fixed(content: bytes, layout: str) -> int | float:
    """Return a float where that is of a usual size, and else the whole number."""
    number: float = struct.unpack(layout, content)[0]
    is_usual = math.isfinite(number) and 1e-20 < abs(number) < 1e20
    return number if is_usual else int.from_bytes(content, "little")


def entry(record: Record, depth: int = 0, *, exact: bool = False) -> tuple[str, Any]:
    """Return a field's key and its value."""
    number, wire_type, content = record
    if wire_type == VARINT:
        if wire.varint(value := wire.read_varint(content)[0]) != content and depth:
            raise NotProtobufError
        return f"{FIELD}{number}", wire.signed(value)
    if wire_type == SIZED:
        return f"{FIELD}{number}", _sized(content, depth, exact)
    word, (_, layout) = next(pair for pair in _FIXED.items() if pair[1][0] == wire_type)
    return f"{FIELD}{number}:{word}", _fixed(content, layout)


def decode(data: bytes, depth: int = 0, *, exact: bool = False) -> dict[str, Any]:
    """Return the fields by their numbers. With `exact`, nothing nested changes its order."""
    found: dict[str, list[Any]] = {}
    for record in sorted(wire.records(data), key=lambda each: each.number):
        key, value = entry(record, depth, exact=exact)
        found.setdefault(key, []).append(value)
    message = {}
    for key, values in found.items():
        if all(map(_is_time, values)):
            key, values = f"{key}:{TIME}", [time_text(x[SECONDS], x.get(NANOS, 0)) for x in values]
        message[key] = values if len(values) > 1 else values[0]
    return message


def records_for(number: int, word: str, value: Any) -> Iterator[Record]:
    """Yield the field for any JSON value, since a search makes up values of the wrong type."""
    if isinstance(value, list):
        yield from (record for item in value for record in records_for(number, word, item))
    elif isinstance(value, dict):
        yield Record(number, SIZED, encode(value))
    elif isinstance(value, str):
        try:
            content = time_bytes(value) if word == TIME else wire.unspelt(value)
        except ValueError:
            content = wire.unspelt(value)
        yield Record(number, SIZED, content)
    elif isinstance(value, float):
        wire_type, layout = _FIXED.get(word if abs(value) < 1e38 else "", _FIXED["fixed64"])
        yield Record(number, wire_type, struct.pack(layout, value))
    elif word in _FIXED and value is not None:
        width = wire.WIDTHS[_FIXED[word][0]]
        yield Record(number, _FIXED[word][0], (value % 256**width).to_bytes(width, "little"))
    elif value is not None:
        yield Record(number, VARINT, wire.varint(value))


def numbered(key: str, value: Any) -> Iterator[Record]:
    number, _, word = key.removeprefix(FIELD).partition(":")
    if number.isascii() and number.isdigit() and len(number) < 10:
        yield from records_for(int(number), word, value)


def encode(message: dict[str, Any]) -> bytes:
    return wire.joined(record for key, value in message.items() for record in numbered(key, value))
