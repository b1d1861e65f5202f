"""Name the secrets of the cassettes in one folder, and keep their values in the secrets file."""

import os
from collections.abc import Iterable, Mapping
from pathlib import Path

from harness.model.cassette import Cassette, Exchange
from harness.model.http import from_wire
from harness.model.settings import Settings
from harness.secrets.configured import exported_secrets, named_secrets
from harness.secrets.placeholders import wrong_value
from harness.secrets.redactor import Redactor
from harness.storage import secrets_file
from harness.storage.secret_names import NameMemory, taken_in
from harness.storage.settings import variables_of

_EVIDENT = 8  # characters; a shorter value may equal one in the environment by chance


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
