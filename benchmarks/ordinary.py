"""The gate on an ordinary service, given by URL, beside a hand-written test file.

Each answer has a random id and a time, so the gate needs one id rule and one clock rule. The
hand-written file swaps the id, and leaves those two fields out.
"""

import compileall
import json
import sys
import time

from benchmarks import rig
from benchmarks.speed import in_turns, print_against_first
from harness.model.cassette import Cassette
from harness.model.http import Request
from harness.storage import cassettes
from harness.transports.transport import just_answered

ROUNDS = 3
SERVER = f"{sys.executable} -m gunicorn -k gthread -b 127.0.0.1:{{port}} benchmarks.notes:app"
SETTINGS = """
reset = "POST /reset"
ids.note = { route = "POST /notes", json = "$.id", shape = "uuid" }
clock.created = { json = "$.created", offset = 0 }
"""
BY_HAND = """
import glob, json, pytest, requests
from deepdiff import DeepDiff
from vcr.persisters.filesystem import FilesystemPersister
from vcr.serializers import yamlserializer
session, URL = requests.Session(), open("url").read()
@pytest.mark.parametrize("path", sorted(glob.glob("cassettes/*.yaml")))
def test_cassette(path):
    session.post(URL + "/reset")
    ids = {}
    for asked, told in zip(*FilesystemPersister.load_cassette(path, yamlserializer)):
        target = "/".join(ids.get(part, part) for part in asked.path.split("/"))
        answer = session.request(asked.method, URL + target, data=asked.body, headers=asked.headers)
        assert answer.status_code == told["status"]["code"]
        expected, actual = json.loads(told["body"]["string"]), answer.json()
        assert ids.setdefault(expected["id"], actual["id"]) == actual["id"]
        assert not DeepDiff(expected, actual, exclude_paths=["root['id']", "root['created']"])
"""


def scenario(service, number):
    exchanges = []

    def send(method, target, body=None):
        headers = (("Content-Type", "application/json"),) if body else ()
        request = Request(method, target, headers, json.dumps(body).encode() if body else b"")
        at = time.time()
        exchanges.append(just_answered(request, service.send(request, 5), service.origin, at))
        return json.loads(exchanges[-1].answer.body)

    for title in ("figs", "plums"):
        note = f"/notes/{send('POST', '/notes', {'title': f'{title} {number}'})['id']}"
        for change in ({"priority": 1}, {"status": "done"}):
            send("GET", note)
            send("PATCH", note, change)
    return Cassette("", tuple(exchanges))


def prepare(folder, service):
    for number in range(200):
        cassettes.save(folder / f"cassettes/{number:03d}.yaml", scenario(service, number))
    (folder / "cassettes/harness.toml").write_text(SETTINGS)
    (folder / "test_by_hand.py").write_text(BY_HAND)
    (folder / "url").write_text(service.origin)


def main():
    compileall.compile_dir(rig.ROOT / "harness", quiet=1)
    pytest = [sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider"]
    with rig.scratch() as folder, rig.serving(rig.Settings(rig.ROOT, command=SERVER)) as service:
        prepare(folder, service)
        gate = "-p", "harness.plugin", "--oracle=cassettes", f"--replica={service.origin}"
        commands = {"pytest-oracle": [*pytest, *gate], "by hand": [*pytest, "test_by_hand.py"]}
        runs = in_turns(commands, folder, ROUNDS)
    print_against_first(runs, list(commands))


if __name__ == "__main__":
    main()
