"""Read and write the dotenv file with a recording's secrets, which only its owner may read."""

import io
import os
from collections.abc import Mapping
from pathlib import Path

from harness.model.errors import InputError
from harness.storage.files import display, read_utf8, writing

OWNER_ONLY = 0o600
_ESCAPES = str.maketrans({"\\": "\\\\", '"': '\\"', "\n": "\\n", "\r": "\\r"})


def read(path: Path) -> dict[str, str]:
    """Return the file's values; none if it is absent, as in CI, where the environment has them."""
    if not path.exists():
        return {}
    from dotenv.parser import parse_stream

    values = {}
    for entry in parse_stream(io.StringIO(read_utf8(path).decode(), newline=None)):
        if entry.error or (entry.key and entry.value is None):
            text = entry.original.string
            line = entry.original.line + text[: len(text) - len(text.lstrip())].count("\n")
            raise InputError(f'{display(path)}, line {line}: write it as NAME="value".')
        if entry.key and entry.value:
            values[entry.key] = entry.value
    return values


def add(path: Path, values: Mapping[str, str]) -> None:
    lines = "".join(f'{name}="{value.translate(_ESCAPES)}"\n' for name, value in values.items())
    flags = os.O_RDWR | os.O_CREAT | os.O_APPEND
    with writing(path), open(os.open(path, flags, OWNER_ONLY), "r+b") as file:
        os.fchmod(file.fileno(), OWNER_ONLY)
        size = os.fstat(file.fileno()).st_size
        unended = size and os.pread(file.fileno(), 1, size - 1) != b"\n"
        file.write(b"\n" * unended + lines.encode())
