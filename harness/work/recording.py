"""Turning live exchanges into cassettes."""

import os
import threading
from collections.abc import Iterable, Mapping
from pathlib import Path

from harness.compare.placeholders import PLACEHOLDER
from harness.compare.redaction import Redactor, looks_secret
from harness.model.cassette import Cassette, Exchange
from harness.model.http import Answer, Request, from_wire, header, without
from harness.model.settings import Settings
from harness.net.oracle import Oracle
from harness.replay.results import named_secrets
from harness.store import cassettes
from harness.store.cassettes import Journal
from harness.store.settings import variables_of

SCENARIO_HEADER = "x-harness-scenario"


def redactor_for(settings: Settings) -> Redactor:
    """A secret that the environment already holds keeps the name that it has there."""
    named = {k: from_wire(v) for k, v in named_secrets(settings, variables_of(settings)).items()}
    exported = {
        k: v for k, v in os.environ.items() if looks_secret(k) and k != "PWD" and k not in named
    }
    return Redactor(settings, {k: v for k, v in exported.items() if len(v) >= 8} | named)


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
    wrong = {name for name, value in secrets.items() if value == f"wrong-{name.lower()}"}
    redactor.adopt(secrets, wrong)
    issued: set[str] = set()
    redacted = tuple(redactor.redact(exchange, issued) for exchange in exchanges)
    return redactor.sweep(Cassette("", redacted, about, {"tool": tool}))


class Recorder:
    """Sends each request to the oracle, and has its answer on disk before returning it."""

    def __init__(
        self, oracle: Oracle, settings: Settings, out: Path, overwrite: bool, name: str = ""
    ) -> None:
        self._oracle, self._settings, self._out, self._overwrite = oracle, settings, out, overwrite
        self.redactor = redactor_for(settings)
        self.journals: list[Journal] = []
        self.reset_headers: dict[str, str] = {}
        self._lock = threading.Lock()
        self._open: dict[str, tuple[Journal, set[str]]] = {}
        self._current = name
        self._unnamed = 0
        self._closed = False

    def exchange(self, request: Request) -> Answer:
        name = from_wire(header(request.headers, SCENARIO_HEADER)).strip()
        request = Request(
            request.method, request.target, without(request.headers, SCENARIO_HEADER), request.body
        )
        answer = self._oracle.send(request, self._settings.timeout)
        exchange = Exchange(request, answer, self._oracle.origin, complete=True)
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
                journal.add(self.redactor.redact(exchange, issued))
        return answer

    def _note_credentials(self, reset: Exchange) -> None:
        headers = self.redactor.redact(reset, set()).request.headers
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
            self.journals.append(journal)
            self._open[name] = journal, set()
        return self._open[name]

    def close(self) -> None:
        with self._lock:
            self._closed = True
            for journal in self.journals:
                if journal.path:
                    cassettes.save(journal.path, self.redactor.sweep(cassettes.load(journal.path)))
