"""From saving a file to the verdict on one route in watch mode, against a cold run.

Run it in `examples/redmine`, after the tutorial: `PYTHONPATH=../.. python -m benchmarks.watch`.
"""

import signal
import statistics
import subprocess
import sys
import time
from pathlib import Path

from benchmarks import rig

GATE = [sys.executable, "-m", "pytest", "-q", "--oracle=cassettes"]
ROUTES, ROUNDS = ("PUT /users/*.json", "GET /issues/*.json"), 3


def cold(*flags):
    start = time.perf_counter()
    subprocess.run([*GATE, *flags], check=True, capture_output=True)
    return time.perf_counter() - start


def after_a_save(watcher):
    source, start = Path("rewrite/statuses.py"), time.perf_counter()
    source.write_text(source.read_text())
    verdict = next(line for line in watcher.stdout if line.startswith(("PASS", "FAIL")))
    seconds = time.perf_counter() - start
    if not verdict.startswith("PASS"):
        raise SystemExit(verdict)
    until_watching(watcher)
    return seconds


def until_watching(watcher):
    next(line for line in watcher.stdout if line.startswith("Watching"))
    time.sleep(0.3)


def main():
    rows, whole = [], cold()
    for route in ROUTES:
        flag = f"--oracle-route={route}"
        alone = statistics.median(cold(flag) for _ in range(ROUNDS))
        argv = [*GATE, flag, "--oracle-watch"]
        with subprocess.Popen(argv, stdout=subprocess.PIPE, text=True) as watcher:
            try:
                until_watching(watcher)
                warm = statistics.median(after_a_save(watcher) for _ in range(ROUNDS))
            finally:
                watcher.send_signal(signal.SIGINT)
        rows.append((route, f"{warm:.1f}", f"{warm / alone:.2f}", f"{warm / whole:.2f}"))
    rig.table(("Route", "Seconds", "Of its cold run", "Of a whole cold run"), rows)


if __name__ == "__main__":
    main()
