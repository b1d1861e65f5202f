"""Real pytest runs: what turns the gate red, and what it then says."""

import shlex
import sys
from xml.etree import ElementTree

import pytest

from tests.support.project import exchange
from tests.support.wire import reply


def test_the_replica_passes_every_recorded_exchange(caja):
    run = caja.gate()
    assert run.status == 0, run.text
    summary = caja.report()["summary"]
    assert (summary["scenarios"], summary["failed"], summary["exchanges"]) == (71, 0, 807)


def test_a_faithful_replica_passes_and_other_tests_stay_out(notes):
    notes.write("test_mine.py", "def test_mine(): assert False")
    assert "2 passed" in notes.gate().text
    assert "1 failed, 2 passed" in notes.gate("test_mine.py").text


@pytest.mark.slow
@pytest.mark.parametrize(
    ("fault", "explanation"),
    [
        ("byte", '`kind` is `"plaim"`, the oracle sends `"plain"`'),
        ("order", "the JSON is equal, but the key order differs"),
        ("escape", "the JSON is equal, but the escaping differs"),
        ("newline", "the JSON is equal, but the final newline differs"),
        ("status", "the status is 200, the oracle sends 201"),
        ("header", "header `X-Api` is missing"),
        ("extra-header", "header `X-Debug` is extra"),
        ("limit", "the status is 422 (`too long`), the oracle sends 201"),
    ],
)
def test_a_planted_fault_is_explained(notes, fault, explanation):
    run = notes.gate(FAULT=fault)
    assert run.status == 1
    assert explanation in run.text
    assert [explanation in cause["title"] for cause in notes.report()["causes"]] == [True]


def test_a_failure_shows_where_and_how_to_rerun(notes):
    text = notes.gate("--replica-env=FAULT=newline").text
    assert "cassette cassettes/scenario-001.yaml\nstep 1 of 3" in text
    assert '"id": 1}⟨\\n⟩' in text
    assert "first difference at byte offset 43" in text
    assert "step 2 of 3 [may follow from step 1]" in text
    rerun = shlex.split(text.split("rerun: pytest ")[1].splitlines()[0])
    assert "1 failed in" in notes.pytest(*rerun).text


@pytest.mark.slow
def test_pytest_s_own_options_work(notes):
    assert "1 passed, 1 deselected" in notes.gate("-k", "002").text
    assert "1 failed, 1 passed" in notes.gate("--junitxml=out.xml", FAULT="limit").text
    cases = list(ElementTree.parse(notes.path / "out.xml").iter("testcase"))
    assert [case.find("failure") is not None for case in cases] == [False, True]
    assert "scenario-002" in notes.read(".pytest_cache/v/cache/lastfailed")
    assert "1 passed, 1 deselected" in notes.gate("--lf").text
    assert "1 failed in" in notes.gate("-x", FAULT="byte").text
    assert "stopped early, with 1 cassette not run" in notes.read("reports/summary.md")


def test_selecting_nothing_does_not_pass(notes):
    notes.write("test_mine.py", "def test_mine(): pass")
    run = notes.gate("test_mine.py", "-k", "test_mine")
    assert run.status == 1
    assert "Nothing was compared" in run.text


def test_without_the_flag_nothing_changes(project):
    project.write(
        "test_mine.py",
        """
        import sys
        def test_little_is_loaded():
            assert [m for m in sys.modules if m.startswith("harness.")] == ["harness.plugin"]
        """,
    )
    assert project.pytest().status == 0
    assert not (project.path / "reports").exists()


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("cassettes/b.yaml", "", "b.yaml: the file is empty"),
        ("cassettes/b.yaml", "interactions: []\nversion: 1", "the cassette is empty"),
        ("cassettes/b.YML", "interactions:\n- a: [\n", "b.YML, line 3: broken YAML"),
        ("cassettes/b.yaml", "!!python/object/apply:os.mkdir [made]", "would build an object"),
        (
            "cassettes/harness.toml",
            "timeuot = 3",
            "unknown setting `timeuot`. Did you mean `timeout`?",
        ),
    ],
)
def test_broken_input_fails_and_names_the_cause(project, raw, name, content, cause):
    project.cassette("cassettes/a.yaml", exchange())
    project.write(name, content)
    project.write("reports/report.json", '{"passed": true}')
    run = project.gate(f"--replica={raw(lambda _: reply()).url}")
    assert run.status != 0
    assert cause in run.text
    assert project.report()["passed"] is False
    assert not (project.path / "made").exists()


def test_a_missing_or_empty_folder_fails(project):
    (project.path / "cassettes").mkdir()
    empty, misspelt = project.gate(), project.pytest("--oracle=casettes")
    assert (empty.status, misspelt.status) == (4, 4)
    assert "no cassettes" in empty.text
    assert "Did you mean `cassettes`?" in misspelt.text


def test_a_missing_secret_is_named_and_nothing_is_sent(project, raw):
    server = raw(lambda _: reply())
    project.cassette("cassettes/a.yaml", exchange(sent=[("X-Key", "${UNSET_KEY}")]))
    run = project.gate(f"--replica={server.url}")
    assert run.status == 1
    assert "${UNSET_KEY} is not set" in run.text
    assert server.requests == []


@pytest.mark.parametrize("layout", ["replica/__init__.py", "replica/app.py", "src/replica.py"])
def test_the_user_s_own_replica_package_wins(project, layout):
    project.write(layout, "def app(environ, start):\n    start('200 OK', [])\n    return [b'mine']")
    project.cassette("cassettes/a.yaml", exchange(answer=b"mine"))
    module = "replica.app" if layout.endswith("app.py") else "replica"
    assert project.gate(f"--replica={module}:app").status == 0


def test_a_command_is_restarted_for_each_scenario(project):
    project.write(
        "counter.py",
        """
        import http.server, itertools, sys
        count = itertools.count(1)
        class Handler(http.server.BaseHTTPRequestHandler):
            def do_POST(self):
                self.send_response(200)
                self.end_headers()
                self.wfile.write(b"%d" % next(count))
        http.server.HTTPServer(("127.0.0.1", int(sys.argv[1])), Handler).serve_forever()
        """,
    )
    for name in "ab":
        project.cassette(
            f"cassettes/{name}.yaml", exchange("POST /", b"1"), exchange("POST /", b"2")
        )
    command = f"--replica-command={sys.executable} counter.py {{port}}"
    assert "1 failed, 1 passed" in project.gate(command).text
    project.write("cassettes/harness.toml", 'reset = "restart"')
    assert project.gate(command).status == 0


def test_a_pytest_that_fails_early_leaves_no_stale_report(project):
    project.write("reports/report.json", '{"passed": true}')
    assert project.gate("--no-such-flag").status == 4
    assert not (project.path / "reports/report.json").exists()


def test_a_project_may_have_its_own_package_named_harness(project):
    project.write("harness/__init__.py", "WORD = b'ok'")
    project.write("conftest.py", "from harness import WORD")
    project.write("test_own.py", "import harness\ndef test_it(): assert harness.WORD")
    project.write(
        "site_app.py",
        "from harness import WORD\ndef app(_, start):\n    start('200 OK', [])\n    return [WORD]",
    )
    project.cassette("cassettes/a.yaml", exchange())
    gate = "--oracle=cassettes", "--replica=site_app:app"

    def run(*argv):
        return project.finish(project.start(sys.executable, *argv, "-p", "pytest_oracle"))

    assert run("-m", "pytest").status == 0
    for python_flags in ((), ("-P",)):  # with and without the project first on the path
        clash = run(*python_flags, "-m", "pytest", *gate)
        assert (clash.status, "has the same name" in clash.text) == (4, True), clash.text
    assert run("-P", "-m", "pytest", "--noconftest", *gate).status == 0


def test_no_request_is_sent_ahead_that_needs_the_answer_before_it(project, raw):
    """The body matches, so only the header can tell the next request where the replica is."""
    old = "http://old.test"
    first = exchange("GET /a", headers=[("Location", f"{old}/b")], origin=old)
    project.cassette("cassettes/a.yaml", first, exchange("POST /b", body=old.encode(), origin=old))
    server = raw(lambda _: reply(headers=[("Location", f"{server.url}/b")]))
    assert project.gate(f"--replica={server.url}").status == 0
    assert server.requests[1].endswith(server.url.encode())
