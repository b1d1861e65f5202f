"""Describe a real service: how it is installed and started, and what a client does with it."""

import os
import subprocess
import sys
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

import requests

PASSWORD = "dummy-Pass-4417"
HOME = Path(os.environ.get("CENSUS_HOME", Path.home() / ".cache/pytest-oracle-census"))


class Visitor(requests.Session):
    """Sends a client's requests, insists on their statuses, and notes the secrets that it sees."""

    def __init__(self, url: str) -> None:
        super().__init__()
        self.url, self.secrets, self.trust_env = url, {PASSWORD}, False

    def __call__(self, line: str, status: int = 200, **options) -> requests.Response:
        method, target = line.split(" ")
        url = target if "://" in target else self.url + target
        answer = self.request(method, url, allow_redirects=False, timeout=60, **options)
        if answer.status_code != status:
            raise AssertionError(f"{line} got {answer.status_code}: {answer.text[:300]}")
        self.secrets.update(c.value for c in answer.cookies if len(c.value or "") >= 16)
        return answer

    def secret(self, value: str) -> str:
        self.secrets.add(value)
        return value


@dataclass(frozen=True)
class Plant:
    """A wrong value beside a learnt field, for the first answer that has the right one."""

    request: str  # a piece of the method and the target
    right: str
    wrong: str


@dataclass(frozen=True)
class Subject:
    name: str
    source: str  # apt, conda, npm or pip
    packages: tuple[str, ...]
    script: str  # serves it on $PORT, with new data in $DATA; it is installed in $PREFIX
    client: Callable[[Visitor], None]
    plants: tuple[Plant, ...]
    health: str = ""
    env: dict[str, str] = field(default_factory=dict)

    @property
    def prefix(self) -> Path:
        return HOME / self.name

    def install(self) -> None:
        done, prefix = self.prefix / ".installed", str(self.prefix)
        if done.exists():
            return
        as_root = [] if os.geteuid() == 0 else ["sudo"]
        apt = ["env", "DEBIAN_FRONTEND=noninteractive", "apt-get", "install", "-y", "-qq"]
        commands = {
            "apt": [*as_root, *apt, "--no-install-recommends"],
            "conda": ["micromamba", "create", "-q", "-y", "-p", prefix, "-c", "conda-forge"],
            "npm": [
                "npm",
                "install",
                "--prefix",
                prefix,
                "--no-audit",
                "--no-fund",
                "--ignore-scripts",
            ],
            "pip": [sys.executable, "-m", "uv", "pip", "install", "-q", "-p", prefix],
        }
        if self.source == "pip":
            subprocess.run([sys.executable, "-m", "venv", "--without-pip", prefix], check=True)
        argv = [*commands[self.source], *self.packages]
        subprocess.run(argv, check=True, stdout=subprocess.DEVNULL)
        self.prefix.mkdir(parents=True, exist_ok=True)
        done.touch()
