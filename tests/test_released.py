"""What earlier releases stored. The files in `released/` were written by them: never edit one."""

import json
import shutil
import time

import psycopg
import pytest

from harness.services.quota import Quota
from harness.storage.files import state_folder
from tests.support.project import ROOT
from tests.test_rows import change_by, follow

V1, V3 = ROOT / "tests/released/v1", ROOT / "tests/released/v3"


@pytest.fixture
def gate(project):
    shutil.copytree(V1 / "cassettes", project.path / "cassettes")
    shutil.copy(ROOT / "tests/support/notes.py", project.path)

    def run(fault, *flags):
        replica = "--replica=notes:create_noisy_app()"
        return project.gate(replica, *flags, FAULT=fault, PASSWORD="p&ss w0rd-long")

    return run


@pytest.mark.parametrize(
    ("fault", "steps"),
    [("", []), ("field", [4, 6, 8]), ("other-id", [4, 6, 8]), ("time-format", [3, 4, 5, 6, 8])],
)
def test_a_cassette_and_its_learnt_rules_judge_as_they_did(project, gate, fault, steps):
    assert gate(fault).status == bool(steps)
    assert [miss["step"] for miss in project.report()["scenarios"][0]["mismatches"]] == steps


def test_a_report_still_serves_as_a_baseline(project, gate):
    flags = f"--oracle-baseline={V1 / 'report.json'}", "--oracle-allow-known"
    assert gate("field", *flags).status == 0
    assert [cause["label"] for cause in project.report()["causes"]] == ["still there"] * 2
    assert project.report()["fixed"] == []
    assert gate("tag", *flags).status == 1
    assert project.report()["fixed"] == ['`name` is `"x"`, the oracle sends `"a"`']


def test_a_budget_file_still_counts(monkeypatch):
    stored = V1 / "budget-127.0.0.1-8471.json"
    quota = Quota(("127.0.0.1", 8471), rate=0, daily=1000)
    shutil.copy(stored, state_folder())
    that_day = time.gmtime(json.loads(stored.read_text())["last"])
    monkeypatch.setattr(time, "gmtime", lambda: that_day)
    quota.take()
    assert quota.left_today == 1000 - 37


@pytest.fixture
def till(project):
    """Run the gate on calls, state, learnt rules and acceptances that a release wrote."""
    shutil.copytree(V3 / "cassettes", project.path / "cassettes")
    shutil.copy(ROOT / "tests/support/till.py", project.path)
    return lambda fault, *flags: project.gate(
        "--replica=till:app", *flags, FAULT=f"label version {fault}"
    )


@pytest.mark.parametrize(
    ("fault", "said"),
    [
        ("", "2 of 2 exchanges match, judged with 1 call and 2 states"),
        ("charge", "`cents` is `499`"),
        ("seal", '`sales.inserted[*].seal` is `"cafd"`'),
    ],
)
def test_calls_and_one_state_at_the_end_judge_as_they_did(till, fault, said):
    run = till(fault)
    assert (run.status, said in run.text) == (bool(fault), True), run.text


@pytest.mark.slow
def test_a_baseline_without_values_still_excuses_its_differences(till):
    flags = f"--oracle-baseline={V3 / 'report.json'}", "--oracle-allow-known"
    statuses = [till(fault, *flags).status for fault in ("total", "other-total", "total charge")]
    assert statuses == [0, 0, 1]


@pytest.mark.slow
def test_a_review_can_still_be_accepted(project, till):
    shutil.copytree(V3, project.path / "reports", ignore=shutil.ignore_patterns("cassettes"))
    assert project.harness("accept", "reports", "--all", "--reason", "Cheaper.").status == 0
    assert [till(fault).status for fault in ("total", "other-total")] == [0, 1]


@pytest.mark.slow
def test_postgresql_s_rows_are_read_for_an_older_cassette_as_they_were(postgres_database):
    create, insert = (V3 / "postgres.sql").read_text().split(";", 1)
    with psycopg.connect(postgres_database, autocommit=True) as db:
        db.execute(create)
        change = change_by(db.execute, insert, follow(postgres_database, as_format_3=True))
    assert change.answer.body == (V3 / "postgres-rows.json").read_bytes()
