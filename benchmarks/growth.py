"""Is the cost flat? Each job at two sizes in one run: python -m benchmarks.growth"""

import json
import random
import tempfile
import time
import uuid
from pathlib import Path

from harness.compare.judge import Judge
from harness.compare.rule_kind import kind_named
from harness.formats import tree
from harness.formats.media import FORMATS
from harness.model.cassette import Exchange
from harness.model.http import Answer, Request
from harness.model.settings import ORACLE, Settings
from harness.proxy.record.recorder import Recorder
from harness.services.side_effects import SideEffects

HOSTILE = ["<a ", "<a b='", "<!--", "<a>", "</", "&#", "[", '{"a":', '"', "\\", ':"', "a=%", "ey"]
HOSTILE += ["--b\r\n", "/a?b=", "a://", "1.", "a-", " ", ",", "\n", "{a(", "2026-01-"]


def answer(value, *headers):
    return Answer(200, headers, json.dumps(value).encode())


def bound_ids(size):
    judge = Judge(
        Settings(rules=(kind_named("ids").rule("a", route="POST /o", json="$.id"),)), {}, ""
    )
    for _ in range(size // 2):
        old, new = ({"id": str(uuid.uuid4())} for _ in "12")
        for request in (Request("POST", "/o"), Request("GET", f"/o/{old['id']}")):
            judge.request(exchange := Exchange(request, answer(old)))
            assert judge.compare(exchange, answer(new)) is None


def unordered_noise(size):
    rules = (
        kind_named("unordered").rule("a", json="$"),
        kind_named("noise").rule("b", json="$[*].t", shape="uuid"),
    )
    old, new = (
        answer([{"n": n, "t": str(uuid.uuid4())} for n in random.sample(range(size), size)])
        for _ in "12"
    )
    exchange = Exchange(Request("GET", "/"), old)
    assert Judge(Settings(rules=rules), {}, "").compare(exchange, new) is None


class Logins:
    origin = "http://127.0.0.1"
    side_effects = SideEffects(Settings(), ORACLE, started=False)

    def send(self, _request, _timeout):
        return answer({}, ("Set-Cookie", f"sid={uuid.uuid4().hex}"))


def session_tokens(size):
    with tempfile.TemporaryDirectory() as folder:
        recorder = Recorder(Logins(), Settings(), Path(folder), overwrite=False)
        for _ in range(size):
            recorder.exchange(Request("POST", "/login"))
        recorder.close()


def seconds(job, *arguments):
    def once():
        start = time.process_time()
        job(*arguments)
        return time.process_time() - start

    return min(once() for _ in range(3))


def read_all(media, unit, size):
    for _ in tree.walk(tree.read(unit * (size // len(unit)), media)):
        pass


def main():
    for job, small in ((bound_ids, 200), (unordered_noise, 500), (session_tokens, 500)):
        each = [seconds(job, size) / size * 1e6 for size in (small, 10 * small)]
        print(
            f"{job.__name__}: {each[0]:.0f} µs each at {small:,}, {each[1]:.0f} µs at "
            f"{10 * small:,}: {each[1] / each[0]:.2f}×"
        )
    growths = []
    for media in FORMATS.all:
        for unit in HOSTILE:
            small, large = (seconds(read_all, media, unit, size) for size in (4000, 40_000))
            growths.append((large / max(small, 0.001) / 10, media, unit))
    worst, media, unit = max(growths)
    print(f"hostile text, a byte at 40 kB against 4 kB: {worst:.2f}× at worst ({media}, {unit!r})")


if __name__ == "__main__":
    main()
