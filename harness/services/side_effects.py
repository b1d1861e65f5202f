"""What stands around one side's service: its reset command, its stand-ins, and its stored state."""

import contextlib
import hashlib
import os
import tempfile
import time
from collections.abc import Iterator
from functools import cache, partial
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

from harness.effects import stand_in
from harness.effects.stand_in import Handler, StandIn
from harness.model.errors import CommandError, InputError
from harness.model.http import Answer, Request, from_wire, to_wire
from harness.model.reset import Method, Reset
from harness.model.settings import ORACLE, Provider, Settings, StateSource
from harness.secrets.configured import exported_secrets, named_secrets
from harness.secrets.placeholders import expand, values_in
from harness.secrets.vault import Vault
from harness.services.process import environment, run_command
from harness.storage.settings import replica_variables, variables_of

if TYPE_CHECKING:
    from harness.effects.database import Reader
    from harness.effects.rows import Snapshot
    from harness.effects.state import State

SIDE = "HARNESS_SIDE"
_LOCK_TIMEOUT = 10.0  # seconds for which a database may be locked
_at_fixed_port = cache(StandIn)
_snapshots: dict[object, dict[Path, bytes]] = {}  # here, so that forked jobs inherit them


class SideEffects:
    def __init__(self, settings: Settings, side: str, *, started: bool) -> None:
        """`started` says whether we start the service, and so can set its variables."""
        for provider in () if started else settings.calls:
            if not provider.port:
                raise InputError(
                    f"[calls.{provider.name}] has no `port`, and its `env` cannot be set for a "
                    f"running {side}. Give a `port`, or let the harness start the {side}."
                )
        self.side, self._settings, self.is_started = side, settings, started
        self._providers = {each.name: each for each in settings.calls}
        self._stand_ins = {
            each: (_at_fixed_port if each.port else StandIn)(each) for each in settings.calls
        }
        self._is_open = False
        self._idle: Handler = stand_in.refuse
        self._after_reset: dict[tuple[str, bool], Snapshot] = {}
        for source in settings.state:
            if source.database:
                self._reader(source)  # a bad address stops the job before it has asked anything

    def _stand_ins_with(self, *, fixed_port: bool) -> list[StandIn]:
        return [each for of, each in self._stand_ins.items() if bool(of.port) == fixed_port]

    def addresses(self) -> tuple[tuple[str, str], ...]:
        if not self._is_open:
            for each in self._stand_ins_with(fixed_port=False):
                each.open()
            self._is_open = True
        return tuple((of.name, each.origin) for of, each in self._stand_ins.items())

    def variables(self) -> dict[str, str]:
        """For the service that we start. A stand-in's address ends as the real one does."""
        found = {SIDE: self.side}
        for name, origin in self.addresses():
            provider: Provider = self._providers[name]
            found |= {provider.env: origin + urlsplit(provider.url).path} if provider.env else {}
        return found

    def answer_calls(
        self, handler: Handler, *, always: bool = False, of_any_size: bool = False
    ) -> None:
        """`always`: also while the service starts, and between scenarios."""
        self._idle = handler if always else self._idle
        for each in self._stand_ins.values():
            each.handler = handler
            if of_any_size:
                each.take_any_size()

    def pass_on(self, name: str, request: Request) -> Answer:
        assert self.side == ORACLE
        return stand_in.pass_on(self._providers[name], request, self._settings.timeout)

    @contextlib.contextmanager
    def scenario(self, settings: Settings) -> Iterator[None]:
        """There is one database or fixed port, so its users on this machine take turns."""
        with contextlib.ExitStack() as stack:
            if settings.shares_something:
                from filelock import FileLock

                which = hashlib.sha256(os.fsencode(settings.root.resolve())).hexdigest()[:16]
                name = f"pytest-oracle-{os.getuid()}-{which}-{self.side}.lock"
                stack.enter_context(
                    FileLock(os.path.join(tempfile.gettempdir(), name), thread_local=False)
                )
            for each in self._stand_ins_with(fixed_port=True):
                each.open()
                stack.callback(each.close)
            self.answer_calls(self._idle)
            stack.callback(lambda: self.answer_calls(self._idle))
            if settings.reset.command:
                self._reset(settings.reset)
            yield

    def _reset(self, reset: Reset) -> None:
        from harness.effects import sqlite_snapshots

        key = self._settings.root, reset.command
        if reset.method is Method.SNAPSHOT and _snapshots.get(key):
            for path, image in _snapshots[key].items():
                sqlite_snapshots.restore(path, image)
            return
        self._run(reset.command, "the reset command")
        if reset.method is Method.SNAPSHOT:
            paths = sqlite_snapshots.files_of(
                list(map(self._address, self._settings.state)), key[0]
            )
            _snapshots[key] = {path: sqlite_snapshots.take(path) for path in paths}

    def _vault(self) -> Vault:
        variables = variables_of(self._settings)
        return Vault(exported_secrets(variables) | named_secrets(self._settings, variables))

    def _run(self, command: str, what: str) -> bytes:
        settings = self._settings
        # The `env` setting is the replica's alone.
        given = replica_variables(settings)
        own = {k: v for k, v in given.items() if self.side != ORACLE or k not in settings.env}
        done = run_command(
            command, settings.root, environment(own | {SIDE: self.side}), settings.command_timeout
        )
        if done.status == 0:
            return done.output
        how = f"exited with status {done.status}"
        if done.status is None:
            how = f"did not end within {settings.command_timeout:g} s (see `command_timeout`)"
        log = self._vault().scrub_text(done.log)
        raise CommandError(f"{what} {how}", log, self.side, has_hung=done.status is None)

    def _address(self, source: StateSource) -> str:
        text, variables = (
            source.database[self.side],
            variables_of(self._settings) | {SIDE: self.side},
        )
        return from_wire(expand(to_wire(text), values_in(text, variables)))

    def _reader(self, source: StateSource) -> "Reader":
        from harness.effects import database, state

        with state.naming(source.name):
            return database.reader_for(self._address(source), self._settings.root)

    def follow_state(
        self, source: StateSource, settle: float, *, as_format_3: bool = False
    ) -> "State":
        """Begin to follow a state. A database's changes count from now on."""
        from harness.effects.rows import Query
        from harness.effects.state import CommandState, DatabaseState

        if source.command:
            what = f"the command of [state.{source.name}]"
            return CommandState(source.name, partial(self._run, source.command, what))
        lock_timeout = min(_LOCK_TIMEOUT, self._settings.command_timeout)
        query = Query(source, self.side, lock_timeout, as_format_3)
        state, key = DatabaseState(self._reader(source), query), (source.name, as_format_3)
        # A reset request may commit after its answer, unless the rows show that it has done so.
        may_be_late = settle and self._settings.reset.request
        if may_be_late and state.latest != self._after_reset.get(key):
            time.sleep(settle)
            state.read()
            self._after_reset[key] = state.latest
        return state

    def close(self) -> None:
        for each in self._stand_ins_with(fixed_port=False) if self._is_open else ():
            each.close()
        self._is_open = False
