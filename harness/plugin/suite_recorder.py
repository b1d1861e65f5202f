"""`pytest --oracle-record=URL`: each passing test's traffic to that address becomes a cassette.

Traffic is held in memory, and written redacted when the session ends.
"""

import contextlib
import os
from collections import Counter
from collections.abc import Generator
from dataclasses import dataclass
from itertools import count as numbers
from pathlib import Path
from typing import Any

import pytest

from harness.model.cassette import Cassette, Exchange
from harness.model.errors import HarnessError
from harness.model.visible import printable
from harness.plugin.interception import Sent, watching
from harness.plugin.suite_calls import SuiteCalls
from harness.plugin.suite_traffic import Scenario, SuiteTraffic
from harness.registry import load_failures
from harness.report.needed_variables import closing_lines, wrote_line
from harness.report.sentences import count
from harness.report.suspects import suspect_lines
from harness.secrets.suspects import suspects_in
from harness.services.oracle import Oracle
from harness.storage import cassettes
from harness.storage.files import check_writable, display
from harness.storage.folder_secrets import FolderSecrets
from harness.storage.settings import SettingsFinder

_NO_RESET = (
    "Warning: the tests write, and the settings have no `reset`. Each cassette then depends on "
    "what the oracle held before it, and even the oracle may fail it. Set `reset`."
)
_SHARED = (
    "There is no reset while a fixture of wider scope lives, so some cassettes begin with the "
    "requests of earlier tests that wrote."
)
_NO_STATE = "The [state] was not recorded, so the gate will not check it: use `harness record`."


@dataclass(frozen=True)
class _Planned:
    file: Path  # of the test
    name: str  # within that file
    scenario: Scenario


class SuiteRecorder:
    def __init__(self, config: pytest.Config) -> None:
        option = config.option
        if getattr(option, "numprocesses", None) or option.oracle:
            raise pytest.UsageError("--oracle-record runs by itself: leave out -n and --oracle.")
        self._out, self._overwrite = Path(option.oracle_out).absolute(), option.oracle_overwrite
        self._sent: list[Sent] = []  # by the test or the fixture that is running
        self._by_fixture: dict[pytest.FixtureDef[Any], list[Sent]] = {}  # while they live
        self._ended: list[Sent] = []  # by fixtures that ended during this test
        self._passed = True
        self._planned: list[_Planned] = []
        self._written: list[Cassette] = []
        self._taken: set[Path] = set()
        self._remarks: Counter[str] = Counter()
        self._problems: list[str] = []
        self._held, self._scenario = contextlib.ExitStack(), contextlib.ExitStack()
        config.add_cleanup(self._held.close)
        try:
            self._settings = SettingsFinder().for_folder(self._out)
            check_writable(self._out)
            self._secrets = FolderSecrets(self._settings, self._out)
            self._oracle = self._held.enter_context(Oracle(option.oracle_record, self._settings))
            self._calls = SuiteCalls(self._oracle.side_effects, self._settings)
        except HarnessError as error:
            raise pytest.UsageError(printable(str(error))) from None
        self._traffic = SuiteTraffic(self._settings)
        self._held.enter_context(watching(self._oracle, lambda sent: self._sent.append(sent)))
        self._held.callback(self._scenario.close)

    @pytest.hookimpl(wrapper=True)
    def pytest_fixture_setup(self, fixturedef: pytest.FixtureDef[Any]) -> Generator[None, Any, Any]:
        start = len(self._sent)
        try:
            return (yield)
        finally:
            if fixturedef.scope != "function" and self._sent[start:]:
                self._by_fixture[fixturedef] = self._sent[start:]

    def pytest_fixture_post_finalizer(self, fixturedef: pytest.FixtureDef[Any]) -> None:
        self._ended += self._by_fixture.pop(fixturedef, [])

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_protocol(self, item: pytest.Item) -> Generator[None, Any, Any]:
        self._sent, self._ended, self._passed = [], [], True
        if not self._by_fixture:  # a reset would undo what a living fixture has set up
            self._scenario.close()
            try:
                self._scenario.enter_context(self._oracle.scenario(self._settings))
            except HarnessError as error:
                pytest.exit(printable(str(error)), pytest.ExitCode.INTERRUPTED)
            self._traffic.note_reset()
        self._calls.begin_test()
        result = yield
        sent, self._sent = self._sent, []
        self._calls.give_to(sent)
        self._plan(item, sent)
        return result

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        self._passed &= report.passed

    def _plan(self, item: pytest.Item, sent: list[Sent]) -> None:
        """Plan a passing test's cassettes. A later test may begin with a failed one's requests."""
        of_fixtures = set(self._ended).union(*self._by_fixture.values())
        scenarios = self._traffic.scenarios(sent, of_fixtures.__contains__)
        if self._passed:
            name = item.nodeid.partition("::")[2]
            replaced = [id(each.continues) for each in scenarios]
            self._planned = [each for each in self._planned if id(each.scenario) not in replaced]
            self._planned += [_Planned(item.path, name, each) for each in scenarios]
        elif sent:
            self._remarks["not saved, since the test did not pass"] += 1
        if self._passed and sent and self._traffic.gap:
            self._problems.append(
                f"{item.nodeid.partition('[')[0]}: {self._traffic.gap}. The oracle's state is not "
                "known from then on, so nothing is saved until the next reset."
            )

    def _redacted(self, exchanges: list[Exchange]) -> tuple[Exchange, ...]:
        issued: set[str] = set()
        return tuple(self._secrets.redactor.redact(exchange, issued) for exchange in exchanges)

    def _save(self, planned: _Planned, exchanges: tuple[Exchange, ...]) -> None:
        redactor = self._secrets.redactor
        name = redactor.vault.scrub_text(planned.name)  # a parameter may be a password
        test = f"{os.path.relpath(planned.file, self._out.parent)}::{name}"
        path = self._path_for(planned.file, name, test)
        if path.exists() and not self._overwrite:
            self._remarks["left as it was; --oracle-overwrite records it again"] += 1
            self._taken.add(path)
            return
        source = {"tool": "pytest --oracle-record", "test": test}
        cassette = redactor.sweep(
            Cassette(display(path), exchanges, test.partition("[")[0], source)
        )
        cassettes.save(path, cassette)
        self._taken.add(path)
        self._written.append(cassette)

    def _path_for(self, file: Path, name: str, test: str) -> Path:
        """Return the first of the test's numbered names that no other test's cassette has."""
        stem = cassettes.slug(name.replace("::", ".").removeprefix("test_"))
        folder = self._out / cassettes.slug(file.stem.removeprefix("test_"))
        paths = (folder / f"{stem}{f'-{n}' * (n > 1)}.yaml" for n in numbers(1))
        return next(p for p in paths if p not in self._taken and not _is_of_another(p, test))

    def pytest_sessionfinish(self, session: pytest.Session) -> None:
        try:
            # All first, since a later test may show that a value is a secret.
            redacted = [self._redacted(each.scenario.exchanges) for each in self._planned]
            for planned, exchanges in zip(self._planned, redacted, strict=True):
                self._save(planned, exchanges)
            self._secrets.keep(self._secrets.redactor.needed)
        except HarnessError as error:
            self._problems.append(str(error))
        is_empty = not (self._planned or self._remarks or self._problems)
        if is_empty and not session.config.option.collectonly:
            self._problems.append(
                f"No test sent a request to {self._oracle.origin}. Check the address. A client in "
                "another process is recorded with `harness record`."
            )
        if self._problems and not session.exitstatus:
            session.exitstatus = pytest.ExitCode.INTERRUPTED

    def pytest_terminal_summary(self, terminalreporter: Any) -> None:
        for line in (
            wrote_line([len(each.exchanges) for each in self._written], self._out),
            *(f"{count(n, 'scenario')}: {remark}." for remark, n in self._remarks.items()),
            *closing_lines(self._secrets.redactor, self._settings.secrets_file),
            *suspect_lines(suspects_in(self._written, self._settings), display(self._out)),
            *[_NO_RESET] * self._traffic.has_unreset_writes,
            *[_SHARED] * self._traffic.has_shared_writes,
            *[_NO_STATE] * bool(self._settings.state),
            *(f"Warning: {broken}" for broken in load_failures()),
            *self._problems,
        ):
            terminalreporter.write_line(printable(line))


def _is_of_another(path: Path, test: str) -> bool:
    """Tell whether another test, such as one in a file of the same name, recorded this cassette."""
    try:
        cassette = cassettes.load(path)
    except HarnessError:
        return False
    if "test" in cassette.source:
        return cassette.source["test"] != test
    # An earlier release kept only the test's id, which starts wherever pytest's root was.
    file, separator, _ = cassette.about.partition("::")
    own = Path(test.partition("::")[0])
    return bool(separator) and Path(file).parent.name not in ("", own.parent.name)
