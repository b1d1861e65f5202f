"""The gate writes requests before their turn to a WSGI app that it serves. No check may suffer."""

import json

import pytest

APP = """
import os

def app(environ, start):
    path, fault = environ["PATH_INFO"], os.environ.get("FAULT")
    with open("seen.log", "a") as log:
        print(path, file=log)
    length, is_due = 2, path == "/a2"
    if is_due and fault == "dies":
        os._exit(1)
    if is_due and fault == "raises":
        raise RuntimeError
    if is_due and fault == "short":
        length = 10
    start("200 OK", [("Content-Length", str(length))])
    return [b"no" if is_due and fault == "wrong" else b"ok"]
"""
EVERY_REQUEST = ["/reset", "/a1", "/a2", "/a3", "/reset", "/b1", "/b2", "/b3"]


@pytest.fixture
def two(project):
    project.write("service.py", APP)
    project.write("pyproject.toml", '[tool.harness]\napp = "service:app"\nreset = "POST /reset"')
    for name in "ab":
        row = {"method": "GET", "status": 200, "response_body": "ok"}
        rows = (json.dumps(row | {"path": f"/{name}{n}"}) for n in (1, 2, 3))
        project.write(f"{name}.jsonl", "\n".join(rows))
        assert project.harness("import", f"{name}.jsonl", "--out", "cassettes").status == 0
    return project


@pytest.mark.parametrize(("fault", "status"), [("", 0), ("wrong", 1), ("raises", 1)])
def test_each_request_arrives_once_and_in_order(two, fault, status):
    run = two.gate(f"--replica-env=FAULT={fault}")
    assert (run.status, two.read("seen.log").split()) == (status, EVERY_REQUEST), run.text
    assert f"{6 - status} of 6 exchanges match" in run.text


@pytest.mark.parametrize(
    ("fault", "said"), [("dies", "without answering"), ("short", "in the middle of its answer")]
)
def test_a_broken_answer_is_blamed_on_its_own_step(two, fault, said):
    run = two.gate(f"--replica-env=FAULT={fault}")
    assert (run.status, "step 2" in run.text, said in run.text) == (1, True, True), run.text
    assert two.read("seen.log").split() == [path for path in EVERY_REQUEST if path != "/a3"]


@pytest.mark.parametrize(
    ("hook", "seen"),
    [
        (
            "def pytest_runtest_protocol():\n    print('set-up', file=open('seen.log', 'a'))",
            ["set-up", *EVERY_REQUEST[:4], "set-up", *EVERY_REQUEST[4:]],
        ),
        (
            "def pytest_collection_modifyitems(items):\n    items[1].add_marker('skip')",
            EVERY_REQUEST[:4],
        ),
    ],
    ids=["set-up", "skip"],
)
def test_no_cassette_begins_before_the_project_has_had_its_say(two, hook, seen):
    two.write("conftest.py", hook)
    two.gate()
    assert two.read("seen.log").split() == seen


def test_the_next_cassette_begins_while_pytest_reports(two):
    two.write("watch.py", "def pytest_runtest_logfinish():\n    print(open('seen.log').read())")
    before_the_second_report = two.gate("-sq", "-p", "watch").text.split("/a1")[1]
    assert "/b1" in before_the_second_report


def test_nothing_follows_a_failure_that_stops_the_run(two):
    assert two.gate("-x", "--replica-env=FAULT=wrong").status == 1
    assert two.read("seen.log").split() == EVERY_REQUEST[:4]
