"""Write a file's content as a value whose fields can be read, or else as its digest."""

import hashlib

from harness.formats import archive
from harness.formats.plain import is_text

LARGEST = 2**20  # bytes of a file that is compared by its content


def by_digest(size: int, sha256: str) -> dict[str, object]:
    return {"size": size, "sha256": sha256}


def readable(content: bytes) -> str | dict[str, object]:
    """Return text as it is, a ZIP as the text of its files, and anything else by its digest."""
    if content.startswith(archive.MAGIC) and (files := archive.unzipped(content)):
        # Each byte becomes a character, since some of the files may be binary.
        return files.decode("latin-1") if len(files) <= LARGEST else _digest_of(files)
    if len(content) <= LARGEST and is_text(content.decode("latin-1")):
        return content.decode()
    return _digest_of(content)


def _digest_of(content: bytes) -> dict[str, object]:
    return by_digest(len(content), hashlib.sha256(content).hexdigest())
