"""The gate beside a hand-written test file, Tavern and a bare loop: whole processes, one run.

Each starts and stops the same replica. The others serve it with gunicorn's threaded worker, as one
would by hand; the bare loop runs a second time on the gate's own, quicker worker.
Needs vcrpy; Tavern is measured if TAVERN_PYTHON names an interpreter that has it.
"""

import compileall
import json
import os
import random
import subprocess
import sys
import time
from statistics import median

import yaml

from benchmarks import rig
from benchmarks.corpus import TOKEN, write_corpus
from harness.storage import cassette_paths, cassettes
from harness.transports.http1.wire import frame_request

ROUNDS = 7
START = f"""
import os, signal, socket, subprocess, sys
APP = "replica:create_app()"
def start():
    listener = socket.create_server(("127.0.0.1", 0))
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    fds = listener.fileno(), os.pipe()[1]
    argv = ["gunicorn", "-k", "gthread", "-b", f"fd://{{fds[0]}}", "--log-level=error", APP]
    if "--our-worker" in sys.argv:
        argv = ["harness.services.app_server", APP, *map(str, fds)]
    argv = [{sys.executable!r}, "-m", *argv]
    server = subprocess.Popen(argv, pass_fds=fds, start_new_session=True)
    return listener.getsockname()[1], lambda: os.killpg(server.pid, signal.SIGKILL)
"""
BARE = """
import json
port, stop = start()
client = socket.create_connection(("127.0.0.1", port))
client.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
for request in json.load(open("requests.json")):
    client.sendall(request.encode("latin-1"))
    while not client.recv(65536).endswith(b"}"):
        pass
stop()
"""
FIXTURE = """
import pytest
@pytest.fixture(scope="session", autouse=True)
def url():
    port, stop = start()
    os.environ["URL"] = f"http://127.0.0.1:{port}"
    yield os.environ["URL"]
    stop()
"""
BY_HAND = f"""
import glob, json, pytest, requests
from deepdiff import DeepDiff
from vcr.persisters.filesystem import FilesystemPersister
from vcr.serializers import yamlserializer
session = requests.Session()
session.headers["Authorization"] = "Bearer {TOKEN}"
@pytest.mark.parametrize("path", sorted(glob.glob("cassettes/*.yaml")))
def test_cassette(url, path):
    session.post(url + "/__reset")
    for asked, told in zip(*FilesystemPersister.load_cassette(path, yamlserializer)):
        answer = session.request(asked.method, url + asked.path, data=asked.body)
        assert answer.status_code == told["status"]["code"]
        assert not DeepDiff(json.loads(told["body"]["string"]), answer.json())
        assert answer.content == told["body"]["string"]
"""


def tavern_stage(path, body, status, answer):
    request = {"url": "{tavern.env_vars.URL}" + path, "method": "POST", "json": body}
    request["headers"] = {"Authorization": f"Bearer {TOKEN}"}
    return {"name": path, "request": request, "response": {"status_code": status, "json": answer}}


def prepare(folder):
    write_corpus(folder, 200)
    for name in ("hand", "tavern"):
        (folder / name).mkdir()
        (folder / name / "conftest.py").write_text(START + FIXTURE)
    (folder / "hand/test_by_hand.py").write_text(BY_HAND)
    (folder / "bare.py").write_text(START + BARE)
    wire = []
    reset = f"POST /__reset HTTP/1.1\r\nHost: a\r\nAuthorization: Bearer {TOKEN}\r\n\r\n"
    for path in cassette_paths.find([folder / "cassettes"]):
        exchanges = cassettes.load(path).exchanges
        sent = [frame_request(x.request, "a").decode("latin-1") for x in exchanges]
        wire += [reset, *(text.replace("${CAJA_TOKEN}", TOKEN) for text in sent)]
        stages = [tavern_stage("/__reset", {}, 200, {"ok": True})] + [
            tavern_stage(
                "/msg", json.loads(x.request.body), x.answer.status, json.loads(x.answer.body)
            )
            for x in exchanges
        ]
        text = yaml.safe_dump({"test_name": path.stem, "stages": stages})
        (folder / f"tavern/test_{path.stem}.tavern.yaml").write_text(text)
    (folder / "requests.json").write_text(json.dumps(wire))
    (folder / "test_empty.py").write_text("def test_nothing():\n    assert 1")


def seconds(argv, folder):
    # Each run loads only the plugin that it is about.
    env = os.environ | {
        "CAJA_TOKEN": TOKEN,
        "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1",
        "HOME": str(folder),
    }
    start = time.perf_counter()
    subprocess.run(argv, cwd=folder, env=env, stdout=subprocess.DEVNULL, check=True)
    return time.perf_counter() - start


def in_turns(commands, folder, rounds):
    """In shuffled turns, so that a slow moment falls on all alike. The first round warms up."""
    shuffled = random.Random(1).sample
    return [
        {name: seconds(commands[name], folder) for name in shuffled(list(commands), len(commands))}
        for _ in range(rounds + 1)
    ][1:]


def print_against_first(runs, names):
    """Ratios are taken within a round: the machine's speed drifts between rounds."""
    rig.table(
        ("2,000 exchanges", "Seconds", "Against ours"),
        [
            (
                name,
                f"{median(run[name] for run in runs):.2f}",
                f"{median(run[name] / run[names[0]] for run in runs):.2f}×",
            )
            for name in names
        ],
    )


def main():
    for package in ("harness", "replica"):  # as an installed package is
        compileall.compile_dir(rig.ROOT / package, quiet=1)
    pytest = [sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider"]
    ours = [*pytest, "-p", "harness.plugin"]
    commands = {
        "pytest-oracle, reports included": [*ours, "--oracle=cassettes"],
        "a bare socket loop that only sends": [sys.executable, "bare.py"],
        "the bare loop, on the gate's own worker": [sys.executable, "bare.py", "--our-worker"],
        "pytest, vcrpy, requests and deepdiff, by hand": [*pytest, "hand"],
    }
    if tavern := os.environ.get("TAVERN_PYTHON"):
        commands["Tavern"] = [tavern, *pytest[1:], "-p", "tavern._core.pytest", "tavern"]
    with rig.scratch() as folder:
        prepare(folder)
        runs = in_turns(commands, folder, ROUNDS)
        small = {
            "one cassette": [*ours, "--oracle=cassettes/00000.yaml"],
            "harness --help": [sys.executable, "-m", "harness", "--help"],
        }
        starts = in_turns(small, folder, 3 * ROUNDS)
        empty = {
            "what the plugin adds to a run without `--oracle`": [*ours, "test_empty.py"],
            "noise: what the same run adds to itself": [*pytest, "test_empty.py"],
        }
        added = in_turns(empty | {"plain": [*pytest, "test_empty.py"]}, folder, 20 * ROUNDS)
    print_against_first(runs, list(commands))
    rig.table(
        ("Start-up", "Seconds"),
        [(name, f"{median(run[name] for run in starts):.3f}") for name in small]
        + [(name, f"{median(run[name] - run['plain'] for run in added):.3f}") for name in empty],
    )


if __name__ == "__main__":
    main()
