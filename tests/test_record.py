import gzip
import signal
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import brotli
import pytest
import requests

from harness.model.settings import Settings
from harness.secrets.redactor import Redactor
from tests.support.project import exchange
from tests.support.wire import free_port, reply, talk, target_of


def test_bytes_pass_unchanged_and_replay(project, raw):
    answers = {
        "//a/../%zz": reply(b"\xe9\xff\0", headers=[("x-A", "1"), ("B", "\xe9"), ("x-A", "2")]),
        "/gzip": reply(gzip.compress(b"hi"), headers=[("Content-Encoding", "gzip")]),
        "/br": reply(brotli.compress(b"hi"), headers=[("Content-Encoding", "br")]),
        "/chunks": b"HTTP/1.1 200 X\r\nTransfer-Encoding: chunked\r\n\r\n2\r\nhi\r\n0\r\n\r\n",
        "/head": b"HTTP/1.1 200 X\r\nContent-Encoding: gzip\r\nContent-Length: 22\r\n\r\n",
        "/204": b"HTTP/1.1 204 X\r\n\r\n",
        "/304": b'HTTP/1.1 304 X\r\nETag: "a"\r\n\r\n',
        "/away": reply(b"", 302, [("Location", "/gzip")]),
    }
    server = raw(lambda request: answers[target_of(request)])
    proxy, sent = project.recorder(server.url), []
    for target, answer in answers.items():
        head = (
            f"{'HEAD' if target == '/head' else 'POST'} {target} "
            f"HTTP/1.1\r\nHost: {server.url[7:]}\r\n"
        )
        framing = (
            "Transfer-Encoding: chunked\r\n\r\n1\r\n\xff\r\n0\r\n\r\n"
            if target == "/chunks"
            else "Content-Length: 1\r\n\r\n\xff"
        )
        sent.append(
            f"{head}a: ${{HOME}}\r\nConnection: close\r\na: 2\r\n{framing}".encode("latin-1")
        )
        assert talk(proxy.url, sent[-1]).replace(b"Connection: close\r\n", b"") == answer
    assert proxy.end(signal.SIGINT).status == 0
    assert project.gate(f"--replica={server.url}").status == 0
    assert server.requests == sent * 2


def test_scenarios_split_and_nothing_is_overwritten_unasked(project, raw):
    url = raw(lambda _: reply()).url

    def record(*flags):
        proxy = project.recorder(url, "--reset", "POST /reset", *flags)
        for path, name in (("a", ""), ("reset", ""), ("b", ""), ("c", "../Check out"), ("d", "")):
            requests.post(
                f"{proxy.url}/{path}", headers={"X-Harness-Scenario": name} if name else {}
            )
        proxy.end()
        return {
            c.name.rpartition("/")[2]: [x.request.target for x in c.exchanges]
            for c in project.load()
        }

    assert record() == {
        "scenario-001.yaml": ["/a"],
        "scenario-002.yaml": ["/b"],
        "Check-out.yaml": ["/c", "/d"],
    }
    assert len(record("--overwrite")) == 3
    assert len(record()) == 6
    assert "Harness-Scenario" not in project.text_of("cassettes")


def test_clients_are_concurrent_and_a_kill_loses_nothing_answered(project, raw):
    together = threading.Barrier(4, timeout=20)
    proxy = project.recorder(raw(lambda _: (together.wait(), reply())[1]).url)
    with ThreadPoolExecutor(4) as pool:
        assert set(pool.map(lambda n: requests.get(f"{proxy.url}/{n}").text, range(40))) == {"ok"}
    proxy.end(signal.SIGKILL)
    assert sorted(int(x.request.target[1:]) for x in project.load()[0].exchanges) == list(range(40))


def test_secrets_never_reach_the_disk_and_a_wrong_one_stays_wrong(project, raw):
    def respond(request):
        if b"Bearer right-token-123" not in request:
            return reply(b"no", 401)
        return reply(
            gzip.compress(b"you sent right-token-123"),
            headers=[("Content-Encoding", "gzip"), ("SET-COOKIE", "Session=issued-value; Path=/")],
        )

    server = raw(respond)
    project.write("cassettes/harness.toml", 'secrets = ["pin"]')
    proxy, good = project.recorder(server.url), {"Authorization": "Bearer right-token-123"}
    requests.get(proxy.url, headers={"Authorization": "Bearer mistyped-456"})
    requests.get(
        proxy.url,
        params={"api_key": "k+y/789", "page": "2"},
        headers=good | {"X-API-Key": "header-key"},
    )
    requests.post(
        proxy.url, json={"user": {"password": "pw", "pin": "9876"}, "note": "${HOME}"}, headers=good
    )
    requests.post(
        proxy.url,
        data={"client_secret": "form-secret"},
        headers=good,
        cookies={"Session": "issued-value", "lang": "en"},
    )
    on_disk, said = project.text_of("cassettes"), proxy.end().text
    for secret in (
        "right-token",
        "mistyped",
        "789",
        "header-key",
        '"pw"',
        "9876",
        "form-secret",
        "issued-value",
    ):
        assert secret not in (on_disk + project.text_of("cassettes") + said).replace(server.url, "")
    env = {"API_KEY": "k+y/789", "API_KEY_2": "header-key", "AUTH_TOKEN": "right-token-123"}
    env |= {"CLIENT_SECRET": "form-secret", "PASSWORD": "pw", "SECRET_PIN": "9876"}
    env["API_KEY"], env["API_KEY_2"] = env["API_KEY_2"], env["API_KEY"]
    assert f"set: {', '.join(env)}\n" in said
    recorded = server.requests[:]
    assert project.gate(f"--replica={server.url}", **env).status == 0
    assert server.requests[-3:] == recorded[-3:]


def test_a_gateway_s_refusal_is_waited_out_and_never_stored(project, raw):
    seen = []

    def respond(request):
        seen.append(time.monotonic())
        if len(seen) == 1:
            return reply(b"slow down", 429, [("X-Gateway", "1"), ("Retry-After", "1")])
        return reply(b"own", 429) if b"/own" in request else reply()

    project.write("cassettes/harness.toml", 'refusal = { header = "X-Gateway" }')
    proxy = project.recorder(raw(respond).url)
    assert [requests.get(proxy.url + path).text for path in ("/", "/own")] == ["ok", "own"]
    proxy.end()
    assert seen[1] - seen[0] >= 0.99
    assert [x.answer.body for x in project.load()[0].exchanges] == [b"ok", b"own"]


def test_rate_and_daily_budget_hold_across_processes_and_restarts(project, raw):
    seen = []
    url = raw(lambda _: (seen.append(time.time()), reply())[1]).url
    proxies = [project.recorder(url, "--rate", "10", "--daily", "6") for _ in range(2)]
    start = time.time()
    with ThreadPoolExecutor(8) as pool:
        statuses = list(pool.map(lambda n: requests.get(proxies[n % 2].url).status_code, range(8)))
    assert sorted(statuses) == [200] * 6 + [429] * 2
    assert max(seen) - start >= 0.5
    assert "left today" in proxies[0].end().text
    assert "daily budget of 6" in requests.get(project.recorder(url, "--daily", "6").url).text
    assert len(seen) == 6


def test_an_upstream_that_is_down_is_not_recorded(project):
    proxy = project.recorder(f"http://127.0.0.1:{free_port()}")
    assert requests.get(proxy.url).status_code == 502
    assert "Wrote 0 cassettes" in proxy.end().text


@pytest.mark.parametrize("upstream", [True, False])
@pytest.mark.slow
def test_the_fixture_records_a_scenario(project, raw, upstream):
    server = raw(lambda _: reply(b'{"a": 1}', 302, [("Location", "/b"), ("Set-Cookie", "lang=en")]))
    project.write(
        "test_shop.py",
        """
        def test_checkout(oracle_session):
            assert oracle_session.post("/a", json={"n": 1}).json() == {"a": 1}
            assert oracle_session.get("/c").request.headers["Cookie"] == "lang=en"
        """,
    )
    run = project.pytest(*[f"--oracle-upstream={server.url}"] * upstream)
    assert ("1 passed" if upstream else "1 skipped") in run.text, run.text
    if upstream:
        assert [x.request.target for x in project.load("cassettes/checkout.yaml")[0].exchanges] == [
            "/a",
            "/c",
        ]
        again = f"--oracle-upstream={server.url}"
        assert "1 skipped" in project.pytest(again).text
        assert "1 passed" in project.pytest(again, "--oracle-overwrite").text
        project.pytest(again, "--oracle-out=elsewhere")
        assert len(project.load("elsewhere")) == 1


def test_the_recorder_listens_where_it_is_told(project, raw):
    proxy = project.recorder(raw(lambda _: reply()).url, "--listen", "localhost")
    assert requests.get(proxy.url).ok
    assert (proxy.url.startswith("http://localhost:"), proxy.end().status) == (True, 0)


def test_what_only_sounds_like_a_secret_stays_compared():
    headers = [
        ("Access-Control-Allow-Credentials", "true"),
        ("Set-Cookie", "a=; Expires=Thu, 01 Jan 1970"),
    ]
    plain = exchange(answer=b'{"session":"open","next_page_token":"abcdefgh1234"}', headers=headers)
    assert Redactor(Settings()).redact(plain, set()) == plain


def test_a_reset_s_own_signature_does_not_become_a_setting(project, raw):
    oracle = raw(lambda _: reply())
    proxy = project.recorder(oracle.url, "--reset", "POST /reset")
    signed = {"Authorization": "HMAC Credential=ila, Signature=" + "5f3a9c" * 10}
    requests.post(f"{proxy.url}/reset", headers=signed)
    requests.get(f"{proxy.url}/a")
    proxy.end()
    assert project.gate(f"--replica={oracle.url}").status == 0
