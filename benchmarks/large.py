"""What naming one difference in a large answer costs, against the same gate when it passes."""

import os
import subprocess
import sys
from itertools import product
from pathlib import Path

from benchmarks import rig
from harness.model.cassette import Cassette, Exchange
from harness.model.http import Answer, Request
from harness.storage import cassettes

ENDS = {
    "application/json": ('{"items":[{}', "]}"),
    "application/xml": ("<items>", "</items>"),
    "text/html": ("<!doctype html><html><body><table>", "</table></body></html>"),
}
ROWS = {
    "plain": {
        "application/json": ',{"id":#,"name":"Item #","price":"#.50","tags":["a","b"]}',
        "application/xml": '<item id="#"><name>Item #</name><price>#.50</price></item>\n',
        "text/html": '<tr class="row"><td><a href="/items/#">Item #</a></td><td>#.50</td></tr>\n',
    },
    # Each has a long word beside `author` or `key`, so each must be searched for secrets.
    "with keys": {
        "application/json": ',{"key":"catalogue/electronics/#","author":"Ann #","price":"#.50"}',
        "application/xml": '<item key="catalogue/electronics/#"><price>#.50</price></item>\n',
        "text/html": '<tr><td><a href="/authors/biographies/#">Ann #</a></td><td>#.50</td></tr>\n',
    },
}


def app(_environ, start):
    start("200 OK", [("Content-Type", os.environ["TYPE"])])
    return [Path(os.environ["BODY"]).read_bytes()]


def prepare(folder, media_type, row, megabytes):
    head, tail = ENDS[media_type]
    rows = (row.replace("#", str(n)) for n in range(megabytes * 10**6 // (len(row) + 12)))
    body = (head + "".join(rows) + tail).encode()
    (folder / "right").write_bytes(body)
    (folder / "wrong").write_bytes(body.replace(b"20000.50", b"20000.51"))
    answer = Answer(200, (("Content-Type", media_type),), body)
    cassettes.save(
        folder / "cassettes/a.yaml", Cassette("", (Exchange(Request("GET", "/"), answer),))
    )


def gate(folder, media_type, body):
    """Return the gate's seconds of CPU time, and its peak memory in megabytes."""
    env = {
        "TYPE": media_type,
        "BODY": body,
        "PYTHONPATH": str(rig.ROOT),
        "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1",
    }
    argv = (
        sys.executable,
        "-m",
        "pytest",
        "-p",
        "harness.plugin",
        "--oracle",
        "--replica=benchmarks.large:app",
    )
    with subprocess.Popen(argv, cwd=folder, env=os.environ | env, stdout=subprocess.DEVNULL) as run:
        _, status, usage = os.wait4(run.pid, 0)
    if os.waitstatus_to_exitcode(status) != (body == "wrong"):
        raise SystemExit(f"the gate gave {status} on the {body} {media_type}")
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss // 1024


def main():
    rows = []
    for items, media_type in product(ROWS, ENDS):
        with rig.scratch() as folder:
            prepare(folder, media_type, ROWS[items][media_type], 5)
            right, wrong = (
                min(gate(folder, media_type, x)[0] for _ in range(3)) for x in ("right", "wrong")
            )
            prepare(folder, media_type, ROWS[items][media_type], 9)
            peak = gate(folder, media_type, "wrong")[1]
            rows.append((media_type, items, f"{wrong / right:.1f}×", peak))
    rig.table(("One difference in", "Items", "CPU time at 5 MB", "Peak MB at 9 MB"), rows)


if __name__ == "__main__":
    main()
