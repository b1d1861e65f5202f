"""harness learn"""

from argparse import Namespace
from os.path import commonpath
from pathlib import Path

from harness.cli.console import say
from harness.cli.session import entries_for, oracle_for
from harness.report import words
from harness.report.tally import Tally
from harness.store.files import display
from harness.store.settings import FILE
from harness.store.settings_writer import add_rules
from harness.work.learn import Learner


def run(arguments: Namespace) -> int:
    entries = entries_for(arguments)
    folders = [(path if path.is_dir() else path.parent).absolute() for path in arguments.cassettes]
    path = Path(commonpath(folders)) / FILE
    with oracle_for(arguments, entries[0].settings) as oracle:
        learner = Learner(entries, oracle)
        lessons = learner.learn()
    if lessons.rules:
        add_rules(path, lessons.rules)
    for rule, why in lessons.rules:
        say(f"[{rule.label}] {rule.shape or rule.matches}".rstrip(), f"    {why}")
    say(
        f"Added {words.count(len(lessons.rules), 'rule')} to {display(path)}."
        if lessons.rules
        else "No new rule is needed."
    )
    tally = Tally()
    for result in lessons.results:
        tally.add(result)
    report = tally.report("drift")
    for cause in report["causes"]:
        example = report["examples"][cause["keys"][0]]
        say(
            f"Could not explain: {cause['title']}",
            f"    {words.place(example)}",
        )
    if report["causes"]:
        why = (
            "has no `reset`, so it may keep what the last run wrote"
            if learner.accumulates
            else "may have changed"
        )
        say(f"No rule was written for that. The oracle {why}.")
    return 1 if report["causes"] else 0
