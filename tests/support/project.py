"""Running the real commands in a folder of a user's."""

import json
import os
import re
import signal
import subprocess
import sys
import textwrap
import time
from dataclasses import dataclass
from pathlib import Path

from harness.model.cassette import Cassette, Exchange
from harness.model.http import Answer, Request
from harness.storage import cassette_paths, cassettes

ROOT = Path(__file__).resolve().parents[2]
JSON = (("Content-Type", "application/json"),)
# Other plugins only slow each run down.
PYTEST = [sys.executable, "-m", "pytest", "-p", "harness.plugin"]
HARNESS = [sys.executable, "-m", "harness"]


@dataclass
class Run:
    status: int
    text: str


def exchange(line="GET /", answer=b"ok", status=200, headers=(), body=b"", sent=(), **extra):
    method, target = line.split(" ")
    return Exchange(
        Request(method, target, tuple(sent), body), Answer(status, tuple(headers), answer), **extra
    )


def wait_until(condition, seconds=20):
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)
    return value


def is_running(pid):
    state = subprocess.run(["ps", "-o", "stat=", "-p", str(pid)], capture_output=True, check=False)
    return state.stdout.strip()[:1] not in (b"", b"Z")


class Project:
    def __init__(self, path):
        self.path = path
        self._started = []

    def __enter__(self):
        return self

    def __exit__(self, *_):
        for process in self._started:
            process.kill()
            process.wait()
            process.stdout.close()

    def write(self, name, content):
        path = self.path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(
            content if isinstance(content, bytes) else textwrap.dedent(content).encode()
        )
        return path

    def read(self, name):
        return (self.path / name).read_text()

    def text_of(self, folder):
        return "".join(p.read_text() for p in (self.path / folder).rglob("*") if p.is_file())

    def cassette(self, name, *exchanges):
        cassettes.save(self.path / name, Cassette(name, exchanges))

    def load(self, folder="cassettes"):
        return [cassettes.load(path) for path in cassette_paths.find([self.path / folder])]

    def start(self, *argv, **env):
        env = os.environ | {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1", "COLUMNS": "200"} | env
        process = subprocess.Popen(
            list(map(str, argv)),
            cwd=self.path,
            env=env,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )
        self._started.append(process)
        return process

    def finish(self, process, number=None):
        if number:
            process.send_signal(number)
        text = process.communicate(timeout=400)[0]
        assert "Traceback (most" not in text, text
        assert "INTERNALERROR" not in text, text
        return Run(process.returncode, text)

    def pytest(self, *arguments, **env):
        extra = ["-p", "xdist"] if {"-n", "--tx"} & set(arguments) else []
        return self.finish(self.start(*PYTEST, *extra, *arguments, **env))

    def gate(self, *arguments, **env):
        return self.pytest("--oracle=cassettes", *arguments, **env)

    def harness(self, *arguments, **env):
        return self.finish(self.start(*HARNESS, *arguments, **env))

    def shadow(self, upstream, replica, *arguments, **env):
        replica = ["--replica", replica] * bool(replica)
        return self.recorder(upstream, *replica, *arguments, command="shadow", **env)

    def recorder(self, upstream, *arguments, command="record", **env):
        argv = [
            command,
            *["--upstream", upstream] * bool(upstream),
            "--port",
            "0",
            "--out",
            "cassettes",
            *arguments,
        ]
        process = self.start(*HARNESS, *argv, **env)
        process.url = re.search(r"client at (\S+);", process.stdout.readline())[1]
        process.end = lambda number=signal.SIGTERM: self.finish(process, number)
        return process

    def report(self, folder="reports"):
        return json.loads(self.read(f"{folder}/report.json"))
