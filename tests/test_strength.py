import json
import shutil
import sys

import pytest

from tests.support.project import ROOT


@pytest.mark.slow
def test_a_score_its_survivors_and_the_minimum(notes):
    before = notes.read("notes.py")
    notes.write(
        "cassettes/harness.toml", 'hooks = "../hooks.py"\n' + notes.read("cassettes/harness.toml")
    )
    notes.write(
        "hooks.py",
        """
        def harness_rivals():
            return [
                ("loops", "notes.py", "notes.clear()", "sum(0 for _ in iter(int, 1))"),
                ("exits", "notes.py", "notes.clear()", "os._exit(3)"),
                ("up to 25", 'notes.py', '"limit" else 20', '"limit" else 25'),
            ]
        """,
    )
    run = notes.harness("strength", "cassettes", "--min", "99")
    assert (run.status, "below --min 99%" in run.text) == (1, True), run.text
    strength = notes.report()["strength"]
    titles = [survivor["title"] for survivor in strength["survivors"]]
    assert {"20 made 21", "up to 25"} <= set(titles)
    assert not {"20 made 19", "loops", "exits"} & set(titles)
    line = before.splitlines().index('        if len(text) > (19 if fault == "limit" else 20):') + 1
    assert f"notes.py:{line}: 20 made 21\n    - if len(text)" in run.text
    assert "No cassette reaches notes.py, lines" in run.text
    assert "20 made 21" in notes.read("reports/index.html")
    assert notes.read("notes.py") == before


def test_it_refuses_cassettes_that_the_replica_fails(notes):
    run = notes.harness("strength", "cassettes", FAULT="status")
    assert (run.status, "the replica itself fails" in run.text) == (2, True)


QUOTE = """
from flask import Flask, request
app = Flask(__name__)

@app.post("/quotes")
def quote():
    body = request.get_json(silent=True)
    grams = body.get("grams") if isinstance(body, dict) else None
    if type(grams) is not int or grams < 1:
        return {"error": "bad weight"}, 400
    if grams > 2000:
        return {"price": 9}
    return {"price": 4}

@app.post("/reset")
def reset():
    return {}
"""


@pytest.fixture
def quotes(project):
    project.write("quotes.py", QUOTE)
    project.write("pyproject.toml", '[tool.harness]\napp = "quotes:app"\nreset = "POST /reset"')
    row = {
        "method": "POST",
        "path": "/quotes",
        "request_headers": {"Content-Type": "application/json"},
        "status": 200,
    }
    rows = [
        row | {"request_json": {"grams": g}, "response_body": f'{{"price":{p}}}\n'}
        for g, p in ((50, 4), (7000, 9))
    ]
    project.write("log.jsonl", "\n".join(map(json.dumps, rows)))
    assert project.harness("import", "log.jsonl", "--out", "cassettes").status == 0
    return project


def probe(project, serve, source):
    project.write("original.py", source)
    oracle = serve("original:app", root=project.path)
    return project.harness(
        "probe", "cassettes", "--upstream", oracle, "--budget", "40", "--out", "probes"
    )


@pytest.mark.long
def test_probes_raise_the_score_of_an_unrelated_app(quotes, serve):
    def ruled_out(*folders):
        quotes.harness("strength", *folders)
        return quotes.report()["strength"]["ruled_out"]

    run = probe(quotes, serve, QUOTE)
    assert run.status == 0, run.text
    assert ruled_out("cassettes") + 12 <= ruled_out("cassettes", "probes")
    assert not [s for s in quotes.report()["strength"]["survivors"] if "2000" in s["diff"]]
    rows = map(json.loads, quotes.read("probes/experiments.jsonl").splitlines())
    best = next(row for row in rows if "conclusion" in row)
    assert best["expected_bits"] > 0
    assert best["hypotheses"][0]["predicted"] != best["hypotheses"][0]["replica_predicted"]
    quotes.harness("import", "probes/experiments.jsonl", "--out", "imported")
    imported, saved = (
        [(x.request, x.answer.body) for c in quotes.load(f) for x in c.exchanges]
        for f in ("imported", "probes")
    )
    assert imported == saved


@pytest.mark.slow
def test_an_oracle_that_sides_with_nobody(quotes, serve):
    run = probe(quotes, serve, QUOTE.replace("bad weight", "no way"))
    assert (run.status, "sides with nobody" in run.text) == (1, True), run.text


@pytest.mark.slow
def test_a_dry_run_needs_no_oracle(quotes):
    quotes.write("quotes.py", QUOTE + "UNUSED = 1")
    run = quotes.harness("probe", "cassettes", "--dry-run")
    assert "does not make them equivalent (2):" in run.text
    assert (run.status, "bits for" in run.text, '{"grams":2001}' in run.text) == (0, True, True), (
        run.text
    )


@pytest.mark.long
def test_a_bug_that_the_public_examples_miss_is_found_with_its_line(caja, caja_oracle):
    shutil.copytree(
        ROOT / "replica", caja.path / "replica", ignore=shutil.ignore_patterns("__pycache__")
    )
    ledger = caja.read("replica/ledger.py")
    caja.write(
        "replica/ledger.py", ledger.replace("STRIKES_TO_LOCK = 3", "STRIKES_TO_LOCK = 4").encode()
    )
    # The other files only make this slower; benchmarks/probe.py takes them all.
    others = [
        f"replica/{path.name}"
        for path in (ROOT / "replica").glob("*.py")
        if path.name != "ledger.py"
    ]
    caja.write("cassettes/harness.toml", f"strength_exclude = {others}")
    oracle = caja_oracle("v2")
    run = caja.harness(
        "probe",
        "cassettes/v2/public-examples",
        "--upstream",
        oracle,
        "--budget",
        "500",
        "--out",
        "probes",
    )
    line = ledger.splitlines().index("STRIKES_TO_LOCK = 3") + 1
    assert run.status == 1, run.text
    assert f"Likely fix, replica/ledger.py:{line} (4 made 3)" in run.text
    assert "+STRIKES_TO_LOCK = 3" in run.text


SCREENING = """
    from pathlib import Path
    from harness.storage.entries import load_all
    from harness.storage.settings import SettingsFinder
    from harness.jobs.corpus import Corpus
    from harness.jobs.strength import questions
    from harness.jobs.strength.score import MutantScorer

    entries = load_all([Path("cassettes").absolute()], SettingsFinder())
    scorer = MutantScorer(entries)
    survivors = scorer.score()[1]
    for questions._STEPS_FOR_ALL in (0, 10**6):
        pool = questions.QuestionPool(Corpus(entries, entries[0].settings), scorer.program)
        pool.search(survivors, 1)
        print(sorted({(r.start, r.text) for each in pool.questions for r in each.dissent}))
"""


@pytest.mark.long
def test_screening_in_groups_tells_the_same_rivals_apart(quotes):
    run = quotes.finish(quotes.start(sys.executable, quotes.write("screen.py", SCREENING)))
    in_groups, one_by_one = run.text.splitlines()
    assert (in_groups, "2001" in in_groups) == (one_by_one, True)
