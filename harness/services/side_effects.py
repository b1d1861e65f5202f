"""Start the configured effects for the oracle or the replica, and run its reset command."""

import contextlib
import hashlib
import os
import tempfile
import time
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any, cast
from urllib.parse import urlsplit

from harness.effects.stand_in import Handler, StandIn, refuse
from harness.model.cassette import CALL, EffectId, Exchange
from harness.model.effect import EffectContext, Restorable
from harness.model.errors import CommandError, InputError
from harness.model.http import Request, from_wire
from harness.model.reset import SNAPSHOT, Method, Reset
from harness.model.settings import ORACLE, Provider, Settings, StateSource
from harness.secrets.configured import exported_secrets, named_secrets
from harness.secrets.vault import Vault
from harness.services.process import environment, run_command
from harness.storage.effect_tables import EFFECTS
from harness.storage.settings import filled, replica_variables, variables_of
from harness.transports.transport import just_answered

if TYPE_CHECKING:
    from harness.effects.state import Content, State

SIDE = "HARNESS_SIDE"
_at_fixed_port: dict[str, StandIn] = {}
_after_command: dict[object, list[dict[str, bytes]]] = {}  # here, so that forked jobs inherit them


def take_turns(name: str) -> contextlib.AbstractContextManager[object]:
    """Return a lock that all of this user's processes share."""
    from filelock import FileLock

    file = f"pytest-oracle-{os.getuid()}-{name}.lock"
    return FileLock(os.path.join(tempfile.gettempdir(), file), thread_local=False)


def disposable_states(settings: Settings) -> list[StateSource]:
    if found := [each for each in settings.state if each.disposable]:
        return found
    raise InputError(
        "no [state] has `disposable = true`, so there is nothing that a snapshot may put back. "
        "Add that to each one that may be overwritten."
    )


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
        self._stand_ins = {each.name: self._stand_in(each) for each in settings.calls}
        self._is_open = False
        self._idle: Handler = refuse
        self._after_reset: dict[tuple[str, bool], Content] = {}
        for source in settings.state:
            self._collector(source)  # a bad address stops the job before it has asked anything
        if settings.reset == SNAPSHOT:
            self._with_snapshots(lambda *_: None)

    def _start(self, name: str, effect_name: str, options: object, *, lossy: bool = False) -> Any:
        settings, effect = self._settings, EFFECTS.all[effect_name]
        run = partial(self._run, what=f"the command of [state.{name}]")
        context = EffectContext(
            name,
            self.side,
            settings.root,
            settings.command_timeout,
            self._expand,
            run,
            lossy,
            settings.proto,
        )
        return EFFECTS.guard(effect_name, effect.start(options, context))

    def _stand_in(self, provider: Provider) -> StandIn:
        new = StandIn(provider, self._start(provider.name, provider.protocol, provider.options))
        return _at_fixed_port.setdefault(repr(provider), new) if provider.port else new

    def _collector(self, source: StateSource, *, lossy: bool = False) -> Any:
        from harness.effects.state import naming

        with naming(source.name):
            return self._start(source.name, source.effect, source.options, lossy=lossy)

    def _stand_ins_with(self, *, fixed_port: bool) -> list[StandIn]:
        return [each for each in self._stand_ins.values() if bool(each.provider.port) == fixed_port]

    @property
    def has_queued_calls(self) -> bool:
        """Tell whether a provider is of a kind that is usually called by a background job."""
        return any(getattr(each.server, "is_queued", False) for each in self._stand_ins.values())

    def require_real_services(self) -> None:
        """Raise an error now if a call could not be forwarded later."""
        for each in self._stand_ins.values():
            each.server.real_origin()

    def addresses(self) -> tuple[tuple[str, str], ...]:
        if not self._is_open:
            for each in self._stand_ins_with(fixed_port=False):
                each.open()
            self._is_open = True
        return tuple((name, each.origin) for name, each in self._stand_ins.items())

    def variables(self) -> dict[str, str]:
        """Return a started service's variables. A stand-in's address keeps the real path."""
        found = {SIDE: self.side}
        for name, origin in self.addresses():
            provider, server = self._stand_ins[name].provider, self._stand_ins[name].server
            found |= getattr(server, "variables", dict)()
            found |= {provider.env: origin + urlsplit(provider.url).path} if provider.env else {}
        return found

    def answer_calls(
        self, handler: Handler, *, always: bool = False, of_any_size: bool = False
    ) -> None:
        """Route calls to `handler`; with `always`, also at start-up and between scenarios."""
        self._idle = handler if always else self._idle
        for each in self._stand_ins.values():
            each.handler = handler
            if of_any_size:
                each.server.take_any_size()

    def forward(self, name: str, request: Request) -> Exchange:
        """Send one of the oracle's calls to the real service, and return it as it is recorded."""
        assert self.side == ORACLE
        server, at = self._stand_ins[name].server, time.time()
        answer = server.forward(request, self._settings.timeout)
        call = just_answered(request, answer, server.real_origin(), at)
        return replace(call, about=EffectId(CALL, name))

    @contextlib.contextmanager
    def scenario(self, settings: Settings) -> Iterator[None]:
        """Lock any shared database or port, and run the reset command, for one scenario."""
        with contextlib.ExitStack() as stack:
            if settings.shares_something and not any(each.copy_of for each in settings.state):
                which = hashlib.sha256(os.fsencode(settings.root.resolve())).hexdigest()[:16]
                stack.enter_context(take_turns(f"{which}-{self.side}"))
            for each in self._stand_ins_with(fixed_port=True):
                each.open()
                stack.callback(each.close)
            self.answer_calls(self._idle)
            stack.callback(lambda: self.answer_calls(self._idle))
            if settings.reset.command:
                self._reset(settings.reset)
            elif settings.reset == SNAPSHOT:
                self._with_snapshots(lambda state, saved: state.restore(saved))
            yield

    def _reset(self, reset: Reset) -> None:
        """Run the command. For tries, which are no evidence, what it left is put back instead."""
        key, is_once = (self._settings.root, reset.command), reset.method is Method.COMMAND_ONCE
        states = [self._collector(each) for each in self._settings.state] if is_once else []
        if is_once and key in _after_command:
            for state, saved in zip(states, _after_command[key], strict=True):
                state.restore(saved)
            return
        self._run(reset.command, "the reset command")
        with contextlib.suppress(InputError):  # the first request may still make the file
            _after_command.update(
                {key: [dict(state.save()) for state in states]} if is_once else {}
            )

    def restorable(self, source: StateSource) -> Restorable:
        collector = self._collector(source)
        if not hasattr(collector, "restore"):
            raise InputError(f"a `{source.effect}` cannot be put back. Remove `disposable`.")
        return cast(Restorable, collector)

    def _with_snapshots(self, act: Callable[[Restorable, Mapping[str, bytes]], object]) -> None:
        from harness.effects.state import naming
        from harness.storage import snapshots

        done: set[str] = set()
        for source in disposable_states(self._settings):
            with naming(source.name):
                state = self.restorable(source)
                original = self.restorable(source.copy_of) if source.copy_of else state
                if (place := original.place()) not in done:
                    done.add(place)
                    with snapshots.opened(place) as saved:
                        act(state, saved)

    def _run(self, command: str, what: str) -> bytes:
        settings = self._settings
        # The `env` setting is the replica's alone.
        given = replica_variables(settings)
        own = {k: v for k, v in given.items() if self.side != ORACLE or k not in settings.env}
        env = environment(own | {SIDE: self.side})
        done = run_command(command, settings.root, env, settings.command_timeout)
        if done.status == 0:
            return done.output
        how = f"exited with status {done.status}"
        if done.status is None:
            how = f"did not end within {settings.command_timeout:g} s (see `command_timeout`)"
        variables = variables_of(settings)
        vault = Vault(exported_secrets(variables) | named_secrets(settings, variables))
        log = vault.scrub_text(done.log)
        raise CommandError(f"{what} {how}", log, self.side, has_hung=done.status is None)

    def _expand(self, text: str) -> str:
        variables = variables_of(self._settings) | {SIDE: self.side}
        return from_wire(filled(text, variables))

    def follow_state(self, source: StateSource, settle: float, *, lossy: bool = False) -> "State":
        """Begin to follow a state. `lossy` reads rows as cassettes up to format 3 hold them."""
        from harness.effects.state import State

        state = State(source, self._collector(source, lossy=lossy), lossy=lossy)
        key = source.name, lossy
        # A reset request may commit after its answer, unless the rows show that it has done so.
        may_be_late = settle and self._settings.reset.request and source.has_rows
        if may_be_late and state.latest != self._after_reset.get(key):
            time.sleep(settle)
            state.read()
            self._after_reset[key] = state.latest
        return state

    def close(self) -> None:
        for each in self._stand_ins_with(fixed_port=False) if self._is_open else ():
            each.close()
        self._is_open = False
