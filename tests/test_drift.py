import difflib
import itertools

import pytest

from tests.support.project import exchange
from tests.support.wire import free_port, reply, target_of

CHANGES = (
    "`saldo` is a string, it was a number",
    "the status is 423, it was 409",
    "the status is 422 (`E506",
)


@pytest.mark.slow
def test_the_incident(caja, caja_oracle):
    frozen, v2 = caja.text_of("cassettes/v1"), caja_oracle("v2")
    assert caja.harness("drift", "cassettes/v1", "--upstream", caja_oracle("v1")).status == 0
    canary = caja.harness("drift", "cassettes/v1", "--upstream", v2, "--budget", "100")
    whole = caja.harness(
        "drift", "cassettes/v1", "--upstream", v2, "--save", "next", "--save-env", "CAJA_VERSION=v2"
    )
    for run in (canary, whole):
        assert run.status == 1
        assert all(change in run.text for change in CHANGES), run.text
        assert "Did not change: POST /msg ALTA" in run.text
    assert "the new limit is 50000." in whole.text
    assert "Left out:" in canary.text
    assert int(canary.text.split("Sent ")[1].split()[0]) <= 100
    assert caja.text_of("cassettes/v1") == frozen
    assert caja.pytest("--oracle=next", "--oracle=cassettes/v1").status == 0
    assert caja.pytest("--oracle=next", "--replica-env=CAJA_VERSION=v1").status == 1
    same, changed = "Jjat00/nesting-limit.yaml", "Jjat00/deposit-eleven-digits.yaml"
    assert caja.read(f"next/{same}") == caja.read(f"cassettes/v1/{same}")
    diff = difflib.ndiff(
        *(caja.read(f"{folder}/{changed}").splitlines() for folder in ("cassettes/v1", "next"))
    )
    assert [line[1:].strip() for line in diff if line[0] == "+"] == [
        "changes: harness drift",
        """string: '{"cuenta_id":"AC-0001","saldo":"0.00"}'""",
        "fidelity: bytes",
    ]
    offline = caja.harness("diff", "cassettes/v1", "next")
    assert (offline.status, all(change in offline.text for change in CHANGES)) == (1, True)
    assert caja.harness("diff", "next", "next").status == 0
    assert (
        "overlaps the frozen"
        in caja.harness("drift", "cassettes/v1", "--upstream", v2, "--save", "cassettes/v1/x").text
    )


@pytest.fixture
def three(project):
    for name in "abc":
        project.cassette(
            f"cassettes/{name}.yaml",
            *[exchange(f"GET /{name}", sent=[("Authorization", "Bearer x")])] * 2,
        )
    project.drift = lambda url, *flags: project.harness(
        "drift", "cassettes", "--upstream", url, *flags
    )
    return project


def test_a_flaky_oracle_is_not_a_changed_one(three, raw):
    count = itertools.count()
    run = three.drift(
        raw(lambda _: reply(b"oops", 500) if next(count) == 2 else reply()).url, "--save", "next"
    )
    assert (run.status, "the oracle is flaky" in run.text, three.report()["causes"]) == (
        2,
        True,
        [],
    )
    assert sorted(path.name for path in three.path.glob("next/*.yaml")) == ["a.yaml", "c.yaml"]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("answer", "said"),
    [
        (reply(b"", 429, [("Retry-After", "0")]), "throttled"),
        (reply(b"", 429, [("Retry-After", "3600")]), "throttled"),
        (reply(b"", 401), "refuses the token"),
        (reply(b"", 502), "unreachable"),
        (None, "unreachable"),
    ],
)
def test_an_outage_midway_is_never_drift(three, raw, answer, said):
    run = three.drift(raw(lambda request: reply() if target_of(request) == "/a" else answer).url)
    assert (run.status, said in run.text, "1 of 3 scenarios" in run.text) == (2, True, True), (
        run.text
    )
    assert (three.report()["causes"], three.report()["passed"]) == ([], False)


def test_an_oracle_that_is_not_there(three):
    assert three.drift(f"http://127.0.0.1:{free_port()}").status == 2


def test_a_run_that_the_daily_budget_ends_is_resumed(three, raw):
    oracle = raw(lambda request: reply(b"new") if target_of(request) == "/a" else reply())
    first = three.drift(oracle.url, "--daily", "7", "--save", "next")
    assert (first.status, "daily budget of 7" in first.text, len(oracle.requests)) == (2, True, 7)
    second = three.drift(oracle.url, "--daily", "0", "--save", "next")
    assert (second.status, "GET /a" in second.text, len(oracle.requests)) == (1, True, 9)
    assert three.pytest("--oracle=next", f"--replica={oracle.url}").status == 0


def test_a_budget_is_never_exceeded_and_an_empty_run_does_not_pass(three, raw):
    oracle = raw(lambda _: reply())
    assert three.drift(oracle.url, "--budget", "0").status == 2
    run = three.drift(oracle.url, "--budget", "2")
    assert (run.status, "Left out: 4 exchanges" in run.text, len(oracle.requests)) == (0, True, 2)


def test_an_error_that_comes_twice_by_chance_is_still_flaky(three, raw):
    count = itertools.count()
    run = three.drift(raw(lambda _: reply(b"oops", 500) if next(count) in (0, 1) else reply()).url)
    assert (run.status, three.report()["causes"]) == (2, [])
