"""Start and stop a `pytest --oracle` run: its replicas, its runner and its reporter."""

import contextlib
import os
import signal
import threading
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pytest

from harness.model.errors import HarnessError, InputError
from harness.model.reset import SNAPSHOT
from harness.model.settings import REPLICA
from harness.model.visible import printable
from harness.plugin.plan import Plan
from harness.plugin.session import Session
from harness.services.side_effects import SideEffects
from harness.storage import report_folder

if TYPE_CHECKING:
    from harness.report.baseline import Known


_EARLY = 2  # replicas started before they are needed


class Gate:
    def __init__(self, config: pytest.Config) -> None:
        self._replicas = Session.of(config).replicas
        self._known: Known = {}
        if config.args_source is not pytest.Config.ArgsSource.ARGS:
            config.args = []
        # pytest itself takes no `::` after a folder.
        with_ids = (arg for arg in config.args if "::" in arg)
        self._chosen = [arg for arg in with_ids if os.path.isdir(arg.partition("::")[0])]
        config.args = [arg for arg in config.args if arg not in self._chosen]
        if threading.current_thread() is threading.main_thread():
            # A cancelled CI job ends like Ctrl-C: with its report written.
            previous = signal.signal(signal.SIGTERM, signal.default_int_handler)
            restore: Any = partial(signal.signal, signal.SIGTERM, previous or signal.SIG_DFL)
            config.add_cleanup(restore)

    @pytest.hookimpl(tryfirst=True)
    def pytest_sessionstart(self, session: pytest.Session) -> None:
        config = session.config
        worker = getattr(config, "workerinput", None)
        reports = worker is None and not config.option.collectonly
        folder = Path(config.option.oracle_report).absolute()
        replays = not config.pluginmanager.has_plugin("dsession")
        try:
            plan = Plan(config, self._chosen)
            for settings in () if config.option.collectonly else set(plan.cassettes.values()):
                if settings.reset == SNAPSHOT:  # without one, no scenario could start
                    SideEffects(settings, REPLICA, started=True)
            if replays and not config.option.collectonly:
                # Before anything else is imported, so that it boots meanwhile.
                with contextlib.suppress(HarnessError):
                    for settings in list(dict.fromkeys(plan.cassettes.values()))[:_EARLY]:
                        if not settings.shares_something:  # that waits for its turn and its reset
                            self._replicas.get(settings).launch()
            if reports:
                self._start_reporting(config, plan, folder)
        except HarnessError as error:
            message = printable(str(error))
            if reports:
                _report_failure(folder, message)
            raise pytest.UsageError(message) from None
        if replays:
            from harness.plugin.runner import ItemRunner

            known = worker["oracle_known"] if worker else self._known
            runner = ItemRunner(config, plan, self._replicas, known)
            config.pluginmanager.register(runner, "oracle-runner")

    def _start_reporting(self, config: pytest.Config, plan: Plan, folder: Path) -> None:
        from harness.plugin.reporter import Reporter
        from harness.report import baseline, files

        option = config.option
        # Read before clearing: it may be the last run's report.
        old = files.read(Path(option.oracle_baseline)) if option.oracle_baseline else None
        report_folder.clear(folder)
        if option.oracle_allow_known:
            if old is None:
                raise InputError("--oracle-allow-known needs --oracle-baseline=report.json.")
            self._known = baseline.known_failures(old)
        known = self._known if option.oracle_allow_known else None
        config.pluginmanager.register(Reporter(plan, folder, old, known), "oracle-reporter")

    @pytest.hookimpl(optionalhook=True)
    def pytest_configure_node(self, node: Any) -> None:
        node.workerinput["oracle_known"] = self._known
        specs = node.config.pluginmanager.get_plugin("dsession").nodemanager.specs
        node.workerinput["oracle_remote"] = not all(spec.popen for spec in specs)


def _report_failure(folder: Path, message: str) -> None:
    from harness.report import files
    from harness.report.tally import Tally

    with contextlib.suppress(HarnessError):
        files.write(folder, Tally().report(problems=[message]))
