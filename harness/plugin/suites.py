"""Run the adversarial suites as pytest items."""

from collections.abc import Callable, Iterator
from functools import partial
from os.path import commonpath
from pathlib import Path

import pytest

from harness.jobs.corpus import Corpus
from harness.jobs.suites import FAILING_CALLS, RESET, SuiteChecker, cases_for
from harness.model.errors import HarnessError
from harness.model.reset import NO_RESET
from harness.model.results import SuiteResult
from harness.model.settings import Settings
from harness.model.visible import printable
from harness.plugin.items import GateItem, Verdict
from harness.plugin.plan import Plan
from harness.search.suite_cases import SuiteCase
from harness.services.service import Service
from harness.storage import cassettes
from harness.storage.entries import Entry
from harness.storage.files import display

_SAMPLE = 300  # cassettes that suites are derived from, spread evenly over a larger folder


def suite_items(
    session: pytest.Session, plan: Plan, service: Callable[[Settings], Service]
) -> Iterator[GateItem]:
    number = 0
    for settings, paths in plan.suites.items():
        folder = Path(commonpath([path.parent for path in paths]))
        runs: dict[str, Callable[[], tuple[int, list[str]]]] = {}
        try:
            sample = paths[:: 1 + (len(paths) - 1) // _SAMPLE]
            entries = [Entry(path, cassettes.load(path), settings) for path in sample]
            corpus = Corpus(entries, settings)
            cases = cases_for(corpus)
            if settings.reset != NO_RESET:
                cases[RESET] = []
            if corpus.calls:
                cases[FAILING_CALLS] = []
            runs = {name: partial(_run, corpus, service, name, cases[name]) for name in cases}
        except HarnessError as error:
            runs["suites"] = partial(_not_run, error)
        for name, run in runs.items():
            number += 1
            if not plan.shard or number % plan.shard["of"] == plan.shard["index"] - 1:
                selection = f"suite[{name}] or {paths[0].name.split()[0]}"
                rerun = plan.rerun(folder, "--oracle-suites=on", "-k", selection)
                item = partial(_item, printable(f"{display(folder)}: {name}"), rerun, run)
                yield GateItem.make(session, folder, f"suite[{name}]", item)


def _not_run(error: HarnessError) -> tuple[int, list[str]]:
    return 0, [printable(f"could not be run: {error}")]


def _run(
    corpus: Corpus, service: Callable[[Settings], Service], name: str, cases: list[SuiteCase]
) -> tuple[int, list[str]]:
    try:
        checker = SuiteChecker(corpus, service(corpus.settings))
        findings = checker.run(name, cases)
    except HarnessError as error:
        return _not_run(error)
    return checker.requests, findings


def _item(name: str, rerun: str, run: Callable[[], tuple[int, list[str]]], item: GateItem) -> None:
    requests, findings = run()
    result = SuiteResult(name=name, requests=requests, findings=findings, rerun=rerun)
    item.payload = {"suite": result}
    if findings:
        listed = (f"- {finding}" for finding in findings)
        raise Verdict("\n".join([f"adversarial suite {name}", *listed, f"rerun: {rerun}"]))
