"""What no cassette shows of the replica: odd input, tokens, and starting up."""

import json
import sys

import pytest

from conftest import harness_join
from harness.model.http import Request, header
from harness.services.in_process import InProcess
from harness.transports.http1.connection import Connection
from replica import create_app, message
from tests.support.seeded import given, st
from tests.support.wire import talk


def msg(text, token="t"):
    return harness_join(
        Request("POST", "/msg", (("Authorization", f"Bearer {token}"),)), text.split(";")
    )


def client():
    target = InProcess(lambda: create_app({"CAJA_TOKEN": "t, u"}))
    target.start()
    return lambda request: target.send(request, 5)


@pytest.mark.parametrize(
    ("text", "control"), [("ALTA;Lucia", "82"), ("PING", "64"), ("HALT;1", "19"), ("ñ", "98")]
)
def test_known_controls(text, control):
    assert message.control(text) == control


@given(st.text(max_size=40) | st.text("az9", min_size=1).map(lambda text: (text * 5000)[:5000]))
def test_the_replica_and_the_dialect_compute_the_same_control(text):
    assert json.loads(msg(text).body)["m"] == f"{text};{message.control(text)}"


@given(st.binary() | st.text('{}[]":,\\m;PINGALT1 ').map(str.encode))
def test_no_body_gets_a_500(body):
    answer = client()(Request("POST", "/msg", msg("").headers, body))
    assert answer.status in (200, 400)
    assert (
        answer.body
        == json.dumps(json.loads(answer.body), ensure_ascii=False, separators=(",", ":")).encode()
    )


@pytest.mark.parametrize(
    ("body", "code"),
    [
        (b'{"m":"PING;1","n":' + b"9" * 5000 + b',"f":1e400}', None),
        (b'{"m":"PING;1","s":"' + b"[" * 99 + b'"}', None),
        (b'{"m":"PING;1","a":[' + b"[]," * 99 + b"0]}", None),
        (b'{"m":"ALTA;\\ud800;85"}', None),
        (b'\xef\xbb\xbf{"m":"PING;1"}', "E100"),
        (b'{"m":"PING;1",}', "E100"),
        (b'{"m":"PING;\n"}', "E100"),
        (b"[" * 8192, "E100"),
        ('{"m":"ALTA;a;５"}'.encode(), "E201"),
    ],
    ids=lambda value: str(value)[:24],
)
def test_json_s_corners(body, code):
    assert (
        json.loads(client()(Request("POST", "/msg", msg("").headers, body)).body).get("error")
        == code
    )


def test_each_token_has_its_own_state_and_count_and_a_reset_keeps_the_count():
    send, reset = client(), Request("POST", "/__reset", msg("").headers)
    steps = [
        msg("ALTA;a"),
        msg("HALT;1"),
        msg("ALTA;a", "u"),
        msg("PING", "t, u"),
        msg("PING"),
        reset,
        msg("PING"),
    ]
    seen = [(answer.status, header(answer.headers, "x-req")) for answer in map(send, steps)]
    assert seen == [
        (201, "1"),
        (503, "2"),
        (201, "1"),
        (401, ""),
        (503, "3"),
        (200, ""),
        (200, "4"),
    ]


def test_under_gunicorn_odd_routes_and_huge_bodies(caja_oracle):
    url = caja_oracle("v2")
    connection, ping = Connection(url), msg("PING", "local-token")
    for target in ("//msg", "/msg%20", "/%6Dsg", "/a/../msg", "/static/x", "/metrics"):
        answer = connection.send(Request("POST", target, ping.headers, ping.body), 5)
        assert answer.body == b'{"error":"E404","mensaje":"ruta desconocida"}'
    chunked = Request(
        "POST", "/msg?a", (*ping.headers, ("Transfer-Encoding", "chunked")), ping.body
    )
    assert connection.send(chunked, 5).body == b'{"pong":true}'
    # The answer comes though the announced gigabytes never do.
    head = (
        b"POST /msg HTTP/1.1\r\nHost: a\r\nConnection: close\r\n"
        b"Authorization: Bearer local-token\r\n"
    )
    assert b"E101" in talk(url, head + b"Content-Length: 9000000000\r\n\r\n" + b" " * 9300)


@pytest.mark.parametrize(
    ("flags", "env", "why"),
    [
        ([], {"CAJA_TOKEN": " ,"}, "set CAJA_TOKEN"),
        ([], {"CAJA_TOKEN": "t", "CAJA_VERSION": "v3"}, "must be v1 or v2"),
        (["-w", "2"], {"CAJA_TOKEN": "t"}, "several workers"),
        (["-w", "2", "--preload"], {"CAJA_TOKEN": "t"}, "several workers"),
    ],
)
def test_it_refuses_to_start_where_it_would_answer_wrongly(project, flags, env, why):
    argv = [sys.executable, "-m", "gunicorn", "-b", "127.0.0.1:0", *flags, "replica:create_app()"]
    process = project.start(*argv, HOME=str(project.path), **env)
    assert why in process.communicate(timeout=60)[0]
    assert process.returncode != 0
