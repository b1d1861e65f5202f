import ssl
import time

import pytest
import trustme

from harness.model.errors import InputError, ServiceError
from harness.model.http import Request
from harness.net.connection import Connection
from tests.support.wire import reply


@pytest.mark.parametrize(
    "target", ["/a/../msg", "//msg", "/%6Dsg", "/%zz", "/a?", "/\xff\xc3\xa9", "*"]
)
def test_a_request_is_sent_exactly(raw, target):
    server = raw(lambda _: reply())
    headers = (
        ("x-a", "1"),
        ("Host", "elsewhere"),
        ("B", " \xff"),
        ("x-a", "2"),
        ("Content-Length", "9"),
    )
    Connection(server.url).send(Request("pOST", target, headers, b"\x1f\x8b\xff\0"), 5)
    head = f"pOST {target} HTTP/1.1\r\nx-a: 1\r\nHost: {server.url[7:]}\r\nB:  \xff\r\nx-a: 2\r\n"
    assert server.requests == [head.encode("latin-1") + b"Content-Length: 4\r\n\r\n\x1f\x8b\xff\0"]


@pytest.mark.parametrize(
    ("method", "wire", "body"),
    [
        (
            "GET",
            b"HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n"
            b"1\r\na\r\n1\r\nb\r\n0\r\nT: 1\r\n\r\n",
            b"ab",
        ),
        ("GET", b"HTTP/1.1 103 Hints\r\nLink: x\r\n\r\n" + reply(b"ab"), b"ab"),
        ("GET", [b"HTTP/1.0 200 OK\r\n\r\na", b"b"], b"ab"),
        ("HEAD", b"HTTP/1.1 200 OK\r\nContent-Length: 9\r\n\r\n", b""),
        ("GET", b"HTTP/1.1 304 Same\r\nContent-Length: 9\r\n\r\n", b""),
        ("GET", b"HTTP/1.1 204 None\r\n\r\n", b""),
    ],
)
def test_every_framing_is_read(raw, method, wire, body):
    connection = Connection(raw(lambda _: wire).url)
    for _ in range(2):
        answer = connection.send(Request(method, "/"), 5)
        assert answer.body == body
        assert not {"Link", "T"} & dict(answer.headers).keys()


@pytest.mark.parametrize(
    ("wire", "kind"),
    [
        (b"hello\r\n", "invalid HTTP"),
        (reply() + b"\nmore", "invalid HTTP"),
        ([reply()[:-1]], "died"),
    ],
)
def test_a_broken_answer_is_an_error(raw, wire, kind):
    with pytest.raises(ServiceError) as caught:
        Connection(raw(lambda _: wire).url).send(Request("GET", "/"), 5)
    assert caught.value.kind == kind


def test_the_connection_is_kept_and_a_lost_request_is_not_resent(raw):
    kept = reply(headers=[("Connection", "keep-alive")])
    server = raw(lambda request: None if b"/drop" in request else kept)
    connection = Connection(server.url)
    connection.send(Request("GET", "/"), 5)
    with pytest.raises(ServiceError):
        connection.send(Request("POST", "/drop"), 5)
    assert (len(server.requests), server.connections) == (2, 1)


def test_a_connection_that_the_server_closed_is_noticed_before_sending(raw):
    connection = Connection(raw(lambda _: [reply()]).url)
    connection.send(Request("GET", "/"), 5)
    time.sleep(0.3)
    assert connection.send(Request("POST", "/"), 5).body == b"ok"


def test_https_is_verified(raw, tmp_path, monkeypatch):
    authority, context = trustme.CA(), ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    authority.issue_cert("127.0.0.1").configure_cert(context)
    server = raw(lambda request: reply(request[-300_000:]), tls=context)
    with pytest.raises(ServiceError, match="SSL_CERT_FILE"):
        Connection(server.url).send(Request("GET", "/"), 5)
    authority.cert_pem.write_to_path(tmp_path / "ca.pem")
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "ca.pem"))
    answer = Connection(server.url).send(Request("POST", "/", (), b"x" * 5_000_000), 20)
    assert answer.body == b"x" * 300_000


@pytest.mark.parametrize(
    "url", ["localhost:1", "http://a:b", "http://me:hunter2@127.0.0.1", "http://127.0.0.1/api"]
)
def test_an_address_is_an_origin_alone(url):
    with pytest.raises(InputError) as caught:
        Connection(url)
    assert "hunter2" not in str(caught.value)
