"""The replica as it is operated: many clients, a real Redis, metrics, and failures."""

import contextlib
import itertools
import json
import os
import random
import signal
import socket
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
import requests

from harness.model.errors import ServiceError
from harness.model.http import Request
from harness.transports.http1.connection import Connection
from replica import create_app
from tests.support.project import wait_until
from tests.support.wire import free_port, is_up, talk
from tests.test_replica import msg

TOKEN = "local-token"


def ask(connection, text):
    answer = connection.send(msg(text, TOKEN), 20)
    return json.loads(answer.body) | {"http": answer.status}


@pytest.fixture
def redis(project, program):
    port = free_port()

    def start():
        start.process = project.start(
            program("redis-server", "valkey-server"),
            "--port",
            port,
            "--bind",
            "127.0.0.1",
            "--save",
            "",
        )
        wait_until(lambda: is_up(port))

    start()
    start.url = f"redis://127.0.0.1:{port}/0"
    return start


@pytest.fixture
def instance(project):
    groups = []

    def start(*flags, **env):
        port = free_port()
        argv = [
            "-c",
            "python:replica.serving",
            "-b",
            f"127.0.0.1:{port}",
            *flags,
            "replica:create_app()",
        ]
        launcher = (
            "import os, runpy; os.setsid(); runpy.run_module('gunicorn', run_name='__main__')"
        )
        process = project.start(
            sys.executable,
            "-c",
            launcher,
            *argv,
            HOME=str(project.path),
            TMPDIR=str(project.path),
            CAJA_TOKEN=TOKEN,
            **env,
        )
        groups.append(process.pid)
        process.url = f"http://127.0.0.1:{port}"
        wait_until(lambda: is_up(port))
        Connection(process.url).send(Request("GET", "/"), 30)
        return process

    yield start
    for group in groups:
        with contextlib.suppress(ProcessLookupError):
            os.killpg(group, signal.SIGKILL)


@pytest.mark.parametrize("version", ["v1", "v2"])
@pytest.mark.slow
def test_the_gate_passes_with_requests_alternating_between_two_instances(
    caja, redis, instance, raw, version
):
    urls = itertools.cycle(
        [instance(CAJA_REDIS_URL=redis.url, CAJA_VERSION=version).url for _ in "ab"]
    )
    front = raw(
        lambda request: [
            talk(next(urls), request.replace(b"\r\n", b"\r\nConnection: close\r\n", 1))
        ]
    )
    run = caja.pytest(f"--oracle=cassettes/{version}", f"--replica={front.url}")
    assert run.status == 0, run.text


@pytest.mark.parametrize("mode", ["memory", "redis", "redis, one instance killed"])
@pytest.mark.slow
def test_sixteen_clients_conserve_money_and_share_no_id(instance, request, mode):
    env = {"CAJA_VERSION": "v1"} | (
        {} if mode == "memory" else {"CAJA_REDIS_URL": request.getfixturevalue("redis").url}
    )
    servers = [instance(**env)] + ([] if mode == "memory" else [instance("-w", "2", **env)])
    steady = Connection(servers[0].url)
    accounts = [ask(steady, f"ALTA;{name}")["cuentaId"] for name in "abcd"]
    acknowledged = {
        ask(steady, f"DEPOSITO;{account};1000")["operacionId"]: 1000 for account in accounts
    }
    ids, unanswered = list(acknowledged), []

    def work(number):
        rng, connection = random.Random(number), Connection(servers[number % len(servers)].url)
        for step in range(30):
            if "killed" in mode and (number, step) == (1, 15):
                os.killpg(servers[1].pid, signal.SIGKILL)
            (a, b), deposit = rng.sample(accounts, 2), step % 2
            try:
                answer = ask(connection, f"DEPOSITO;{a};1" if deposit else f"TRANSFER;{a};{b};3")
            except ServiceError:
                unanswered.append(deposit)
                return
            ids.append(answer["operacionId"])
            acknowledged[answer["operacionId"]] = deposit

    def total():
        return sum(ask(steady, f"CONSULTA;{account}")["saldo"] for account in accounts)

    with ThreadPoolExecutor(16) as pool:
        list(pool.map(work, range(16)))
    assert len(ids) == len(set(ids))
    assert bool(unanswered) == ("killed" in mode)
    assert 0 <= total() - sum(acknowledged.values()) <= sum(unanswered)
    # Every id up to the last is there, and undoing them all leaves nothing.
    last = int(ask(steady, f"DEPOSITO;{accounts[0]};1")["operacionId"][3:])
    assert len(ids) < last <= len(ids) + len(unanswered) + 1
    assert set(ids) < {ask(steady, f"ANULA;OP-{n:04d}")["anulada"] for n in range(1, last + 1)}
    assert total() == 0


def test_a_store_that_is_down_gives_503_and_then_recovers(redis, instance):
    metrics = free_port()
    connection = Connection(instance(CAJA_REDIS_URL=redis.url, CAJA_METRICS=str(metrics)).url)
    ask(connection, "ALTA;a")
    redis.process.send_signal(signal.SIGSTOP)
    assert ask(connection, "DEPOSITO;AC-0001;100")["http"] == 503
    assert requests.get(f"http://127.0.0.1:{metrics}/ready").status_code == 503
    redis.process.send_signal(signal.SIGCONT)
    assert ask(connection, "CONSULTA;AC-0001")["saldo"] == "0.00"
    redis.process.kill()
    redis.process.wait()
    assert ask(connection, "PING")["http"] == 503
    redis()
    assert ask(connection, "ALTA;a")["http"] == 201


def test_metrics_cover_all_workers_and_logs_hold_no_token(redis, instance):
    port = free_port()
    server = instance(
        "-w", "2", CAJA_REDIS_URL=redis.url, CAJA_METRICS=str(port), CAJA_LOG="requests"
    )
    for text in ["PING"] * 9 + [f"CONSULTA;{TOKEN}"]:
        ask(Connection(server.url), text)
    page = requests.get(f"http://127.0.0.1:{port}/metrics").text
    assert 'caja_requests_total{code="ok",command="PING"} 9.0' in page
    assert 'caja_request_seconds_count{command="CONSULTA"} 1.0' in page
    assert requests.get(f"http://127.0.0.1:{port}/ready").status_code == 200
    assert requests.get(f"{server.url}/metrics").json()["error"] == "E404"
    server.terminate()
    log = server.communicate(timeout=30)[0]
    assert server.returncode == 0
    assert "E401" in [json.loads(line)["code"] for line in log.splitlines() if line.startswith("{")]
    assert TOKEN not in log


def test_slow_and_idle_clients_do_not_block_the_others(instance):
    url = instance().url
    stalled = (
        "POST /msg HTTP/1.1\r\nHost: a\r\nAuthorization: Bearer "
        f"{TOKEN}\r\nContent-Length: 99\r\n\r\n{{"
    ).encode()
    with contextlib.ExitStack() as stack:
        for opening in [b"", b"POST /ms", stalled] * 40:
            stack.enter_context(socket.create_connection(Connection(url).address)).sendall(opening)
        assert Connection(url).send(msg("PING", TOKEN), 4).status == 200


def test_a_second_instance_may_not_share_the_metrics_port(instance):
    port = str(free_port())
    instance(CAJA_METRICS=port)
    with pytest.raises(RuntimeError, match="another instance listens there"):
        create_app({"CAJA_TOKEN": TOKEN, "CAJA_METRICS": port})
