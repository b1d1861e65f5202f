"""What probe asks about a refusal, tried on the ledger."""

from dataclasses import replace
from random import Random

import pytest

from harness.jobs.corpus import Corpus
from harness.search.plan import Chance
from harness.services.service import Service
from harness.storage.entries import load_all
from harness.storage.settings import SettingsFinder
from tests.support.project import ROOT

OVER_THE_LIMIT = "70000"


@pytest.fixture(scope="module")
def asked():
    """Each follow-up to four refused transfers, as its messages and the codes that they got."""
    entries = load_all([ROOT / "cassettes/v2/public-examples"], SettingsFinder())
    corpus = Corpus(entries, entries[0].settings)
    words, grammar = corpus.vocabulary, corpus.grammar

    def like(command):
        return next(steps[0] for name, steps in words.examples.items() if command in name)

    ours, theirs, transfer = (
        like("ALTA").template.again(),
        like("ALTA").template.again(),
        like("TRANSFER"),
    )
    theirs = theirs.sending(grammar.with_field(theirs.request, *like("ALTA").values, "Another"))
    (source, ref), (target, _) = transfer.template.refs
    refs = (source, replace(ref, template=ours.id)), (target, replace(ref, template=theirs.id))
    request = grammar.with_field(transfer.template.request, [*transfer.values][-1], OVER_THE_LIMIT)
    refused = replace(transfer.template.sending(request), refs=refs)
    with Service(corpus.settings) as ledger:
        way = corpus.run([ours, theirs, *(refused.again() for _ in range(4))], ledger)
        runs = [
            corpus.run(templates, ledger)
            for templates in Chance(words, Random(1)).after_refusals([way])
        ]
    return [[(tuple(s.values.values()), s.leaves.get(("error",))) for s in run] for run in runs]


def test_it_asks_whether_another_write_lifts_a_lock(asked):
    codes = [[code for _, code in run[2:]] for run in asked]
    locking = ["E506", "E506", "E506", "E510"]
    assert [*locking, None, *locking] in codes  # a deposit into the locked account
    assert [*locking, None, *["E510"] * 4] in codes  # and one into the other


def test_it_asks_how_loosely_names_are_compared(asked):
    short = [run for run in asked if len(run) == 3]
    codes = {(first[0][0], second[0][0]): last[1] for first, second, last in short}
    name = next(iter(codes))[0]
    assert (codes[name, name], codes[name, name.swapcase()]) == ("E507", "E506")


def test_it_asks_which_of_two_faults_is_named_first(asked):
    to_nobody = ("AC-0001", "AC-9999", OVER_THE_LIMIT)
    assert any(len(run) > 6 and run[5][1] == "E510" and to_nobody in dict(run) for run in asked)
