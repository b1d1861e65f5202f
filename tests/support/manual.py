"""Running a page of the manual as it is written."""

import os
import re
import signal
import subprocess
import sys

from tests.support.project import ROOT
from tests.support.wire import free_port

_PRELUDE = 'set -e; PATH="$(dirname "$0"):$PATH"; trap \'kill $(jobs -p) 2>/dev/null || :\' EXIT\n'
# What each command that does not end by itself prints once it is ready.
_SERVERS = {
    "harness record": "client at",
    "harness shadow": "client at",
    "gunicorn": "Booting worker",
    "--oracle-watch": "Watching",
}


def follow(name, folder, ports, replacing=(), **env):
    """Each `sh` block must end as its comment says, and each line of a `text` block be printed."""
    page = (ROOT / "docs" / name).read_text()
    for old, new in (*((port, str(free_port())) for port in ports), *replacing):
        page = page.replace(old, new)
    blocks = re.findall(r"```(sh|text)\n(.*?)```", page, re.DOTALL)
    installs = ("npm", "pip", "python3 -m venv")
    commands = "".join(
        text for kind, text in blocks if kind == "sh" and not text.startswith(installs)
    )
    script = re.sub(r"(?m)^(.*\S) +# fails$", r"if \1; then exit 9; fi", commands)
    done = subprocess.run(
        ["bash", "-c", _PRELUDE + script, sys.executable],
        cwd=folder,
        env=os.environ | env,
        capture_output=True,
        text=True,
        timeout=400,
        check=False,
    )
    assert done.returncode == 0, done.stdout + done.stderr
    for line in "".join(text for kind, text in blocks if kind == "text").splitlines():
        assert line.strip().partition("…")[0] in done.stdout, done.stdout


def block_of(page, language):
    """A page's first block in that language."""
    return re.search(rf"(?s)```{language}\n(.*?)```", (ROOT / "docs" / page).read_text())[1]


def commands_of(page):
    """Each line of a page's `sh` blocks, and each with a prompt in its `console` blocks."""
    blocks = re.findall(r"```(sh|console)\n(.*?)```", page.read_text(), re.DOTALL)
    lines = ((kind, line) for kind, text in blocks for line in text.splitlines())
    return [x.removeprefix("$ ") for kind, x in lines if x.startswith("$ ") or (kind == "sh" and x)]


def run_each(name, project, replacing, **env):
    """Run a page's commands one by one, and return their exit statuses.

    A server stays up until the page ends. `replacing` puts our addresses and files in place of
    the page's; a function there is called just before its command.
    """
    env["PATH"] = os.pathsep.join([os.path.dirname(sys.executable), os.environ["PATH"]])
    env["PYTEST_DISABLE_PLUGIN_AUTOLOAD"] = ""
    statuses, servers = [], {}
    for line in commands_of(ROOT / "docs" / name):
        for old, new in replacing.items():
            line = line.replace(old, new() if callable(new) else new) if old in line else line
        if line.startswith("pip "):
            continue
        process = project.start(
            "bash", "-c", f"exec env < /dev/null {line.removesuffix(' &')}", **env
        )
        if ready := next((words for start, words in _SERVERS.items() if start in line), None):
            assert any(ready in said for said in process.stdout), line
            servers[len(statuses)] = process
            statuses.append(None)
        else:
            run = project.finish(process)
            print(f"$ {line}\n{run.text}")
            statuses.append(run.status)
    for at, process in servers.items():
        statuses[at] = project.finish(process, signal.SIGINT).status
    return statuses
