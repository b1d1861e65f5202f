"""Unpack a ZIP, such as an .xlsx or a .docx, into a multipart text whose parts are its files.

So the files' names, order and content are compared, and not their times or their compression.
"""

import io
import zlib
from collections.abc import Iterator
from urllib.parse import quote

from harness.formats import tree
from harness.formats.message import BODY, Part
from harness.model.http import MAX_BODY

MAGIC = b"PK\x03\x04"
_END, _END_SIZE = b"PK\x05\x06", 22  # the record that closes an archive
START = "--file-in-zip"
_ODD_HEADERS = (OSError, EOFError, ValueError, OverflowError)
_TYPES = {"csv": "text/csv", "tsv": "text/tab-separated-values", "html": "text/html"}


def unzipped(body: bytes) -> bytes | None:
    """Return the archive's files as parts; None if it is broken, encrypted or over the limit."""
    import lzma
    import zipfile

    try:
        with zipfile.ZipFile(io.BytesIO(body)) as archive:
            if sum(entry.file_size for entry in archive.infolist()) > MAX_BODY:
                return None
            files = [(entry.filename, archive.read(entry)) for entry in archive.infolist()]
            files += [("(comment)", archive.comment)] if archive.comment else []
            after = body[body.rindex(_END) + _END_SIZE + len(archive.comment) :]
            files += [("(after its end)", after)] if after else []
    except (zipfile.BadZipFile, zlib.error, lzma.LZMAError, RuntimeError, *_ODD_HEADERS):
        return None
    boundary = START.encode()
    while any(boundary in content for _, content in files):
        boundary += b"-%x" % zlib.crc32(boundary)
    parts = (b"%b\r\n%b\r\n%b\r\n" % (boundary, _head(name), content) for name, content in files)
    return b"".join(parts) + boundary + b"--\r\n"


def unzipped_in(body: Part) -> Iterator[Part]:
    """Yield the files of each archive that a body is, or holds as an upload does."""
    magic = MAGIC.decode()
    if body.name != BODY or magic not in body.text:
        return
    is_whole = body.text.startswith(magic)
    held = (field.value for field in tree.walk(body.root) if not field.is_container)
    for content in [body.text] if is_whole else held:
        if content.startswith(magic) and (files := unzipped(content.encode("latin-1"))):
            yield Part(BODY, files.decode("latin-1"))


def _head(name: str) -> bytes:
    lines = [f'Content-Disposition: attachment; name="{quote(name, "/ []()")}"']
    if media_type := _TYPES.get(name.rpartition(".")[2].lower()):
        lines.append(f"Content-Type: {media_type}")
    return "".join(f"{line}\r\n" for line in lines).encode()
