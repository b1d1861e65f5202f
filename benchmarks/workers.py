"""The gate on 50 scenarios with a database: two workers against one process."""

import os
import sqlite3
import subprocess
import sys
from contextlib import closing
from statistics import median

import requests

from benchmarks import rig
from benchmarks.speed import in_turns

APP = "benchmarks.workers:app"
SETTINGS = f"""
app = "{APP}"
env = {{ DATABASE = "app.db" }}
reset = "snapshot"
[state.db]
database = "sqlite:///app.db"
disposable = true
"""


def app(environ, start):
    with closing(sqlite3.connect(os.environ["DATABASE"])) as database, database:
        if environ["REQUEST_METHOD"] == "POST":
            database.execute("insert into note values (?)", (environ["PATH_INFO"],))
        rows = database.execute("select * from note").fetchall()
    start("200 OK", [("Content-Type", "text/plain")])
    return [repr(rows).encode()]


def prepare(folder, scenarios):
    with closing(sqlite3.connect(folder / "app.db")) as database:
        database.execute("create table note (text)")
    (folder / "cassettes").mkdir()
    (folder / "cassettes/harness.toml").write_text(SETTINGS)
    harness = sys.executable, "-m", "harness"
    subprocess.run([*harness, "snapshot", "cassettes"], cwd=folder, check=True, capture_output=True)
    oracle = f"DATABASE=app.db {sys.executable} -m gunicorn -b 127.0.0.1:{{port}} {APP}"
    argv = *harness, "record", "--upstream-command", oracle, "--port", "0", "--out", "cassettes"
    with subprocess.Popen(argv, cwd=folder, stdout=subprocess.PIPE, text=True) as recorder:
        url = recorder.stdout.readline().rpartition("at ")[2].partition(";")[0]
        for method in ("POST", "GET", "GET"):
            requests.request(method, f"{url}/notes", headers={"X-Harness-Scenario": "0"})
        recorder.terminate()
        recorder.communicate()
    for number in range(1, scenarios):
        (folder / f"cassettes/{number}.yaml").write_bytes(
            (folder / "cassettes/0.yaml").read_bytes()
        )


def main():
    os.environ["PYTHONPATH"] = str(rig.ROOT)
    gate = [sys.executable, "-m", "pytest", "-q", "-p", "harness.plugin", "-p", "xdist", "--oracle"]
    with rig.scratch() as folder:
        prepare(folder, 50)
        runs = in_turns({"one": gate, "two": [*gate, "-n", "2"]}, folder, 1)
    rig.table(
        ("Two workers against one",), [(f"{median(x['one'] / x['two'] for x in runs):.2f}×",)]
    )


if __name__ == "__main__":
    main()
