"""Record live exchanges with the oracle into cassettes, one for each scenario."""

import contextlib
import threading
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

from harness.model.cassette import CUT, Exchange
from harness.model.errors import CommandError, HarnessError, InputError, PluginError
from harness.model.http import RECEIVE, Answer, Request, from_wire, header, without
from harness.model.reset import NO_RESET
from harness.model.settings import Settings
from harness.proxy.record.effect_watcher import EffectWatcher
from harness.proxy.record.open_streams import OpenStreams, Proxied
from harness.report.sentences import count
from harness.secrets.placeholders import names_in
from harness.secrets.written_words import WrittenWords
from harness.services.oracle import Oracle, UnansweredError
from harness.storage import cassettes
from harness.storage.folder_secrets import FolderSecrets
from harness.storage.journal import Journal
from harness.transports.transport import just_answered

SCENARIO_HEADER = "x-harness-scenario"
_TURN = 2.0  # seconds for which an answer that is still arriving keeps other requests waiting


def asks_for_reset(settings: Settings, request: Request) -> bool:
    return f"{request.method} {request.path}" == settings.reset.request.partition("?")[0]


@dataclass
class Scenario:
    name: str
    journal: Journal
    issued: set[str] = field(default_factory=set)
    hole: str = ""  # why it ended early; what follows would replay against another state
    left_out: int = 0  # exchanges after the hole

    @property
    def warning(self) -> str:
        later = f", without {count(self.left_out, 'later exchange')}" if self.left_out else ""
        end = f"{self.name} ends after {count(self.journal.exchanges, 'step')}{later}"
        advice = "Recording goes on with the next scenario."
        return f"Not recorded: {self.hole}. The oracle may have acted on it, so {end}. {advice}"


@dataclass
class Tallies:
    upgrades: int = 0  # to other protocols, which were passed through
    cut: int = 0
    skipped: int = 0  # by the setting `skip`
    without_reset: int = 0  # exchanges that came after a failed reset
    slowest: float = 0.0  # seconds
    problems: list[str] = field(default_factory=list)  # in ending a scenario, or closing its file


class Recorder:
    """Sends each request to the oracle, and has its answer on disk before it is passed on."""

    def __init__(
        self,
        oracle: Oracle,
        settings: Settings,
        out: Path,
        overwrite: bool,
        name: str = "",
        secrets: FolderSecrets | None = None,
        warn: Callable[[str], object] = lambda _: None,
        show_call: Callable[[Exchange], object] = lambda _: None,
    ) -> None:
        self._oracle, self._settings, self._out, self._overwrite = oracle, settings, out, overwrite
        self._secrets = secrets or FolderSecrets(settings, out)
        self.redactor = self._secrets.redactor
        self._written = WrittenWords()
        self.scenarios: list[Scenario] = []
        self.tallies = Tallies()
        self.reset_headers: dict[str, str] = {}
        self._warn = warn  # told at once, from any thread, what is not being recorded
        self._lock = threading.RLock()
        self._open: dict[str, Scenario] = {}
        self._latest: Scenario | None = None  # the only one whose file is open
        self._current, self._named_ahead = name, ""
        self._unnamed = 0
        self._closed = self._resets = self._is_under_way = False
        self._was_reset = bool(name)  # a caller that names the scenario has reset the oracle
        self.failed_reset = ""  # why the oracle is not in its reset state, until a reset succeeds
        self._turn, self._held = threading.Lock(), contextlib.ExitStack()
        self._streams = OpenStreams(self._lock)
        self.watcher = EffectWatcher(oracle.side_effects, settings, self._lock, show_call)

    def prepare_oracle(self) -> None:
        """Start the oracle if it is ours, and reset it for each scenario if no request does."""
        self._resets = self._settings.reset.is_ours and self._oracle.can_reset(self._settings)
        self._reset_oracle()

    def check_databases(self) -> list[str]:
        """Read each database once, so that a bad one stops the job. Return warnings."""
        warnings = []
        for source in (each for each in self._settings.state if each.has_rows):
            state = self._oracle.side_effects.follow_state(source, 0)
            try:
                state.require_content()
            except InputError as error:  # the first request may still make the tables
                warnings.append(str(error))
        return warnings

    def _reset_oracle(self) -> None:
        self._held.close()
        settings = self._settings if self._resets else replace(self._settings, reset=NO_RESET)
        self.failed_reset = "the reset command, the snapshot or the restart failed"
        self._held.enter_context(self._oracle.scenario(settings))
        self.failed_reset = ""

    def exchange(self, request: Request) -> Answer:
        """Send a request to the oracle, record it, and return the whole answer."""
        name, request = self._admit(request)
        if name is None:
            return self._oracle.send(request, self._settings.timeout)
        with self._step(name, request) as calls:
            at, answer = time.time(), self._oracle.send(request, self._settings.timeout)
            self._keep(name, just_answered(request, answer, self._oracle.origin, at), calls)
        return answer

    def relay(self, proxied: Proxied) -> None:
        """Take it as far as its end, which the caller then lets the client have."""
        name, proxied.request = self._admit(proxied.request)
        if name is None:
            proxied.run()
            return
        is_other = self.takes_turns and name not in ("", self._current)
        ends_scenario = is_other or asks_for_reset(self._settings, proxied.request)
        try:
            with self._streams.request(proxied, ends_scenario=ends_scenario):
                if not self.takes_turns and proxied.run(_TURN):
                    self._keep_proxied(name, proxied, [])
                else:
                    self._relay_slowly(name, proxied)
        except UnansweredError as error:
            if asks_for_reset(self._settings, proxied.request):
                self._note_failed_reset("the reset got no answer")
            elif error.may_have_acted:
                self.end_at_hole(error.what, proxied.request, name)
            raise

    def _admit(self, request: Request) -> tuple[str | None, Request]:
        """Return the scenario that a request's header names, and the request without that header.

        The name is None for a request that is skipped, and holds for the next one instead.
        """
        if name := header(request.headers, SCENARIO_HEADER):
            request = replace(request, headers=without(request.headers, SCENARIO_HEADER))
        with self._lock:
            name, self._named_ahead = from_wire(name).strip() or self._named_ahead, ""
            if not self._settings.skips(request) or asks_for_reset(self._settings, request):
                return name, request
            self.tallies.skipped += 1
            self._named_ahead = name
        return None, request

    def _relay_slowly(self, name: str, proxied: Proxied) -> None:
        with self._step(name, proxied.request) as calls:
            if proxied.run(_TURN if self.takes_turns else 0):
                self._keep_proxied(name, proxied, calls)
                return
            own_calls, calls[:] = calls[:], []
            with self._lock:
                began_in = self._scenario(name or self._current)
        proxied.run()
        self._keep_proxied(name, proxied, own_calls, began_in)

    @property
    def takes_turns(self) -> bool:
        """Tell whether requests go one at a time, so that each effect has a known cause."""
        return bool(self._resets or self._settings.calls or self._settings.state)

    @contextlib.contextmanager
    def _step(self, name: str, request: Request) -> Iterator[list[Exchange]]:
        if not self.takes_turns:
            yield []
            return
        with self._turn:
            is_other = name not in ("", self._current)
            is_over = self._is_under_way and (is_other or asks_for_reset(self._settings, request))
            if is_over:
                self._end_scenario()
            if is_over and is_other:
                self._open.pop(self._current, None)
            if self._resets and (is_over or self.failed_reset):
                self._current = name or self._current
                self._reset_oracle()
            if not (self._is_under_way or asks_for_reset(self._settings, request)):
                self.watcher.begin_scenario()
                self._is_under_way = True
            with self.watcher.step(request) as calls:
                yield calls

    def _keep_proxied(
        self,
        name: str,
        proxied: Proxied,
        calls: list[Exchange],
        began_in: Scenario | None = None,
    ) -> None:
        if proxied.exchange:
            with self._lock:
                self._streams.before_storing(proxied.exchange)
                self._keep_or_end(name, proxied.exchange, calls, began_in)
        elif proxied.conversation is None:
            self.tallies.upgrades += 1
        elif not self.failed_reset:
            with self._lock:
                self._current = self._current if began_in else name or self._current
                scenario = began_in or self._scenario(self._current)
            keep = partial(self._keep_or_end, name, calls=[], began_in=scenario)
            self._streams.begin(proxied, proxied.conversation, keep)

    def _keep_or_end(
        self, name: str, exchange: Exchange, calls: list[Exchange], began_in: Scenario | None
    ) -> None:
        try:
            self._keep(name, exchange, calls, began_in)
        except (InputError, CommandError, PluginError) as error:
            self.end_at_hole(str(error).rstrip("."), exchange.request, name)

    def _keep(
        self, name: str, exchange: Exchange, calls: list[Exchange], began_in: Scenario | None = None
    ) -> None:
        with self._lock:
            if self._closed:
                raise ConnectionAbortedError
            resets = asks_for_reset(self._settings, exchange.request)
            if resets and self._take_reset(name, exchange):
                return
            if self.failed_reset and not began_in:
                self.redactor.learn_from(exchange.request)
                self.tallies.without_reset += 1
                return
            self._current = self._current if began_in else name or self._current
            scenario = began_in or self._scenario(self._current)
            has_effects = self._settings.calls or self._settings.state
            if has_effects:
                exchange = self._with_effects(exchange, calls)
            redacted = self._redact(exchange, scenario.issued)  # it may tell of earlier secrets
            if scenario.hole:
                scenario.left_out += 1
                return
            self._journal_of(scenario).add(redacted)
            self._written.add(redacted)
            if has_effects:
                amend = partial(self._amend, scenario, scenario.journal.exchanges)
                self.watcher.note(exchange, amend)
            if exchange.fidelity == CUT:
                self.tallies.cut += 1
            elif exchange.request.method != RECEIVE:
                self.tallies.slowest = max(self.tallies.slowest, exchange.took)

    def _take_reset(self, name: str, reset: Exchange) -> bool:
        """Begin a scenario, or stop recording. Return False if it is a step like any other.

        That is a reset which was refused in the middle of a scenario, and so changed nothing.
        """
        status = reset.answer.status
        if 400 <= status < 500 and self._was_reset and name in ("", self._current):
            return False
        if self.takes_turns:
            self._open.pop(self._current, None)
        self._current = name
        self._open.pop(name, None)
        if status < 300:
            self._was_reset, self.failed_reset = True, ""
            redacted = self._redact(reset, set())
            # A signature is of no use for the next reset.
            headers = redacted.request.headers
            self.reset_headers = {k: v for k, v in headers if names_in(v) - {*redacted.signed}}
        else:
            self._note_failed_reset(f"the oracle answered {status} to the reset")
        return True

    def _note_failed_reset(self, why: str) -> None:
        self._was_reset, self.failed_reset = False, why
        self._warn(f"Not recording: {why}. It goes on once a reset succeeds.")

    def _with_effects(self, exchange: Exchange, calls: list[Exchange]) -> Exchange:
        """Take the calls made so far out of the list."""
        watcher, own = self.watcher, tuple(calls)
        del calls[: len(own)]
        watcher.read_after_answer()
        return replace(
            exchange, watched=watcher.calls.watched, calls=own, watched_state=watcher.watched_state
        )

    def end_at_hole(self, why: str, request: Request | None = None, name: str = "") -> None:
        """End a scenario, since the oracle may have acted on a request that is not on disk."""
        with self._lock:
            self._current = name or self._current
            scenario = self._scenario(self._current)
            if scenario.hole:
                scenario.left_out += 1
                return
            if request:
                bare = replace(request, body=b"")
                self.redactor.learn_from(bare)
                why = f"{request.method} {self.redactor.hide(bare).path[:100]}: {why}"
            scenario.hole = why
        self._warn(scenario.warning)

    def _journal_of(self, scenario: Scenario) -> Journal:
        if self._latest and self._latest is not scenario:
            self._latest.journal.close_file()
        self._latest = scenario
        return scenario.journal

    def _amend(self, scenario: Scenario, step: int, effect: Exchange) -> None:
        with self._lock:
            if self._closed or scenario.hole:
                return
            try:
                redacted = self.redactor.redact_effect(effect, scenario.issued)
                self._journal_of(scenario).amend(step, redacted)
                self._written.add(redacted)
            except InputError as error:
                self.end_at_hole(str(error).rstrip("."), effect.request)

    def _end_scenario(self) -> None:
        self._is_under_way = False
        try:
            self.watcher.end_scenario()
        except HarnessError as error:
            name = self._latest.name if self._latest else "the scenario"
            self.tallies.problems.append(f"The state at the end of {name} is not known: {error}")

    def _redact(self, exchange: Exchange, issued: set[str]) -> Exchange:
        """Redact an exchange, and remove from the disk any value just found to be a secret."""
        redactor = self.redactor
        redacted = redactor.redact(exchange, issued)
        news, redactor.news = redactor.news, []
        if any(map(self._written.may_hold, news)):
            issued.difference_update(*(each.issued for each in (redacted, *redacted.calls)))
            for each in self.scenarios:
                each.journal.revise(partial(redactor.sweep, issued=each.issued))
            redacted = redactor.redact(exchange, issued)
        self._secrets.keep(name for name in redacted.secrets if name not in issued)
        return redacted

    def _scenario(self, name: str) -> Scenario:
        if name not in self._open:
            self._unnamed += not name
            file = name or f"scenario-{self._unnamed:03d}"
            # Not even --overwrite lets one run replace its own recording.
            path = self._out / f"{cassettes.slug(file)}.yaml"
            overwrite = self._overwrite and all(s.journal.path != path for s in self.scenarios)
            journal = Journal(self._out, file, {"tool": "harness record"}, overwrite)
            self._open[name] = Scenario(file, journal)
            self.scenarios.append(self._open[name])
        return self._open[name]

    def close(self, *, unanswered: int = 0) -> None:
        """Finish every cassette. `unanswered` requests are still with the oracle."""
        try:
            self._streams.leave_all()
            if unanswered:
                self.end_at_hole("a request was still unanswered when the recording ended")
            elif self._is_under_way:
                with self._turn:
                    self._end_scenario()
        finally:
            self._held.close()
            self._finish_files()

    def _finish_files(self) -> None:
        with self._lock:
            self._closed = True
            for scenario in self.scenarios:
                try:
                    scenario.journal.revise(self.redactor.sweep, last=True)
                except HarnessError as error:  # as it stands, it is a cassette too
                    self.tallies.problems.append(str(error))
