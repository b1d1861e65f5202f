import itertools
import json

import pytest

from harness.model.hooks import Hooks
from harness.model.http import Request
from harness.search.grammar import Grammar
from tests.support.notes import TOKEN
from tests.support.project import JSON, exchange
from tests.support.wire import reply, target_of


def test_a_sound_service_passes_and_suites_are_no_evidence(notes):
    notes.write("cassettes/harness.toml", "suites = true\n" + notes.read("cassettes/harness.toml"))
    run = notes.gate()
    report = notes.report()
    assert run.status == 0, run.text
    assert (report["summary"]["scenarios"], report["summary"]["exchanges"]) == (2, 8)
    assert len(report["suites"]) == 13
    assert all(suite["requests"] for suite in report["suites"])


@pytest.mark.parametrize(
    ("fault", "suite", "finding"),
    [
        ("crash", "truncated", "it answers 500, which the oracle never did"),
        ("trace", "truncated", "shows a stack trace"),
        ("die", "truncated", "closed the connection without answering, given POST /notes"),
        ("hang", "truncated", "no answer within the timeout"),
        ("random", "truncated", "gave other answers the second time"),
        ("open /reset", "credentials", "a guarded route answers 200 with no credentials"),
        ("leaky-reset", "reset", "the reset leaves something behind"),
    ],
)
@pytest.mark.slow
def test_each_check_catches_a_service_that_breaks_it(notes, fault, suite, finding):
    notes.write("pyproject.toml", notes.read("pyproject.toml") + "timeout = 2\nstart_timeout = 30")
    run = notes.gate("--oracle-suites=on", "-k", f"001 or suite[{suite}]", FAULT=fault)
    assert "1 failed, 1 passed" in run.text, run.text
    assert finding in run.text
    assert TOKEN not in run.text
    assert (notes.report()["summary"]["failed"], notes.report()["passed"]) == (0, False)


def test_invalid_http_is_caught_and_a_url_is_left_alone_unless_asked(project, raw):
    odd = {b"PUT": [b"eh?\r\n"], b"HEAD": reply(b"")}
    server = raw(lambda request: odd.get(request.split()[0]) or reply())
    project.cassette("cassettes/a.yaml", exchange())
    project.write("cassettes/harness.toml", f'suites = true\nurl = "{server.url}"')
    assert "1 passed in" in project.gate().text
    assert "did not answer in HTTP" in project.gate("--oracle-suites=on").text


@pytest.mark.slow
def test_a_suite_of_the_user_s_is_recorded_and_then_gated(notes, serve):
    notes.write(
        "cassettes/harness.toml", 'hooks = "../hooks.py"\n' + notes.read("cassettes/harness.toml")
    )
    notes.write(
        "hooks.py",
        """
        from dataclasses import replace
        def harness_suites():
            return {"mine": lambda r: [replace(r, body=b) for b in (b"{", b"never") if r.body]}
        def harness_forbidden(request):
            return request.body == b"never"
        """,
    )
    dry = notes.harness("suites", "cassettes", "--suite", "mine", "--dry-run")
    assert "    POST /notes {\nWould send 2 requests in 1 scenario." in dry.text
    oracle = serve("notes:create_app()", root=notes.path)
    run = notes.harness("suites", "cassettes", "--upstream", oracle, "--out", "cassettes/suites")
    planned = (
        notes.harness("suites", "cassettes", "--dry-run").text.split("Would send ")[1].split()[0]
    )
    assert f"Sent {planned} requests" in run.text
    assert TOKEN not in notes.text_of("cassettes")
    assert notes.gate().status == 0
    assert notes.gate("-k", "mine", FAULT="trace").status == 1


def test_a_forbidden_route_is_forbidden_in_every_spelling():
    grammar = Grammar(Hooks(), ["DELETE /admin/*"])
    for target in ("/admin/a", "//admin/a/", "/ADMIN/a", "/x/../admin/a", "/%61dmin/a?b"):
        assert not grammar.allows(Request("DELETE", target))
    assert grammar.allows(Request("GET", "/admin/a"))


def test_fields_come_apart_and_go_together():
    grammar = Grammar(Hooks())
    request = Request("PUT", "/a/7?q=x%20y&k=${KEY:url}", (), b'{"a": {"b": 1}, "c": []}')
    assert grammar.with_fields(request, grammar.fields(request)) == request
    assert (
        grammar.with_field(request, ("body", "a", "b"), "é").body.decode()
        == '{"a": {"b": "é"}, "c": []}'
    )
    assert grammar.with_field(request, ("query", "q"), "a&b").target == "/a/7?q=a%26b&k=${KEY:url}"
    assert grammar.with_field(request, ("path", 2), "a/b").target.startswith("/a/a%2Fb?q=x%20y")


@pytest.mark.parametrize(("varying", "status"), [("took", 0), ("total", 1)])
def test_a_rule_follows_its_route_into_other_spellings(project, raw, varying, status):
    numbers = itertools.count(2)

    def respond(request):
        if request.startswith(b"HEAD"):
            return reply(b"", 405)
        body = {"took": 1, "total": 1}
        body[varying if target_of(request) != "/report" else "took"] = next(numbers)
        return reply(json.dumps(body).encode(), headers=JSON)

    recorded = exchange("GET /report", b'{"took": 1, "total": 1}', headers=JSON)
    project.cassette("cassettes/a.yaml", recorded)
    rule = '[noise.took]\nroute = "GET /report"\nfield = "$.took"\nshape = "integer"'
    project.write("cassettes/harness.toml", f'reset = "POST /reset"\n{rule}')
    run = project.gate(f"--replica={raw(respond).url}", "--oracle-suites=on")
    assert (run.status, "`total` is" in run.text) == (status, bool(status)), run.text


def test_two_routes_with_like_names_are_both_recorded(project, raw):
    project.cassette("cassettes/a.yaml", exchange("GET /notes"), exchange("GET /notes/7"))
    flags = "--suite", "methods", "--upstream", raw(lambda _: reply()).url, "--no-reset"
    first, again = (project.harness("suites", "cassettes", *flags, "--out", "new") for _ in "12")
    assert "Wrote 2 cassettes" in first.text, first.text
    assert "Left out 2 scenarios: already recorded." in again.text
