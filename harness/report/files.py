"""Write the files of the report folder, and read report.json back."""

import json
import os
import subprocess
import time
from functools import cache
from pathlib import Path
from typing import cast

from harness.model.errors import InputError
from harness.report import markdown, page
from harness.report.data import FORMAT, Report
from harness.report.tally import Tally
from harness.storage.files import append, display, read_utf8, write_whole
from harness.storage.report_folder import NAMES


@cache
def commit() -> str:
    argv = ["git", "describe", "--always", "--dirty", "--abbrev=12", "--exclude=*"]
    try:
        found = subprocess.run(argv, capture_output=True, text=True, timeout=5, check=False).stdout
    except (OSError, subprocess.TimeoutExpired):
        found = ""
    return found.strip() or os.environ.get("GITHUB_SHA", "")[:12]


def warm_up() -> None:
    """Do now what writing would otherwise wait for."""
    page.template()
    commit()


def write(folder: Path, report: Report, *, last: bool = True) -> None:
    report["commit"] = commit()
    report["time"] = time.strftime("%Y-%m-%d %H:%M:%S UTC", time.gmtime())
    summary = markdown.render(report)
    for name, text in zip(NAMES, (page.render(report), summary, json.dumps(report)), strict=True):
        write_whole(folder / name, text)
    if last and (step_summary := os.environ.get("GITHUB_STEP_SUMMARY")):
        append(Path(step_summary), summary.encode("utf-8", "backslashreplace"))


def read(path: Path) -> Report:
    path = path / "report.json" if path.is_dir() else path
    try:
        data = json.loads(read_utf8(path))
        if data["format"] != FORMAT:
            raise InputError(f"{display(path)}: its format is unknown here. Upgrade pytest-oracle.")
        report = cast(Report, data)
        trial = Tally()
        trial.absorb(report)
        # An earlier release wrote no account, so the sums come from its scenarios.
        sums = trial.report()
        report["summary"] = sums["summary"] | report["summary"]
        report.setdefault("account", sums["account"])
        report.setdefault("not_run", [])
        report["stats"] = sums["stats"]
        markdown.render(report)
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        raise InputError(f"{display(path)}: not a whole report.json. Run the gate again.") from None
    return report
