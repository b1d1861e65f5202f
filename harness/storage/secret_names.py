"""Remember the names that a folder's recordings have given to secrets.

A new value must not get a name that another has. A value that was recorded before should keep its
name, and no cassette can tell that. So the user's state folder keeps a keyed digest of each.
"""

import contextlib
import hashlib
import hmac
import os
from pathlib import Path

from harness.model.errors import InputError
from harness.secrets.placeholders import names_in
from harness.storage import cassette_paths, secrets_file
from harness.storage.files import state_folder
from harness.storage.settings import FILE

_FORMAT, _KEY = "format", "key"


def taken_in(folder: Path) -> set[str]:
    paths = [folder / FILE]
    with contextlib.suppress(InputError):  # a new folder
        paths += cassette_paths.find([folder])
    texts = (path.read_text("latin-1") for path in paths if os.access(path, os.R_OK))
    return {name for text in texts for name in names_in(text)}


class NameMemory:
    def __init__(self, folder: Path) -> None:
        which = hashlib.sha256(os.fsencode(folder.resolve())).hexdigest()[:16]
        self._path = state_folder() / f"names-{which}.env"
        self._names = secrets_file.read(self._path)  # by digest
        self._key = self._names.get(_KEY) or os.urandom(16).hex()

    def _digest(self, value: str) -> str:
        return hmac.new(self._key.encode(), value.encode("latin-1"), "sha256").hexdigest()[:32]

    def recall(self, value: str) -> str:
        return self._names.get(self._digest(value), "") if self._names else ""

    def remember(self, name: str, value: str) -> None:
        new = {} if self._names else {_FORMAT: "1", _KEY: self._key}
        if self.recall(value) != name:
            self._names |= (new := new | {self._digest(value): name})
            secrets_file.add(self._path, new)
