"""Name the secrets of the cassettes in one folder, and keep their values in the secrets file.

A new value must not get a name that another has. A value that was recorded before should keep its
name, and no cassette can tell that. So the user's state folder keeps a keyed digest of each.
"""

import contextlib
import hashlib
import hmac
import os
from collections.abc import Iterable, Mapping
from pathlib import Path

from harness.model.cassette import Cassette, Exchange
from harness.model.errors import InputError
from harness.model.http import from_wire
from harness.model.settings import Settings
from harness.secrets.configured import exported_secrets, named_secrets
from harness.secrets.placeholders import names_in, wrong_value
from harness.secrets.redactor import Redactor
from harness.storage import cassette_paths, secrets_file
from harness.storage.files import state_folder
from harness.storage.settings import FILE, variables_of

_EVIDENT = 8  # characters; a shorter value may equal one in the environment by chance
_FORMAT, _KEY = "format", "key"


def _known(settings: Settings) -> dict[str, str]:
    """Return the secrets that the environment already holds, which keep their names."""
    named = named_secrets(settings, variables_of(settings))
    exported = exported_secrets(os.environ).items()
    return {k: v for k, v in exported if len(v) >= _EVIDENT and k not in named} | named


def redactor_for(settings: Settings) -> Redactor:
    return Redactor(settings, _known(settings))


def live_cassette(
    exchanges: Iterable[Exchange],
    settings: Settings,
    secrets: Mapping[str, str],
    about: str,
    tool: str,
) -> Cassette:
    """Return a redacted cassette. The `secrets` that were filled in keep their names."""
    redactor = redactor_for(settings)
    wrong = {name for name, value in secrets.items() if value == wrong_value(name)}
    redactor.adopt(secrets, wrong)
    issued: set[str] = set()
    redacted = tuple(redactor.redact(exchange, issued) for exchange in exchanges)
    return redactor.sweep(Cassette("", redacted, about, {"tool": tool}))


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


class FolderSecrets:
    def __init__(self, settings: Settings, folder: Path) -> None:
        self._memory, self._file = NameMemory(folder), settings.secrets_file
        self._kept = set(settings.stored_secrets)
        self.redactor = Redactor(settings, _known(settings), taken_in(folder), self._memory.recall)

    def keep(self, names: Iterable[str]) -> None:
        """Store those of these secrets that a replay reads from its variables."""
        for name in names:
            if name not in self._kept and self.redactor.is_needed(name):
                value = self.redactor.vault.values[name]
                self._kept.add(name)
                if not self.redactor.is_signature(name):
                    self._memory.remember(name, value)
                if self._file and not self.redactor.origins[name].per_request:
                    secrets_file.add(Path(self._file), {name: from_wire(value)})
