"""Each command in the manual runs, against real services, and ends as its page says."""

import shutil
import sys

import pytest

from tests.support import counter
from tests.support.manual import commands_of, run_each
from tests.support.project import ROOT, exchange
from tests.support.wire import free_port
from tests.test_import import entry, har, rows

APP, OLD, NEW = "counter:create_app()", "http://127.0.0.1:8000", "http://127.0.0.1:9000"
ON_THE_COUNTER = {
    "exploring.md": [0, 0, 0, 0, 0],
    "gate.md": [0, 0, 0, 0, 0, 0],
    "races.md": [1, 1],
    "recording.md": [0, 0, 1, 0, 0],
    "rules.md": [0],
    "shadow.md": [2],  # it has had nothing to compare
}
WITH_TESTS_HERE = ("evidence.md", "reports.md", "migration.md", "protocols.md", "incident.md")
OF_THE_LEDGER = {"ledger/README.md": [1], "ledger/operations.md": [0, 0]}
# Other tests follow these from start to end, each in one shell.
WALKTHROUGHS = ("guide.md", "tutorial.md", "shop.md", "redmine.md")
OPENAPI = """
openapi: 3.0.0
info: {title: Counter, version: "1"}
paths:
  /total:
    get:
      parameters: [{name: unit, in: query, schema: {type: string}}]
      responses: {"200": {description: The total}}
"""
SPEC = """
title = "The notes"
cassettes = "cassettes"

[[rule]]
section = "Notes"
id = "text"
statement = "A note keeps its text."
evidence = ["scenario-001#2"]
"""
HANDLE = b"q7Zr0LkP2xVb9NwT4hYc1MdE"
CLIENT_TEST = "import requests\ndef test_total():\n    assert requests.get('{}/total').ok\n"


def test_no_page_with_commands_is_left_out():
    pages = (page for page in (ROOT / "docs").rglob("*.md") if commands_of(page))
    run = {*ON_THE_COUNTER, *WITH_TESTS_HERE, *OF_THE_LEDGER, *WALKTHROUGHS}
    assert {str(page.relative_to(ROOT / "docs")) for page in pages} == run


def remote_worker(project):
    address = f"127.0.0.1:{free_port()}"
    argv = sys.executable, "-u", "-m", "execnet.script.socketserver", address
    server = project.start(*argv, PYTEST_DISABLE_PLUGIN_AUTOLOAD="")
    assert any("Accept" in line for line in server.stdout)
    return address


def with_a_handle(project):
    project.cassette("cassettes/lockers.yaml", exchange(answer=b'{"handle": "%b"}' % HANDLE))
    return "harness secrets"


@pytest.mark.parametrize("page", ON_THE_COUNTER)
@pytest.mark.slow
def test_a_page_runs_on_a_small_service(project, serve, page):
    source = (ROOT / "tests/support/counter.py").read_text()
    project.write("counter.py", source if page == "races.md" else source.replace("0.005", "0"))
    counter.record(project, oracle := serve(APP, root=project.path))
    shutil.copy(project.path / "cassettes/scenario-001.yaml", project.path / "cassettes/b.yaml")
    project.write("pyproject.toml", f'[tool.harness]\napp = "{APP}"')
    project.write("api.yaml", OPENAPI)
    project.write("tests/test_client.py", CLIENT_TEST.format(oracle))
    project.write("session.har", har(entry("https://api.example/v1/a")))
    project.cassette("old/a.yaml", exchange("GET /v1/b", origin="https://api.example"))
    project.write("log.jsonl", rows({"method": "GET", "path": "/v1/c", "status": 200}))
    threaded = f"{sys.executable} -m gunicorn --threads 4 -b 127.0.0.1:{{port}} '{APP}'"
    replica = serve(command=threaded, root=project.path, FAULT="no lock")
    oracles = OLD, "https://old.example", "http://old:3000", "http://127.0.0.1:3000", "URL"
    replacing = dict.fromkeys(oracles, oracle) | dict.fromkeys((NEW, "http://new:3000"), replica)
    replacing |= {"myservice:app": f"'{APP}'", "8080": "0", "--budget 500": "--budget 40"}
    replacing |= {
        "/path/to/checkout": str(project.path),
        "HOST:8888": lambda: remote_worker(project),
    }
    replacing |= {"harness secrets": lambda: with_a_handle(project)}
    assert run_each(page, project, replacing) == ON_THE_COUNTER[page]


@pytest.mark.long
def test_the_evidence_is_scored_and_added_to(notes, serve):
    notes.write("pyproject.toml", notes.read("pyproject.toml") + 'spec = "rules.toml"')
    notes.write("rules.toml", SPEC)
    replacing = {OLD: serve("notes:create_app()", root=notes.path), "500": "40"}
    replacing["--min 80"] = "--min 100"
    assert run_each("evidence.md", notes, replacing) == [1, 0, 0, 0, 0]


@pytest.mark.slow
def test_differences_are_reported_and_accepted(notes):
    def first_cause():
        return notes.report()["causes"][0]["id"]

    def after_a_new_run(words):
        notes.write("cassettes/harness.toml", settings)
        for accepted in (notes.path / "cassettes").glob("*.accepted"):
            accepted.unlink()
        assert notes.gate(FAULT="limit").status == 1
        return words

    settings = notes.read("cassettes/harness.toml")
    assert notes.gate("--oracle-report=main").status == 0
    replacing = {"3f2a91c0": first_cause, "--all": lambda: after_a_new_run("--all")}
    replacing |= {"   # asks": lambda: after_a_new_run(" <<< n # asks")}
    assert run_each("reports.md", notes, replacing, FAULT="limit") == [1, 0, 0, 2, 0, 1]


@pytest.mark.slow
def test_a_route_is_migrated(half_migrated, old_half):
    settings = half_migrated.read("pyproject.toml")
    half_migrated.write("pyproject.toml", f'{settings}fallback = {{ url = "{old_half}" }}')
    line = '127.0.0.1 - - [29/Dec/2026:10:00:00 +0000] "GET /notes/1 HTTP/1.1" 200 5\n'
    replacing = {OLD: old_half, "myservice:app": "'halves:new()'"}
    replacing["/var/log/nginx/access.log"] = str(half_migrated.write("access.log", line))
    assert run_each("migration.md", half_migrated, replacing) == [0, 0, 0, 0]


@pytest.mark.slow
def test_etcd_is_recorded_and_a_schema_is_given(project, serve, program):
    urls = "--listen-client-urls http://127.0.0.1:{port} --advertise-client-urls http://127.0.0.1:1"
    peers = f"--listen-peer-urls http://127.0.0.1:{free_port()}"
    etcd = serve(command=f"exec {program('etcd')} {peers} {urls}", root=project.path)
    project.write("api.proto", (ROOT / "tests/support/orders/orders.proto").read_text())
    project.write("cassettes/harness.toml", "")
    replacing = {"http://127.0.0.1:2379": etcd, "8080": str(free_port())}
    replacing["protoc "] = "python -m grpc_tools.protoc -I. "
    assert run_each("protocols.md", project, replacing) == [0, 0, 0, 0]
    assert "etcdserverpb.KV/Put" in project.read("cassettes/scenario-001.yaml")


@pytest.mark.slow
def test_a_change_of_the_original_is_followed(caja, caja_oracle, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(ROOT))
    replacing = {"cassettes --upstream": "cassettes/v1 --rate 0 --upstream", OLD: caja_oracle("v1")}
    replacing["8002"] = str(free_port())
    assert run_each("incident.md", caja, replacing) == [0, 0, 1, 1, 1, 1, 0]


@pytest.mark.parametrize("page", OF_THE_LEDGER)
@pytest.mark.slow
def test_a_page_runs_on_the_ledger(caja, page):
    statuses = run_each(
        page, caja, {"8000": str(port := free_port())}, PYTHONPATH=str(ROOT), PORT=str(port)
    )
    assert statuses == OF_THE_LEDGER[page]
