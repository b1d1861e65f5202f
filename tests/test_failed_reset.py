"""After a failed reset, nothing is recorded as if it had worked."""

import pytest
import requests

from tests.support.wire import reply, target_of


def targets(project):
    return [[step.request.target for step in each.exchanges] for each in project.load()]


@pytest.mark.parametrize("failure", [reply(status=500), None])
def test_nothing_is_recorded_until_a_reset_request_succeeds(project, raw, failure):
    resets = iter([reply(), failure, reply()])
    oracle = raw(lambda request: next(resets) if target_of(request) == "/reset" else reply())
    proxy = project.recorder(oracle.url, "--reset", "POST /reset")
    for path in ("/reset", "/a", "/reset", "/dirty", "/reset", "/b"):
        requests.post(proxy.url + path)
    run = proxy.end()
    assert (run.status, targets(project)) == (2, [["/a"], ["/b"]])
    assert "1 exchange after a failed reset" in run.text


def test_a_refused_reset_is_a_step_only_within_a_scenario(project, raw):
    oracle = raw(lambda request: reply(status=401 if b"?refuse" in request else 200))
    proxy = project.recorder(oracle.url, "--reset", "POST /reset")
    for path in ("/reset?refuse", "/dirty", "/reset", "/a", "/reset?refuse", "/b"):
        requests.post(proxy.url + path)
    assert (proxy.end().status, targets(project)) == (2, [["/a", "/reset?refuse", "/b"]])


def test_a_reset_command_that_failed_is_run_again(project, raw):
    project.write(
        "cassettes/harness.toml", 'reset = { command = "test ! -e broken && echo >> ok" }'
    )
    proxy = project.recorder(raw(lambda _: reply()).url)

    def post(scenario):
        return requests.post(proxy.url, headers={"X-Harness-Scenario": scenario}).status_code

    statuses = [post("a")]
    broken = project.write("broken", "")
    statuses += [post("b"), post("b")]
    broken.unlink()
    assert ([*statuses, post("b")], project.read("ok")) == ([200, 502, 502, 200], "\n\n")
    assert (proxy.end().status, targets(project)) == (0, [["/"], ["/"]])
