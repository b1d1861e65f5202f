"""`harness learn`: write the rules for what varies between runs of the oracle."""

from argparse import Namespace
from collections.abc import Sequence

from harness.cli.console import say
from harness.cli.session import common_folder, entries_for, oracle_for
from harness.compare.rule_kind import kind_of
from harness.jobs.learn.learner import Learner, LearntRules
from harness.jobs.learn.scoping import Scoped
from harness.jobs.learn.waits import sleeps_left_out
from harness.model.http import shown_route
from harness.model.rules import Rule
from harness.model.visible import code, printable
from harness.report import sentences
from harness.report.learnt_rules import says, unguarded
from harness.report.tally import Tally
from harness.storage.entries import Entry
from harness.storage.files import display
from harness.storage.settings import FILE, read_toml
from harness.storage.settings_writer import add_rules, set_setting


def run(arguments: Namespace) -> int:
    entries = entries_for(arguments)
    path = common_folder(arguments.cassettes) / FILE
    own = read_toml(path) if arguments.tighten and path.exists() else {}
    loose = (rule for e in entries for rule in e.settings.rules if kind_of(rule).is_fallback)
    replaceable = frozenset(rule.label for rule in loose if rule.name in own.get(rule.kind, {}))
    with oracle_for(arguments, entries[0].settings) as oracle:
        learner = Learner(entries, oracle, replaceable)
        lessons = learner.learn()
    new, replaced = {each.rule: _why(each) for each in lessons.rules}, lessons.replaced
    if new:
        add_rules(path, new, replaced)
    for rule, why in new.items():
        say(f"[{rule.label}]", f"    {why}")
    added = f"Added {sentences.count(len(new), 'rule')} to {display(path)}"
    if lessons.is_proved:
        say(f"{added}, proved on a fresh replay." if new else "No new rule is needed.")
    else:
        say(f"{added if new else 'Found no rule'}. The gate still fails against the oracle itself.")
    if lessons.stand_ins:
        set_setting(path, "variables", lessons.stand_ins)
        names = sentences.first_of(list(lessons.stand_ins), 10)
        say(f"The oracle takes any value for {names}, so a replay needs none.")
    for old, heirs in lessons.tightened.items():
        verb = "Tightened" if old in replaced else "Could tighten"
        say(f"{verb} [{old.label}]: {says(heirs[0])}.")
    if len(replaced) < len(lessons.tightened):
        say(f"--tighten replaces those that stand in {display(path)}.")
    unexplained = _say_unexplained(lessons, learner.accumulates)
    old_rules = dict.fromkeys(r for e in entries for r in e.settings.rules if r not in replaced)
    too_wide = [each.rule for each in lessons.rules if each.too_wide]
    say(*unguarded([*old_rules, *new], too_wide, (entry.cassette for entry in entries)))
    _say_sleeps(entries, list(new))
    return 1 if unexplained else 0


def _say_sleeps(entries: Sequence[Entry], new: list[Rule]) -> None:
    steps = (x for e in entries for x in sleeps_left_out(e.cassette, [*e.settings.rules, *new]))
    routes = (code(printable(shown_route(x.request.method, x.request.path))) for x in steps)
    if named := list(dict.fromkeys(routes)):
        say(
            f"The client slept before {sentences.first_of(named, 5)}, and the gate does not. "
            "To check what only shows once time has passed, add a `pause` rule."
        )


def _why(found: Scoped) -> str:
    where = f"{found.site.cassette.name}, step {found.site.index + 1}: " if found.site else ""
    unticked = found.samples and all(sample.recorded == sample.live for sample in found.samples)
    by_looks = ", by its looks: it did not tick between two runs" if unticked else ""
    return f"{where}{says(found.rule)}{by_looks * kind_of(found.rule).reads_clock}."


def _say_unexplained(lessons: LearntRules, accumulates: bool) -> bool:
    report = Tally(lessons.results).report("drift")
    before = {
        (result["name"], mismatch["step"], difference["title"])
        for result in lessons.before
        for mismatch in result["mismatches"]
        for difference in mismatch["differences"]
    }
    for cause in report["causes"]:
        example = report["examples"][cause["keys"][0]]
        if accumulates:
            why = "The oracle has no `reset`, so it may keep what the last run wrote."
        elif (example["cassette"], example["step"], cause["title"]) in before:
            why = "It was the same in the run before, so the oracle may have changed."
        else:
            why = "It varies from run to run, in a way that no rule describes."
        say(f"Could not explain: {cause['title']}", f"    {sentences.place(example)}. {why}")
    return bool(report["causes"])
