"""Compress and decompress bodies. Two compressors differ, so it is the content that is compared."""

import io
import zlib

from harness.model.errors import InputError
from harness.model.http import MAX_BODY, Headers, header

_GZIP = 16 + zlib.MAX_WBITS


def coding_of(headers: Headers) -> str:
    return header(headers, "content-encoding").lower()


def unpack(body: bytes, coding: str) -> bytes | None:
    """Decompress a body, or return None if it is corrupt. Unknown codings stay as they are."""
    if not body or not coding:
        return body
    for name in reversed(coding.replace(",", " ").split()):
        content = _undo(body, name)
        if content is None:
            return None
        body = content
    return body


def content_of(headers: Headers, body: bytes) -> bytes:
    """Return a body's content, whether its recorder stored it compressed or not."""
    content = unpack(body, coding_of(headers))
    return body if content is None else content


def pack(content: bytes, coding: str) -> bytes:
    for name in coding.replace(",", " ").split():
        if name in ("gzip", "x-gzip"):
            content = zlib.compress(content, wbits=_GZIP)
        elif name == "deflate":
            content = zlib.compress(content)
        elif name == "br":
            import brotli

            content = brotli.compress(content, quality=4)
        elif name == "zstd":
            import zstandard

            content = zstandard.compress(content)
    return content


def _undo(body: bytes, name: str) -> bytes | None:
    if name in ("gzip", "x-gzip"):
        return _inflate(body, _GZIP)
    if name == "deflate":
        content = _inflate(body, zlib.MAX_WBITS)
        return _inflate(body, -zlib.MAX_WBITS) if content is None else content
    if name == "br":
        return _unbrotli(body)
    if name == "zstd":
        return _unzstd(body)
    return body


def _inflate(body: bytes, wbits: int) -> bytes | None:
    content = bytearray()
    while body:
        stream = zlib.decompressobj(wbits)
        try:
            content += stream.decompress(body, MAX_BODY + 1 - len(content))
        except zlib.error:
            return None
        _check_size(len(content))
        if not stream.eof:
            return None
        body = stream.unused_data
    return bytes(content)


def _unbrotli(body: bytes) -> bytes | None:
    import brotli

    stream = brotli.Decompressor()
    try:
        content: bytes = stream.process(body, output_buffer_limit=MAX_BODY + 1)
    except brotli.error:
        return None
    _check_size(len(content))
    return content if stream.is_finished() else None


def _unzstd(body: bytes) -> bytes | None:
    import zstandard

    content, decompressor = b"", zstandard.ZstdDecompressor()
    try:
        with decompressor.stream_reader(io.BytesIO(body), read_across_frames=True) as reader:
            _check_size(len(reader.read(MAX_BODY + 1)))
        while body:  # only this interface says whether a frame was whole
            frame = decompressor.decompressobj()
            content += frame.decompress(body)
            if not frame.eof:
                return None
            body = frame.unused_data
    except zstandard.ZstdError:
        return None
    return content


def _check_size(size: int) -> None:
    if size > MAX_BODY:
        raise InputError(
            f"a compressed body unpacks to more than the limit of {MAX_BODY // 2**20} MB. "
            "Leave that exchange out."
        )
