"""What `learn` writes: the right service passes, and each wrong one fails by name."""

import contextlib
import logging
import shutil
import threading
import time
import tomllib
from dataclasses import replace
from types import SimpleNamespace

import pytest
import requests
import vcr
from werkzeug.serving import make_server

from harness.engine.results import check
from harness.formats.times import DAY
from harness.rules import measure
from harness.services.service import Service
from harness.storage import cassette_paths, cassettes
from harness.storage.entries import load_all
from harness.storage.settings import SettingsFinder
from tests.support import varying
from tests.support.project import Project, exchange
from tests.support.wire import reply

logging.getLogger("werkzeug").setLevel(logging.ERROR)
YEAR = 365 * DAY
FAULTS = {
    "1970": "`made`",
    "zone": "`made`",
    "precision": "`made`",
    "made again": "`orders[*].made`",
    "due": "`due`",
    "life": "`access.claims.exp`",
    "role": '`access.claims.role` is `"admin"`',
    "expired": "`Set-Cookie`",
    "short session": "32 hex characters",
    "tier": "the same value as when",
    "signature": "`signature`",
    "one id": "again",
    "prefix": "`id`",
    "other id": "`note`",
    "revision": "`rev` is `100`, the oracle sends `101`",
    "steady item": "`rows[*].value` is `9.5`",
    "code": "`code`",
    "unit": "took",
    "reversed": "price",
    "tenant": "`data.value`",
    "result": "42",
}


@contextlib.contextmanager
def serving(**options):
    server = make_server("127.0.0.1", 0, varying.create_app(**options), threaded=True)
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    yield f"http://127.0.0.1:{server.port}"
    server.shutdown()
    server.server_close()


@pytest.fixture(scope="module")
def learnt(tmp_path_factory):
    """Recorded a year ago, and learnt today."""
    folder = tmp_path_factory.mktemp("learnt")
    state = {"HARNESS_STATE": str(folder / ".state")}
    with Project(folder) as project:
        with serving(behind=YEAR) as url:
            proxy = project.recorder(url, "--reset", "POST /reset", **state)
            varying.use(proxy.url, requests.Session())
            proxy.end()
        (path,) = cassette_paths.find([folder / "cassettes"])
        today = cassettes.load(path)
        then = tuple(replace(each, at=each.at - YEAR) for each in today.exchanges)
        cassettes.save(path, replace(today, exchanges=then))
        shutil.copytree(folder / "cassettes", folder / "unlearnt")
        with serving() as url:
            project.said = project.harness("learn", "cassettes", "--upstream", url, **state)
        assert project.said.status == 0, project.said.text
        yield project


def titles(project, fault):
    with serving(fault=fault) as url, contextlib.chdir(project.path):
        (entry,) = load_all([project.path / "cassettes"], SettingsFinder({"url": url}))
        with Service(entry.settings) as service:
            result = check(entry.cassette, entry.settings, {}, service)
    assert result["error"] is None
    return [each["title"] for miss in result["mismatches"] for each in miss["differences"]]


@pytest.mark.parametrize("fault", ["", "slow"])
def test_the_right_service_passes_a_year_later_and_on_a_slower_machine(learnt, fault):
    assert titles(learnt, fault) == []


@pytest.mark.slow
def test_each_wrong_service_fails_by_name(learnt):
    found = {fault: "\n".join(titles(learnt, fault)) for fault in FAULTS}
    assert {fault: text for fault, text in found.items() if FAULTS[fault] not in text} == {}


@pytest.mark.slow
def test_the_rules_are_the_same_each_time_and_hold_no_accident(learnt):
    rules = learnt.read("cassettes/harness.toml")
    with serving() as url:
        again = learnt.harness("learn", "cassettes", "--upstream", url)
        learnt.harness("learn", "unlearnt", "--upstream", url)
    assert (again.status, "No new rule" in again.text) == (0, True), again.text
    assert learnt.read("unlearnt/harness.toml").replace("unlearnt/", "cassettes/") == rules
    assert time.strftime("%Y") not in rules
    assert "Left unguarded:" in learnt.said.text
    assert "may come in any order" in learnt.said.text


def test_the_rules_are_of_the_kinds_that_the_service_calls_for(learnt):
    assert {"measure", "issued", "poll"} <= tomllib.loads(
        learnt.read("cassettes/harness.toml")
    ).keys()


def test_vcrpy_still_plays_what_we_record(learnt):
    (path,) = cassette_paths.find([learnt.path / "cassettes"])
    with vcr.use_cassette(path, record_mode="none"):
        origin = cassettes.load(path).exchanges[0].origin
        assert requests.get(f"{origin}/result").text == "41"


@pytest.mark.slow
def test_an_old_rule_is_tightened_only_when_asked(project, raw):
    def clock(shift):
        return raw(lambda _: reply(b'{"at":%d}' % (time.time() + 60 + shift))).url

    project.cassette("cassettes/a.yaml", exchange(answer=b'{"at":1700000000}'))
    old = '# Mine.\n[noise.at]\njson = "$.at"\nshape = "timestamp"\n'
    project.write("cassettes/harness.toml", old)
    told = project.harness("learn", "cassettes", "--upstream", clock(0)).text
    assert "Could tighten [noise.at]: the time of a request plus 1 minute." in told
    assert project.read("cassettes/harness.toml") == old
    assert project.gate(f"--replica={clock(3600)}").status == 0
    assert project.harness("learn", "cassettes", "--upstream", clock(0), "--tighten").status == 0
    assert "[noise" not in project.read("cassettes/harness.toml")
    assert [project.gate(f"--replica={clock(shift)}").status for shift in (0, 3600)] == [0, 1]


def test_two_generations_are_compared_by_the_same_rules(learnt):
    def generation(folder, **options):
        with serving(**options) as url:
            learnt.harness("drift", "cassettes", "--upstream", url, "--save", folder, "--no-bisect")
        return learnt.harness("diff", "cassettes", folder)

    changed = generation("changed", fault="life")
    assert "`access.claims.exp`" in changed.text
    assert learnt.report()["summary"]["causes"] == 1, changed.text


@pytest.mark.parametrize(
    ("seen", "whole"), [(["1.2345", "2.34", "7.891"], False), (["1.2", "2.34", "7.8"], None)]
)
def test_one_value_that_is_short_by_chance_does_not_change_a_measure(seen, whole):
    field = SimpleNamespace(name="took")
    samples = [SimpleNamespace(recorded=seen[0], live=each, field=field) for each in seen[1:]]
    assert measure.infer(samples).options.whole is whole
