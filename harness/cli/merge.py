"""harness merge"""

from argparse import Namespace

from harness.cli.console import say
from harness.model.errors import InputError
from harness.report import baseline, files, terminal
from harness.store import report_folder
from harness.store.files import display
from harness.work import shards


def run(arguments: Namespace) -> int:
    try:
        reports = {
            f"{display(path)} ({n})": files.read(path)
            for n, path in enumerate(arguments.reports, 1)
        }
        old = files.read(arguments.baseline) if arguments.baseline else None
    finally:
        report_folder.clear(arguments.out)
    report, whole = shards.merge(reports)
    if old:
        baseline.label(report, old)
    if arguments.allow_known:
        if old is None:
            raise InputError("--allow-known needs --baseline.")
        baseline.tolerate(report, baseline.known_failures(old))
    files.write(arguments.out, report)
    say(*terminal.summary(report))
    return 2 if not whole else 0 if report["passed"] else 1
