"""Read and write protobuf's wire format: numbered fields of four types, with no meaning yet."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

VARINT, FIXED64, SIZED, FIXED32 = 0, 1, 2, 5
WIDTHS = {FIXED64: 8, FIXED32: 4}
LARGEST_NUMBER = 2**29 - 1
_HEX = "\\x"


class NotProtobufError(ValueError):
    """The bytes are no message."""


class Record(NamedTuple):
    number: int
    wire_type: int
    content: bytes  # without its length


def read_varint(data: bytes, at: int = 0) -> tuple[int, int]:
    """Return the number and where it ends."""
    value = 0
    for count, byte in enumerate(data[at : at + 10]):
        value |= (byte & 0x7F) << 7 * count
        if byte < 0x80:
            return value % 2**64, at + count + 1
    raise NotProtobufError


def varint(value: int) -> bytes:
    value, out = value % 2**64, bytearray()
    while value > 0x7F:
        out.append(value & 0x7F | 0x80)
        value >>= 7
    return bytes([*out, value])


def signed(value: int, bits: int = 64) -> int:
    value %= 1 << bits
    return value - (1 << bits) if value >> bits - 1 else value


def read_value(data: bytes, at: int, wire_type: int) -> tuple[bytes, int]:
    if wire_type == VARINT:
        end = read_varint(data, at)[1]
    elif wire_type == SIZED:
        size, at = read_varint(data, at)
        end = at + size
    elif wire_type in WIDTHS:
        end = at + WIDTHS[wire_type]
    else:
        raise NotProtobufError
    if end > len(data):
        raise NotProtobufError
    return data[at:end], end


def records(data: bytes) -> Iterator[Record]:
    at = 0
    while at < len(data):
        tag, at = read_varint(data, at)
        if not 0 < tag >> 3 <= LARGEST_NUMBER:
            raise NotProtobufError
        content, at = read_value(data, at, tag & 7)
        yield Record(tag >> 3, tag & 7, content)


def joined(fields: Iterable[Record]) -> bytes:
    return b"".join(
        varint(number << 3 | wire_type) + varint(len(content)) * (wire_type == SIZED) + content
        for number, wire_type, content in fields
    )


def as_text(content: bytes) -> str | None:
    """Return the bytes as text, if a person could read them."""
    try:
        text = content.decode()
    except UnicodeDecodeError:
        return None
    return text if all(char >= " " or char in "\t\r\n" for char in text) else None


def spelt(content: bytes) -> str:
    """Write bytes as text, or else in hexadecimal. A text's leading backslash is doubled."""
    text = as_text(content)
    return _HEX + content.hex() if text is None else "\\" * text.startswith("\\") + text


def unspelt(text: str) -> bytes:
    if text.startswith(_HEX) and not text[2:].strip("0123456789abcdef") and not len(text) % 2:
        return bytes.fromhex(text[2:])
    return text.removeprefix("\\" if text.startswith("\\\\") else "").encode(errors="surrogatepass")
