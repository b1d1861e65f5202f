"""Growth, very large failures and very large or hostile inputs. Name parts to run only those."""

import base64
import gzip
import json
import os
import random
import subprocess
import sys
import time

from benchmarks import rig
from benchmarks.corpus import write_corpus
from harness.engine.results import check
from harness.model.cassette import Cassette, Exchange
from harness.model.http import Answer, Request
from harness.model.settings import Settings
from harness.report import files
from harness.report.tally import Tally
from harness.services.in_process import InProcess

HARNESS = [sys.executable, "-m", "harness"]
# A child's peak memory starts from its parent's, so a small process in between does the measuring.
PEAK = """
import resource, subprocess, sys
status = subprocess.call(sys.argv[1:], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
print(status, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss // 1024)
"""


def measured(argv, folder, expected):
    """Seconds, and peak megabytes."""
    start = time.perf_counter()
    env = os.environ | {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
    status, peak = map(
        int,
        subprocess.check_output([sys.executable, "-c", PEAK, *argv], cwd=folder, env=env).split(),
    )
    if status != expected:
        raise SystemExit(f"{argv} exited with {status}")
    return time.perf_counter() - start, peak


def growth():
    for count in (200, 2000, 20_000):
        with rig.scratch() as folder:
            write_corpus(folder, count)
            argv = [
                sys.executable,
                "-m",
                "pytest",
                "-q",
                "-p",
                "harness.plugin",
                "--oracle=cassettes",
            ]
            seconds, peak = measured(argv, folder, 0)
        yield (
            f"the gate on {count * 10:,} exchanges",
            f"{seconds / count * 100:.2f} ms each, peak {peak} MB",
        )


def replayed(name, pairs):
    answers = iter([live for _, live in pairs])

    def app(_, start):
        start("200 OK", [])
        return [next(answers)]

    exchanges = tuple(Exchange(Request("GET", "/"), Answer(200, (), old)) for old, _ in pairs)
    return check(Cassette(name, exchanges), Settings(), {}, InProcess(lambda: app))


def reports():
    rng = random.Random(1)
    for kind, words in (
        ("from 5 causes", lambda: rng.choice("abcde")),
        ("each its own cause", lambda: "".join(rng.choices("abcdefgh", k=9))),
    ):
        results = [
            replayed(
                f"cassettes/{n}.yaml",
                [(b'{"%b":%d}' % (words().encode(), n), b"{}") for _ in range(10)],
            )
            for n in range(2000)
        ]
        with rig.scratch() as folder:
            start, tally = time.perf_counter(), Tally()
            for result in results:
                tally.add(result)
            files.write(folder, tally.report())
            seconds, size = time.perf_counter() - start, (folder / "index.html").stat().st_size
        yield (
            f"reports of 20,000 failing exchanges, {kind}",
            f"{seconds:.2f} s, page {size / 1e6:.2f} MB",
        )
    rows = [{"id": n, "name": f"row {n}", "tags": ["a", "b"]} for n in range(190_000)]
    bodies = {
        "JSON": (
            json.dumps(rows).encode(),
            json.dumps([row | {"id": -1} for row in rows]).encode(),
        ),
        "binary": (rng.randbytes(10**7), rng.randbytes(10**7)),
    }
    for kind, (body, other) in bodies.items():
        at = body.index(b"a", 9_000_000)
        for how, live in (
            ("in one byte", body[:at] + b"b" + body[at + 1 :]),
            ("throughout", other),
        ):
            start = time.perf_counter()
            if not replayed("big.yaml", [(body, live)])["mismatches"]:
                raise SystemExit("no difference was seen")
            yield (
                f"two 10 MB {kind} bodies that differ {how}",
                f"{time.perf_counter() - start:.2f} s",
            )


def imports():
    def entry(number, content, *headers):
        request = {"method": "GET", "url": f"http://api.test/{number}", "headers": []}
        return {
            "request": request,
            "response": {"status": 200, "headers": headers, "content": content},
        }

    def har(entries):
        return json.dumps({"log": {"entries": entries}}, ensure_ascii=False)

    page = {
        "text": json.dumps(
            [{"id": n, "name": "😀 a row of text"} for n in range(450)], ensure_ascii=False
        )
    }
    bomb = {
        "text": base64.b64encode(gzip.compress(bytes(2**24)) * 640).decode(),
        "encoding": "base64",
    }
    aliases = "".join(f"a{n}: &a{n} [{', '.join([f'*a{n - 1}'] * 9)}]\n" for n in range(1, 30))
    inputs = (
        ("importing a HAR", lambda: har([entry(n, page) for n in range(9300)]), 0),
        (
            "refusing a gzip bomb of 10 GB",
            lambda: har([entry(0, bomb, {"name": "Content-Encoding", "value": "gzip"})]),
            2,
        ),
        ("refusing a YAML alias bomb", lambda: "a0: &a0 [x]\n" + aliases, 2),
        ("refusing 100,000 nested brackets", lambda: "[" * 100_000 + "]" * 100_000, 2),
    )
    for name, make, status in inputs:
        with rig.scratch() as folder:
            (folder / "input").write_text(make())
            size = (folder / "input").stat().st_size
            seconds, peak = measured([*HARNESS, "import", "input", "--out", "out"], folder, status)
        yield name + f" of {size / 1e6:.0f} MB" * (not status), f"{seconds:.1f} s, peak {peak} MB"


def strength():
    for cassettes in ("cassettes", "cassettes/v2/public-examples"):
        with rig.scratch() as folder:
            seconds, _ = measured(
                [*HARNESS, "strength", cassettes, "--report", folder], rig.ROOT, 0
            )
            score = files.read(folder)["strength"]
        yield (
            f"`harness strength {cassettes}`",
            f"{seconds:.0f} s; {score['ruled_out']} of {score['rivals']} ruled out",
        )


def probe():
    for cassettes in ("cassettes/v2", "cassettes/v2/public-examples"):
        seconds, _ = measured([*HARNESS, "probe", cassettes, "--dry-run"], rig.ROOT, 0)
        yield f"`harness probe {cassettes} --dry-run`", f"{seconds:.0f} s"


if __name__ == "__main__":
    parts = {part.__name__: part for part in (growth, reports, imports, strength, probe)}
    rig.table(("Job", "Measured"), [row for name in sys.argv[1:] or parts for row in parts[name]()])
