"""Running a page of the manual as it is written."""

import os
import re
import subprocess
import sys

from tests.support.project import ROOT
from tests.support.wire import free_port

_PRELUDE = 'set -e; PATH="$(dirname "$0"):$PATH"; trap \'kill $(jobs -p) 2>/dev/null || :\' EXIT\n'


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
