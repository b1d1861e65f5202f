"""The replica's requests a second beside an empty Flask route (needs wrk), and its reset time."""

import contextlib
import os
import re
import socket
import statistics
import subprocess
import sys
import time

from flask import Flask

from benchmarks import rig
from conftest import harness_join
from harness.model.http import Request
from harness.services.in_process import InProcess
from harness.transports.http1.connection import Connection
from replica import create_app

HEADERS = (("Authorization", "Bearer t"),)
ROUNDS, SECONDS = 5, 3
empty = Flask(__name__)
empty.post("/msg")(lambda: "")


def message(text):
    return harness_join(Request("POST", "/msg", HEADERS), text.split(";"))


@contextlib.contextmanager
def gunicorn(app, home):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        argv = [
            sys.executable,
            "-m",
            "gunicorn",
            "-b",
            f"fd://{listener.fileno()}",
            "--log-level=error",
            app,
        ]
        env = os.environ | {"CAJA_TOKEN": "t", "HOME": str(home)}
        server = subprocess.Popen(argv, cwd=rig.ROOT, env=env, pass_fds=[listener.fileno()])
        url = f"http://127.0.0.1:{listener.getsockname()[1]}"
    try:
        Connection(url).send(message("ALTA;Ana"), 30)
        yield url
    finally:
        server.terminate()
        server.wait()


def rate(url, text, folder):
    script = folder / "post.lua"
    script.write_text(f"wrk.method = 'POST'\nwrk.body = '{message(text).body.decode()}'\n")
    argv = [
        "wrk",
        "-t1",
        "-c16",
        f"-d{SECONDS}s",
        "-s",
        script,
        "-H",
        ": ".join(HEADERS[0]),
        f"{url}/msg",
    ]
    output = subprocess.check_output(argv, text=True)
    if "Non-2xx" in output or "Socket errors" in output:
        raise SystemExit(output)
    return float(re.search(r"Requests/sec: *([\d.]+)", output)[1])


def reset_milliseconds():
    """The whole request, in process."""
    replica = InProcess(lambda: create_app({"CAJA_TOKEN": "t"}))
    replica.start()
    opening = message("ALTA;Ana")
    for _ in range(100_000):
        replica.send(opening, 5)
    start = time.perf_counter()
    replica.send(Request("POST", "/__reset", HEADERS), 5)
    return (time.perf_counter() - start) * 1000


def main():
    with (
        rig.scratch() as folder,
        gunicorn("benchmarks.serving:empty", folder) as bare,
        gunicorn("replica:create_app()", folder) as ours,
    ):
        jobs = {
            "an empty Flask route": (bare, "PING"),
            "CONSULTA": (ours, "CONSULTA;AC-0001"),
            "DEPOSITO": (ours, "DEPOSITO;AC-0001;5"),
        }
        runs = [{name: rate(*job, folder) for name, job in jobs.items()} for _ in range(ROUNDS)]
    rates = {name: statistics.median(run[name] for run in runs) for name in jobs}
    base = rates["an empty Flask route"]
    rig.table(
        ("Request", "A second", "Share"),
        [(n, f"{r:,.0f}", f"{r / base:.0%}") for n, r in rates.items()],
    )
    print(
        "A reset with 100,000 accounts: "
        f"{statistics.median(reset_milliseconds() for _ in range(3)):.2f} ms"
    )


if __name__ == "__main__":
    main()
