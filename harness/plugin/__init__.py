"""The pytest plugin. Every pytest run loads this file, so it only declares. PYTEST_DONT_REWRITE"""

from __future__ import annotations

import os
import sys
from collections.abc import Iterator, Sequence
from importlib.machinery import ModuleSpec, PathFinder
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
    add("--replica", metavar="APP|URL", help="a WSGI app as module:app, or a running service's URL")
    add("--replica-command", metavar="CMD", help="a command that serves the replica on {port}")
    add("--replica-env", action="append", metavar="NAME=VALUE", help="set for the started replica")
    add("--oracle-report", default="reports", metavar="DIR", help="default: reports")
    add(
        "--oracle-baseline", metavar="FILE", help="the target branch's report.json, to label causes"
    )
    add(
        "--oracle-allow-known",
        action="store_true",
        help="fail only on exchanges that did not fail in the baseline",
    )
    add("--oracle-shard", metavar="I/N", help="run the Ith of N balanced parts")
    add(
        "--oracle-suites",
        choices=("on", "off"),
        help="adversarial suites (default: by the settings)",
    )
    add("--oracle-upstream", metavar="URL", help="the oracle that `oracle_session` records")
    add("--oracle-out", default="cassettes", metavar="DIR", help="where `oracle_session` writes")
    add("--oracle-overwrite", action="store_true", help="let `oracle_session` replace cassettes")


@pytest.hookimpl(tryfirst=True)
def pytest_load_initial_conftests(early_config: pytest.Config) -> None:
    """A broken conftest.py or a misspelt flag ends pytest before the gate can write a report."""
    option = early_config.known_args_namespace
    runs = not (option.collectonly or option.help or "PYTEST_XDIST_WORKER" in os.environ)
    if option.oracle:
        finder = _AsInstalled()
        sys.meta_path.insert(0, finder)
        early_config.add_cleanup(lambda: sys.meta_path.remove(finder))
    if option.oracle and runs:
        from harness.store.report_folder import clear_quietly

        clear_quietly(option.oracle_report, keep=option.oracle_baseline)


@pytest.hookimpl(tryfirst=True)
def pytest_configure(config: pytest.Config) -> None:
    if config.getoption("oracle") and not config.getoption("help"):
        from harness.plugin.gate import Gate

        config.pluginmanager.register(Gate(config), "oracle-gate")


@pytest.fixture
def oracle_session(request: pytest.FixtureRequest) -> Iterator[requests.Session]:
    """A requests.Session that records this test against --oracle-upstream, as one cassette."""
    from harness.plugin.recording import record_test

    yield from record_test(request)
