"""`harness suites`: record the oracle's answers to the adversarial suites."""

from argparse import Namespace
from collections import Counter
from pathlib import Path

from harness.cli.console import say, warn
from harness.cli.session import announce_changes, entries_for, one_replica, oracle_for, require
from harness.jobs.corpus import Corpus, cassette_of
from harness.jobs.suites import cases_for, templates_of
from harness.model.errors import InputError, nearest
from harness.report.mismatch_view import request_line
from harness.report.sentences import count
from harness.search.suite_cases import SuiteCase
from harness.secrets.redactor import Redactor
from harness.services.oracle import Oracle, UnansweredError
from harness.storage import cassettes
from harness.storage.files import display


def run(arguments: Namespace) -> int:
    entries = entries_for(arguments)
    # Suites are derived from recordings, never from earlier suites.
    entries = [e for e in entries if e.cassette.source.get("tool") != "harness suites"] or entries
    corpus = Corpus(entries, one_replica(entries), on_oracle=True)
    suites = cases_for(corpus)
    for name in arguments.suite or ():
        if name not in suites:
            raise InputError(f"these cassettes give no suite `{name}`. {nearest(name, suites)}")
    cases = [(name, case) for name in arguments.suite or suites for case in suites[name]]
    if arguments.dry_run:
        _list(corpus, cases)
        return 0
    require(arguments, "out")
    saved, known, unpaid, stems = 0, 0, 0, Counter[str]()
    with oracle_for(arguments, corpus.settings) as oracle:
        announce_changes(arguments, oracle, corpus.settings)
        for name, case in cases:
            stem = f"{name}/{cassettes.slug(case.name)}"
            stems[stem.lower()] += 1  # `GET /notes` and `GET /notes/*` have one slug
            number = stems[stem.lower()]
            path = arguments.out / (f"{stem}~{number}.yaml" if number > 1 else f"{stem}.yaml")
            if path.exists():
                known += 1
            elif _cost(corpus, case) > oracle.left:
                unpaid += 1
            else:
                saved += _record(corpus, oracle, case, arguments.out, path)
    say(f"Wrote {count(saved, 'cassette')} to {display(arguments.out)}.")
    for number, why in ((known, "already recorded"), (unpaid, "beyond the budget")):
        say(*[f"Left out {count(number, 'scenario')}: {why}."] * bool(number))
    return 0


def _cost(corpus: Corpus, case: SuiteCase) -> int:
    return corpus.settings.reset.cost + len(case.setup) + len(case.variants(corpus.grammar))


def _list(corpus: Corpus, cases: list[tuple[str, SuiteCase]]) -> None:
    redactor = Redactor(corpus.settings)
    for name, case in cases:
        say(f"{name}: {case.name} ({count(_cost(corpus, case), 'request')})")
        for template in (*case.setup, *case.variants(corpus.grammar)):
            redactor.learn_from(template.request)
            say(f"    {request_line(redactor.hide(template.request), 80)}")
    total, settings = sum(_cost(corpus, case) for _, case in cases), corpus.settings
    time = f", {total / settings.rate:.0f} s at {settings.rate:g} a second" if settings.rate else ""
    share = f", {total / settings.daily:.0%} of a day's budget" if settings.daily else ""
    what = f"{count(total, 'request')} in {count(len(cases), 'scenario')}"
    say(f"Would send {what}{time}{share}. Nothing was sent.")


def _record(corpus: Corpus, oracle: Oracle, case: SuiteCase, out: Path, path: Path) -> bool:
    with corpus.session(oracle) as session:
        try:
            for template in templates_of(case, corpus, session):
                session.perform(template)
        except UnansweredError as error:
            if error.kind == "unreachable":
                raise
            warn(f"{display(path)} ends after step {len(session.steps)}: {error}")
    if session.steps:
        corpus.save(out, path, cassette_of(session.steps.values(), case.name, "harness suites"))
    return bool(session.steps)
