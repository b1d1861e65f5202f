"""The gate, the suites, explore and the shadow, where only some routes are migrated."""

import base64

import pytest
import requests

from tests.support.halves import PASSWORD
from tests.support.project import exchange
from tests.support.wire import reply

OLD = "gunicorn -b 127.0.0.1:{port} 'halves:old()'"


def set_more(project, text):
    project.write("pyproject.toml", project.read("pyproject.toml") + text)


def test_the_old_service_s_answers_are_no_matches(half_migrated):
    run = half_migrated.gate(f"--oracle-fallback-command={OLD}")
    assert (run.status, "PASS: 2 of 5 routes are migrated, and both match" in run.text) == (0, True)
    summary = half_migrated.report()["summary"]
    assert (summary["exchanges"], summary["matched"], summary["by_fallback"]) == (3, 3, 3)
    assert "not migrated" in half_migrated.read("reports/index.html")


def test_a_wrong_answer_of_the_replica_fails(half_migrated, old_half):
    run = half_migrated.gate(f"--oracle-fallback={old_half}", FAULT="field")
    assert run.status == 1
    assert [cause["routes"] for cause in half_migrated.report()["causes"]] == [["GET /notes/*"]]
    assert f"--oracle-fallback={old_half}" in run.text


def test_a_row_that_old_code_cannot_read_names_the_migrated_write(half_migrated, old_half):
    assert half_migrated.gate(f"--oracle-fallback={old_half}", FAULT="row").status == 1
    title = half_migrated.report()["causes"][0]["title"]
    assert title.startswith(
        "after the migrated `PUT /notes/*`, the old service differs: the status"
    )
    assert "breaks old code" in half_migrated.harness("status", "cassettes").text


def test_with_no_fallback_it_gates_what_needs_none(half_migrated):
    half_migrated.write("cassettes/harness.toml", "")
    run = half_migrated.gate()
    assert run.status == 0
    for said in ("--oracle-fallback=URL", "edit.yaml (`POST /login`)", "5 exchanges were not"):
        assert said in run.text
    assert "2 of 5 routes are migrated, and 1 of those could be checked" in run.text
    assert half_migrated.pytest("--oracle=cassettes/edit.yaml").status == 1


def test_nothing_migrated_is_no_pass(half_migrated, old_half):
    half_migrated.write("pyproject.toml", '[tool.harness]\napp = "halves:new()"\nmigrated = []')
    run = half_migrated.gate(f"--oracle-fallback={old_half}")
    assert (run.status, "Nothing was compared" in run.text) == (1, True)


def test_a_migrated_route_with_no_evidence_is_named(half_migrated, old_half):
    set_more(half_migrated, f'[tool.harness.fallback]\nurl = "{old_half}"')
    text = half_migrated.read("pyproject.toml")
    half_migrated.write("pyproject.toml", text.replace('["GET', '["GET /notes/<id>", "GET'))
    said = "`GET /notes/<id>` in `migrated`, which no cassette here shows. Write `*` for"
    assert said in half_migrated.gate().text


def test_a_fallback_needs_the_setting_and_an_address_of_its_own(project, raw):
    project.cassette("cassettes/a.yaml", exchange())
    url = raw(lambda _: reply()).url
    flags = f"--replica={url}", f"--oracle-fallback={url}"
    assert "Add migrated = " in project.gate(*flags).text
    project.write("cassettes/harness.toml", 'migrated = ["GET /"]')
    assert "the fallback's address is the replica's" in project.gate(*flags).text


def test_a_dead_fallback_is_not_blamed_on_the_replica(half_migrated):
    run = half_migrated.gate("--oracle-fallback-command=exit 3 # {port}")
    assert (run.status, "the old service did not start" in run.text) == (1, True)


def test_a_side_may_have_another_prefix(half_migrated, old_half):
    flag = f"--oracle-fallback={old_half}"
    assert half_migrated.gate(flag, PREFIX="/v2").status == 1
    set_more(half_migrated, '[tool.harness.replica]\nprefix = "/v2"')
    assert half_migrated.gate(flag, PREFIX="/v2").status == 0


def test_a_side_may_have_another_host_and_credentials(project, raw):
    sent = [("Authorization", "Basic ${base64(ann:${API_KEY})}")]
    project.cassette("cassettes/a.yaml", exchange("GET /api/a?b", sent=sent, secrets=("API_KEY",)))
    project.write(
        "cassettes/harness.toml",
        """
        [replica]
        prefix = { "/api" = "" }
        host = "new.example"
        headers = { X-Gateway = "1" }
        secrets = { API_KEY = "${NEW_KEY}" }
        """,
    )
    replica = raw(lambda _: reply())
    run = project.gate(f"--replica={replica.url}", API_KEY="old-key-123", NEW_KEY="new-key-456")
    assert run.status == 0
    login = base64.b64encode(b"ann:new-key-456")
    for part in (b"GET /a?b ", b"Host: new.example\r", b"X-Gateway: 1", login):
        assert part in replica.requests[-1]


@pytest.mark.slow
def test_the_suites_vary_only_migrated_routes(half_migrated, old_half):
    run = half_migrated.gate(f"--oracle-fallback={old_half}", "--oracle-suites=on", "-k", "suite")
    # Deep JSON crashes both sides.
    findings = [text for suite in half_migrated.report()["suites"] for text in suite["findings"]]
    assert {text.split("given ")[1][:10] for text in findings} <= {"PUT /notes", "GET /notes"}
    assert findings, run.text
    listed = half_migrated.harness("suites", "cassettes", "--dry-run").text
    assert (": PUT /notes/*" in listed, ": POST /notes (" in listed) == (True, False)


@pytest.mark.long
@pytest.mark.parametrize(("fault", "status"), [("", 0), ("limit", 1)])
def test_explore_reaches_migrated_routes_through_the_old_service(half_migrated, fault, status):
    flags = "--upstream-command", OLD, "--budget", "150", "--out", "found"
    run = half_migrated.harness("explore", "cassettes", *flags, FAULT=fault)
    assert (run.status, "at PUT /notes/1" in run.text) == (status, bool(fault)), run.text


@pytest.mark.long
@pytest.mark.parametrize("flag", ["--fallback", "--fallback-command"])
def test_explore_takes_a_fallback_of_its_own(half_migrated, old_half, flag):
    flags = "--upstream-command", OLD, "--budget", "14", "--out", "found"
    run = half_migrated.harness(
        "explore", "cassettes", *flags, flag, OLD if "-c" in flag else old_half
    )
    assert (run.status, "Found 0 new" in run.text) == (0, True), run.text


def test_the_settings_may_name_the_fallback(half_migrated, old_half):
    named = f'fallback = {{ url = "{old_half}" }}'
    half_migrated.write("pyproject.toml", half_migrated.read("pyproject.toml") + named)
    assert "PASS: 2 of 5 routes" in half_migrated.gate().text


def test_explore_pays_for_a_running_oracle_as_the_fallback(half_migrated, old_half):
    flags = "--upstream", old_half, "--budget", "80", "--out", "found"
    run = half_migrated.harness("explore", "cassettes", *flags)
    assert (run.status, "Found 0 new" in run.text) == (0, True), run.text


@pytest.mark.parametrize(("fault", "status"), [("", 0), ("no sessions", 1)])
def test_a_shadow_compares_a_session_that_both_sides_share(half_migrated, old_half, fault, status):
    proxy = half_migrated.shadow(old_half, "", FAULT=fault)
    with requests.Session() as user:
        user.post(f"{proxy.url}/login", {"password": PASSWORD})
        user.get(f"{proxy.url}/notes/1")
        user.get(f"{proxy.url}/page")
    assert proxy.end().status == status
    routes = half_migrated.report()["shadow"]["routes"]
    assert [name for name in routes if routes[name]["counts"]["compared"]] == ["GET /notes/*"]


def test_a_mirrored_request_says_so_and_names_its_client(project, raw):
    oracle, replica = raw(lambda _: reply()), raw(lambda _: reply())
    proxy = project.shadow(oracle.url, replica.url)
    requests.get(proxy.url, headers={"X-Forwarded-For": "192.0.2.7"})
    assert proxy.end().status == 0
    assert b"X-Harness-Shadow: 1\r\nX-Forwarded-For: 192.0.2.7, 127.0.0.1" in replica.requests[0]
    assert b"X-Harness-Shadow" not in oracle.requests[0]
