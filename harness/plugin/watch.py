"""`--oracle-watch`: run the gate again whenever a file changes, and keep the old service up."""

import contextlib
import importlib.util
import signal
from collections.abc import Iterable, Iterator
from pathlib import Path

import pytest

from harness.model.visible import printable
from harness.plugin.session import NAME, Session
from harness.report.sentences import first_of
from harness.storage.files import display

_QUIET_MS, _GLANCE_MS = 20, 60  # after a change; and between two looks
_SOURCE = frozenset(
    """py js mjs cjs jsx ts tsx go rs rb erb php java kt scala cs fs ex exs c cc cpp h lua pl sh
    sql html jinja j2 toml yaml yml ini cfg graphql proto""".split()  # noqa: SIM905
)
_DATA = ("db", "db-wal", "db-shm", "db-journal", "sqlite", "log", "pid", "sock", "tmp")
_OUTPUT = frozenset({"build", "dist", "target", "tmp", "log", "logs", "venv"})


def watch(config: pytest.Config) -> int | None:
    """Run until Ctrl-C, and return the last run's status; None within one of those runs."""
    if config.pluginmanager.has_plugin(NAME):
        return None
    if not importlib.util.find_spec("watchfiles"):
        raise pytest.UsageError(
            "--oracle-watch needs the extra `watch`. Install pytest-oracle[watch]."
        )
    if capture := config.pluginmanager.get_plugin("capturemanager"):
        capture.stop_global_capturing()
    arguments = [*config.invocation_params.args]
    arguments += ["--failed-first"] * config.pluginmanager.has_plugin("cacheprovider")
    arguments += ["-n0"] * hasattr(config.option, "numprocesses")
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    status: int = pytest.ExitCode.INTERRUPTED
    with contextlib.closing(Session()) as session, contextlib.suppress(KeyboardInterrupt):
        changes = _Changes(Path.cwd(), Path(config.option.oracle_report).absolute())
        while (status := pytest.main(arguments, [session])) != pytest.ExitCode.INTERRUPTED:
            print("Watching for changes. Ctrl-C ends.", flush=True)
            changed = changes.wait()
            print(printable(f"Changed: {first_of([display(x) for x in changed], 3)}"), flush=True)
            session.replicas.start_over()
            _forget_bytecode(changed)
    return status


def _forget_bytecode(changed: Iterable[Path]) -> None:
    """Remove it, since Python overlooks an edit that keeps a file's size and second."""
    for path in (each for each in changed if each.suffix == ".py"):
        for cached in path.parent.glob(f"__pycache__/{path.stem}.*.pyc"):
            cached.unlink(missing_ok=True)


class _Changes:
    """Tells a person's edits from the files that a run writes itself."""

    def __init__(self, root: Path, reports: Path) -> None:
        import watchfiles

        self._root, self._reports = root, reports
        self._written_by_runs: set[Path] = set()
        self._batches: Iterator[set[tuple[object, str]]] = watchfiles.watch(  # type: ignore[assignment]
            root,
            step=_QUIET_MS,
            rust_timeout=_GLANCE_MS,
            yield_on_timeout=True,
            ignore_permission_denied=True,
        )
        self._next()  # which starts the watching

    def _next(self) -> set[Path]:
        return set(filter(self._matters, (Path(name) for _, name in next(self._batches))))

    def _matters(self, path: Path) -> bool:
        *folders, name = path.relative_to(self._root).parts or ("",)
        is_hidden = any(x.startswith(".") or x in _OUTPUT for x in folders) or name.startswith(".")
        is_data = path.suffix[1:].startswith(_DATA) or path.is_relative_to(self._reports)
        return name == ".env" or not (is_hidden or is_data or path.is_dir())

    def wait(self) -> list[Path]:
        """Return the next edits. Call it after each run."""
        changed = self._next()
        self._written_by_runs |= {path for path in changed if path.suffix[1:] not in _SOURCE}
        while not changed - self._written_by_runs:
            changed = self._next()
        return sorted(changed - self._written_by_runs)
