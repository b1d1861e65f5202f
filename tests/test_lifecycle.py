"""Replicas that misbehave, and gates that are interrupted."""

import itertools
import signal
import time

import pytest

from tests.support.project import PYTEST, exchange, is_running, wait_until
from tests.support.wire import reply

APP = """
import os, subprocess, sys, time
child = subprocess.Popen(["sleep", "100"])
with open("pids", "a") as file:
    print(os.getpid(), os.getppid(), child.pid, file=file)

def app(environ, start):
    if environ["PATH_INFO"] == "/die":
        print("last words", file=sys.stderr)
        os._exit(1)
    if environ["PATH_INFO"] == "/hang":
        open("hanging", "w").close()
        time.sleep(100)
    start("403 No" if environ["PATH_INFO"] == "/reset" else "200 OK", [])
    return [b"ok"]
"""


@pytest.fixture
def flaky(project):
    project.write("svc.py", APP)
    project.write(
        "pyproject.toml", '[tool.harness]\napp = "svc:app"\ntimeout = 1\nstart_timeout = 30'
    )
    return project


def assert_all_gone(project):
    pids = project.read("pids").split()
    assert pids
    wait_until(lambda: not any(map(is_running, pids)))


@pytest.mark.slow
@pytest.mark.parametrize(("path", "kind"), [("/die", "died"), ("/hang", "timeout")])
def test_the_next_scenario_gets_a_fresh_replica(flaky, path, kind):
    flaky.cassette("cassettes/a.yaml", exchange(), exchange(f"GET {path}"))
    flaky.cassette("cassettes/b.yaml", exchange())
    run = flaky.gate()
    assert "1 failed, 1 passed" in run.text
    assert f"step 2 of 2: GET {path}\nERROR ({kind})" in run.text
    assert ("| last words" in run.text) == (kind == "died")
    assert flaky.report()["summary"]["causes"] == 0
    assert_all_gone(flaky)


def test_a_refused_reset_is_an_error(flaky):
    flaky.cassette("cassettes/a.yaml", exchange())
    flaky.write("cassettes/harness.toml", 'reset = "POST /reset"')
    assert "refused the reset: `POST /reset` got 403" in flaky.gate().text


@pytest.mark.slow
@pytest.mark.parametrize(
    ("flag", "said"),
    [
        ("--replica=broken:app", "| ZeroDivisionError"),
        ("--replica-command=echo no luck; exit 7 # {port}", "exited with status 7"),
        ("--replica-command=sleep 100 # {port}", "was not ready within 1 s"),
    ],
)
def test_a_replica_that_will_not_start_leaves_a_report(project, flag, said):
    project.write("broken.py", "1 / 0")
    project.write("cassettes/harness.toml", f"start_timeout = {1 if 'sleep' in flag else 30}")
    project.cassette("cassettes/a.yaml", exchange())
    run = project.gate(flag)
    assert run.status == 1
    assert said in run.text
    assert "could not be run" in project.read("reports/index.html")


def test_an_answer_that_drips_for_ever_is_cut_off(project, raw):
    def drip():
        yield b"HTTP/1.1 200 OK\r\n\r\n"
        for _ in itertools.repeat(None, 2000):
            time.sleep(0.02)
            yield b"."

    server = raw(lambda request: drip() if b"/drip" in request else reply())
    project.write("cassettes/harness.toml", "timeout = 0.5")
    project.cassette("cassettes/a.yaml", exchange("GET /drip"))
    assert (
        "no whole answer within the timeout of 0.5 s"
        in project.gate(f"--replica={server.url}").text
    )


@pytest.mark.slow
@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_an_interrupted_gate_leaves_no_process_and_no_stale_pass(flaky, number):
    flaky.write("cassettes/harness.toml", "timeout = 60")
    flaky.write("reports/report.json", '{"passed": true}')
    flaky.cassette("cassettes/a.yaml", exchange())
    flaky.cassette("cassettes/b.yaml", exchange("GET /hang"))
    process = flaky.start(*PYTEST, "--oracle=cassettes")
    wait_until((flaky.path / "hanging").exists)
    assert flaky.finish(process, number).status != 0
    assert_all_gone(flaky)
    if number == signal.SIGKILL:
        assert not (flaky.path / "reports/report.json").exists()
    else:
        assert (flaky.report()["passed"], flaky.report()["summary"]["exchanges"]) == (False, 1)


def test_there_is_one_process_for_each_distinct_settings(flaky):
    for folder, mode in zip("abc", "121", strict=True):
        flaky.write(f"cassettes/{folder}/harness.toml", f'env = {{ MODE = "{mode}" }}')
        flaky.cassette(f"cassettes/{folder}/x.yaml", exchange())
    assert flaky.gate().status == 0
    assert len(flaky.read("pids").splitlines()) == 2


def test_the_gate_waits_until_the_health_request_succeeds(project, raw):
    statuses = itertools.chain([503, 503], itertools.repeat(200))
    server = raw(lambda _: reply(b"ok", next(statuses)))
    project.write("cassettes/harness.toml", f'url = "{server.url}"\nhealth = "GET /ready"')
    project.cassette("cassettes/a.yaml", exchange())
    assert project.gate().status == 0
    assert [b"/ready" in request for request in server.requests[:4]] == [True, True, True, False]
