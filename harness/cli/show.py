"""`harness show`: print one cause of a report, whole."""

from argparse import Namespace

from harness.cli.console import say
from harness.model.errors import InputError
from harness.report import files, whole_cause
from harness.storage.files import display

_LISTED = 20


def run(arguments: Namespace) -> int:
    report = files.read(arguments.report)
    causes = list(enumerate([*report["causes"], *report["consequences"]], 1))
    for number, cause in causes:
        if arguments.cause.lower() in (cause["id"], str(number)):
            say(*whole_cause.lines(report, cause))
            return 0
    known = "".join(f"\n  {n}. {each['id']} {each['title']}" for n, each in causes[:_LISTED])
    remedy = f"Give the id or the number of one:{known}" if causes else "It has none."
    raise InputError(f"{display(arguments.report)} has no cause `{arguments.cause}`. {remedy}")
