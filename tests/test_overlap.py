"""A replica given by URL works while the gate judges its last answer. No check may suffer."""

import json

import pytest

from tests.support.project import JSON, exchange

APP = """
import json, os, uuid

fault, made = os.environ.get("FAULT"), []

def app(environ, start):
    path = environ["PATH_INFO"]
    with open(os.environ["SEEN"], "a") as log:
        print(path.replace(made[-1], "ID") if made else path, file=log)
    if path == "/new":
        made.append(str(uuid.uuid4()))
    is_due = path == "/second"
    if is_due and fault == "dies":
        os._exit(1)
    other_id = str(uuid.uuid4()) if is_due and fault == "other id" else None
    answer = {"id": other_id or made[-1], "ok": not (is_due and fault == "wrong")} if made else {}
    body = json.dumps(answer).encode()
    length = len(body) + 8 * (is_due and fault == "short")
    start("200 OK", [("Content-Type", "application/json"), ("Content-Length", str(length))])
    return [body]
"""
RECORDED_ID = "0b6f3c1e-8a52-4c7d-9e14-5d2a7f90c3b8"
PATHS = ["/new", "/things/ID", "/second", "/things/ID/parts", "/last"]


@pytest.fixture
def gate(project, serve):
    project.write("overlapping.py", APP)
    settings = 'reset = "POST /reset"\ntimeout = 2\n'
    settings += 'ids.thing = { route = "GET /new", json = "$.id", shape = "uuid" }'
    project.write("cassettes/harness.toml", settings)
    body = json.dumps({"id": RECORDED_ID, "ok": True}).encode()
    lines = (f"GET {path.replace('ID', RECORDED_ID)}" for path in PATHS)
    project.cassette("cassettes/a.yaml", *(exchange(line, body, headers=JSON) for line in lines))

    def run(fault):
        seen = str(project.path / "seen.log")
        url = serve("overlapping:app", root=project.path, FAULT=fault, SEEN=seen)
        return project.gate(f"--replica={url}")

    return run


@pytest.mark.parametrize(("fault", "status"), [("", 0), ("wrong", 1), ("other id", 1)])
def test_each_request_arrives_once_in_order_and_with_the_live_id(project, gate, fault, status):
    run = gate(fault)
    assert run.status == status, run.text
    assert project.read("seen.log").split()[-6:] == ["/reset", *PATHS]
    assert f"{5 - status} of 5 exchanges match" in run.text
    assert ("step 3 of 5" in run.text) == bool(status)


@pytest.mark.parametrize("fault", ["dies", "short"])
def test_a_broken_answer_is_blamed_on_its_own_step_and_nothing_follows(project, gate, fault):
    run = gate(fault)
    assert (run.status, "step 3" in run.text) == (1, True), run.text
    assert "/things/ID/parts" not in project.read("seen.log").split()
