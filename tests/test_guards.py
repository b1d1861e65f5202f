"""Guards that no other test would miss."""

import socket

import pytest

from harness.jobs.corpus import Corpus
from harness.model.errors import ServiceError
from harness.model.http import MAX_BODY, Request
from harness.services.service import Service
from harness.storage.entries import load_all
from harness.storage.settings import SettingsFinder
from harness.transports.http1.connection import Connection
from harness.transports.http1.server import Proxy
from tests.support.project import JSON, exchange
from tests.support.wire import reply, target_of


@pytest.mark.parametrize(("chosen", "is_sent"), [("root", False), ("jane", True)])
def test_an_id_from_the_service_never_makes_a_forbidden_request(project, raw, chosen, is_sent):
    project.write("cassettes/harness.toml", 'never = ["DELETE /users/root"]')
    project.cassette(
        "cassettes/a.yaml",
        exchange("POST /users", b'{"id":"u-1234"}', headers=JSON),
        exchange("DELETE /users/u-1234"),
    )
    server = raw(lambda _: reply(b'{"id":"%b"}' % chosen.encode(), headers=JSON))
    entries = load_all([project.path / "cassettes"], SettingsFinder({"url": server.url}))
    corpus = Corpus(entries, entries[0].settings)
    templates = [step.template for step in corpus.vocabulary.seeds[0]]
    with Service(corpus.settings) as service:
        corpus.run(templates, service)
    assert (f"/users/{chosen}" in map(target_of, server.requests)) == is_sent


def test_an_answer_over_the_limit_is_an_error(raw):
    def flood(_):
        yield b"HTTP/1.1 200 OK\r\n\r\n"
        yield from [bytes(2**20)] * ((MAX_BODY >> 20) + 1)

    with pytest.raises(ServiceError, match="sent over 128 MB"):
        Connection(raw(flood).url).send(Request("GET", "/"), 60)


def test_a_request_that_announces_too_much_is_refused_before_its_body():
    proxy = Proxy("127.0.0.1", 0, lambda *_: pytest.fail("it was handed on"))
    proxy.start()
    try:
        with socket.create_connection(proxy.server_address, 10) as client:
            client.sendall(b"PUT / HTTP/1.1\r\nContent-Length: %d\r\n\r\n" % (MAX_BODY + 1))
            assert client.recv(100).startswith(b"HTTP/1.1 413 ")
    finally:
        proxy.stop()
