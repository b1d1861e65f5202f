"""`harness race`, and the gate on what it saved."""

import re

import pytest

APP = "counter:create_app()"
THREADED = "gunicorn --threads 4 -b 127.0.0.1:{port} 'counter:create_app()'"


def race(project, *flags, replica=APP, **env):
    flags = "--replica", replica, "--out", "found", "--seconds", 1, "--seed", 1, *flags
    return project.harness("race", "cassettes", *flags, **env)


@pytest.mark.slow
def test_a_lost_update_fails_the_gate_until_it_is_mended(counted):
    run = race(counted, FAULT="no lock")
    assert run.status == 1, run.text
    assert "`POST /add` twice at once: `total` is `2`, a serial order gives `4`" in run.text
    assert all(words in run.text for words in ("together, in ", "A then B:", "B then A:"))
    assert re.search(r'A -> 200 …-+","by":"\w+","total":2}', run.text), run.text
    assert "token-of" not in run.text + counted.text_of("found")
    gate = "--oracle=found", f"--replica={APP}"
    failed, mended = counted.pytest(*gate, FAULT="no lock"), counted.pytest(*gate)
    assert (failed.status, mended.status) == (1, 0), failed.text + mended.text
    assert "saved race failed" in failed.text

    file = next(counted.path.glob("found/*.race"))
    file.write_text(file.read_text().replace("rounds: ", "rounds: -"))
    assert "`race` is not as it was saved" in counted.pytest(*gate).text


@pytest.mark.slow
@pytest.mark.parametrize(("fault", "status"), [("", 0), ("refuses", 0), ("refuses, dirty", 1)])
def test_a_refusal_is_allowed_only_if_it_changed_nothing(counted, fault, status):
    run = race(counted, FAULT=fault)
    assert run.status == status, run.text


@pytest.mark.slow
@pytest.mark.parametrize(("fault", "status"), [("no lock", 0), ("", 1)])
def test_a_race_that_the_oracle_has_too_is_listed_apart(counted, serve, fault, status):
    oracle = serve(command=THREADED, root=counted.path, FAULT=fault)
    run = race(counted, "--upstream", oracle, FAULT="no lock")
    assert (run.status, "The oracle has it too" in run.text) == (status, not status), run.text


def test_a_server_that_takes_one_request_at_a_time_is_not_tested(counted, serve):
    single = serve(command=THREADED.replace("--threads 4", ""), root=counted.path, FAULT="no lock")
    run = race(counted, replica=single)
    assert (run.status, "nothing was tested" in run.text) == (2, True), run.text


def test_noise_without_a_rule_is_no_race(counted):
    settings = counted.read("cassettes/harness.toml").partition("[noise")[0]
    counted.write("cassettes/harness.toml", settings)
    run = race(counted)
    assert (run.status, "harness learn" in run.text) == (2, True), run.text


@pytest.mark.slow
@pytest.mark.parametrize(("fault", "status"), [("trims", 0), ("trims, no lock", 1)])
def test_times_of_several_lengths_are_no_race(counted, fault, status):
    clock = '\n[clock.at]\nheader = "X-At"\noffset = 0\n'
    counted.write("cassettes/harness.toml", counted.read("cassettes/harness.toml") + clock)
    run = race(counted, FAULT=fault)
    assert (run.status, "`total` is" in run.text) == (status, bool(status)), run.text


@pytest.mark.slow
def test_a_race_behind_a_login_is_shown_without_its_secrets(form_site):
    run = race(form_site[0], replica="tests.support.forms:create_app()")
    assert (run.status, "`POST /notes` twice at once" in run.text) == (1, True), run.text
    assert not re.search("[0-9a-f]{32}", run.text + form_site[0].text_of("found"))


@pytest.mark.parametrize("command", ["race", "explore"])
def test_a_search_with_a_refused_secret_is_no_pass(counted, serve, command):
    counted.write("secrets.env", counted.read("secrets.env").replace("of-bob", "of-nobody"))
    flags = ["--seconds", 1]
    if command == "explore":
        flags = ["--upstream", serve(APP, root=counted.path), "--budget", 20]
    run = counted.harness(command, "cassettes", "--replica", APP, "--out", "found", *flags)
    assert (run.status, "all that needs AUTH_TOKEN_2. " in run.text) == (2, True), run.text
