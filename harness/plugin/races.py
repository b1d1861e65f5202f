"""Repeat each saved race as a pytest item."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

import pytest

from harness.jobs.race import saved
from harness.model.errors import HarnessError, ServiceError
from harness.model.results import SuiteResult
from harness.model.settings import Settings
from harness.model.visible import printable
from harness.plugin.items import GateItem, Verdict
from harness.plugin.plan import Plan
from harness.services.service import Service
from harness.storage.files import display


def race_items(
    session: pytest.Session, plan: Plan, service: Callable[[Settings], Service]
) -> Iterator[GateItem]:
    for number, (path, settings) in enumerate(plan.races.items()):
        if not plan.shard or number % plan.shard["of"] == plan.shard["index"] - 1:
            run = partial(_repeat, path, replace(settings, threads=True), service, plan.rerun(path))
            yield GateItem.make(session, path.parent, path.name, run)


def _repeat(
    path: Path,
    settings: Settings,
    service: Callable[[Settings], Service],
    rerun: str,
    item: GateItem,
) -> None:
    try:
        requests, findings = saved.repeat(path, settings, service(settings))
    except HarnessError as error:
        why = f"the replica {error}" if isinstance(error, ServiceError) else error
        requests, findings = 0, [printable(f"could not be repeated: {why}")]
    name = printable(display(path))
    result = SuiteResult(name=name, requests=requests, findings=findings, rerun=rerun, is_race=True)
    item.payload = {"suite": result}
    if findings:
        raise Verdict("\n".join([f"race {name}", *findings, f"rerun: {rerun}"]))
