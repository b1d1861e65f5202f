"""`harness probe`: ask the oracle what best tells the replica from its surviving mutants."""

from argparse import Namespace
from collections.abc import Sequence
from pathlib import Path

from harness.cli.console import bar, say
from harness.cli.session import announce_changes, entries_for, one_replica, oracle_for, require
from harness.jobs.corpus import Corpus
from harness.jobs.strength import log
from harness.jobs.strength.probing import Outcome, Probe, Prober
from harness.jobs.strength.program import Program
from harness.jobs.strength.questions import QuestionPool
from harness.jobs.strength.score import MutantScorer
from harness.report.mismatch_view import request_line
from harness.report.sentences import count
from harness.search.mutants.source_edits import Mutant
from harness.services.oracle import Oracle
from harness.storage import cassettes
from harness.storage.entries import Entry
from harness.storage.files import display

_SHOWN = 3


def _prepare(entries: list[Entry], seed: int) -> tuple[Corpus, Program, Prober]:
    corpus, scorer = Corpus(entries, one_replica(entries)), MutantScorer(entries)
    with bar("rivals", len(scorer.rivals), " rivals") as progress:
        strength, survivors = scorer.score(progress.update)
    say(
        f"{len(survivors)} of {strength['rivals']} rivals pass every cassette. "
        "Looking for scenarios that tell them apart."
    )
    pool = QuestionPool(corpus, scorer.program)
    with bar("predictions", len(survivors), " rivals") as progress:
        pool.search(survivors, seed, progress.update)
    return corpus, scorer.program, Prober(corpus, pool, survivors)


def _describe(number: int, probe: Probe, corpus: Corpus) -> str:
    last = corpus.fit_to_save(probe.question.expected).exchanges[probe.length - 1]
    worth = f"{probe.bits:.2f} bits" if probe.dissent else "Rare behaviour"
    ending = request_line(last.request, 70)
    return f"{number}. {worth} for {count(probe.cost, 'request')}, ending in {ending}"


def _list(heading: str, rivals: Sequence[Mutant], program: Program) -> None:
    if rivals:
        say(f"{heading} ({len(rivals)}):")
        say(*(f"    {program.place(rival)}: {rival.title}" for rival in rivals))


def _leftovers(prober: Prober, program: Program) -> None:
    separable = [rival for rival in prober.alive if rival in prober.separable]
    _list("Still open, beyond the budget", separable, program)
    alike = "No scenario that was tried told these apart, which does not make them equivalent"
    _list(alike, [rival for rival in prober.alive if rival not in prober.separable], program)


def run(arguments: Namespace) -> int:
    entries = entries_for(arguments)
    if arguments.dry_run:
        corpus, program, prober = _prepare(entries, arguments.seed)
        room = 10**9 if arguments.budget is None else arguments.budget
        for number, probe in enumerate(prober.ranked(room), 1):
            places = list(dict.fromkeys(map(program.place, probe.dissent)))
            say(_describe(number, probe, corpus))
            say(f"   tests {count(len(probe.dissent), 'rival')}: {', '.join(places[:_SHOWN])}")
        _leftovers(prober, program)
        return 0
    require(arguments, "budget", "out")
    with oracle_for(arguments, entries[0].settings) as oracle:
        announce_changes(arguments, oracle, entries[0].settings)
        corpus, program, prober = _prepare(entries, arguments.seed)
        before = len(prober.alive)
        wrong = _ask(corpus, program, prober, oracle, arguments.out)
    if wrong is None:
        _leftovers(prober, program)
        ruled_out = f"{before - len(prober.alive)} of {count(before, 'survivor')}"
        say(f"The oracle ruled out {ruled_out}, and sided with the replica throughout.")
        return 0
    _explain(wrong, list(prober.alive), program)
    return 1


def _ask(
    corpus: Corpus, program: Program, prober: Prober, oracle: Oracle, out: Path
) -> Outcome | None:
    """Return the first outcome that shows the replica wrong. Later probes narrow down the fix."""
    wrong, number = None, 0
    while probe := prober.choose(oracle.left) or (not wrong and prober.choose_blindly(oracle.left)):
        number += 1
        outcome = prober.ask(probe, oracle)
        cassette = corpus.fit_to_save(outcome.cassette)
        path = cassettes.free_path(out, f"probe-{number:03d}")
        corpus.save(out, path, cassette)
        log.add(out, path.stem, cassette, outcome, program)
        say(_describe(number, probe, corpus), f"   {log.conclusion(outcome)}: {display(path)}")
        wrong = wrong or (outcome if outcome.replica else None)
    return wrong


def _explain(wrong: Outcome, favoured: list[Mutant], program: Program) -> None:
    assert wrong.replica
    step, _, predicted = wrong.replica
    status = wrong.cassette.exchanges[step - 1].answer.status
    say(f"The replica is wrong at step {step}: it answers {predicted}, and the oracle {status}.")
    for rival in (favoured or wrong.favoured)[:_SHOWN]:
        say(f"Likely fix, {program.place(rival)} ({rival.title}):")
        say(*(f"    {line}" for line in program.diff(rival).splitlines()))
    if not wrong.favoured:
        say("The oracle sides with nobody: no rival predicted its answer.")
        suspects = [rival for rival, seen in wrong.probe.dissent.items() if seen[0] == step]
        _list("These lines decide that step", suspects, program)
