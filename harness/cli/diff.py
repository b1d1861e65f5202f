"""`harness diff`: compare two generations of cassettes, with no network."""

import os
from argparse import Namespace
from pathlib import Path

from harness.cli.console import say
from harness.jobs.drift import offline
from harness.model.errors import InputError
from harness.report import files, terminal
from harness.report.sentences import count
from harness.report.tally import Tally
from harness.storage import report_folder
from harness.storage.entries import Entry, load_all
from harness.storage.files import display
from harness.storage.settings import SettingsFinder


def _by_name(path: Path) -> dict[str, Entry]:
    return {os.path.relpath(each.path, path): each for each in load_all([path], SettingsFinder())}


def run(arguments: Namespace) -> int:
    report_folder.clear(arguments.report)
    old, new = _by_name(arguments.old), _by_name(arguments.new)
    pairs = [name for name in old if name in new and offline.same_requests(old[name], new[name])]
    if not pairs:
        raise InputError(
            "no cassette has the same name and requests in both. "
            "Give two generations of one folder."
        )
    report = Tally(offline.compare(old[name], new[name]) for name in pairs).report("diff")
    for side, path in ((old, arguments.old), (new, arguments.new)):
        if alone := len(side) - len(pairs):
            which = f"{count(alone, 'cassette')} of {display(path)}"
            report["notes"].append(f"Not compared: {which} with no counterpart.")
    files.write(arguments.report, report)
    say(*terminal.summary(report, examples=True))
    return 0 if report["passed"] else 1
