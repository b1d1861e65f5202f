"""Turning live exchanges into cassettes."""

import contextlib
import threading
import time
from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path

from harness.model.cassette import Cassette, Exchange
from harness.model.http import Answer, Request, from_wire, header, without
from harness.model.reset import NO_RESET
from harness.model.settings import Settings
from harness.net.oracle import Oracle
from harness.secrets.placeholders import PLACEHOLDER, wrong_value
from harness.secrets.written import WrittenWords
from harness.store import cassettes
from harness.store.cassettes import Journal
from harness.work.keeping import FolderSecrets, redactor_for
from harness.work.watching import CallWatcher

SCENARIO_HEADER = "x-harness-scenario"


def asks_for_reset(settings: Settings, request: Request) -> bool:
    return f"{request.method} {request.path}" == settings.reset.request.partition("?")[0]


def is_reset(settings: Settings, request: Request, answer: Answer) -> bool:
    return asks_for_reset(settings, request) and answer.status < 300


def live_cassette(
    exchanges: Iterable[Exchange],
    settings: Settings,
    secrets: Mapping[str, str],
    about: str,
    tool: str,
) -> Cassette:
    """`secrets` were filled into these requests, and keep their names."""
    redactor = redactor_for(settings)
    wrong = {name for name, value in secrets.items() if value == wrong_value(name)}
    redactor.adopt(secrets, wrong)
    issued: set[str] = set()
    redacted = tuple(redactor.redact(exchange, issued) for exchange in exchanges)
    return redactor.sweep(Cassette("", redacted, about, {"tool": tool}))


class Recorder:
    """Sends each request to the oracle, and has its answer on disk before returning it."""

    def __init__(
        self,
        oracle: Oracle,
        settings: Settings,
        out: Path,
        overwrite: bool,
        name: str = "",
        secrets: FolderSecrets | None = None,
    ) -> None:
        self._oracle, self._settings, self._out, self._overwrite = oracle, settings, out, overwrite
        self._secrets = secrets or FolderSecrets(settings, out)
        self.redactor = self._secrets.redactor
        self._written = WrittenWords()
        self._scenarios: list[tuple[Journal, set[str]]] = []  # each with what it has issued
        self.reset_headers: dict[str, str] = {}
        self._lock = threading.Lock()
        self._open: dict[str, tuple[Journal, set[str]]] = {}
        self._current = name
        self._unnamed = 0
        self._closed = self._resets = self._is_under_way = False
        self._turn, self._held = threading.Lock(), contextlib.ExitStack()
        self._watcher = CallWatcher(oracle.surroundings, settings)

    @property
    def journals(self) -> list[Journal]:
        return [journal for journal, _ in self._scenarios]

    def take_charge(self) -> None:
        """Start the oracle if it is ours, and reset it for each scenario if no request does."""
        self._resets = self._settings.reset.is_slow and self._oracle.can_reset(self._settings)
        self._reset_oracle()

    def _reset_oracle(self) -> None:
        self._held.close()
        settings = self._settings if self._resets else replace(self._settings, reset=NO_RESET)
        self._held.enter_context(self._oracle.scenario(settings))

    def exchange(self, request: Request) -> Answer:
        name = from_wire(header(request.headers, SCENARIO_HEADER)).strip()
        request = Request(
            request.method, request.target, without(request.headers, SCENARIO_HEADER), request.body
        )
        if not (self._resets or self._settings.calls or self._settings.state):
            return self._record(name, request)
        # One at a time, or nobody could say which request caused a call or a row.
        with self._turn:
            is_other = name not in ("", self._current)
            if self._is_under_way and (is_other or asks_for_reset(self._settings, request)):
                self._end_scenario()
                self._open.pop(self._current, None)
                if self._resets:
                    self._reset_oracle()
            if not (self._is_under_way or asks_for_reset(self._settings, request)):
                self._oracle.surroundings.note_state()
                self._is_under_way = True
            return self._record(name, request)

    def _record(self, name: str, request: Request) -> Answer:
        with self._watcher.step() as calls:
            at = time.time()
            answer = self._oracle.send(request, self._settings.timeout)
            exchange = Exchange(
                request, answer, self._oracle.origin, complete=True, at=at, took=time.time() - at
            )
            with self._lock:
                if self._closed:
                    raise ConnectionAbortedError
                if is_reset(self._settings, request, answer):
                    self._current = name
                    self._open.pop(name, None)
                    self._note_credentials(exchange)
                    return answer
                self._current = name or self._current
                journal, issued = self._scenario(self._current)
                if self._settings.calls:
                    exchange = replace(exchange, watched=self._watcher.watched, calls=tuple(calls))
                    del calls[: len(exchange.calls)]
                    self._watcher.note(
                        exchange, partial(self._amend, journal, issued, journal.exchanges + 1)
                    )
                redacted = self._redact(exchange, issued)
                journal.add(redacted)
                self._written.add(redacted)
        return answer

    def _amend(self, journal: Journal, issued: set[str], step: int, call: Exchange) -> None:
        with self._lock:
            if not self._closed:
                journal.amend(step, calls=[self.redactor.redact_effect(call, issued)])

    def _end_scenario(self) -> None:
        self._watcher.wait_for_late_calls()
        state = self._oracle.surroundings.read_state()
        self._is_under_way = False
        with self._lock:
            if state and self._current in self._open:
                journal, issued = self._open[self._current]
                journal.amend(
                    journal.exchanges,
                    state=[self.redactor.redact_effect(each, issued) for each in state],
                )

    def _redact(self, exchange: Exchange, issued: set[str]) -> Exchange:
        """A value that is only now known to be a secret leaves the disk at once."""
        redactor = self.redactor
        redacted = redactor.redact(exchange, issued)
        news, redactor.news = redactor.news, []
        if any(map(self._written.may_hold, news)):
            for journal, issued_there in self._scenarios:
                journal.revise(partial(redactor.sweep, issued=issued_there))
            redacted = redactor.redact(exchange, issued)
        self._secrets.keep(name for name in redacted.secrets if name not in issued)
        return redacted

    def _note_credentials(self, reset: Exchange) -> None:
        headers = self._redact(reset, set()).request.headers
        self.reset_headers = {name: value for name, value in headers if PLACEHOLDER.search(value)}

    def _scenario(self, name: str) -> tuple[Journal, set[str]]:
        if name not in self._open:
            self._unnamed += not name
            file = name or f"scenario-{self._unnamed:03d}"
            # Not even --overwrite lets one run replace its own recording.
            mine = self._out / f"{cassettes.slug(file)}.yaml" in [j.path for j in self.journals]
            journal = Journal(
                self._out, file, {"tool": "harness record"}, self._overwrite and not mine
            )
            self._open[name] = journal, set()
            self._scenarios.append(self._open[name])
        return self._open[name]

    def close(self) -> None:
        try:
            with self._turn:
                if self._is_under_way:
                    self._end_scenario()
        finally:
            self._held.close()
            self._finish_files()

    def _finish_files(self) -> None:
        with self._lock:
            self._closed = True
            for journal in self.journals:
                journal.revise(self.redactor.sweep, last=True)
