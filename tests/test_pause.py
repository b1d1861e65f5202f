"""A service that shows a write late is given the pause that its recorded client made."""

import json
import time
import tomllib

import pytest
import requests

from tests.support.wire import reply

JSON = [("Content-Type", "application/json")]


def index(delay, name="figs"):
    """Return a search index that shows a document `delay` seconds after it was added."""
    added = []

    def respond(request):
        if request.startswith(b"POST"):
            added[:] = [time.monotonic()] * request.startswith(b"POST /documents")
        is_ready = added and time.monotonic() >= added[0] + delay
        hits = [name] if is_ready and request.startswith(b"GET /search") else []
        return reply(json.dumps({"hits": hits}).encode(), headers=JSON)

    return respond


def record(project, url, *between):
    proxy = project.recorder(url, "--reset", "POST /reset")
    requests.post(f"{proxy.url}/reset")
    requests.get(f"{proxy.url}/status")
    requests.post(f"{proxy.url}/documents")
    time.sleep(0.8)
    for path in between:
        requests.get(proxy.url + path)
    requests.get(f"{proxy.url}/search")
    proxy.end()


def pauses(project):
    return tomllib.loads(project.read("cassettes/harness.toml")).get("pause", {})


@pytest.mark.slow
def test_a_pause_is_learnt_and_a_wrong_or_slower_replica_still_fails(project, raw):
    record(project, url := raw(index(0.5)).url)
    run = project.gate(f"--replica={url}")
    assert (run.status, "The recorded client waited" in run.text) == (1, True), run.text
    learnt = project.harness("learn", "cassettes", "--upstream", url)
    assert (learnt.status, "to show a write" in learnt.text) == (0, True), learnt.text
    assert [rule["route"] for rule in pauses(project).values()] == ["GET /search"]
    replicas = index(0.5), index(0), index(0.5, "plums"), index(30)
    runs = [project.gate(f"--replica={raw(x).url}") for x in replicas]
    assert [run.status for run in runs] == [0, 0, 1, 1]
    assert "The recorded client waited" not in runs[2].text


@pytest.mark.slow
@pytest.mark.parametrize(("name", "status"), [("figs", 0), ("plums", 1)])
def test_a_pause_that_is_needless_or_does_not_help_is_not_learnt(project, raw, name, status):
    record(project, raw(index(0)).url)
    learnt = project.harness("learn", "cassettes", "--upstream", raw(index(0, name)).url)
    assert (learnt.status, pauses(project)) == (status, {}), learnt.text
    assert "The client slept before `GET /search`" in learnt.text


@pytest.mark.slow
def test_a_pause_is_learnt_across_an_unrelated_request(project, raw):
    record(project, url := raw(index(0.5)).url, "/status")
    assert project.harness("learn", "cassettes", "--upstream", url).status == 0
    assert [rule["route"] for rule in pauses(project).values()] == ["GET /search"]


def polled(project):
    settings = project.read("cassettes/harness.toml")
    project.write(
        "cassettes/harness.toml", f'{settings}\n[poll.search]\nroute = "GET /search"\nwithin = 1'
    )


@pytest.mark.slow
def test_a_polled_read_that_must_stay_empty_is_not_judged_before_the_job_could_end(project, raw):
    record(project, url := raw(index(30)).url)
    polled(project)
    assert [project.gate(f"--replica={x}").status for x in (url, raw(index(0.3)).url)] == [0, 1]


@pytest.mark.slow
def test_explore_says_that_it_does_not_wait_for_a_polled_answer(project, raw):
    record(project, url := raw(index(0.5)).url)
    polled(project)
    sides = "--upstream", url, "--replica", raw(index(0.5)).url
    run = project.harness("explore", "cassettes", *sides, "--budget", 30, "--out", "found")
    assert "Not explored: GET /search: what it answers at the end of polling." in run.text
    assert "already show" not in run.text
