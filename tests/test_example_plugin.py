"""The example plugin, installed as a user would, gates with its format, rule and effect."""

import subprocess
import sys

import pytest
import requests

from tests.support.project import ROOT
from tests.support.wire import reply

SETTINGS = """
reset = "POST /reset"
settle = 0
[rounded.total]
field = "$.total"
digits = 1
[state.audit]
audit_log = "audit.log"
"""


@pytest.mark.slow
def test_it_gates_with_all_three(project, raw, monkeypatch):
    site = project.path / "site"
    install = "-m", "uv", "pip", "install", "-q", "--no-deps", "--python", sys.executable
    subprocess.run(
        [sys.executable, *install, "--target", site, ROOT / "examples/plugin"], check=True
    )
    monkeypatch.setenv("PYTHONPATH", str(site))
    listed = project.harness("plugins")
    assert (listed.status, listed.text.count("harness-example 1.0")) == (0, 3), listed.text
    project.write("cassettes/harness.toml", SETTINGS.replace("audit.log", f"{project.path}/log"))

    def shop(body, line="sold tea"):
        def respond(request):
            project.write("log", "" if b"/reset" in request.split(b"\n")[0] else line + "\n")
            return reply(body.encode(), headers=[("Content-Type", "application/x-pipes")])

        return raw(respond).url

    proxy = project.recorder(shop("item~tea|total~1.21"))
    assert all(requests.post(f"{proxy.url}/{path}").ok for path in ("reset", "sell"))
    assert proxy.end().status == 0
    run = project.gate("--replica", shop("item~tea|total~1.24"))
    assert run.status == 0, run.text
    for wrong, said in [
        (shop("item~tea|total~1.31"), "total"),
        (shop("item~pie|total~1.21"), "item"),
        (shop("item~tea|total~1.21", "sold pie"), "audit"),
    ]:
        run = project.gate("--replica", wrong)
        assert (run.status, said in run.text) == (1, True), run.text


@pytest.fixture
def broken(project):
    """Install a plugin that cannot be loaded, and return the variables that find it."""
    project.write("site/broken-1.dist-info/METADATA", "Name: broken\nVersion: 1\n")
    project.write("site/broken-1.dist-info/entry_points.txt", "[harness]\nbroken = nowhere\n")
    return {"PYTHONPATH": str(project.path / "site")}


def test_a_plugin_that_cannot_load_is_named(project, broken):
    run = project.harness("plugins", **broken)
    assert run.status == 2
    assert "The plugin broken 1 was not loaded" in run.text
    assert "built in" in run.text
    assert run.text.count("was not loaded") == 1


def test_commands_and_the_gate_warn_of_a_broken_plugin(project, raw, broken):
    url = raw(lambda _: reply(b"tea")).url
    proxy = project.recorder(url)
    assert requests.get(f"{proxy.url}/item").ok
    assert proxy.end().status == 0
    warning = "Warning: The plugin broken 1 was not loaded"
    diff = project.harness("diff", "cassettes", "cassettes", **broken)
    assert (diff.status, diff.text.startswith(warning)) == (0, True), diff.text
    gate = project.gate("--replica", url, **broken)
    assert (gate.status, gate.text.count(warning)) == (0, 1), gate.text
    assert warning not in project.harness("merge", "reports", **broken).text
