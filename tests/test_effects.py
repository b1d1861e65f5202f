"""Calls, state and the reset command. `real/test_shop.py` has them on Django and FastAPI."""

import json
import shutil
import uuid

import pytest
import requests

from tests.support.project import HARNESS, ROOT, Project, exchange
from tests.support.wire import RawServer, free_port, reply, target_of

ORACLE = "python -m gunicorn -b 127.0.0.1:{port} caller:app"
SETTINGS = """
app = "caller:app"
reset = {{ command = "echo $HARNESS_SIDE >> resets; echo {{}} > ledger.json" }}
[calls.bank]
url = "{url}/v1"
env = "BANK"
wait = 0.6
[state.ledger]
command = "cat ledger.json"
"""


def bank(request):
    if not target_of(request).endswith("/charges"):
        return reply()
    order = json.loads(request.partition(b"\r\n\r\n")[2])["order"]
    said = {"id": f"ch_{uuid.uuid4().hex}", "for": order, "client_secret": "pi-secret-24680"}
    return reply(json.dumps(said).encode())


@pytest.fixture(scope="module")
def recorded(tmp_path_factory):
    folder = tmp_path_factory.mktemp("effects")
    shutil.copy(ROOT / "tests/support/caller.py", folder)
    state = {"HARNESS_STATE": str(folder / ".state")}
    with Project(folder) as project, RawServer(bank) as provider:
        project.write("cassettes/harness.toml", SETTINGS.format(url=provider.url))
        proxy = project.recorder(None, "--upstream-command", ORACLE, **state)
        for name in ("slow", "quick"):
            requests.post(f"{proxy.url}/pay", headers={"X-Harness-Scenario": name})
            requests.get(f"{proxy.url}/ping")
        project.said = proxy.end().text
        learnt = project.harness("learn", "cassettes", "--upstream-command", ORACLE, **state)
        assert learnt.status == 0, learnt.text
        project.provider = provider
        yield project


def test_calls_are_kept_under_their_step_without_secrets(recorded):
    pay, ping = recorded.load()[0].exchanges
    paths = [call.request.path.split("/")[2] for call in pay.calls]
    assert (paths, ping.calls, len(pay.state)) == (["check", "check", "charges", "hooks"], (), 1)
    assert recorded.read("resets").split()[:2] == ["oracle"] * 2
    assert "set:" not in recorded.said
    assert not any(secret in recorded.text_of("cassettes") for secret in ("bank-key", "pi-secret"))


@pytest.mark.slow
def test_the_right_replica_passes_and_nothing_reaches_the_provider(recorded):
    run = recorded.gate("-n", "2")
    assert (run.status, "judged with 8 calls and 2 states" in run.text) == (0, True), run.text
    flags = "--upstream-command", ORACLE, "--budget", "8", "--out", "found"
    explored = recorded.harness("explore", "cassettes", *flags)
    assert explored.status == 0, explored.text
    assert len(recorded.provider.requests) == 8


@pytest.mark.slow
@pytest.mark.parametrize(
    ("fault", "title"),
    [
        ("query", "in the call `GET /v1/check` to `bank`, `query.what` is `query`"),
        ("no-key", "header `Authorization` is missing"),
        ("extra", "the call `DELETE /v1/cards/*` to `bank` is extra"),
        ("no-webhook", "the call `POST /v1/hooks/*` to `bank` is missing"),
        ("unpaid", "in the state `ledger`, `paid` is `false`, the oracle has `true`"),
    ],
)
def test_a_wrong_replica_fails_by_name(recorded, fault, title):
    run = recorded.gate("-k", "slow", FAULT=fault)
    assert (run.status, title in run.text) == (1, True), run.text


@pytest.mark.slow
def test_settings_and_cassettes_must_fit_or_say_so(recorded, project, raw):
    shutil.copytree(recorded.path / "cassettes", project.path / "cassettes")
    url = raw(lambda _: reply()).url
    project.write("cassettes/harness.toml", "")
    gone = project.gate(f"--replica={url}")
    assert "recorded with [calls.bank] and [state.ledger], which the settings" in gone.text
    shutil.rmtree(project.path / "cassettes")
    project.cassette("cassettes/a.yaml", exchange())
    project.write("cassettes/harness.toml", '[calls.bank]\nenv = "BANK"')
    assert "[calls.bank] has no `port`" in project.gate(f"--replica={url}").text
    project.write("cassettes/harness.toml", f"[calls.bank]\nport = {free_port()}")
    run = project.gate(f"--replica={url}")
    assert "Not checked: [calls.bank], in 1 scenario recorded without it." in run.text
    assert (run.status, "were not checked" in project.report()["verdict"]) == (0, True)


@pytest.mark.slow
def test_a_running_service_finds_the_stand_in_at_a_fixed_port(project, raw):
    port, provider = free_port(), raw(lambda _: reply(b"7"))

    def service(path):
        return raw(lambda _: reply(requests.get(f"http://127.0.0.1:{port}{path}").content)).url

    project.write("cassettes/harness.toml", f'[calls.rates]\nurl = "{provider.url}"\nport = {port}')
    proxy = project.recorder(service("/eur"))
    assert requests.get(proxy.url).text == "7"
    proxy.end()
    assert project.gate(f"--replica={service('/eur')}").status == 0
    assert "`GET /usd` to `rates` is extra" in project.gate(f"--replica={service('/usd')}").text
    assert len(provider.requests) == 1
    project.harness("learn", "cassettes", "--upstream", service("/eur"), "--real-calls")
    assert len(provider.requests) == 3


@pytest.mark.parametrize(
    ("command", "said"),
    [("echo no such db; exit 3", "exited with status 3"), ("echo no such db; sleep 9", "0.2 s")],
)
def test_a_reset_command_that_fails_shows_its_output(project, raw, command, said):
    project.cassette("cassettes/a.yaml", exchange())
    settings = f'reset = {{ command = "{command}" }}\ncommand_timeout = 0.2'
    project.write("cassettes/harness.toml", settings)
    url = raw(lambda _: reply()).url
    record = *HARNESS, "record", "--upstream", url, "--port", "0", "--out", "cassettes"
    for run in (project.gate(f"--replica={url}"), project.finish(project.start(*record))):
        assert (run.status > 0, said in run.text, "| no such db" in run.text) == (True,) * 3
