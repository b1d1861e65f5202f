"""WebSockets and event streams, in order with the requests around them."""

import sys

import pytest
import requests
from websockets.exceptions import ConnectionClosed
from websockets.sync.client import connect

from tests.support.project import ROOT

CHAT = f"{sys.executable} -m uvicorn --app-dir {ROOT} --port {{port}} tests.support.chat:app"


def over_a_websocket(url):
    with connect(url.replace("http", "ws") + "/chat") as socket:
        made = requests.post(f"{url}/posts").json()["id"]
        assert [made in socket.recv() for _ in range(2)] == [True, True]
        socket.send([made[:9], made[9:]])  # in two fragments
        socket.ping().wait(5)
        assert socket.recv() == made.encode()
        socket.send("bye")
        with pytest.raises(ConnectionClosed, match="4000"):
            socket.recv(5)


def as_events(url):
    with requests.get(f"{url}/events", stream=True, timeout=9) as answer:
        made, lines = requests.post(f"{url}/posts").json()["id"], answer.iter_lines(1)
        assert made.encode() in next(line for line in lines if b'"n": 2' in line)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("client", "faults"),
    [(over_a_websocket, "missing extra changed reordered code"), (as_events, "missing extra")],
)
def test_subscribe_post_and_receive(project, serve, client, faults):
    oracle = serve(command=CHAT)
    project.write("cassettes/harness.toml", "timeout = 1\nstart_timeout = 20\n")
    proxy = project.recorder(oracle, "--reset", "POST /reset")
    requests.post(f"{proxy.url}/reset")
    client(proxy.url)
    requests.post(f"{proxy.url}/reset")
    gate = f"--replica-command={CHAT}"
    for run in (
        proxy.end(),
        project.harness("learn", "cassettes", "--upstream", oracle),
        project.gate(gate),
    ):
        assert run.status == 0, run.text
    for fault in faults.split():
        run = project.gate(gate, FAULT=fault)
        assert (run.status, "Not run to the end" in run.text) == (1, False), fault
    assert "the oracle gives" in run.text
