"""The settings that hold for one cassette, after all files and flags are merged."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from harness.model.reset import NO_RESET, Reset
from harness.model.rules import Rule


@dataclass(frozen=True, slots=True)
class Refusal:
    """How to tell a gateway's refusal from the service's answer. All that is set must hold."""

    status: int = 0
    header: str = ""
    body: str = ""


@dataclass(frozen=True, eq=False)
class Settings:
    root: Path = field(default_factory=Path)  # where the replica runs
    import_from: tuple[Path, ...] = ()  # where `app` is looked for
    app: str = ""
    command: str = ""
    url: str = ""
    env: Mapping[str, str] = field(default_factory=dict)
    variables: Mapping[str, str] = field(default_factory=dict)
    reset: Reset = NO_RESET
    health: str = ""
    headers: Mapping[str, str] = field(default_factory=dict)
    timeout: float = 5.0
    start_timeout: float = 0.0
    compare: str = "bytes"
    rules: tuple[Rule, ...] = ()
    rate: float = 0.0
    daily: int = 0
    refusal: Refusal = Refusal(status=429)
    secrets: tuple[str, ...] = ()
    not_secrets: tuple[str, ...] = ()
    secrets_file: str = ""
    stored_secrets: Mapping[str, str] = field(default_factory=dict, repr=False)  # in that file
    suites: bool = False
    never: tuple[str, ...] = ()
    hooks: str = ""
    spec: str = ""
    strength_exclude: tuple[str, ...] = ()

    @property
    def replica(self) -> str:
        return self.app or self.command or self.url

    @property
    def patience(self) -> float:
        """Seconds that a service may take to start."""
        return self.start_timeout or max(self.timeout, 5.0)
