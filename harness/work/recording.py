"""Turning live exchanges into cassettes."""

import threading
import time
from collections.abc import Iterable, Mapping
from functools import partial
from pathlib import Path

from harness.model.cassette import Cassette, Exchange
from harness.model.http import Answer, Request, from_wire, header, without
from harness.model.settings import Settings
from harness.net.oracle import Oracle
from harness.secrets.placeholders import PLACEHOLDER, wrong_value
from harness.secrets.written import WrittenWords
from harness.store import cassettes
from harness.store.cassettes import Journal
from harness.work.keeping import FolderSecrets, redactor_for

SCENARIO_HEADER = "x-harness-scenario"


def is_reset(settings: Settings, request: Request, answer: Answer) -> bool:
    asked = f"{request.method} {request.path}"
    return asked == settings.reset.request.partition("?")[0] and answer.status < 300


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
        self._closed = False

    @property
    def journals(self) -> list[Journal]:
        return [journal for journal, _ in self._scenarios]

    def exchange(self, request: Request) -> Answer:
        name = from_wire(header(request.headers, SCENARIO_HEADER)).strip()
        request = Request(
            request.method, request.target, without(request.headers, SCENARIO_HEADER), request.body
        )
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
            else:
                self._current = name or self._current
                journal, issued = self._scenario(self._current)
                redacted = self._redact(exchange, issued)
                journal.add(redacted)
                self._written.add(redacted)
        return answer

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
        with self._lock:
            self._closed = True
            for journal in self.journals:
                journal.revise(self.redactor.sweep, last=True)
