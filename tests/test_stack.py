"""A service on MariaDB, Redis, a folder and SMTP, from `snapshot` to the gate."""

import re
import sys
from pathlib import Path

import pytest
import requests

from tests.support import club
from tests.support.project import ROOT

COMMAND = f"{sys.executable} -m gunicorn -b 127.0.0.1:{{port}} 'tests.support.club:create_app()'"
SETTINGS = """
reset = "snapshot"
settle = 0.1
[calls.mail]
protocol = "smtp"
env = "MAIL_URL"
wait = 0.3
[state]
db = { database = "${CLUB_DB}", disposable = true }
jobs = { redis = "${CLUB_REDIS}", disposable = true }
uploads = { folder = "uploads", disposable = true }
"""
TITLES = {
    "column": r"`members.inserted\[\*\].fee` is `\"12.05\"`, the oracle has `\"12.50\"`",
    "no mail": "the mail to `ann@example.com, audit@example.com` is not sent",
    "recipient": "the mail goes to `audit@example.com, bob@example.com`, the oracle sends it to",
    "bcc": "the mail goes to `ann@example.com, spy@example.com`",
    "link": "the link in the mail fails: the status is 404",
    "job": r"in the state `jobs` \(`queue:default`\), .*args",
    "expiry": r"in the state `jobs` \(`seen:1`\), .*expires_in` is null",
    "file": r"in the state `uploads` \(`.*json`\), .*width` is `641`",
    "no file": r"`uploads` has no new row, the oracle adds one \(`.*json`\)",
}


@pytest.mark.slow
def test_the_equal_service_passes_and_each_wrong_one_is_named(
    project, mysql, redis_url, monkeypatch
):
    for name, value in {"CLUB_DB": mysql.url, "CLUB_REDIS": redis_url, "PYTHONPATH": ROOT}.items():
        monkeypatch.setenv(name, str(value))
    mysql(club.SCHEMA)
    project.write("uploads/logo.txt", "ours")
    project.write("cassettes/harness.toml", SETTINGS)
    assert project.harness("snapshot", "cassettes").status == 0

    proxy = project.recorder("", "--upstream-command", COMMAND)
    for path in ("members", "photos", "forgot"):
        requests.post(f"{proxy.url}/{path}", json={"email": "ann@example.com", "title": "Ñu"})
    mail = Path(re.search(r"Read it in (\S+)", proxy.stdout.readline())[1])
    link = re.search(r"Follow (\S+)", mail.read_text())[1]
    assert link.startswith(proxy.url)
    assert requests.get(link).json() == {"id": 1}
    recorded = proxy.end()
    assert (recorded.status, mail.exists()) == (0, False), recorded.text
    learnt = project.harness("learn", "cassettes", "--upstream-command", COMMAND)
    assert learnt.status == 0, learnt.text

    def gate(fault):
        return project.gate(f"--replica-command={COMMAND}", FAULT=fault)

    assert (run := gate("packing")).status == 0, run.text
    for faults in ("column,file,recipient", "job,no file,no mail", "expiry,link", "bcc"):
        assert (run := gate(faults)).status == 1, run.text
        titles = [each["title"] for each in project.report()["examples"].values()]
        for fault in faults.split(","):
            assert any(re.search(TITLES[fault], each) for each in titles), (fault, titles)
    stored = project.text_of("cassettes") + project.text_of("reports") + recorded.text
    assert link[-32:] not in stored
    assert "mail-password-1" not in stored
