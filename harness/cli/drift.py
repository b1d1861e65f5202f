"""`harness drift`: replay the cassettes against the oracle, to see whether it has changed."""

from argparse import Namespace

from harness.cli.console import say
from harness.cli.session import entries_for, oracle_for
from harness.jobs.drift.generation import Generation
from harness.jobs.drift.run import DriftRun
from harness.model.errors import HarnessError
from harness.report import files, terminal
from harness.storage import report_folder
from harness.storage.files import display
from harness.storage.settings import replica_flags


def run(arguments: Namespace) -> int:
    report_folder.clear(arguments.report)
    entries = entries_for(arguments)
    save = arguments.save
    generation = Generation(save, arguments.cassettes, entries) if save else None
    with oracle_for(arguments, entries[0].settings) as oracle:
        if generation:
            generation.begin(replica_flags(None, None, arguments.save_env).get("env", {}))
        survey = DriftRun(entries, oracle, generation, bisect=not arguments.no_bisect)
        survey.run()
    report = survey.report()
    if generation:
        missing = sum(not generation.path_of(entry).exists() for entry in entries)
        rest = f" Run this again for the other {missing}." if missing else ""
        saved = f"Saved {len(entries) - missing} cassettes in {display(generation.folder)}."
        report["notes"].append(saved + rest)
        if not missing:
            generation.finish()
    files.write(arguments.report, report)
    if survey.stopped:
        done = f" {len(survey.results)} of {len(entries)} scenarios were replayed before that."
        resume = " Run it again to resume." if generation else ""
        raise HarnessError(survey.stopped + (done if survey.results else "") + resume)
    say(*terminal.summary(report, examples=True))
    return 1 if report["causes"] else 0 if report["passed"] else 2
