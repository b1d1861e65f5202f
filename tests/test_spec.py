import pytest

from tests.support.project import ROOT, Project

RULES = """
cassettes = "cassettes"
[[rule]]
id = "create"
statement = "A note is created."
shows = "201"
evidence = ["scenario-001#1-2", "scenario-002.yaml#1"]
[[rule]]
id = "once"
statement = "The same requests twice are one experiment."
evidence = ["scenario-002#2", "copy#2"]
[[rule]]
id = "guess"
statement = "Notes never expire."
"""


@pytest.fixture
def specified(notes):
    notes.write("pyproject.toml", notes.read("pyproject.toml") + 'spec = "rules.toml"')
    notes.write("cassettes/copy.yaml", notes.read("cassettes/scenario-002.yaml"))
    notes.write("rules.toml", RULES)
    return notes


@pytest.mark.slow
def test_confidence_is_computed(specified):
    page = specified.harness("spec").text
    for rule in (
        "create** (*confirmed*)",
        "once** (*probable*)",
        "guess** (*assumed*)",
        "cites 8 of the 13",
    ):
        assert rule in page
    assert specified.gate().status == 0
    assert "Notes never expire." in specified.read("reports/index.html")
    specified.write("page.md", page + "more")
    assert specified.harness("spec", "--out", "page.md", "--check").status == 1
    failing = specified.harness("spec", FAULT="status")
    assert (failing.status, "rule create: the replica fails" in failing.text) == (1, True)


@pytest.mark.parametrize(
    ("old", "new", "problem"),
    [
        ("#1-2", "#1-9", "has no row 1-9"),
        ("copy#", "cpy#", "there is no cassette cpy"),
        ('"201"', '"418"', "shows 418"),
        ('id = "guess"', 'id = "guess"\nconfidence = "confirmed"', "confidence is computed"),
    ],
)
def test_a_wrong_citation_fails_the_gate(specified, old, new, problem):
    specified.write("rules.toml", RULES.replace(old, new))
    run = specified.gate()
    assert (run.status, problem in run.text) == (1, True)


def test_the_replica_s_manual_is_current():
    with Project(ROOT) as checkout:
        run = checkout.harness("spec", "--out", "docs/ledger/rules.md", "--check")
    assert run.status == 0, run.text
