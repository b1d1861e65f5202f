"""explore's planned checks, on a service with the mistakes of an ordinary port."""

import pytest

from benchmarks.ports import helpdesk
from harness.search.checks import parameters
from tests.support import boards
from tests.support.project import ROOT

BOARDS = "tests.support.boards:create_app()"
FORMS = "tests.support.forms:create_app()"
APP = "benchmarks.ports.helpdesk:create_app()"


@pytest.fixture
def explore(project, serve, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(ROOT))
    oracle = serve(APP)
    proxy = project.recorder(oracle, "--reset", "POST /reset", "--secrets-file", "secrets.env")
    helpdesk.record(proxy.url)
    assert proxy.end().status == 0

    def run(budget, mistakes):
        flags = "--upstream", oracle, "--replica", APP, "--budget", budget, "--out", "found"
        return project.harness("explore", "cassettes", *flags, MISTAKES=mistakes)

    return run


@pytest.mark.long
def test_permissions_come_first_and_the_rest_is_named(project, explore):
    run = explore(60, "comments_unguarded")
    assert "the status is 200, the oracle sends 403 on `GET /tickets/*/comments`" in run.text
    assert "no budget for" in run.text
    assert "token-alice" not in run.text + project.text_of("found")
    gates = (project.pytest("--oracle=found", f"--replica={APP}", MISTAKES=x) for x in ("all", ""))
    assert [each.status for each in gates] == [1, 0]


@pytest.mark.long
def test_reads_writes_and_deletes_are_checked(explore):
    run = explore(400, "search_wildcards,null_does_not_clear,offset_dropped,delete_leaves_comments")
    asked = "`q` with a wildcard", "` null", "`remind_at` in a zone", "`data.comments` is"
    assert [words for words in asked if words not in run.text] == [], run.text


@pytest.mark.long
def test_equal_services_show_no_difference(explore):
    run = explore(500, "")
    assert (run.status, "Found 0 new" in run.text) == (0, True), run.text


@pytest.mark.long
@pytest.mark.parametrize(("fault", "status"), [("", 0), ("anyone edits", 1)])
def test_another_user_sends_their_own_form_token_on_a_shared_database(form_site, fault, status):
    project, oracle = form_site
    flags = "--upstream", oracle, "--replica", FORMS, "--budget", 70, "--out", "found"
    run = project.harness("explore", "cassettes", *flags, FAULT=fault)
    assert (run.status, "the oracle sends 403" in run.text) == (status, bool(fault)), run.text


@pytest.fixture
def on_boards(project, serve, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(ROOT))

    def run(in_oracle, in_replica):
        boards.record(project, oracle := serve(BOARDS, FAULT=in_oracle))
        flags = "--upstream", oracle, "--replica", BOARDS, "--budget", 110, "--out", "found"
        return project.harness("explore", "cassettes", *flags, FAULT=in_replica)

    return run


@pytest.mark.slow
@pytest.mark.parametrize(
    ("fault", "asked"),
    [
        ("any parent", "under another parent"),
        ("two filters", "`q` with `kind`, as user"),
        ("unchecked token", "with a forged token"),
    ],
)
def test_what_another_user_has_just_made_is_reached(on_boards, fault, asked):
    run = on_boards("", fault)
    assert (run.status, asked in run.text) == (1, True), run.text


@pytest.mark.slow
@pytest.mark.parametrize(("oracle", "is_found"), [("by id", False), ("", True)])
def test_a_random_order_is_a_find_only_if_the_oracle_s_is_steady(on_boards, oracle, is_found):
    run = on_boards(oracle, "by id")
    assert ("Found 0 new" not in run.text) == is_found, run.text


@pytest.mark.parametrize(
    ("name", "seen", "other"),
    [
        ("filter", "done=true", "done=false"),
        ("$filter", "status eq 'open'", "status eq 'shut'"),
        ("status", "eq.open", "eq.shut"),
        ("status", "open", "shut"),
    ],
)
def test_a_filter_is_asked_for_another_value_however_it_is_written(name, seen, other):
    rows = [{"done": [True], "status": ["open"]}, {"done": [False], "status": ["shut"]}]
    assert {name: other} in [query.values for query in parameters.filters(name, [seen], rows)]
