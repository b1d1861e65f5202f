"""What stands around one side's service: its reset command, its stand-ins, and its stored state."""

import contextlib
import hashlib
import os
import tempfile
import time
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

from harness.model.cassette import Exchange, state_of
from harness.model.errors import CommandError, InputError
from harness.model.http import Answer, Request, from_wire, to_wire
from harness.model.reset import Method, Reset
from harness.model.settings import ORACLE, Provider, Settings, StateSource
from harness.net import standin
from harness.net.process import environment, run_command
from harness.net.standin import Handler, StandIn
from harness.secrets.configured import exported_secrets, named_secrets
from harness.secrets.placeholders import expand, values_in
from harness.secrets.vault import Vault
from harness.store.settings import replica_variables, variables_of

if TYPE_CHECKING:
    from harness.net.database import Table

SIDE = "HARNESS_SIDE"
_at_fixed_port = cache(StandIn)
_snapshots: dict[object, dict[Path, bytes]] = {}  # here, so that forked jobs inherit them


class Surroundings:
    def __init__(self, settings: Settings, side: str, *, started: bool) -> None:
        """`started` says whether we start the service, and so can set its variables."""
        for provider in () if started else settings.calls:
            if not provider.port:
                raise InputError(
                    f"[calls.{provider.name}] has no `port`, and its `env` cannot be set for a "
                    f"running {side}. Give a `port`, or let the harness start the {side}."
                )
        self.side, self._settings = side, settings
        self._providers = {each.name: each for each in settings.calls}
        self._stand_ins = {
            each: (_at_fixed_port if each.port else StandIn)(each) for each in settings.calls
        }
        self._is_open = False
        self._before: dict[str, dict[str, Table]] = {}
        self._idle: Handler = standin.refuse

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

    def answer_calls(self, handler: Handler, *, always: bool = False) -> None:
        """`always`: also while the service starts, and between scenarios."""
        self._idle = handler if always else self._idle
        for each in self._stand_ins.values():
            each.handler = handler

    def pass_on(self, name: str, request: Request) -> Answer:
        assert self.side == ORACLE
        return standin.pass_on(self._providers[name], request, self._settings.timeout)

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
        from harness.net import snapshots

        key = self._settings.root, reset.command
        if reset.method is Method.SNAPSHOT and _snapshots.get(key):
            for path, image in _snapshots[key].items():
                snapshots.restore(path, image)
            return
        self._run(reset.command, "the reset command")
        if reset.method is Method.SNAPSHOT:
            paths = snapshots.files_of(list(map(self._address, self._settings.state)), key[0])
            _snapshots[key] = {path: snapshots.take(path) for path in paths}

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
        raise CommandError(f"{what} {how}", self._vault().scrub_text(done.log), self.side)

    def _address(self, source: StateSource) -> str:
        text, variables = (
            source.database[self.side],
            variables_of(self._settings) | {SIDE: self.side},
        )
        return from_wire(expand(to_wire(text), values_in(text, variables)))

    def _rows(self, source: StateSource) -> "dict[str, Table]":
        from harness.net import database

        return database.snapshot(source, self._address(source), self.side, self._settings.root)

    def note_state(self) -> None:
        databases = (source for source in self._settings.state if source.database)
        self._before = {source.name: self._rows(source) for source in databases}

    def read_state(self) -> list[Exchange]:
        return [self._state(source) for source in self._settings.state]

    def _state(self, source: StateSource) -> Exchange:
        if source.command:
            content = self._run(source.command, f"the command of [state.{source.name}]")
        else:
            from harness.net import database

            content = database.changes(self._before[source.name], self._rows(source))
        return state_of(source.name, content, rows=not source.command, at=time.time())

    def close(self) -> None:
        for each in self._stand_ins_with(fixed_port=False) if self._is_open else ():
            each.close()
        self._is_open = False
