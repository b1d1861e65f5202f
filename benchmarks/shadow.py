"""`harness shadow` between wrk and two nginx. Needs both programs."""

import contextlib
import json
import signal
import socket
import subprocess
import time
from statistics import median

from benchmarks import rig
from benchmarks.load import HARNESS, megabytes, nginx, running, wrk
from harness.report.shadow import totals

ROUNDS, SECONDS = 3, 4
SIZES = (20_000, 200_000)


def shadow(oracle, replica_url, folder):
    def argv(port):
        sides = ["--upstream", oracle.url, "--replica", replica_url]
        return [*HARNESS, "shadow", *sides, "--port", port, "--out", "out", "--report", "report"]

    return running(argv, folder, end=signal.SIGTERM)


def counts(folder):
    return totals(json.loads((folder / "report/report.json").read_text())["shadow"])


def resident(proxy):
    """Megabytes, of both its processes."""
    worker = int(subprocess.check_output(["pgrep", "-P", str(proxy.process.pid)]))
    return sum(megabytes(pid, "VmRSS") for pid in (proxy.process.pid, worker))


def speed(oracle, replica, folder):
    """From the first request until the last is compared."""
    with shadow(oracle, replica.url, folder) as proxy:
        start = time.monotonic()
        load = wrk(f"{proxy.url}/plain", 16, 2 * SECONDS)
    seconds, total = time.monotonic() - start, counts(folder)
    if total["matched"] != total["compared"]:
        raise SystemExit(f"a difference between equal services: {total}")
    return load.per_second, total["compared"] / seconds


def added(oracle, replica_url, folder):
    with shadow(oracle, replica_url, folder) as proxy:
        through, direct = (wrk(f"{each.url}/plain", 1, SECONDS) for each in (proxy, oracle))
    return through.median_ms - direct.median_ms


def memory(oracle, replica, folder):
    """Each answer issues a token. One client, who lets the comparing keep up."""
    sent = 0
    with shadow(oracle, replica.url, folder) as proxy:
        for size in SIZES:
            while sent < size:
                sent += wrk(f"{proxy.url}/token", 1, 2).requests
                while (total := counts(folder))["compared"] + total["dropped"] < sent - 6000:
                    time.sleep(0.2)
            yield f"memory after {size:,} requests, each with a new token", f"{resident(proxy)} MB"


def main():
    with contextlib.ExitStack() as stack:
        folder = stack.enter_context(rig.scratch())
        oracle, replica = (stack.enter_context(nginx(folder)) for _ in range(2))
        deaf = stack.enter_context(socket.create_server(("127.0.0.1", 0)))
        hung = f"http://127.0.0.1:{deaf.getsockname()[1]}"
        rounds = [
            (
                *speed(oracle, replica, folder),
                *(added(oracle, r, folder) for r in (replica.url, hung)),
            )
            for _ in range(ROUNDS)
        ]
        served, compared, alive, dead = map(median, zip(*rounds, strict=True))
        rows = [
            ("requests served a second, with 16 clients", f"{served:,.0f}"),
            ("requests compared a second", f"{compared:,.0f}"),
            ("added to a lone client's median", f"{alive:.2f} ms"),
            ("the same, with the replica hung", f"{dead:.2f} ms"),
        ]
        rig.table(("The shadow", "Measured"), rows)
        rig.table(("Memory", "Measured"), list(memory(oracle, replica, folder)))


if __name__ == "__main__":
    main()
