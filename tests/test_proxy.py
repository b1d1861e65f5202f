"""The recorder between odd clients and odd services."""

import itertools
import resource
import signal
import socket
import threading
import time

import pytest
import requests

from tests.support.project import wait_until
from tests.support.wire import reply, talk, target_of

OK = b"HTTP/1.1 200 OK\r\n"
CHUNKED = OK + b"Transfer-Encoding: chunked\r\n"
EVENTS = OK + b"Content-Type: text/event-stream\r\n\r\n"


def targets(project):
    return [[each.request.target for each in c.exchanges] for c in project.load()]


def test_it_reads_what_curl_reads_and_takes_any_request(project, raw):
    end = b"Content-Length: 2\r\n\r\nok"
    answers = {
        "/folded": OK + b"A: 1;\r\n 2\r\n" + end,
        "/bare": b"HTTP/1.1 200\nContent-Length: 2\n\nok",
        "/twice": OK + b"Content-Length: 2\r\nA : 1\r\n" + end,
        "/both": CHUNKED + b"Content-Length: 9\r\n\r\n2\r\nok\r\n0\r\n\r\n",
        "/identity": [OK + b"Transfer-Encoding: identity\r\n\r\nok"],
        "/trailer": CHUNKED + b"\r\n2\r\nok\r\n0\r\nSum: 1\r\n\r\n",
        "/caf\xc3\xa9": reply(),
    }
    server = raw(lambda request: answers[target_of(request)])
    proxy = project.recorder(server.url)
    h2c = "Connection: Upgrade, HTTP2-Settings, close\r\nUpgrade: h2c\r\nHTTP2-Settings: AA"
    got = {
        target: talk(
            proxy.url, f"LIST {target} HTTP/1.1\r\nHost: x\r\n{h2c}\r\n\r\n".encode("latin-1")
        )
        for target in answers
    }
    assert all(text.startswith(b"HTTP/1.1 200") and b"ok" in text for text in got.values())
    assert b"A: 1; 2\r\n" in got["/folded"]
    assert got["/trailer"].endswith(b"0\r\nSum: 1\r\n\r\n")
    assert b"h2c" not in b"".join(server.requests)
    assert talk(proxy.url, b"GET / HTTP/1.1\r\nContent-Length: 1, 2\r\n\r\n")[9:12] == b"400"
    assert proxy.end().status == 0
    assert project.gate(f"--replica={server.url}").status == 0
    answers["/trailer"] = answers["/trailer"].replace(b"Sum: 1", b"Sum: 2")
    assert "Trailer.Sum" in project.gate(f"--replica={server.url}").text


def test_the_address_is_translated_both_ways_in_recording_and_in_replay(project, raw):
    def service(next_page="/2"):
        def respond(request):
            if request.count(server.url.encode()) != 3:
                return reply(b"not from here", 403)
            link = server.url + next_page
            return reply(f'{{"next":"{link}"}}'.encode(), headers=[("Location", link)])

        server = raw(respond)
        return server.url

    proxy = project.recorder(service())
    whence = {"Origin": proxy.url, "Referer": f"{proxy.url}/1"}
    answer = requests.post(proxy.url, json={"of": proxy.url}, headers=whence)
    assert answer.json()["next"] == answer.headers["Location"] == f"{proxy.url}/2"
    proxy.end()
    assert [project.gate(f"--replica={service(page)}").status for page in ("/2", "/3")] == [0, 1]


def test_an_endless_stream_is_passed_on_and_replayed_as_far_as_it_was_read(project, raw):
    def service(second, go_on):
        def stream(_request):
            yield EVENTS + b"data: 1\n\n"
            go_on.wait(20)
            yield b"data: %d\n\n" % second
            for _ in itertools.count():
                time.sleep(0.05)
                yield b":"

        return raw(stream).url

    seen = threading.Event()
    proxy = project.recorder(service(2, seen))
    with requests.get(proxy.url, stream=True, timeout=10) as answer:
        events = answer.iter_content(None)
        assert next(events) == b"data: 1\n\n"
        seen.set()
        assert next(events).startswith(b"data: 2")
    wait_until(lambda: list(project.path.glob("cassettes/*.yaml")))
    assert "1 stream: recorded up to" in proxy.end().text
    assert [project.gate(f"--replica={service(n, seen)}").status for n in (2, 3)] == [0, 1]


def test_an_address_is_translated_across_the_pieces_of_a_slow_answer(project, raw):
    def respond(_request):
        page = f"<a href={server.url}/a>".encode()
        yield OK + b"Content-Type: text/html\r\nContent-Length: %d\r\n\r\n" % len(page)
        time.sleep(0.15)
        yield page[:20]
        time.sleep(0.005)
        yield page[20:]

    server = raw(respond)
    proxy = project.recorder(server.url)
    assert requests.get(proxy.url).text == f"<a href={proxy.url}/a>"
    proxy.end(signal.SIGKILL)
    assert project.load()[0].exchanges[0].answer.body == f"<a href={server.url}/a>".encode()


def test_a_large_body_is_compared_by_its_digest(project, raw):
    body = bytes(range(256)) * 12_000
    project.write("cassettes/harness.toml", "keep_mb = 2")
    proxy = project.recorder(raw(lambda _: reply(body)).url)
    answer = requests.get(proxy.url)
    assert (answer.content, answer.headers["Content-Length"]) == (body, str(len(body)))
    proxy.end()
    assert len(project.text_of("cassettes")) < 2000
    for other, status in ((body, 0), (body[:-1] + b"x", 1)):
        assert project.gate(f"--replica={raw(lambda _, b=other: reply(b)).url}").status == status


def test_an_unknown_protocol_is_passed_through_and_counted(project):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        proxy = project.recorder(f"http://127.0.0.1:{listener.getsockname()[1]}")
        with socket.create_connection(
            ("127.0.0.1", int(proxy.url.rpartition(":")[2])), 10
        ) as client:
            upgrade = b"Connection: Upgrade\r\nUpgrade: tcp\r\n\r\n"
            client.sendall(b"GET /ws HTTP/1.1\r\nHost: x\r\n" + upgrade)
            with listener.accept()[0] as server:
                assert server.recv(999).endswith(upgrade)
                server.sendall(b"HTTP/1.1 101 Switching\r\n" + upgrade)
                assert client.recv(999).endswith(upgrade)
                for one, other in ((client, server), (server, client)):
                    one.sendall(b"\x81\x02hi")
                    assert other.recv(9) == b"\x81\x02hi"
    run = proxy.end()
    assert (run.status, "1 upgraded connection: passed through" in run.text) == (0, True)


@pytest.mark.parametrize("trouble", ["/slow", "/dies", "/large"])
def test_a_hole_ends_the_scenario_and_the_exit_status_says_so(project, raw, trouble):
    def respond(request):
        time.sleep(2 * (b"/slow" in request))
        return (
            None if b"/dies" in request else reply(b"x" * (90_000 if b"/large" in request else 1))
        )

    proxy = project.recorder(raw(respond).url, "--timeout", "1", "--reset", "POST /reset")
    resource.prlimit(proxy.pid, resource.RLIMIT_FSIZE, (65_536, 65_536))  # a disk that fills
    paths = ("/a", trouble, "/b", "/reset", "/c")
    statuses = [requests.post(proxy.url + path).status_code for path in paths]
    assert statuses == [200, 200 if trouble == "/large" else 502, 200, 200, 200]
    run = proxy.end(signal.SIGHUP)
    assert (run.status, targets(project)) == (2, [["/a"], ["/c"]])
    assert f"POST {trouble}" in run.text
    assert "scenario-001 ends after 1 step, without 1 later exchange" in run.text


def test_the_end_waits_for_a_slow_answer_and_its_replay_gets_the_time(project, raw):
    server = raw(lambda _: (time.sleep(0.6), reply())[1])
    project.write("pyproject.toml", "[tool.harness]\ntimeout = 0.3")
    proxy = project.recorder(server.url)
    threading.Thread(target=requests.get, args=(proxy.url,)).start()
    wait_until(lambda: server.requests)
    assert (proxy.end().status, targets(project)) == (0, [["/"]])
    assert project.gate(f"--replica={server.url}").status == 0


def test_fast_requests_are_counted_exactly_and_never_exceed_the_day(project, raw):
    server = raw(lambda _: reply(headers=[("Connection", "keep-alive")]))
    request = b"GET / HTTP/1.1\r\nHost: x\r\n\r\n"
    last = request.replace(b"Host", b"Connection: close\r\nHost")
    for _ in range(2):
        proxy = project.recorder(server.url, "--daily", "500")
        talk(proxy.url, request * 299 + last)
        proxy.end()
    assert len(server.requests) == 500
