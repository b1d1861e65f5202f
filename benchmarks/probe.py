"""What probing adds to the 20 public examples, beside random choice from the same candidates.

The v2 replica stands in for the oracle. A survivor counts as separable if any scenario that we
know tells it apart: a candidate of any seed, or any of the original's v2 recordings, up to its
first request that must never be sent.
"""

import random
import statistics
import sys

from benchmarks import rig
from harness.jobs.corpus import Corpus, cassette_of
from harness.jobs.strength.probing import Prober
from harness.jobs.strength.questions import QuestionPool
from harness.jobs.strength.score import MutantScorer
from harness.services import sandbox
from harness.services.oracle import Oracle
from harness.storage.entries import load_all
from harness.storage.settings import SettingsFinder

BUDGET, SHARE = 500, 0.9


def probing(corpus, pool, survivors, url):
    """(requests so far, rivals ruled out so far) after each probe, with real requests."""
    prober = Prober(corpus, pool, survivors)
    with Oracle(url, corpus.settings) as oracle:
        while probe := prober.choose(10**9):
            if prober.ask(probe, oracle).replica:
                raise SystemExit("the stand-in differs from the replica")
            yield oracle.spent, set(survivors) - set(prober.alive)


def at_random(pool, seed):
    """The stand-in sides with the replica, so a rival falls at its first dissent."""
    questions = pool.questions
    order = random.Random(seed).sample(range(len(questions)), len(questions))
    cassettes = [question.expected for question in questions]

    def first_dissent(rival):
        relevant = set(pool.reach.relevant(rival))
        return pool.predict([rival], cassettes, [index for index in order if index in relevant])

    falls = dict(sandbox.each(first_dissent, {rival for q in questions for rival in q.dissent}))
    spent, refuted = 0, set()
    for index in order:
        spent += len(questions[index].templates) + 1
        refuted = refuted | {rival for rival, dissent in falls.items() if index in (dissent or ())}
        yield spent, refuted


def main():
    seeds = [int(seed) for seed in sys.argv[1:]] or range(1, 6)
    settings = rig.caja_settings()
    entries = load_all([rig.ROOT / "cassettes/v2/public-examples"], SettingsFinder())
    corpus, scorer = Corpus(entries, settings), MutantScorer(entries)
    strength, survivors = scorer.score()
    print(f"The examples rule out {strength['ruled_out']} of {strength['rivals']} rivals.")
    everything = Corpus(load_all([rig.ROOT / "cassettes/v2"], SettingsFinder()), settings)
    recorded = [cassette_of(seed) for seed in everything.vocabulary.seeds]
    judge = QuestionPool(corpus, scorer.program)
    told = sandbox.each(
        lambda rival: judge.predict([rival], recorded, range(len(recorded))), survivors
    )
    separable, curves = {rival for rival, dissent in told if dissent}, []
    with rig.scratch(), rig.serving(settings) as oracle:
        for seed in seeds:
            pool = QuestionPool(corpus, scorer.program)
            pool.search(survivors, seed)
            curves.append(
                (
                    list(probing(corpus, pool, survivors, oracle.origin)),
                    list(at_random(pool, seed)),
                )
            )
            separable |= curves[-1][0][-1][1]
    rows = []
    for index, name in enumerate(("by information", "at random")):
        shares, needed = [], []
        for curve in (pair[index] for pair in curves):
            shares.append(max(len(out) for spent, out in curve if spent <= BUDGET) / len(separable))
            enough = (spent for spent, out in curve if len(out) >= SHARE * len(separable))
            needed.append(next(enough, float("inf")))
        rows.append(
            (name, f"{statistics.median(shares):.1%}", f"{statistics.median(needed):g} {needed}")
        )
    print(f"{len(separable)} of the {len(survivors)} survivors are separable.")
    for rival in separable - curves[-1][0][-1][1]:
        print(
            "Missed by the last seed:",
            scorer.program.place(rival),
            rival.text.decode()[:60],
            file=sys.stderr,
        )
    rig.table(("Choice", f"Ruled out with {BUDGET} requests", f"Requests for {SHARE:.0%}"), rows)


if __name__ == "__main__":
    main()
