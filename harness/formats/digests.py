"""Keep a header that holds a digest of the body true, when the body changes."""

import base64
import hashlib
import re
import zlib
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache

from harness.formats.message import Message

CHECKSUM_HEADER = re.compile(r"(?i)md5|digest|checksum|sha-?[125]|crc32|content-hash")
_ALGORITHMS = ("md5", "sha1", "sha256", "sha512")
_RUN = re.compile(r"[A-Za-z0-9+/]{6,}={0,2}|[\w-]{22,}", re.ASCII)
_LEAST = 16  # characters that are left of a digest which is cut short
_LENGTH_FIRST = re.compile(r'(?<=")[0-9a-f]{1,8}(?=-)')  # as Express writes an ETag


@lru_cache(maxsize=1024)
def may_be_one(header: str) -> bool:
    return header == "etag" or CHECKSUM_HEADER.search(header) is not None


def _forms(body: bytes) -> Iterator[tuple[str, str]]:
    """Yield the body's digests in each usual encoding, after the algorithm's name."""
    digests = {name: hashlib.new(name, body).digest() for name in _ALGORITHMS}
    for name, digest in (digests | {"crc32": zlib.crc32(body).to_bytes(4)}).items():
        encoded = base64.b64encode(digest).decode(), base64.urlsafe_b64encode(digest).decode()
        yield from ((name, form) for form in (digest.hex(), digest.hex().upper(), *encoded))


def moved(header: str, old: bytes, new: bytes) -> str:
    """Replace each digest of the old body, whole or cut short, by the same of the new one."""
    text = header
    pairs = zip(_forms(old), _forms(new), strict=True) if _RUN.search(header) else ()
    for (_, before), (_, after) in pairs:
        lengths = range(len(before), min(len(before), _LEAST) - 1, -1)
        if kept := next((n for n in lengths if before[:n] in text), 0):
            text = text.replace(before[:kept], after[:kept])
    size = _LENGTH_FIRST.search(text) if text != header else None
    if size and int(size[0], 16) == len(old):
        text = f"{text[: size.start()]}{len(new):x}{text[size.end() :]}"
    return text


def kept_true(before: Message, after: Message) -> Message:
    """Return the changed message, with the checksums that were true of it before."""
    if before.body == after.body:
        return after
    headers = [
        (name, moved(value, before.body, after.body) if CHECKSUM_HEADER.search(name) else value)
        for name, value in after.headers
    ]
    return replace(after, headers=tuple(headers))


def made_true(message: Message) -> Message:
    """Compute each checksum anew, where the body that it was made for is no longer known."""

    def anew(name: str, value: str) -> str:
        forms = [f for kind, f in _forms(message.body) if kind != "crc32" or name.endswith(kind)]

        def of_its_length(run: re.Match[str]) -> str:
            alike = (f for f in forms if (len(f), f[-1] == "=") == (len(run[0]), run[0][-1] == "="))
            return next(alike, run[0])

        return _RUN.sub(of_its_length, value)

    headers = [
        (k, anew(k.lower(), v) if CHECKSUM_HEADER.search(k) else v) for k, v in message.headers
    ]
    return replace(message, headers=tuple(headers))
