import contextlib
import socket
import ssl
import threading
import time

import pytest
import trustme

from harness.model.errors import InputError, ServiceError
from harness.model.http import Request
from harness.storage.settings import SettingsFinder
from harness.transports.endpoint import Endpoint
from harness.transports.http1.connection import Connection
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


@pytest.mark.parametrize("stray", [b"", b"<p>Bad request syntax</p>"])
def test_chunks_that_a_server_may_leave_unread_spoil_no_later_request(raw, stray):
    kept = reply(headers=[("Connection", "keep-alive")])
    server = raw(lambda request: kept + stray * (b"chunked" in request))
    connection = Connection(server.url)
    chunked = Request("POST", "/", (("Transfer-Encoding", "chunked"),), b"a")
    assert [connection.send(each, 5).body for each in (chunked, Request("GET", "/"))] == [b"ok"] * 2
    assert server.connections == 2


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


def test_a_server_that_closes_without_saying_so_gets_each_request_once(raw):
    def respond(_request):
        yield reply()
        time.sleep(0.02)

    server = raw(respond)
    connection = Connection(server.url)
    for _ in range(2):
        assert {connection.send(Request("POST", "/"), 1).body for _ in range(10)} == {b"ok"}
        time.sleep(0.3)
    assert len(server.requests) == 20


def test_a_server_with_one_thread_is_not_kept_waiting_and_its_connection_is_reused(raw):
    server = raw(lambda _: reply())
    server.process_request = server.process_request_thread
    connection = Connection(server.url)
    assert {connection.send(Request("GET", "/"), 2).body for _ in range(5)} == {b"ok"}
    connection.close()
    assert server.connections == 2


@pytest.mark.parametrize(
    ("name", "given", "said"),
    [
        ("127.0.0.1", ("ca", "client"), ""),
        ("127.0.0.1", ("ca", "chain", "key"), ""),
        ("127.0.0.1", ("client",), "issuer is not trusted. Set `ca_file`"),
        ("other.test", ("ca", "client"), "for another name"),
        ("127.0.0.1", ("ca",), "asks for a client certificate"),
        ("127.0.0.1", ("ca", "stranger"), "refuses our client certificate"),
        ("", ("ca",), "does not speak TLS"),
    ],
)
def test_the_settings_give_certificates_and_each_failure_says_what_it_is(
    tmp_path, name, given, said
):
    authority, context = trustme.CA(), ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    authority.issue_cert(name or "a").configure_cert(context)
    authority.configure_trust(context)
    context.verify_mode = ssl.CERT_REQUIRED
    authority.cert_pem.write_to_path(tmp_path / "ca")
    for file, issuer in (("client", authority), ("stranger", trustme.CA())):
        issuer.issue_cert("us").private_key_and_cert_chain_pem.write_to_path(tmp_path / file)
    apart = authority.issue_cert("us")
    apart.cert_chain_pems[0].write_to_path(tmp_path / "chain")
    apart.private_key_pem.write_to_path(tmp_path / "key")
    settings = {"ca": "ca_file", "key": "client_key"}
    keys = (f'{settings.get(file, "client_cert")} = "{file}"\n' for file in given)
    (tmp_path / "harness.toml").write_text("".join(keys))

    def serve():
        with listener.accept()[0] as plain, contextlib.suppress(OSError):
            client = context.wrap_socket(plain.dup(), server_side=True) if name else plain
            client.recv(999)
            client.sendall(reply())
            client.close()
        time.sleep(0.2)

    with socket.create_server(("127.0.0.1", 0)) as listener:
        threading.Thread(target=serve).start()
        url = f"https://127.0.0.1:{listener.getsockname()[1]}"
        connection = Connection(Endpoint(url, SettingsFinder().for_folder(tmp_path).tls))
        with pytest.raises(ServiceError, match=said) if said else contextlib.nullcontext():
            assert connection.send(Request("GET", "/"), 5).body == b"ok"
