"""`harness race`: send recorded steps together, and look for an outcome that no order gives."""

import contextlib
import time
from argparse import Namespace
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from harness.cli.console import say, warn
from harness.cli.session import entries_for, oracle_for, require, with_oracle_as_fallback
from harness.jobs.corpus import Corpus
from harness.jobs.race import runs, saved, wording
from harness.jobs.race.search import Attempts, RaceRunner
from harness.jobs.refused_secrets import refused_secrets, warning
from harness.model.errors import BudgetSpentError, InputError, ServiceError
from harness.model.reset import NO_RESET
from harness.model.streams import is_plain
from harness.report.sentences import count, first_of
from harness.search.checks.context import CheckContext
from harness.search.races import RacePlanner
from harness.services.oracle import Oracle
from harness.services.service import Service
from harness.storage.files import display

_ROUNDS = 40  # for each pair, at most
# The oracle gets as many tries as showed the race this often on the replica, within these limits.
_SIGHTS, _FEWEST, _MOST, _ORACLE_SECONDS = 12, 60, 400, 15


def run(arguments: Namespace) -> int:
    require(arguments, "out")
    deadline, entries = time.monotonic() + arguments.seconds, entries_for(arguments)
    settings = replace(with_oracle_as_fallback(arguments, entries), threads=True)
    if settings.reset == NO_RESET:
        raise InputError(
            "each try must start from the same data, and there is no way to reset it. "
            'Set reset = "POST /path", "snapshot", "restart" or a command.'
        )
    corpus = Corpus(entries, settings)
    with contextlib.ExitStack() as stack:
        has_oracle = arguments.upstream or arguments.upstream_command
        oracle = stack.enter_context(oracle_for(arguments, settings)) if has_oracle else None
        replica = stack.enter_context(Service(settings))
        if others := sum(not is_plain(each.request) for each in corpus.recorded):
            say(f"Not tested: {count(others, 'step')} of gRPC or a stream.")
        if not runs.serves_two_at_once(corpus, replica):
            raise InputError(saved.NEVER_OVERLAPPED)
        refused = refused_secrets(corpus, replica)
        try_out = None if corpus.for_tries.reset.is_slow else partial(corpus.try_out, replica)
        planner = RacePlanner(
            CheckContext(corpus.vocabulary, try_out), has_state=bool(settings.state)
        )
        runner = RaceRunner(corpus, replica, arguments.seed)
        attempts = [runner.start(race) for race in planner.races()]
        if not attempts:
            raise InputError(
                "nothing was tested: the cassettes show no write, nor two users. Record some."
            )
        own, shared, is_cut = 0, list[str](), False
        try:
            seconds = max(deadline - time.monotonic(), arguments.seconds / 2)
            for found in runner.search(attempts, _ROUNDS, seconds):
                if oracle and _has_it_too(corpus, oracle, found):
                    shared.append(wording.title(found))
                else:
                    own += 1
                    _report(own, found, corpus, arguments)
        except KeyboardInterrupt:
            is_cut = True
        except ServiceError as error:
            if not own:
                raise
            warn(f"The search ended early: the replica {error}.")
    say(
        *(f"The oracle has it too, so it does not fail: {title}" for title in dict.fromkeys(shared))
    )
    say(*[warning(refused)] * bool(refused))
    return _sum_up(attempts, own, is_cut=is_cut) or 2 * bool(refused)


def _has_it_too(corpus: Corpus, oracle: Oracle, found: Attempts) -> bool:
    runner = RaceRunner(corpus, oracle, 0)
    rounds = min(max(_SIGHTS * found.rounds // found.failures, _FEWEST), _MOST)
    seconds = _ORACLE_SECONDS * rounds / _FEWEST
    try:
        if runner.repeat(on_oracle := runner.start(found.race), found.delay, rounds, seconds):
            return True
        say(f"The oracle did not show the next race in {count(on_oracle.rounds, 'attempt')}.")
    except BudgetSpentError:
        warn("The budget is spent, so the oracle was not asked about the next race.")
    return False


def _report(number: int, found: Attempts, corpus: Corpus, arguments: Namespace) -> None:
    path = saved.save(corpus, found, arguments.out)
    say(f"{number}. {wording.title(found)}")
    say(*(f"   {line}" for line in (*wording.details(corpus, found), display(path))))


def _sum_up(attempts: Sequence[Attempts], found: int, *, is_cut: bool) -> int:
    noisy = list(dict.fromkeys(wording.title(each) for each in attempts if each.is_noisy))
    tested = [each for each in attempts if each.rounds and not each.is_noisy]
    if noisy:
        listed = first_of(noisy, 3, "; ")
        say(f"Not tested, since it varies even one at a time (run `harness learn`): {listed}.")
    if left := sum(not each.rounds for each in attempts):
        say(f"Not tested for lack of time: {count(left, 'pair')}. Raise --seconds.")
    tries, pairs = count(sum(x.rounds for x in tested), "time"), count(len(tested), "pair")
    sent = f"Sent {pairs} of requests together, {tries} in all."
    say(f"{'Interrupted. ' * is_cut}Found {count(found, 'race')}. {sent}")
    return 1 if found else 2 if is_cut or noisy or not tested else 0
