"""The settings that hold for one cassette, after all files and flags are merged."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path

from harness.model.http import Request
from harness.model.reset import NO_RESET, Method, Reset
from harness.model.rules import Rule, on_route


@dataclass(frozen=True, slots=True)
class Refusal:
    """How to tell a gateway's refusal from the service's answer. All that is set must hold."""

    status: int = 0
    header: str = ""
    body: str = ""


@dataclass(frozen=True, slots=True)
class Tls:
    """Paths of PEM files."""

    ca_file: str = ""
    client_cert: str = ""
    client_key: str = ""


ORACLE, REPLICA = "oracle", "replica"
OLD_SERVICE = "old service"  # the fallback, in messages
SETTLE, WAIT = 0.5, 2.0  # seconds; the defaults of those settings
COMMIT_TIME = 0.1  # seconds after a write for which a read is held back, so that it can commit


@dataclass(frozen=True, slots=True)
class Provider:
    """A service that the tested one calls: `[calls.NAME]`."""

    name: str
    url: str = ""
    env: str = ""
    port: int = 0
    wait: float = WAIT  # seconds after an answer within which a call still belongs to it
    replica_port: int = 0  # for `shadow`, in which both sides run at once
    ordered: bool = False  # a step's calls must come in the recorded order
    protocol: str = ""  # the name of the `Effect` that takes the calls
    options: object = None  # that effect's


@dataclass(frozen=True, slots=True)
class StateSource:
    """Something that the service stores: `[state.NAME]`."""

    name: str
    effect: str  # the name of the `Effect` that reads it
    has_rows: bool  # or else its whole output is compared
    options: object  # that effect's
    disposable: bool = False  # only then is it ever written to
    copy_of: "StateSource | None" = None  # whose snapshot it gets; one worker has it to itself


@dataclass(frozen=True)
class Side:
    """Says how one service's requests differ from the recorded ones: `[replica]`, `[fallback]`."""

    prefix: Mapping[str, str] = field(default_factory=dict)  # a recorded start of a path -> its own
    host: str = ""
    headers: Mapping[str, str] = field(default_factory=dict)
    secrets: Mapping[str, str] = field(default_factory=dict, repr=False)  # its own value for each
    # Only of the fallback:
    url: str = ""
    command: str = ""
    env: Mapping[str, str] = field(default_factory=dict)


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
    tls: Tls = Tls()
    keep_mb: float = 16.0  # of a body that is recorded; a larger one is kept as its digest
    compare: str = "bytes"
    rules: tuple[Rule, ...] = ()
    calls: tuple[Provider, ...] = ()
    state: tuple[StateSource, ...] = ()
    settle: float = SETTLE  # seconds for which calls and state must stay quiet
    command_timeout: float = 60.0
    real_calls: bool = False  # only a flag sets it
    rate: float = 0.0
    daily: int = 0
    refusal: Refusal = Refusal(status=429)
    secrets: tuple[str, ...] = ()
    not_secrets: tuple[str, ...] = ()
    personal: tuple[str, ...] = ()
    secrets_file: str = ""
    stored_secrets: Mapping[str, str] = field(default_factory=dict, repr=False)  # in that file
    suites: bool = False
    never: tuple[str, ...] = ()
    skip: tuple[str, ...] = ()  # routes that are passed on, and never stored
    hooks: str = ""
    openapi: str = ""
    own_state: bool = False  # two processes of the replica share nothing
    spec: str = ""
    strength_exclude: tuple[str, ...] = ()
    proto: tuple[str, ...] = ()  # paths of descriptor sets
    max_slowdown: float = 0.0  # 0 for no limit
    threads: bool = False  # a WSGI app serves requests at once; only a search for races sets it

    migrated: tuple[str, ...] | None = None  # the routes that the replica serves; None for all
    replica_side: Side = Side()
    fallback: Side = Side()  # the live old service, for the other routes

    def is_migrated(self, request: Request) -> bool:
        return self.migrated is None or any(on_route(route, request) for route in self.migrated)

    @property
    def has_fallback(self) -> bool:
        return self.migrated is not None and bool(self.fallback.url or self.fallback.command)

    def skips(self, request: Request) -> bool:
        return any(on_route(route, request) for route in self.skip)

    @property
    def replica(self) -> str:
        return self.app or self.command or self.url

    @property
    def for_tries(self) -> "Settings":
        """Return quicker settings. They are for guesses, which the oracle then checks."""
        can_save = [getattr(each.options, "can_save", False) for each in self.state]
        if not (self.reset.command and can_save and all(can_save)):
            return self.without_settling
        return replace(self, reset=Reset(Method.COMMAND_ONCE, command=self.reset.command), settle=0)

    @property
    def without_settling(self) -> "Settings":
        return replace(self, settle=0) if self.calls or self.state else self

    @property
    def keep_bytes(self) -> int:
        return int(self.keep_mb * 2**20)

    @property
    def shares_something(self) -> bool:
        """Tell whether two processes of the service would share a database or a port."""
        has_port = any(each.port for each in self.calls)
        return bool(self.reset.command or self.state or has_port or self.has_fallback)

    @property
    def patience(self) -> float:
        """Return the seconds that a service may take to start."""
        return self.start_timeout or max(self.timeout, 5.0)
