"""Read text files in the encodings that editors save, and write files atomically."""

import codecs
import json
import os
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from harness.model.errors import InputError

MAX_FILE = 512 * 2**20
_WIDE = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE, codecs.BOM_UTF32_BE)


def display(path: Path) -> str:
    """Return a path as the user would type it from here."""
    return os.path.abspath(path).removeprefix(os.getcwd().rstrip("/") + "/")


def read_bytes(path: Path) -> bytes:
    try:
        if path.stat().st_size > MAX_FILE:
            raise InputError(f"{display(path)}: over the limit of {MAX_FILE >> 20} MB. Split it.")
        return path.read_bytes()
    except OSError as error:
        raise InputError(f"{display(path)}: {error.strerror}. Check the path.") from None


def read_utf8(path: Path) -> bytes:
    return as_utf8(read_bytes(path), path)


def as_utf8(data: bytes, path: Path) -> bytes:
    """Return a file's content as valid UTF-8 with no byte-order mark."""
    if data.startswith((b"\x1f\x8b", b"PK\x03\x04")):
        raise InputError(f"{display(path)}: this file is compressed. Unpack it first.")
    if b"\0" in data[:64] and not data.startswith(_WIDE):
        raise InputError(f"{display(path)}: binary, or UTF-16 with no mark. Save it as UTF-8.")
    try:
        encoding = json.detect_encoding(data)  # by its byte-order mark
        return data if data.isascii() else data.decode(encoding).lstrip("\ufeff").encode()
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise InputError(f"{display(path)}, line {line}: not UTF-8. Save it as UTF-8.") from None


def write_whole(path: Path, content: str | bytes | Iterable[bytes]) -> None:
    """Replace a file at one stroke. It keeps its mode, and a link to it stays a link."""
    if isinstance(content, str):
        content = content.encode("utf-8", "backslashreplace")
    is_there = os.path.isfile(path)
    target = path.resolve() if is_there else path
    partial = target.with_name(f".{target.name[:80]}.{os.getpid()}.partial")
    with writing(path):
        try:
            with partial.open("wb") as file:
                if is_there:
                    shutil.copymode(target, partial)
                file.writelines([content] if isinstance(content, bytes) else content)
            partial.replace(target)
        finally:
            partial.unlink(missing_ok=True)


def append(path: Path, content: bytes) -> None:
    with writing(path), path.open("ab") as file:
        file.write(content)


def remove(path: Path) -> None:
    try:
        path.unlink(missing_ok=True)
    except OSError as error:
        raise cannot_write(path, error) from None


@contextmanager
def writing(path: Path) -> Iterator[None]:
    """Make a file's folder, and explain any failure to write the file."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        yield
    except OSError as error:
        raise cannot_write(path, error) from None


def check_writable(folder: Path) -> None:
    """Raise an error now, and not after the first answer, if a folder cannot be written."""
    write_whole(folder / ".writable", b"")
    (folder / ".writable").unlink(missing_ok=True)


def cannot_write(path: Path, error: OSError) -> InputError:
    return InputError(f"cannot write {display(path)}: {error.strerror}. Choose another place.")


def state_folder() -> Path:
    base = os.environ.get("XDG_STATE_HOME") or Path.home() / ".local" / "state"
    return Path(os.environ.get("HARNESS_STATE") or Path(base) / "pytest-oracle")
