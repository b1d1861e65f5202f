"""Take one service from nothing to a gate, with the commands that a user would type."""

import contextlib
import os
import re
import signal
import subprocess
import sys
import textwrap
from dataclasses import dataclass, field, replace
from pathlib import Path
from unittest import mock
from urllib.parse import quote

from benchmarks.census.subject import PASSWORD, Plant, Subject, Visitor
from harness.engine.replay import Replay
from harness.formats.message import rewrite
from harness.services.service import Service
from harness.storage.entries import load_all
from harness.storage.settings import SettingsFinder, variables_of

GATES, LEAST_REQUESTS = 5, 12
COMMAND = "sh start.sh {port}"
HARNESS = [sys.executable, "-m", "harness"]


@dataclass
class Score:
    requests: int = 0
    rules: int = 0
    green: int = 0  # runs of the gate
    caught: int = 0  # planted values
    leaks: int = 0
    problems: list[str] = field(default_factory=list)


class Tampering(Service):
    """The real service, but for one planted value."""

    def __init__(self, settings, plant: Plant) -> None:
        super().__init__(settings)
        self._plant, self.is_planted = plant, False

    def send(self, request, timeout):
        plant, answer = self._plant, super().send(request, timeout)
        if self.is_planted or plant.request not in f"{request.method} {request.target}":
            return answer
        wrong = rewrite(answer, lambda part: re.sub(plant.right, plant.wrong, part.text, count=1))
        self.is_planted = wrong != answer
        return wrong


class Trial:
    """Runs in the current folder, which is empty."""

    def __init__(self, subject: Subject) -> None:
        self._subject, self._said, self.score = subject, [], Score()

    def run(self) -> Score:
        self._prepare()
        try:
            secrets = self._record()
        except AssertionError as error:
            return replace(self.score, problems=[f"could not be recorded: {error}"])
        self._learn()
        self._gate()
        self._plant()
        self._search(secrets)
        Path("output.txt").write_text("\n".join(self._said))
        return self.score

    def _prepare(self) -> None:
        subject = self._subject
        start = f'PORT=$1 PREFIX="{subject.prefix}" PASSWORD={PASSWORD}\n'
        start += 'DATA=$(mktemp -d "$PWD/data-XXXXXX"); export PORT DATA HOME="$DATA"\n'
        Path("start.sh").write_text(start + textwrap.dedent(subject.script))
        Path("cassettes").mkdir()
        health = f'health = "{subject.health}"\n' if subject.health else ""
        settings = f'reset = "restart"\nstart_timeout = 120\ntimeout = 30\n{health}'
        Path("cassettes/harness.toml").write_text(settings)

    def _command(self, *argv: str) -> int:
        done = subprocess.run(argv, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
        self._said.append(done.stdout)
        return done.returncode

    def _record(self) -> set[str]:
        argv = [*HARNESS, "record", "--upstream-command", COMMAND, "--port", "0"]
        argv += ["--out", "cassettes", "--secrets-file", ".env"]
        proxy = subprocess.Popen(argv, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
        try:
            ready = re.search(r"client at (\S+);", line := proxy.stdout.readline())
            assert ready, line
            with Visitor(ready[1]) as visitor:
                self._subject.client(visitor)
        finally:
            proxy.send_signal(signal.SIGTERM)
            self._said.append(proxy.communicate()[0])
        assert proxy.returncode == 0, self._said[-1]
        self.score.requests = len(self._entry().cassette.exchanges)
        assert self.score.requests >= LEAST_REQUESTS, "too few requests"
        return visitor.secrets

    def _entry(self):
        return load_all([Path("cassettes")], SettingsFinder({"command": COMMAND}))[0]

    def _learn(self) -> None:
        if self._command(*HARNESS, "learn", "cassettes", "--upstream-command", COMMAND):
            said = re.findall(r"(?m)^(?:Could not explain|harness learn).*", self._said[-1])
            self.score.problems.append(f"learn: {(said or self._said[-1].splitlines())[-1]}")
        self.score.rules = len(self._entry().settings.rules)

    def _gate(self) -> None:
        pytest = [sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider"]
        for _ in range(GATES):
            if self._command(*pytest, "--oracle=cassettes", f"--replica-command={COMMAND}"):
                said = re.findall(r"(?m)^(?: 1\. |ERROR).*", self._said[-1])
                self.score.problems.append(f"gate: {''.join(said[:1])}")
            else:
                self.score.green += 1

    def _plant(self) -> None:
        _, cassette, settings = self._entry()
        for plant in self._subject.plants:
            with Tampering(settings, plant) as replica:
                run = Replay(cassette, settings, variables_of(settings), replica)
                # A poll sends one step any number of times, so requests cannot be counted.
                with contextlib.closing(iter(run)) as steps:
                    planted = next((step for step in steps if replica.is_planted), None)
            if planted and planted.divergence:
                self.score.caught += 1
            else:
                how = "passes" if planted else "found no place"
                self.score.problems.append(f"`{plant.wrong}` in {plant.request} {how}")

    def _search(self, secrets: set[str]) -> None:
        files = (x for top in ("cassettes", "reports") for x in Path(top).rglob("*") if x.is_file())
        text = "".join([*self._said, *(file.read_text("latin-1") for file in files)])
        leaks = [secret for secret in secrets if secret in text or quote(secret, "") in text]
        self.score.leaks = len(leaks)
        self.score.problems += [f"a secret is on disk: {secret[:6]}…" for secret in leaks]


def try_out(subject: Subject, folder: Path) -> Score:
    subject.install()
    env = {"HARNESS_STATE": str(folder / ".state"), **subject.env}
    with contextlib.chdir(folder), mock.patch.dict(os.environ, env):
        return Trial(subject).run()
