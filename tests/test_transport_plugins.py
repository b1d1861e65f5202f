"""The gate reaches a replica through a plugin's transport, and a broken one never passes."""

import pytest

from tests.support.project import exchange

PLUGIN = """
from harness.model.http import Answer
from harness.registry import hookimpl

class Echo:
    name, origin = "echo", "echo://here"

    def accepts(self, target):
        return str(target).startswith("echo://")

    def connect(self, target, context):
        self.word = target.removeprefix("echo://")
        return self

    def send(self, request, timeout):
        return Answer(200, (), {"ok": b"ok", "no": b"no"}[self.word])

    def close(self):
        pass

@hookimpl
def harness_transports():
    return [Echo()]
"""


@pytest.mark.parametrize(
    ("url", "passes", "said"),
    [
        ("echo://ok", True, "1 of 1"),
        ("echo://no", False, "0 of 1"),
        ("echo://bug", False, "the transport `echo` of the plugin echo 1 raised KeyError"),
        ("other://ok", False, "an address is written as"),
    ],
)
def test_the_replica_s_address_picks_the_transport(project, url, passes, said):
    project.write("site/echo_plugin.py", PLUGIN)
    project.write("site/echo-1.dist-info/METADATA", "Name: echo\nVersion: 1\n")
    project.write("site/echo-1.dist-info/entry_points.txt", "[harness]\necho = echo_plugin\n")
    project.cassette("cassettes/a.yaml", exchange())
    run = project.gate(f"--replica={url}", PYTHONPATH=str(project.path / "site"))
    assert (run.status == 0, said in run.text) == (passes, True), run.text
