"""The recorder passes on what a proxy must, and nothing that it must not."""

import base64
import hashlib
import json

import requests

from tests.support.project import JSON
from tests.support.wire import reply, talk, target_of

HOOK = """
    import dataclasses
    def harness_sign(request):
        host = dict(request.headers)["Host"]
        others = [pair for pair in request.headers if pair[0] != "X-For"]
        return dataclasses.replace(request, headers=(*others, ("X-For", host)))
"""


def test_interim_answers_are_passed_on_and_hop_by_hop_headers_are_not(project, raw):
    hints = b"HTTP/1.1 103 Early Hints\r\nLink: </a.css>\r\n\r\n"
    oracle = raw(lambda _: hints + reply(headers=[("Connection", "X-Own"), ("X-Own", "1")]))
    proxy = project.recorder(oracle.url)
    hops = b"Connection: close, X-Hop\r\nX-Hop: 1\r\nProxy-Authorization: Basic YTpi\r\nTE: gzip"
    got = talk(proxy.url, b"GET / HTTP/1.1\r\nHost: a\r\n%b\r\nX-Kept: 1\r\n\r\n" % hops)
    assert (got.startswith(hints), got.endswith(b"ok"), b"X-Own" in got) == (True, True, False)
    assert oracle.requests[0].split(b"\r\n")[2:-2] == [b"X-Kept: 1", b"Connection: close"]
    assert talk(proxy.url, b"GET / HTTP/1.0\r\n\r\n").startswith(b"HTTP/1.1 200")


def test_a_request_for_another_host_never_reaches_the_oracle(project, raw):
    oracle, other = raw(lambda _: reply()), raw(lambda _: reply())
    proxy = project.recorder(oracle.url)
    lines = [f"GET {url}/{n}" for n, url in enumerate((oracle.url, proxy.url, other.url))]
    lines += [f"CONNECT {oracle.url[7:]}", "GET http://[/x"]
    ask = "{} HTTP/1.1\r\nHost: a\r\nConnection: close\r\n\r\n"
    statuses = [talk(proxy.url, ask.format(line).encode())[9:12] for line in lines]
    assert statuses == [b"200", b"200", b"421", b"421", b"421"]
    assert (list(map(target_of, oracle.requests)), other.requests) == (["/0", "/1"], [])
    assert f"Refused: requests for {other.url[7:]}" in proxy.end().text


def test_a_digest_beside_a_changed_body_stays_true(project, raw):
    def md5(body):
        return base64.b64encode(hashlib.md5(body).digest()).decode()

    def respond(request):
        head, _, body = request.partition(b"\r\n\r\n")
        status = 200 if md5(body).encode() in head else 400
        return reply(body, status, [*JSON, ("Content-MD5", md5(body))])

    proxy = project.recorder(raw(respond).url)
    body = json.dumps({"self": proxy.url}).encode()
    got = requests.put(proxy.url, body, headers={"Content-MD5": md5(body)})
    assert (got.status_code, got.content, got.headers["Content-MD5"]) == (200, body, md5(body))
    assert requests.put(proxy.url, body, headers={"Content-MD5": md5(b"")}).status_code == 400


def test_the_hook_signs_for_the_oracles_host(project, raw):
    project.write("sign.py", HOOK)
    project.write("cassettes/harness.toml", 'hooks = "../sign.py"')
    oracle = raw(lambda _: reply())
    proxy = project.recorder(oracle.url)
    requests.get(proxy.url, headers={"X-For": proxy.url[7:]})
    assert f"X-For: {oracle.url[7:]}".encode() in oracle.requests[0]


def test_a_refused_signature_gets_advice(project, raw):
    proxy = project.recorder(raw(lambda _: reply(status=403)).url)
    requests.get(proxy.url, headers={"Authorization": "HMAC Signature=0123abcd"})
    assert "AWS_SECRET_ACCESS_KEY" in proxy.end().text


def test_skipped_routes_are_passed_on_and_never_stored(project, raw):
    project.write("cassettes/harness.toml", 'skip = ["GET /static/**"]')
    oracle, replica = raw(lambda _: reply()), raw(lambda _: reply(b"other"))
    proxy = project.recorder(oracle.url)
    assert requests.get(f"{proxy.url}/static/a/b", headers={"X-Harness-Scenario": "home"}).ok
    requests.get(f"{proxy.url}/page")
    assert "1 exchange: passed on and left out" in proxy.end().text
    (cassette,) = project.load()
    assert (cassette.name.endswith("/home.yaml"), len(cassette.exchanges)) == (True, 1)
    shadow = project.shadow(oracle.url, replica.url)
    assert requests.get(f"{shadow.url}/static/c").text == "ok"
    shadow.end()
    assert (replica.requests, "static" in project.text_of("cassettes/differences")) == ([], False)
