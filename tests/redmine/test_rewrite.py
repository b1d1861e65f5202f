"""Four routes move to Flask as the tutorial says, and each planted mistake is named."""

import contextlib

import pytest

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
            ["`done_ratio`", "GET /issues/1.json"],
        ),
        (
            ("issue_updates.py", "sort_keys=False)", 'sort_keys=False) + "["'),
            "by_api",
            ["`others`", "PUT /issues/1.json"],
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
