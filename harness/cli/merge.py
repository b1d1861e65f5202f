"""`harness merge`: merge the reports of a gate's shards, or of a shadow's instances."""

from argparse import Namespace

from harness.cli.console import say
from harness.jobs import shards
from harness.model.errors import InputError
from harness.report import baseline, files, terminal
from harness.storage import report_folder
from harness.storage.files import display


def run(arguments: Namespace) -> int:
    try:
        numbered = enumerate(arguments.reports, 1)
        reports = {f"{display(path)} ({n})": files.read(path) for n, path in numbered}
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
