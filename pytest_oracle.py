"""The pytest plugin's entry point. PYTEST_DONT_REWRITE

Every pytest run loads this file, so it only declares. It stands outside `harness`, and imports
nothing from there until it is asked to, since a project may have a package of that name itself.
"""

from __future__ import annotations

import gc
import os
import sys
from collections.abc import Generator, Iterator, Sequence
from importlib.machinery import ModuleSpec, PathFinder
from importlib.util import find_spec
from typing import TYPE_CHECKING

import pytest

if TYPE_CHECKING:
    import requests


class _AsInstalled:
    """pytest would compile every module of a plugin's package anew, to rewrite its asserts."""

    @staticmethod
    def find_spec(
        name: str, path: Sequence[str] | None, target: object = None
    ) -> ModuleSpec | None:
        return PathFinder.find_spec(name, path) if name.startswith("harness.") else None


def _clash(other: str) -> pytest.UsageError:
    return pytest.UsageError(
        f"pytest-oracle needs its own package `harness`, and {other} has the same name. Run "
        "`pytest` (not `python -m pytest`) with --noconftest and no test paths, or rename yours."
    )


def _require_our_harness() -> None:
    spec = find_spec("harness")
    ours = os.path.join(os.path.dirname(__file__), "harness", "__init__.py")
    if spec and spec.origin and not os.path.samefile(spec.origin, ours):
        raise _clash(spec.origin)


def _own_harness(root: os.PathLike[str]) -> str | None:
    """The project's package or module of that name, which ours now hides."""
    places = ("harness/__init__.py", "harness.py", "src/harness/__init__.py")
    paths = (os.path.join(root, place) for place in places)
    ours = os.path.join(os.path.dirname(__file__), places[0])
    return next((p for p in paths if os.path.exists(p) and not os.path.samefile(p, ours)), None)


def pytest_addoption(parser: pytest.Parser) -> None:
    add = parser.getgroup(
        "oracle", "replay an oracle's recorded answers against its replica"
    ).addoption
    add(
        "--oracle",
        action="append",
        nargs="?",
        const="cassettes",
        metavar="PATH",
        help="a folder of cassettes, or one; may be repeated (alone: cassettes)",
    )
    add("--replica", metavar="APP|URL", help="a WSGI or ASGI app as module:app, or a service's URL")
    add("--replica-command", metavar="CMD", help="a command that serves the replica on {port}")
    add(
        "--replica-env",
        action="append",
        metavar="NAME=VALUE",
        help="a variable for the started replica",
    )
    add(
        "--oracle-fallback", metavar="URL", help="the old service, for routes that are not migrated"
    )
    add(
        "--oracle-fallback-command",
        metavar="CMD",
        help="a command that serves the fallback on {port}",
    )
    add("--oracle-route", metavar="'GET /path/*'", help="run and judge only what this route needs")
    add("--oracle-watch", action="store_true", help="run again when a file changes")
    add(
        "--oracle-report",
        default="reports",
        metavar="DIR",
        help="the report folder; default: reports",
    )
    add(
        "--oracle-baseline", metavar="FILE", help="the target branch's report.json, to label causes"
    )
    add(
        "--oracle-allow-known",
        action="store_true",
        help="fail only on differences that the baseline does not have",
    )
    add("--oracle-shard", metavar="I/N", help="run the Ith of N balanced parts")
    add(
        "--oracle-suites",
        choices=("on", "off"),
        help="adversarial suites (default: by the settings)",
    )
    add("--oracle-openapi", metavar="FILE", help="list its operations that no cassette shows")
    add("--oracle-record", metavar="URL", help="save each test's traffic to URL as a cassette")
    add("--oracle-upstream", metavar="URL", help="the oracle that `oracle_session` records")
    add("--oracle-out", default="cassettes", metavar="DIR", help="where recordings go")
    add("--oracle-overwrite", action="store_true", help="let recordings replace cassettes")


@pytest.hookimpl(wrapper=True, tryfirst=True)
def pytest_load_initial_conftests(early_config: pytest.Config) -> Generator[None, None, None]:
    """A broken conftest.py or a misspelt flag ends pytest before the gate can write a report."""
    option = early_config.known_args_namespace
    runs = not (option.collectonly or option.help or "PYTEST_XDIST_WORKER" in os.environ)
    if option.oracle:
        _require_our_harness()
        finder = _AsInstalled()
        sys.meta_path.insert(0, finder)
        early_config.add_cleanup(lambda: sys.meta_path.remove(finder))
    if option.oracle and runs:
        from harness.storage.report_folder import clear_quietly

        clear_quietly(option.oracle_report, keep=option.oracle_baseline)
    try:
        return (yield)
    except Exception as error:
        hidden = option.oracle and "harness" in str(error) and _own_harness(early_config.rootpath)
        if hidden:
            raise _clash(hidden) from None
        raise


@pytest.hookimpl(tryfirst=True)
def pytest_cmdline_main(config: pytest.Config) -> int | None:
    if not config.getoption("oracle_watch") or config.getoption("help"):
        return None
    if not config.getoption("oracle"):
        raise pytest.UsageError("--oracle-watch needs --oracle=PATH.")
    from harness.plugin.watch import watch

    return watch(config)


@pytest.hookimpl(tryfirst=True)
def pytest_configure(config: pytest.Config) -> None:
    if config.getoption("oracle_record") and not config.getoption("help"):
        _require_our_harness()
        from harness.plugin.suite_recorder import SuiteRecorder

        config.pluginmanager.register(SuiteRecorder(config), "oracle-recorder")
    if config.getoption("oracle") and not config.getoption("help"):
        gc.freeze()  # or each of our imports makes the collector visit all of pytest again
        from harness.plugin.gate import Gate

        config.pluginmanager.register(Gate(config), "oracle-gate")


@pytest.fixture
def oracle_session(request: pytest.FixtureRequest) -> Iterator[requests.Session]:
    """A requests.Session that records this test against --oracle-upstream, as one cassette."""
    _require_our_harness()
    from harness.plugin.recording import record_test

    yield from record_test(request)
