"""How many hidden rules `harness explore` finds, beside blind random mutation.

A rule counts as found if a saved scenario fails against a stand-in that has that rule alone.
Name stand-ins, searches or seeds to run only those. `--budget=2000` gives more requests.
"""

import contextlib
import json
import random
import statistics
import sys

from benchmarks import rig
from benchmarks.standins import (
    caja,
    caja_again,
    caja_fresh,
    caja_unseen,
    cinema,
    courier,
    hotel,
    library,
    parking,
    shop,
)
from harness.jobs.corpus import Corpus, cassette_of
from harness.jobs.explore.search import Search
from harness.jobs.explore.trials import TrialRunner
from harness.model.cassette import Cassette, Exchange
from harness.model.http import Request
from harness.model.reset import Reset
from harness.model.settings import Settings
from harness.search import values
from harness.search.steps import StepTemplate
from harness.services.oracle import Oracle
from harness.storage.entries import Entry, load_all
from harness.storage.settings import SettingsFinder

BUDGET = int(next((word[9:] for word in sys.argv if word.startswith("--budget=")), 500))


def caja_corpus(_module):
    settings = rig.caja_settings()
    return Corpus(load_all([rig.ROOT / "cassettes/v2"], SettingsFinder()), settings)


def rest_corpus(module):
    app = f"{module.__name__}:create_app()"
    settings = Settings(
        root=rig.ROOT, import_from=(rig.ROOT,), app=app, reset=Reset.parse("POST /reset")
    )
    exchanges = []
    with rig.serving(settings, HIDDEN="all") as oracle:
        for method, path, body in module.RECORDED:
            headers = (("Content-Type", "application/json"),) if body else ()
            request = Request(method, path, headers, json.dumps(body).encode() if body else b"")
            exchanges.append(Exchange(request, oracle.send(request, 5), complete=True))
    return Corpus([Entry(rig.ROOT, Cassette("seed", tuple(exchanges)), settings)], settings)


def explore(corpus, oracle, replica, seed):
    return [found.cassette for found in Search(corpus, oracle, replica, replica, seed).findings()]


def blind(corpus, oracle, replica, seed):
    """Recorded scenarios with random changes, through the same dialect. It pays for no
    shrinking.
    """
    rng, trials, found = random.Random(seed), TrialRunner(corpus, oracle, replica), []
    while oracle.left > 1:
        templates = [step.template for step in rng.choice(corpus.vocabulary.seeds)]
        for _ in range(rng.randint(1, 4)):
            at, roll = rng.randrange(len(templates)), rng.random()
            fields = corpus.grammar.values(templates[at].request)
            if roll < 0.25:
                templates.insert(at, rng.choice(templates).again())
            elif roll < 0.35 and len(templates) > 1:
                del templates[at]
            elif fields:
                key, value = rng.choice(list(fields.items()))
                text = "".join(rng.choices("abcXYZ019 -é", k=int(2 ** rng.uniform(0, 9))))
                number = values.like(value, int(10 ** rng.uniform(0, 10)))
                new = text if values.number_in(value) is None else number
                templates[at] = templates[at].sending(
                    corpus.grammar.with_field(templates[at].request, key, new)
                )
        templates = [template for template in templates if corpus.grammar.allows(template.request)][
            : oracle.left - 1
        ]
        trial = trials.run(templates, lambda seen: bool(seen.symptoms), anew=True)
        if templates and trial.step_differences[-1].symptoms:
            found.append(cassette_of(trial.steps))
    return found


def shown_by(cassettes, corpus, replica, single):
    """Whether the one rule changes an answer in any of these scenarios."""

    def answers(service, cassette):
        steps = corpus.run([StepTemplate(exchange) for exchange in cassette.exchanges], service)
        return [(step.exchange.answer.status, step.exchange.answer.body) for step in steps]

    return any(answers(single, cassette) != answers(replica, cassette) for cassette in cassettes)


def measure(corpus, module, seeds, searches):
    app, settings = f"{module.__name__}:create_app()", corpus.settings
    with contextlib.ExitStack() as stack:
        replica = rig.in_process(settings)  # it gets thirty times as many requests
        original = stack.enter_context(rig.serving(settings, app, HIDDEN="all"))
        singles = {
            r: stack.enter_context(rig.serving(settings, app, HIDDEN=r)) for r in module.RULES
        }
        recorded = [entry.cassette for entry in corpus.entries]
        leaked = [r for r, one in singles.items() if shown_by(recorded, corpus, replica, one)]
        if leaked:
            raise SystemExit(f"the cassettes already show {leaked}")
        for search in searches:
            counts = []
            for seed in seeds:
                with Oracle(original.origin, settings, BUDGET) as oracle:
                    found = search(corpus, oracle, replica, seed)
                missed = [
                    r for r, one in singles.items() if not shown_by(found, corpus, replica, one)
                ]
                counts.append(len(singles) - len(missed))
                print(
                    f"{search.__name__}, seed {seed}: {len(found)} saved, missed {missed}",
                    file=sys.stderr,
                )
            yield f"{statistics.median(counts):g} ({', '.join(map(str, counts))})"


SUBJECTS = {
    "caja": (caja_corpus, caja),
    "shop": (rest_corpus, shop),
    "caja_again": (caja_corpus, caja_again),
    "library": (rest_corpus, library),
    "caja_unseen": (caja_corpus, caja_unseen),
    "parking": (rest_corpus, parking),
    "cinema": (rest_corpus, cinema),
    "courier": (rest_corpus, courier),
    "hotel": (rest_corpus, hotel),
    "caja_fresh": (caja_corpus, caja_fresh),
}


def main():
    seeds = [int(word) for word in sys.argv[1:] if word.isdigit()] or range(1, 6)
    names = [word for word in sys.argv[1:] if word in SUBJECTS] or SUBJECTS
    searches = [each for each in (explore, blind) if each.__name__ in sys.argv] or (explore, blind)
    rows = []
    with rig.scratch():
        for name in names:
            make, module = SUBJECTS[name]
            rows.append((name, *measure(make(module), module, seeds, searches)))
    rig.table(("Rules found, of 12", *(search.__name__ for search in searches)), rows)


if __name__ == "__main__":
    main()
