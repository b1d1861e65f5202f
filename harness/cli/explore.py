"""`harness explore`: search for requests that the oracle and the replica answer differently."""

import contextlib
from argparse import Namespace
from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path

from harness.cli.console import say, warn
from harness.cli.session import (
    announce_changes,
    entries_for,
    oracle_for,
    require,
    with_oracle_as_fallback,
)
from harness.engine.results import check
from harness.jobs.corpus import Corpus
from harness.jobs.explore.checklist import Coverage
from harness.jobs.explore.confirmer import Finding
from harness.jobs.explore.search import Search
from harness.jobs.refused_secrets import refused_secrets, warning
from harness.model.errors import InputError
from harness.model.reset import RESTART
from harness.model.streams import stream_of
from harness.report.mismatch_view import request_line
from harness.report.sentences import count
from harness.search.checks.check import Topic
from harness.services.service import Service
from harness.storage import cassettes
from harness.storage.files import display

_NAMED = 5  # of the differences that the gate reports in full
_NEEDS_DATA = "Not saved, since it needs data that earlier scenarios left"


def _shows_from_scratch(finding: Finding, corpus: Corpus, replica: Service) -> bool:
    return bool(check(finding.cassette, corpus.settings, corpus.variables, replica)["mismatches"])


def _save(number: int, finding: Finding, corpus: Corpus, out: Path) -> None:
    last = corpus.fit_to_save(finding.cassette).exchanges[-1]
    name = f"{corpus.grammar.operation(last.request)} {last.answer.status}".lower()
    path = cassettes.free_path(out, name)
    corpus.save(out, path, finding.cassette)
    steps = count(len(finding.cassette.exchanges), "step")
    say(f"{number}. {finding.title}", f"   at {request_line(last.request)}")
    say(*[f"   asked: {finding.asked}"] * bool(finding.asked))
    say(f"   {display(path)} ({steps}{'' if finding.shrunk else ', not fully shrunk'})")


def _coverage(by_operation: Mapping[str, Mapping[Topic, Coverage]], lack: str) -> Iterator[str]:
    """Say for each operation which planned checks were asked, and which had no budget."""
    for operation, topics in by_operation.items():
        tried = [
            f"{topic} ({f'{n.asked} of ' * bool(n.left)}{count(n.asked + n.left, 'check')})"
            for topic, n in topics.items()
            if n.asked
        ]
        said = [f"tried {', '.join(tried)}"] * bool(tried)
        if left := [topic for topic, n in topics.items() if n.left]:
            rests = (f"{'the other ' * bool(topics[topic].asked)}{topic}" for topic in left)
            said.append(f"no {lack} for {', '.join(rests)}")
        yield from [f"{operation}: {'; '.join(said)}."] * bool(said)


def run(arguments: Namespace) -> int:
    require(arguments, "budget", "out")
    entries = entries_for(arguments)
    settings = with_oracle_as_fallback(arguments, entries)
    saved, interrupted = 0, False
    with contextlib.ExitStack() as stack:
        oracle = stack.enter_context(oracle_for(arguments, settings))
        announce_changes(arguments, oracle, settings)
        if not oracle.can_reset(settings):
            if settings.url:
                raise InputError(
                    "with --no-reset the harness must start the replica itself: give no URL for it."
                )
            settings = replace(settings, reset=RESTART)
        corpus = Corpus(entries, settings)
        # As the fallback, the oracle is asked by every try too, and that comes out of the budget.
        pay = oracle.pay if corpus.settings.fallback.url == arguments.upstream else None
        replica = follower = stack.enter_context(Service(settings, pay=pay, reconnects=True))
        if not oracle.can_reset(settings):
            follower = stack.enter_context(Service(settings, pay=pay, reconnects=True))
        refused = refused_secrets(corpus, replica)
        search = Search(corpus, oracle, replica, follower, arguments.seed, frugal=bool(pay))
        try:
            for finding in search.findings():
                if follower is replica or _shows_from_scratch(finding, corpus, replica):
                    saved += 1
                    _save(saved, finding, corpus, arguments.out)
                else:
                    warn(f"{_NEEDS_DATA}: {finding.title}")
        except KeyboardInterrupt:
            interrupted = True
    lack = "time" if interrupted else "budget"
    say(*_coverage(search.checklist.coverage(), lack) if search.checklist else ())
    for title in search.unstable:
        say(f"Not saved: {title}. If it is noise, record such a request and run `harness learn`.")
    for title in search.unconfirmed:
        say(f"Not saved: {title}. It was seen once, with no {lack} left to confirm it.")
    if already := len(search.already):
        say(f"The cassettes already show {count(already, 'difference')}, not saved again.")
        say(*(f"   {title}" for title in [*dict.fromkeys(search.already.values())][:_NAMED]))
        say("Such a difference hides other mistakes in its place. Mend it, and explore again.")
    for operation, reason in corpus.vocabulary.unexplored().items():
        say(f"Not explored: {operation}: {reason}.")
    for operation in sorted(search.polled):
        say(f"Not explored: {operation}: what it answers at the end of polling.")
    if on_streams := sum(bool(stream_of(each.request)) for each in corpus.recorded):
        say(f"Not explored: {count(on_streams, 'step')} of open streams, and what follows them.")
    say(*[warning(refused)] * bool(refused))
    if not search.scenarios and not interrupted:
        raise InputError("the budget is too small for one scenario. Raise --budget.")
    ending = "Interrupted. " if interrupted else ""
    say(f"{ending}Found {count(saved, 'new difference')} in {count(search.scenarios, 'scenario')}.")
    is_open = interrupted or search.unstable or search.unconfirmed or refused
    return 1 if saved else 2 if is_open else 0
