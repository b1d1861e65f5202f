"""`harness status`: the list of routes, an access log, and the routing of real proxies."""

import gzip

import pytest

from harness.model.http import Request
from harness.model.settings import Settings
from harness.transports.http1.connection import Connection
from tests.support.project import exchange, wait_until
from tests.support.proxies import start_proxy
from tests.support.wire import reply, target_of


def log_of(*requests):
    line = '192.0.2.1 - - [29/Dec/2026:10:00:00 +0000] "{} HTTP/1.1" {} 5 "-" "curl"\r\n'
    return "".join(line.format(*each) for each in requests).encode()


def test_it_lists_what_each_route_needs_and_proposes_the_next(half_migrated):
    text = half_migrated.harness("status", "cassettes").text
    assert "needs POST /login, POST /notes" in text
    assert "Migrated: 2 of 5 routes" in text
    proposed = [line.split(":")[0].strip() for line in text.split("Move next:\n")[1].splitlines()]
    assert proposed == ["GET /page", "POST /notes", "POST /login"]


def test_traffic_gives_shares_and_busy_routes_with_no_recording(half_migrated):
    requests = [(f"GET /notes/{n}?token=abc123", 200) for n in range(6)]
    requests += [("GET /search?q=a", 200)] * 3 + [("GET /wp-admin", 404)]
    content = b"\xef\xbb\xbf" + log_of(*requests) + b"\n\xff\x00 noise\n"
    half_migrated.write("access.log.gz", gzip.compress(content))
    text = half_migrated.harness("status", "cassettes", "--traffic", "access.log.gz").text
    for said in ("60.0%", "30.0%  GET /search\n", "with 60% of 10 requests", "Skipped 1 line"):
        assert said in text
    assert not any(word in text for word in ("wp-admin", "abc123"))


@pytest.mark.parametrize(
    ("name", "content"),
    [("a.log", b'{"path": "/"}'), ("a.gz", gzip.compress(b"a" * 99, mtime=0)[:-9])],
)
def test_a_file_that_is_no_access_log_is_refused(half_migrated, name, content):
    half_migrated.write(name, content)
    run = half_migrated.harness("status", "cassettes", "--traffic", name)
    assert (run.status, name in run.text) == (2, True)


MIGRATED = ("GET /notes/*", "/any/**", "PUT /a.b/*.json", "GET /odd/%22{x}$;+", "GET /")
LINES = [
    *("GET /notes/1", "GET /notes/1?a=/b", "GET /notes/", "GET /notes", "GET /notes/1/x"),
    *("HEAD /notes/1", "PUT /notes/1", "GET /Notes/1", "GET //notes/1", "GET /notes/a%2Fb"),
    *(
        "GET /%6Eotes/1",
        "GET /x/../notes/1",
        "DELETE /any/a/b?c",
        "GET /anything",
        "GET /",
        "GET /?a",
    ),
    *("PUT /a.b/1.json", "PUT /axb/1.json", "PUT /a.b/1.jsonp", "GET /other?/notes/1"),
]


@pytest.mark.parametrize("proxy", ["nginx", "caddy"])
def test_a_real_proxy_routes_as_the_gate_does(project, raw, program, proxy):
    project.cassette("cassettes/a.yaml", exchange())
    project.write("cassettes/harness.toml", f"migrated = {list(MIGRATED)}")
    old, new = (raw(lambda _, side=x: reply(b"", headers=[("Side", side)])) for x in ("old", "new"))
    front = Connection(start_proxy(project, program, proxy, old.url, new.url))
    for method, target in map(str.split, LINES):
        request = Request(method, target)
        side = new if Settings(migrated=MIGRATED).is_migrated(request) else old
        answer = front.send(request, 5)
        assert ("Side", "new" if side is new else "old") in answer.headers, request
        assert target_of(side.requests[-1]) == target


@pytest.mark.parametrize("proxy", ["nginx", "caddy"])
def test_a_real_proxy_gives_a_side_its_prefix_and_headers(project, raw, program, proxy):
    project.cassette("cassettes/a.yaml", exchange())
    side = 'prefix = { "/api" = "/v2" }\nhost = "new.example"\nheaders = { X-A = "b c" }'
    project.write("cassettes/harness.toml", f'migrated = ["/**"]\n[replica]\n{side}')
    new = raw(lambda _: reply(b"", 302, [("Location", "/v2/b")]))
    front = Connection(start_proxy(project, program, proxy, raw(reply).url, new.url))
    for sent, got in (("/api/a%20b?c=d", "/v2/a%20b?c=d"), ("/api", "/v2"), ("/apis", "/apis")):
        assert dict(front.send(Request("GET", sent), 5).headers)["Location"].endswith("/api/b")
        assert target_of(wait_until(lambda: new.requests)[-1]) == got
    assert all(x in new.requests[-1] for x in (b"Host: new.example\r", b"X-A: b c\r"))


@pytest.mark.parametrize("proxy", ["nginx", "caddy"])
def test_the_cassettes_pass_through_a_real_proxy(half_migrated, old_half, serve, program, proxy):
    new = serve("halves:new()", root=half_migrated.path)
    front = start_proxy(half_migrated, program, proxy, old_half, new)
    half_migrated.write("pyproject.toml", "")
    run = half_migrated.gate(f"--replica={front}")
    assert run.status == 0, run.text
