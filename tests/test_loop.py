"""From a failure to its fix: the log, one route, `show`, watching, and a debugger."""

import os
import re
import signal
import subprocess
import time

import pytest

from tests.support.project import PYTEST, exchange
from tests.support.wire import reply, target_of

OLD = "gunicorn -b 127.0.0.1:{port} 'halves:old()'"
NOISY = """
    def app(environ, start):
        path = environ["PATH_INFO"]
        print("\\x1b[35mserving\\x1b[0m", path)
        start("200 OK", [])
        return [b"wrong" if path == "/b" else b"ok"]
"""


@pytest.mark.slow
def test_a_failing_step_shows_its_log_without_secrets(half_migrated, old_half):
    run = half_migrated.gate(f"--oracle-fallback={old_half}", FAULT="crash")
    cause = half_migrated.report()["causes"][0]["id"]
    shown = half_migrated.harness("show", "reports", cause).text
    for text in (run.text, half_migrated.read("reports/index.html"), shown):
        assert "shelf_mark" in text
        assert "reading 1 for ${SESSION" in text
    assert not re.search(
        "[0-9a-f]{32}", run.text + shown + half_migrated.read("reports/report.json")
    )
    for part in ("3. PUT /notes/1", "The answer (oracle)", '"plums"', "The log of the replica"):
        assert part in shown
    unknown = half_migrated.harness("show", "reports", "nothing")
    assert (unknown.status, cause in unknown.text) == (2, True)


def test_requests_that_are_sent_ahead_keep_their_logs_apart(project):
    project.cassette("cassettes/a.yaml", *(exchange(f"GET /{x}") for x in "abc"))
    project.write("noisy.py", NOISY)
    assert re.findall(r"serving /\w", project.gate("--replica=noisy:app").text) == ["serving /b"]


@pytest.mark.slow
def test_show_has_the_step_s_calls_and_rows(bench):
    bench.settings(bench.calls + '[state.db]\ndatabase = "sqlite:///app.db"\n')
    bench.record(bench.service(order=lambda: (bench.call(), bench.log("paid"))), "POST /order")
    wrong = bench.service(order=lambda: (bench.call(), bench.log("unpaid")))
    assert bench.project.gate(f"--replica={wrong}").status == 1
    shown = bench.project.harness("show", "reports", "1").text
    for part in ("The call pay, which matches", "The answer, which", '"paid"', '"unpaid"'):
        assert part in shown


@pytest.mark.slow
def test_one_route_runs_what_it_needs_and_shows_only_its_differences(project, raw):
    project.cassette("cassettes/a.yaml", *map(exchange, ("POST /a", "GET /b/1", "GET /c")))
    project.cassette("cassettes/other.yaml", exchange("GET /d"))
    replica = raw(lambda request: reply(b"ok" if target_of(request) == "/b/1" else b"no"))
    run = project.gate(f"--replica={replica.url}", "--oracle-route=GET /b/*")
    assert (run.status, "3 exchanges were not checked" in run.text) == (0, True)
    assert list(map(target_of, replica.requests)) == ["/a", "/b/1"]
    assert project.gate(f"--replica={replica.url}", "--oracle-route=GET /c").status == 1
    assert project.report()["causes"][0]["routes"] == ["GET /c"]
    assert "Did you mean `GET /b/*`?" in project.gate("--oracle-route=GET /bs/*").text


def test_a_write_s_route_includes_what_old_code_reads_of_it(half_migrated, old_half):
    flags = f"--oracle-fallback={old_half}", "--oracle-route=PUT /notes/*"
    assert [half_migrated.gate(*flags, FAULT=x).status for x in ("field", "row")] == [0, 1]


def test_a_step_follows_from_a_failed_write_and_not_from_a_failed_read(project, raw):
    project.cassette("cassettes/a.yaml", *map(exchange, ("GET /a", "POST /b", "GET /c")))
    text = project.gate(f"--replica={raw(lambda _: reply(b'no')).url}").text
    assert set(re.findall(r"step (\d) of 3 \[may follow from step (\d)", text)) == {("3", "2")}


@pytest.mark.slow
def test_a_green_run_prints_a_few_lines(project, raw):
    names = [f"X-{n}" for n in range(9)]
    project.cassette("cassettes/a.yaml", exchange(headers=[(x, "1") for x in names]))
    rules = (f'[noise.{x}]\nheader = "{x}"\nshape = "integer"\n' for x in (*names, "Idle"))
    project.write("cassettes/harness.toml", "".join(rules))
    replica = f"--replica={raw(lambda _: reply(headers=[(x, '2') for x in names])).url}"
    assert project.gate(replica).text.count("Let through") == 1
    assert project.gate(replica, "-v").text.count("Let through") == 9
    assert "matched nothing" not in project.pytest("--oracle=cassettes/a.yaml", replica).text


def until(process, text):
    lines = []
    while text not in (line := process.stdout.readline()):
        assert line, "".join(lines)
        lines.append(line)
    return "".join(lines)


def test_watching_restarts_the_replica_alone_and_runs_failures_first(half_migrated):
    source = half_migrated.read("halves.py")
    half_migrated.write("halves.py", source.replace('"FAULT", ""', '"FAULT", "field"'))
    (half_migrated.path / "cassettes/edit.yaml").rename(half_migrated.path / "cassettes/z.yaml")
    starts = half_migrated.read("old-starts.log")
    flags = "--oracle=cassettes", f"--oracle-fallback-command={OLD}", "--oracle-watch", "-v"
    watcher = half_migrated.start(*PYTEST, *flags)
    assert "FAIL: 2 of 5" in until(watcher, "Watching")
    half_migrated.write("halves.py", source)
    second = until(watcher, "Watching")
    assert ("Changed: halves.py" in second, "PASS: 2 of 5" in second) == (True, True)
    assert second.index("z.yaml") < second.index("stranger.yaml")
    time.sleep(0.5)
    ended = half_migrated.finish(watcher, signal.SIGINT)
    assert (ended.status, "Changed" in ended.text) == (0, False)
    assert half_migrated.read("old-starts.log") == starts + "started\n"


@pytest.mark.slow
@pytest.mark.parametrize("flags", [(), ("-s", f"--replica-command={OLD.replace('old', 'new')}")])
def test_a_breakpoint_stops_the_clock(half_migrated, old_half, flags):
    half_migrated.write("pyproject.toml", half_migrated.read("pyproject.toml") + "timeout = 1")
    with subprocess.Popen(
        [*PYTEST, "--oracle=cassettes", f"--oracle-fallback={old_half}", *flags],
        cwd=half_migrated.path,
        env=os.environ | {"FAULT": "breakpoint", "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"},
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
    ) as gate:
        until(gate, "halves.py(")
        time.sleep(1.5)
        text = gate.communicate("next\np text * 2\ncontinue\n", 30)[0]
    assert (gate.returncode, "plumsplums" in text) == (0, True), text


def test_a_password_in_the_replica_s_command_is_not_shown(project):
    project.cassette("cassettes/a.yaml", exchange("GET /b"))
    project.write("noisy.py", NOISY)
    run = project.gate(
        "--replica-command=A_PASSWORD=dummy4471 gunicorn -b 127.0.0.1:{port} noisy:app"
    )
    assert (run.status, "dummy4471" in run.text + project.text_of("reports")) == (1, False)
