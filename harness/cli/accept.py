"""`harness accept`: accept the differences that a gate run found, as they were reviewed."""

import sys
from argparse import Namespace

from harness.cli.console import say
from harness.jobs.accept.accepting import accept, prune
from harness.model.differences import DifferenceKind
from harness.model.errors import InputError, nearest
from harness.report import files, terminal
from harness.report.data import Cause, Report
from harness.report.sentences import count
from harness.storage import review_file
from harness.storage.files import display


def run(arguments: Namespace) -> int:
    folder = arguments.report.parent if arguments.report.is_file() else arguments.report
    review, report = review_file.load(folder), files.read(folder)
    if arguments.prune:
        say(f"Removed {count(prune(folder, review, report), 'stale acceptance')}.")
        return 0
    causes = {cause["id"]: cause for cause in report["causes"] + report["consequences"]}
    reason = " ".join((arguments.reason or "").split())
    if arguments.cause or arguments.all:
        if not reason:
            raise InputError("say why, with --reason TEXT. It is kept with the acceptance.")
        for name in arguments.cause or ():
            if name not in causes:
                raise InputError(f"the report has no cause `{name}`. {nearest(name, causes)}")
        chosen = dict.fromkeys(arguments.cause or causes, reason)
    elif sys.stdin.isatty():
        chosen = _ask(list(causes.values()), report, reason)
    else:
        raise InputError("name the causes, with --cause ID or --all; or run this in a terminal.")
    reasons = {key: why for name, why in chosen.items() for key in causes[name]["keys"]}
    written = accept(folder, review, report, reasons)
    say(
        f"Accepted {count(len(chosen), 'cause')}: {count(len(written.rules), 'rule')}, and the "
        f"reviewed answers of {count(written.pins, 'exchange')}.",
        *(f"  {display(path)}" for path in written.files[:20]),
    )
    if any(key.endswith(DifferenceKind.CALL_ORDER) for key in reasons):
        say("An order of calls cannot be accepted. If it is free, remove `ordered`.")
    if report["summary"]["errors"] or any(suite["findings"] for suite in report["suites"]):
        say("Errors and failed suites cannot be accepted, and will still fail the gate.")
    return 0


def _ask(causes: list[Cause], report: Report, reason: str) -> dict[str, str]:
    chosen: dict[str, str] = {}
    try:
        for number, cause in enumerate(causes, 1):
            say("", *terminal.cause_lines(number, cause, report, example=True))
            answer = input("Accept it? [y]es, [N]o, [q]uit: ").strip().lower()[:1]
            if answer == "q":
                break
            while answer == "y" and cause["id"] not in chosen:
                reason = " ".join(input(f"Why?{f' [{reason}]' * bool(reason)} ").split()) or reason
                chosen |= {cause["id"]: reason} if reason else {}
    except EOFError:
        say("")
    return chosen
