"""xdist, remote workers and shards give the result of one plain run."""

import shutil
import sys
import time

import pytest

from harness.jobs import shards
from tests.support.project import ROOT, exchange
from tests.support.wire import free_port, reply, target_of

INCIDENT = ("--oracle=cassettes/v2", "--replica-env=CAJA_VERSION=v1")


def essence(report):
    return report["summary"], report["causes"], report["scenarios"]


@pytest.mark.slow
def test_workers_and_shards_agree_with_a_plain_run(caja):
    assert caja.pytest(*INCIDENT).status == 1
    plain = essence(caja.report())
    assert caja.pytest(*INCIDENT, "-n", "2").status == 1
    assert essence(caja.report()) == plain
    for index in "123":
        caja.pytest(*INCIDENT, f"--oracle-shard={index}/3", f"--oracle-report=s{index}")
    assert caja.harness("merge", "s1", "s2/report.json", "s3").status == 1
    assert essence(caja.report()) == plain
    gap = caja.harness("merge", "s1", "s3")
    assert (gap.status, "Shard 2/3 is missing" in gap.text) == (2, True)


@pytest.mark.slow
def test_a_merge_forgives_only_what_its_baseline_has(notes):
    for fault in ("limit", "status"):
        notes.gate("--oracle-shard=1/1", f"--oracle-report={fault}", FAULT=fault)
    forgiving = "--baseline", "limit/report.json", "--allow-known"
    statuses = [notes.harness("merge", shard, *forgiving).status for shard in ("limit", "status")]
    assert statuses == [0, 1]


def test_a_shard_that_skipped_cassettes_fails_the_merge(notes):
    notes.gate("--oracle-shard=1/1", "-k", "001", "--oracle-report=s1")
    run = notes.harness("merge", "s1")
    assert (run.status, "ran 1 of 2 cassettes" in run.text) == (2, True)


def test_shards_are_balanced_and_do_not_depend_on_order():
    paths = sorted((ROOT / "cassettes").rglob("*.yaml"))
    parts = [shards.select(paths, f"{index}/4")[0] for index in range(1, 5)]
    sizes = [sum(path.stat().st_size for path in part) for part in parts]
    assert sorted(path for part in parts for path in part) == paths
    assert max(sizes) < 1.1 * min(sizes)
    assert sorted(shards.select(paths[::-1], "2/4")[0]) == parts[1]


@pytest.mark.slow
def test_results_travel_from_remote_workers(notes, tmp_path):
    specs = []
    for name in "ab":
        shutil.copytree(notes.path, tmp_path / name)
        port = free_port()
        server = notes.start(
            sys.executable,
            "-u",
            "-m",
            "execnet.script.socketserver",
            f"127.0.0.1:{port}",
            FAULT="limit",
        )
        while "Accept" not in server.stdout.readline():
            assert server.poll() is None
        specs += ["--tx", f"socket=127.0.0.1:{port}//chdir={tmp_path / name}"]
    run = notes.gate("--dist=load", *specs)
    assert "1 failed, 1 passed" in run.text, run.text
    assert "too long" in notes.report()["causes"][0]["title"]
    assert not (tmp_path / "a/reports").exists()


@pytest.mark.slow
def test_workers_take_turns_at_a_replica_given_by_url(project, raw):
    state = []

    def respond(request):
        time.sleep(0.01)
        state[:] = (
            []
            if target_of(request) == "/reset"
            else [*state, request]
            if request.startswith(b"POST")
            else state
        )
        return reply(b"%d" % len(state))

    project.write("cassettes/harness.toml", 'reset = "POST /reset"')
    for name in range(12):
        project.cassette(
            f"cassettes/{name}.yaml", *(exchange("POST /", b"%d" % n) for n in (1, 2, 3))
        )
    run = project.gate(f"--replica={raw(respond).url}", "-n", "2")
    assert "12 passed" in run.text, run.text
