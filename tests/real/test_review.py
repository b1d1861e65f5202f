"""Datasette 0.64.8 against its own rewrite, 1.0a19."""

import os
import shutil

import requests

from tests.real.recording import learn, record
from tests.real.services import SERVICES, make_database

OLD = SERVICES["datasette"]
NEW = f"--replica-command=PYTHONPATH=$NEXT_DATASETTE {OLD.command}"
SHOWS_A_PRICE = ("/shop/items", "/shop/items/2", "/shop/items.json", "/shop/items.csv")


def test_one_round_of_accepting_is_enough_and_hides_no_price(project):
    assert os.environ.get("NEXT_DATASETTE"), "run this with `tox -e real`"

    def one_each(url):
        for number, path in enumerate(SHOWS_A_PRICE):
            requests.get(url + path, headers={"X-Harness-Scenario": f"price-{number}"})
        requests.get(url, headers={"X-Harness-Scenario": "tour"})
        return OLD.client(url)

    record(project, type(OLD)(OLD.command, one_each, OLD.reset))
    assert learn(project, OLD).status == 0
    shutil.copytree(project.path / "cassettes", project.path / "before")
    assert project.gate(NEW).status == 1
    report = project.report()
    titles = [cause["title"] for cause in report["causes"] + report["consequences"]]
    assert [title for title in titles if "bytes differ" in title] == []
    shutil.copytree(project.path / "reports", project.path / "first-report")
    assert project.harness("accept", "reports", "--all", "--reason", "1.0").status == 0
    run = project.gate(NEW)
    assert (run.status, "Stale" in run.text) == (0, False), run.text
    for cassette in (project.path / "before").glob("*.yaml"):
        assert cassette.read_text() == project.read(f"cassettes/{cassette.name}")
    make_database(project.path / "shop.db", factor=100)
    assert project.gate(NEW).status == 1
    assert [each["passed"] for each in project.report()["scenarios"]] == [False] * 5
