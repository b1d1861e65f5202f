"""`harness record` beside `mitmdump -w` and the service itself. Needs nginx, wrk and mitmdump."""

import contextlib
import hashlib
import os
import signal
import urllib.request
from statistics import median

from benchmarks import rig
from benchmarks.load import HARNESS, megabytes, nginx, running, wrk

ROUNDS, SECONDS = 3, 3
LOADS = (("/plain", 16), ("/token", 16), ("/plain", 1))


def recorder(service, folder, **options):
    def argv(port):
        return [*HARNESS, "record", "--upstream", service.url, "--port", port, "--out", port]

    return running(argv, folder, **options)


def mitmdump(service, folder):
    def argv(port):
        where = ["--listen-host", "127.0.0.1", "-p", port, "--set", f"confdir={folder}"]
        return ["mitmdump", "-q", "--mode", f"reverse:{service.url}", "-w", f"{port}.flows", *where]

    return running(argv, folder)


def download(service, folder):
    content = os.urandom(50 * 2**20)
    (folder / "file").write_bytes(content)
    with recorder(service, folder, end=signal.SIGTERM) as proxy:
        with urllib.request.urlopen(f"{proxy.url}/file") as answer:
            if hashlib.file_digest(answer, "sha256").digest() != hashlib.sha256(content).digest():
                raise SystemExit("the download was changed")
        return megabytes(proxy.process.pid, "VmHWM")


def main():
    ways = {
        "the service itself": lambda service, _: contextlib.nullcontext(service),
        "`harness record`": recorder,
        "`mitmdump -w`": mitmdump,
    }
    runs = {name: [] for name in ways}
    with rig.scratch() as folder, nginx(folder) as service:
        for _ in range(ROUNDS):
            for name, way in ways.items():
                with way(service, folder) as front:
                    runs[name].append([wrk(front.url + path, n, SECONDS) for path, n in LOADS])
        peak = download(service, folder)
    direct, _, peer = runs.values()

    def rate(rounds, load):
        ratios = (
            a[load].per_second / b[load].per_second for a, b in zip(rounds, peer, strict=True)
        )
        return f"{median(each[load].per_second for each in rounds):,.0f} ({median(ratios):.1f}×)"

    def added(rounds):
        pairs = zip(rounds, direct, strict=True)
        return f"{median(a[2].median_ms - b[2].median_ms for a, b in pairs):.2f} ms"

    rig.table(
        (
            "Through",
            "Requests a second",
            "With a new token in each answer",
            "Added to a lone request",
        ),
        [(name, rate(rounds, 0), rate(rounds, 1), added(rounds)) for name, rounds in runs.items()],
    )
    print(f"Peak memory for a download of 50 MB: {peak} MB")


if __name__ == "__main__":
    main()
