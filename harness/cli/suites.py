"""harness suites"""

from argparse import Namespace
from pathlib import Path

from harness.cli.console import say, warn
from harness.cli.session import announce_changes, corpus, one_replica, oracle_for, require
from harness.compare.redaction import Redactor
from harness.compare.view import request_line
from harness.model.errors import InputError, nearest
from harness.mutate.cases import Case
from harness.net.oracle import Oracle, UnansweredError
from harness.report.words import count
from harness.store import cassettes
from harness.store.files import display
from harness.work.performing import Subject, cassette_of
from harness.work.suites import cases_for, moves_of


def run(arguments: Namespace) -> int:
    entries = corpus(arguments)
    # Suites are derived from recordings, never from earlier suites.
    entries = [e for e in entries if e.cassette.source.get("tool") != "harness suites"] or entries
    subject = Subject(entries, one_replica(entries))
    suites = cases_for(subject)
    for name in arguments.suite or ():
        if name not in suites:
            raise InputError(f"these cassettes give no suite `{name}`. {nearest(name, suites)}")
    cases = [(name, case) for name in arguments.suite or suites for case in suites[name]]
    if arguments.dry_run:
        _list(subject, cases)
        return 0
    require(arguments, "out")
    saved = skipped = 0
    with oracle_for(arguments, subject.settings) as oracle:
        announce_changes(arguments, oracle, subject.settings)
        for name, case in cases:
            path = arguments.out / name / f"{cassettes.slug(case.name)}.yaml"
            if path.exists() or _cost(subject, case) > oracle.left:
                skipped += 1
            else:
                saved += _record(subject, oracle, case, arguments.out, path)
    say(f"Wrote {count(saved, 'cassette')} to {display(arguments.out)}.")
    if skipped:
        say(f"Left out {count(skipped, 'scenario')}: already recorded, or beyond the budget.")
    return 0


def _cost(subject: Subject, case: Case) -> int:
    return (
        subject.settings.resets_by_request + len(case.setup) + len(case.variants(subject.grammar))
    )


def _list(subject: Subject, cases: list[tuple[str, Case]]) -> None:
    redactor = Redactor(subject.settings)
    for name, case in cases:
        say(f"{name}: {case.name} ({count(_cost(subject, case), 'request')})")
        for move in (*case.setup, *case.variants(subject.grammar)):
            redactor.learn_from(move.request)
            say(f"    {request_line(redactor.hide(move.request), {}, 80)}")
    total, settings = sum(_cost(subject, case) for _, case in cases), subject.settings
    time = f", {total / settings.rate:.0f} s at {settings.rate:g} a second" if settings.rate else ""
    share = f", {total / settings.daily:.0%} of a day's budget" if settings.daily else ""
    say(
        f"Would send {count(total, 'request')} in "
        f"{count(len(cases), 'scenario')}{time}{share}. Nothing was sent."
    )


def _record(subject: Subject, oracle: Oracle, case: Case, out: Path, path: Path) -> bool:
    with subject.session(oracle) as session:
        try:
            for move in moves_of(case, subject, session):
                session.perform(move)
        except UnansweredError as error:
            if error.kind == "unreachable":
                raise
            warn(f"{display(path)} ends after step {len(session.steps)}: {error}")
    if session.steps:
        subject.save(out, path, cassette_of(session.steps.values(), case.name, "harness suites"))
    return bool(session.steps)
