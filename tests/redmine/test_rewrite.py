"""Four routes move to Flask as the tutorial says, and each planted mistake is named."""

import contextlib

import pytest

from tests.redmine.conftest import COMMAND
from tests.support.manual import follow


@pytest.fixture(scope="module")
def migrated(site):
    follow("redmine.md", site.project.path, (), **site.env)
    return site


@contextlib.contextmanager
def planted(site, file, old, new):
    source = site.project.read(f"rewrite/{file}")
    assert old in source
    site.project.write(f"rewrite/{file}", source.replace(old, new))
    yield
    site.project.write(f"rewrite/{file}", source)


def test_the_tutorial_moves_four_routes(migrated):
    assert len(migrated.project.report()["migration"]["matching"]) == 4


@pytest.mark.parametrize(
    ("mistake", "cassette", "said"),
    [
        (
            ("issue_pages.py", 'issue["done_ratio"]', 'issue["done_ratio"] / 100'),
            "by_api",
            ["done_ratio` is", "GET /issues/1.json"],
        ),
        (
            ("issue_updates.py", "sort_keys=False)", 'sort_keys=False) + "["'),
            "by_api",
            ["after the migrated `PUT /issues/*.json`", "PUT /issues/1.json"],
        ),
        (
            ("issue_updates.py", 'mail.send(member["user_id"], headers, text)', "pass"),
            "by_api",
            ["the mail to `bob@example.com` is not sent", "PUT /issues/1.json"],
        ),
        (
            ("users.py", "password_hash(salt, ", 'password_hash("", '),
            "new_password",
            ["old service", "PUT /users/*.json"],
        ),
    ],
    ids=["field", "row", "mail", "hash"],
)
def test_a_mistake_fails_and_names_its_route(migrated, mistake, cassette, said):
    with planted(migrated, *mistake):
        run = migrated.project.gate("-k", cassette, "--oracle-report=planted", **migrated.env)
    assert run.status == 1
    assert [words for words in said if words not in run.text] == [], run.text


def test_explore_finds_a_forgotten_permission(migrated):
    check = 'accounts.require("edit_issues", issue["project_id"])'
    flags = "--upstream-command", COMMAND, "--budget", 45, "--out", "found"
    with planted(migrated, "issue_updates.py", check, "g.user or accounts.refuse()"):
        run = migrated.project.harness("explore", "cassettes/by_api.yaml", *flags, **migrated.env)
    found = "the status is 204, the oracle sends 403\n   at PUT /issues/1.json"
    assert (run.status, found in run.text) == (1, True), run.text


@pytest.mark.parametrize(("lock", "status"), [(" FOR UPDATE", 0), ("", 1)])
def test_race_finds_a_dropped_lock(migrated, lock, status):
    flags = "cassettes/by_api.yaml", "--seconds", 60, "--out", "races"
    with planted(migrated, "issue_updates.py", " FOR UPDATE", lock):
        run = migrated.project.harness("race", *flags, **migrated.env)
    assert (run.status, "twice at once" in run.text) == (status, bool(status)), run.text


def test_a_slow_route_fails(migrated):
    project, settings = migrated.project, migrated.project.read("pyproject.toml")
    project.write("pyproject.toml", f"{settings}max_slowdown = 3\n")
    with planted(migrated, "users.py", "    salt = ", '    rows("DO SLEEP(0.4)")\n    salt = '):
        run = project.gate("-k", "new_password", "--oracle-report=planted", **migrated.env)
    project.write("pyproject.toml", settings)
    assert (run.status, "`PUT /users/*.json` is too slow" in run.text) == (1, True), run.text
