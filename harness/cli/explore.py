"""`harness explore`: search for requests that the oracle and the replica answer differently."""

import contextlib
from argparse import Namespace
from dataclasses import replace

from harness.cli.console import say, warn
from harness.cli.session import announce_changes, entries_for, one_replica, oracle_for, require
from harness.engine.results import check
from harness.jobs.corpus import Corpus
from harness.jobs.explore.search import Search
from harness.model.errors import InputError
from harness.model.reset import RESTART
from harness.report.mismatch_view import request_line
from harness.report.sentences import count
from harness.services.service import Service
from harness.storage import cassettes
from harness.storage.files import display


def run(arguments: Namespace) -> int:
    require(arguments, "budget", "out")
    entries = entries_for(arguments)
    settings = one_replica(entries)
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
        replica = follower = stack.enter_context(Service(settings))
        if not oracle.can_reset(settings):
            follower = stack.enter_context(Service(settings))
        search = Search(corpus, oracle, replica, follower, arguments.seed)
        try:
            for finding in search.findings():
                if (
                    follower is not replica
                    and not check(finding.cassette, settings, corpus.variables, replica)[
                        "mismatches"
                    ]
                ):
                    warn(
                        "Not saved, since it needs data that earlier "
                        f"scenarios left: {finding.title}"
                    )
                    continue
                last = corpus.fit_to_save(finding.cassette).exchanges[-1]
                path = cassettes.free_path(
                    arguments.out,
                    f"{corpus.grammar.operation(last.request)} {last.answer.status}".lower(),
                )
                corpus.save(arguments.out, path, finding.cassette)
                saved += 1
                steps = count(len(finding.cassette.exchanges), "step") + (
                    "" if finding.shrunk else ", not fully shrunk"
                )
                say(
                    f"{saved}. {finding.title}",
                    f"   at {request_line(last.request)}",
                    f"   {display(path)} ({steps})",
                )
        except KeyboardInterrupt:
            interrupted = True
    for title in search.unstable:
        say(f"Not saved: {title}. If it is noise, run `harness learn`.")
    if search.already:
        say(
            f"The cassettes already show {count(len(search.already), 'difference')}, "
            "not saved again."
        )
    for operation, reason in corpus.vocabulary.unexplored().items():
        say(f"Not explored: {operation}: {reason}.")
    if not search.scenarios and not interrupted:
        raise InputError("the budget is too small for one scenario. Raise --budget.")
    ending = "Interrupted. " if interrupted else ""
    say(f"{ending}Found {count(saved, 'new difference')} in {count(search.scenarios, 'scenario')}.")
    return 1 if saved else 2 if interrupted or search.unstable else 0
