"""Each format goes the whole way: recording, redaction, rules, `learn` and `explore`."""

import pytest
import requests

from harness.formats.media import FORMATS
from tests.support.every_format import IN_BODIES, IN_HEADERS
from tests.support.project import ROOT

SETTINGS = '[tool.harness]\napp = "shop:app"\nreset = "POST /reset"\nsecrets_file = ".secrets"\n'
APP = "tests.support.every_format:app"


@pytest.mark.long
def test_every_format_is_redacted_learnt_gated_and_explored(project, serve):
    names = {*IN_BODIES, *IN_HEADERS}
    # Protobuf is only read in gRPC calls, which have tests of their own.
    assert names == (set(FORMATS.all) - {"protobuf"})
    project.write("shop.py", (ROOT / "tests/support/every_format.py").read_text())
    project.write("pyproject.toml", SETTINGS)
    oracle = serve(APP, LIMIT="50")
    proxy = project.recorder(oracle)
    for name in sorted(names):
        fields = [("password", f"Hunter2{name}9x"), ("qty", "3")]
        media, write = IN_BODIES.get(name, IN_BODIES["form"])
        headers = {"Content-Type": media}
        if name in IN_HEADERS:
            headers[IN_HEADERS[name][0]] = IN_HEADERS[name][1](fields)
            fields = fields[1:]
        requests.post(f"{proxy.url}/reset")
        assert requests.post(f"{proxy.url}/{name}", write(fields), headers=headers).ok
    assert proxy.end().status == 0
    assert "Hunter2" not in project.text_of("cassettes")

    def failing(**env):
        project.gate(**env)
        return [each["name"] for each in project.report()["scenarios"] if each["mismatches"]]

    assert len(failing()) == len(names)
    learnt = project.harness("learn", "cassettes", "--upstream", oracle)
    assert learnt.status == 0, learnt.text
    assert not failing()
    assert len(failing(PRICE="8")) == len(names)

    flags = "--upstream", oracle, "--budget", "1500", "--seed", "1", "--out", "found"
    assert project.harness("explore", "cassettes", *flags).status == 1
    refused = {
        x.request.path for c in project.load("found") for x in c.exchanges if x.answer.status == 422
    }
    assert refused >= {f"/{name}" for name in names}
