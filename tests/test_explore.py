import json
import random
import re
import signal
import time
from dataclasses import replace

import pytest
import requests

from benchmarks.standins import shop
from harness.engine.results import check
from harness.jobs.corpus import Corpus
from harness.jobs.explore.symptoms import StepDifferences
from harness.jobs.explore.trials import TrialRunner
from harness.model.differences import Difference, DifferenceKind, Value
from harness.model.hooks import Hooks
from harness.model.reset import Reset
from harness.model.settings import Settings
from harness.search.grammar import Grammar
from harness.search.steps import StepTemplate, observe
from harness.search.value_picker import ValuePicker
from harness.search.vocabulary import Vocabulary
from harness.services.oracle import Oracle
from harness.services.service import Service
from harness.storage import cassettes
from harness.storage.entries import load_all
from harness.storage.settings import SettingsFinder
from tests.support.project import HARNESS, ROOT, exchange, wait_until
from tests.support.wire import reply, talk

SHOP = "benchmarks.standins.shop:create_app()"


@pytest.fixture
def store(project, serve):
    return recorded(project, serve, shop.RECORDED)


def recorded(project, serve, calls):
    project.write("shop.py", "from benchmarks.standins.shop import create_app")
    (project.path / "benchmarks").symlink_to(ROOT / "benchmarks")
    project.write("cassettes/harness.toml", 'app = "shop:create_app()"\nreset = "POST /reset"')
    project.url = serve(SHOP)
    proxy = project.recorder(project.url)
    for method, path, body in calls:
        requests.request(method, proxy.url + path, json=body)
    proxy.end()
    return project


def arguments(oracle, budget, out="found"):
    return [
        "explore",
        "cassettes",
        "--upstream",
        oracle,
        "--budget",
        budget,
        "--seed",
        "1",
        "--out",
        out,
    ]


@pytest.mark.slow
def test_differences_are_found_shrunk_and_the_same_each_time(store, serve):
    oracle = serve(SHOP, HIDDEN="cancel-twice,duplicate-name")
    run = store.harness(*arguments(oracle, 300), PYTHONHASHSEED="1")
    assert run.status == 1, run.text
    assert "changes the oracle's data" in run.text
    found = store.load("found")
    assert sorted(len(cassette.exchanges) for cassette in found) == [2, 4]
    assert store.pytest("--oracle=found", f"--replica={oracle}").status == 0
    assert "2 failed" in store.pytest("--oracle=found").text
    settings = Settings(url=store.url, reset=Reset.parse("POST /reset"))
    original, replica = Service(replace(settings, url=oracle)), Service(settings)
    for cassette in found:
        for at in range(len(cassette.exchanges)):
            with original.scenario(settings):
                rest = cassette.exchanges[:at] + cassette.exchanges[at + 1 :]
                fewer = tuple(replace(x, answer=original.send(x.request, 5)) for x in rest)
            assert (
                check(replace(cassette, exchanges=fewer), settings, {}, replica)["mismatches"] == []
            )
    store.harness(*arguments(oracle, 300, "again"), PYTHONHASHSEED="2")
    assert [[x.request for x in c.exchanges] for c in store.load("again")] == [
        [x.request for x in c.exchanges] for c in found
    ]


@pytest.mark.slow
def test_an_operation_that_was_only_ever_refused_is_explored_too(project, serve):
    calls = [shop.RECORDED[0], shop.RECORDED[4], ("POST", "/orders/987/cancel", None)]
    store = recorded(project, serve, calls)
    assert store.load("cassettes")[0].exchanges[-1].answer.status == 404
    run = store.harness(*arguments(serve(SHOP, HIDDEN="cancel-twice"), 130))
    assert run.status == 1, run.text
    (found,) = store.load("found")
    assert [x.answer.status for x in found.exchanges] == [201, 201, 200, 410]


@pytest.mark.long
def test_an_equal_oracle_gives_nothing_and_what_is_forbidden_is_never_sent(caja, caja_oracle, raw):
    real = caja_oracle("v2")
    spy = raw(
        lambda request: [talk(real, request.replace(b"\r\n", b"\r\nConnection: close\r\n", 1))]
    )
    run = caja.harness(
        "explore", "cassettes/v2", "--upstream", spy.url, "--budget", "150", "--out", "found"
    )
    assert (run.status, "Found 0 new differences" in run.text) == (0, True), run.text
    assert 100 < len(spy.requests) <= 150
    assert not [
        request
        for request in spy.requests
        if b"HALT;1;" in request.upper() or b"export-docs" in request
    ]
    assert (
        sum(
            b"E202" in talk(real, r.replace(b"\r\n", b"\r\nConnection: close\r\n", 1))
            for r in spy.requests
        )
        < 15
    )


@pytest.mark.slow
def test_findings_are_kept_after_ctrl_c(store, serve):
    process = store.start(*HARNESS, *arguments(serve(SHOP, HIDDEN="all"), 100_000))
    wait_until(lambda: list(store.path.glob("found/*.yaml")), 60)
    run = store.finish(process, signal.SIGINT)
    assert (run.status, "Interrupted" in run.text) == (1, True)
    assert all(cassettes.load(path).exchanges for path in store.path.glob("found/*.yaml"))


def test_it_needs_a_reset_or_the_flag(store, raw, serve):
    store.write("cassettes/harness.toml", 'app = "shop:create_app()"')
    oracle = raw(lambda _: reply())
    run = store.harness(*arguments(oracle.url, 30))
    assert (run.status, "--no-reset" in run.text, oracle.requests) == (2, True, [])
    assert store.harness(*arguments(serve(SHOP), 20), "--no-reset").status == 0


def test_a_text_that_is_varied_again_and_again_stays_small():
    grammar, key = Grammar(Hooks()), ("body", "name")
    picker = ValuePicker(Vocabulary(grammar, []), random.Random(1), ())
    sent, lengths = exchange("POST /", body=b'{"name": "word"}'), []
    step = observe(grammar, StepTemplate(sent), sent)
    for _ in range(600):
        step = replace(step, values={key: picker.instead_of(step.values[key])})
        lengths.append(len(step.values[key]))
    assert 100 < max(lengths) < 20_000


def test_one_scenario_shows_a_refusal_and_the_difference_after_it(store, serve, monkeypatch):
    monkeypatch.chdir(store.path)
    (entry,) = load_all([store.path / "cassettes"], SettingsFinder({"url": store.url}))
    corpus, first = Corpus([entry], entry.settings), entry.cassette.exchanges[0]
    bodies = ({"price": 200_000}, {}, {"name": "n" * 50})
    sent = (json.dumps(json.loads(first.request.body) | body).encode() for body in bodies)
    templates = [
        StepTemplate(replace(first, request=replace(first.request, body=body))) for body in sent
    ]
    url = serve(SHOP, HIDDEN="price-ceiling,long-name")
    with Oracle(url, entry.settings, 10) as oracle, Service(entry.settings) as replica:
        runner = TrialRunner(corpus, oracle, replica)
        trial = runner.run(templates, lambda _: False, passable=lambda _: True)
        assert oracle.spent == 4
    found = [[step.template.id for step in each.steps] for each in trial.up_to_each_difference()]
    assert found == [[templates[0].id], [templates[1].id, templates[2].id]]


@pytest.mark.parametrize(
    ("expected", "actual", "gap"),
    [('"1.05"', '"1.00"', "0.05"), ("NaN", "1", "0"), ("a", "b", "0"), ("9e999999", "1", "0")],
)
def test_a_wrong_number_is_known_again_by_how_far_it_is_off(expected, actual, gap):
    seen = Difference(
        DifferenceKind.VALUE, "total", Value("string", expected), Value("string", actual)
    )
    assert str(StepDifferences({"total": seen}, True).gap("total")) == gap


def test_stray_bytes_from_the_replica_do_not_end_the_search(project, raw):
    def careless(request):
        yield reply(headers=[("Connection", "keep-alive")])
        if not request.startswith(b"POST /reset"):
            time.sleep(0.002)
            yield b"stray"

    project.write("cassettes/harness.toml", 'reset = "POST /reset"')
    project.cassette("cassettes/a.yaml", exchange())
    sides = "--upstream", raw(lambda _: reply()).url, "--replica", raw(careless).url
    run = project.harness("explore", "cassettes", *sides, "--out", "found", "--budget", 30)
    assert re.search(r"Found \d+ new diff", run.text), run.text


def _unguarded(project, raw, recorded_answer=b"{}"):
    """Start an oracle that wants a token on each of its routes, and a replica that never does."""
    token = (("Authorization", "Bearer ${TOKEN}"),)
    lines = (f"GET /{name}" for name in ("figs", "plums", "pears", "limes", "dates", "nuts"))
    asked = (exchange(line, recorded_answer, sent=token, secrets=("TOKEN",)) for line in lines)
    project.write("cassettes/harness.toml", 'reset = "POST /reset"')
    project.cassette("cassettes/a.yaml", *asked)

    def guarded(request):
        is_let_in = request.startswith(b"POST /reset") or b"Bearer open-sesame\r" in request
        return reply(b"{}") if is_let_in else reply(b'{"error": "who?"}', 401)

    flags = *arguments(raw(guarded).url, 16), f"--replica={raw(lambda _: reply(b'{}')).url}"
    return project.harness(*flags, TOKEN="open-sesame")


def test_a_budget_that_runs_out_while_confirming_still_reports_the_findings(project, raw):
    run = _unguarded(project, raw)
    assert (run.status, "in 1 scenario." in run.text) == (1, True), run.text
    unconfirmed = re.findall(r"Not saved: .*\(at GET /\w+\). It was seen once", run.text)
    assert unconfirmed and len(unconfirmed) + len(project.load("found")) == 6, run.text


def test_a_difference_is_named_though_the_budget_ends_before_its_field_is_found(project, raw):
    note = dict.fromkeys(("title", "place", "owner", "colour", "shelf", "remark"), "Figs")
    body, sent = json.dumps(note).encode(), [("Content-Type", "application/json")]
    project.write("cassettes/harness.toml", 'reset = "POST /reset"')
    project.cassette("cassettes/a.yaml", exchange("POST /notes", b"plain", body=body, sent=sent))
    oracle = raw(lambda request: reply(b"plain" if request.isascii() else b"accented"))
    replica = raw(lambda _: reply(b"plain"))
    run = project.harness(*arguments(oracle.url, 14), f"--replica={replica.url}")
    assert run.status == 2, run.text
    assert re.search(r"Not saved: .*\(at POST /notes .*It was seen once", run.text), run.text


def test_a_difference_that_the_cassettes_show_is_named(project, raw):
    run = _unguarded(project, raw, b'{"id": 1}')
    assert "already show 1 difference, not saved again.\n   `id` is missing" in run.text, run.text
