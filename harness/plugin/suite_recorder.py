"""`pytest --oracle-record=URL`: each passing test's traffic to that address becomes a cassette.

Traffic is held in memory, and written redacted when the session ends. What a fixture of wider scope
sent, such as a login, opens the scenario of every test that uses it.
"""

import contextlib
from collections import Counter
from collections.abc import Generator
from pathlib import Path
from typing import Any

import pytest

from harness.model.cassette import Cassette, Exchange
from harness.model.errors import HarnessError
from harness.model.visible import printable
from harness.net.interception import Sent, watching
from harness.net.oracle import Oracle, is_refusal
from harness.report.variables import closing_lines
from harness.report.words import count
from harness.store import cassettes
from harness.store.files import check_writable, display
from harness.store.settings import SettingsFinder
from harness.work.keeping import FolderSecrets
from harness.work.recording import is_reset


class SuiteRecorder:
    def __init__(self, config: pytest.Config) -> None:
        option = config.option
        if getattr(option, "numprocesses", None) or option.oracle:
            raise pytest.UsageError("--oracle-record runs by itself: leave out -n and --oracle.")
        self._out, self._overwrite = Path(option.oracle_out).absolute(), option.oracle_overwrite
        self._sent: list[Sent] = []  # by the test or the fixture that is running
        self._by_fixture: dict[str, list[Sent]] = {}  # while they live
        self._passed = True
        self._planned: dict[Path, Cassette] = {}
        self._remarks: Counter[str] = Counter()
        self._problems: list[str] = []
        self._held, self._scenario = contextlib.ExitStack(), contextlib.ExitStack()
        config.add_cleanup(self._held.close)
        try:
            self._settings = SettingsFinder().for_folder(self._out)
            check_writable(self._out)
            self._secrets = FolderSecrets(self._settings, self._out)
            self._oracle = self._held.enter_context(Oracle(option.oracle_record, self._settings))
        except HarnessError as error:
            raise pytest.UsageError(printable(str(error))) from None
        self._held.enter_context(watching(self._oracle, lambda sent: self._sent.append(sent)))
        self._held.callback(self._scenario.close)

    @pytest.hookimpl(wrapper=True)
    def pytest_fixture_setup(self, fixturedef: pytest.FixtureDef[Any]) -> Generator[None, Any, Any]:
        start = len(self._sent)
        try:
            return (yield)
        finally:
            if fixturedef.scope != "function" and self._sent[start:]:
                self._by_fixture[fixturedef.argname] = self._sent[start:]

    def pytest_fixture_post_finalizer(self, fixturedef: pytest.FixtureDef[Any]) -> None:
        self._by_fixture.pop(fixturedef.argname, None)

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_protocol(self, item: pytest.Item) -> Generator[None, Any, Any]:
        used = getattr(item, "fixturenames", ())
        self._sent = [s for name, sent in self._by_fixture.items() if name in used for s in sent]
        self._passed = True
        if not self._by_fixture:  # a reset would undo what a living fixture has set up
            self._scenario.close()
            try:
                self._scenario.enter_context(self._oracle.scenario(self._settings))
            except HarnessError as error:
                pytest.exit(printable(str(error)), pytest.ExitCode.INTERRUPTED)
        result = yield
        sent, self._sent = self._sent, []
        if self._passed:
            self._plan(item, sent)
        elif sent:
            self._remarks["not saved, since the test did not pass"] += 1
        return result

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        self._passed &= report.passed

    def _plan(self, item: pytest.Item, sent: list[Sent]) -> None:
        scenarios: list[list[Exchange]] = [[]]
        for each in sent:
            if each.exchange is None:
                self._problems.append(
                    f"{item.nodeid}: a {each.request.method} got no whole answer. The oracle may "
                    "have acted on it, so the scenario ends before it."
                )
                break
            if is_reset(self._settings, each.request, each.exchange.answer):
                scenarios.append([])
            elif not is_refusal(self._settings.refusal, each.exchange.answer):
                scenarios[-1].append(each.exchange)
        redactor, about = self._secrets.redactor, item.nodeid.partition("[")[0]
        for exchanges in filter(None, scenarios):
            issued: set[str] = set()
            redacted = tuple(redactor.redact(exchange, issued) for exchange in exchanges)
            path = self._path_for(item)
            source = {"tool": "pytest --oracle-record"}
            self._planned[path] = Cassette(display(path), redacted, about, source)

    def _path_for(self, item: pytest.Item) -> Path:
        name = item.nodeid.partition("::")[2].replace("::", ".").removeprefix("test_")
        # A parameter may be a password.
        stem = cassettes.slug(self._secrets.redactor.vault.scrub_text(name))
        folder = self._out / cassettes.slug(item.path.stem.removeprefix("test_"))
        names = (f"{stem}-{n}" if n > 1 else stem for n in range(1, len(self._planned) + 2))
        return next(p for name in names if (p := folder / f"{name}.yaml") not in self._planned)

    def pytest_sessionfinish(self, session: pytest.Session) -> None:
        redactor, planned, self._planned = self._secrets.redactor, self._planned, {}
        try:
            for path, cassette in planned.items():
                if path.exists() and not self._overwrite:
                    self._remarks["left as it was; --oracle-overwrite records it again"] += 1
                else:
                    cassettes.save(path, redactor.sweep(cassette))
                    self._planned[path] = cassette
            self._secrets.keep(redactor.needed)
        except HarnessError as error:
            self._problems.append(str(error))
        if not (planned or self._remarks or session.config.option.collectonly):
            self._problems.append(
                f"No test sent a request to {self._oracle.origin}. Check the address. A client in "
                "another process is recorded with `harness record`."
            )
        if self._problems and not session.exitstatus:
            session.exitstatus = pytest.ExitCode.INTERRUPTED

    def pytest_terminal_summary(self, terminalreporter: Any) -> None:
        exchanges = count(sum(len(each.exchanges) for each in self._planned.values()), "exchange")
        file = self._settings.secrets_file
        for line in (
            f"Wrote {count(len(self._planned), 'cassette')} ({exchanges}) to {display(self._out)}.",
            *(f"{count(n, 'scenario')}: {remark}." for remark, n in self._remarks.items()),
            *closing_lines(self._secrets.redactor, file and display(Path(file))),
            *self._problems,
        ):
            terminalreporter.write_line(printable(line))
