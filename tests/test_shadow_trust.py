"""A shadow excuses only what the replica could not know, and costs its clients nothing."""

import gzip
import hashlib
import json
import re
import socket
import time
import uuid
from dataclasses import replace

import pytest
import requests

from harness.formats.message import text_of
from harness.secrets.personal import Pseudonyms
from tests.support.project import JSON, exchange
from tests.support.wire import reply, target_of
from tests.test_shadow import counts

pytestmark = pytest.mark.slow


def bank(raw, account):
    def respond(request):
        if target_of(request) == "/login":
            return reply(headers=[("Set-Cookie", f"sessionid={uuid.uuid4().hex}")])
        return account(request) if target_of(request) == "/account" else reply()

    return raw(respond).url


@pytest.mark.parametrize(
    ("answer", "status", "outcome"),
    [
        (reply(b"5"), 0, "matched"),
        (reply(b"-999"), 1, "differing"),
        (reply(b"", 500), 1, "differing"),
        (reply(b"", 404), 1, "differing"),
        (reply(b"", 401), 2, "not_checked"),
    ],
)
def test_a_session_is_an_excuse_only_if_the_replica_turns_it_away(
    project, raw, answer, status, outcome
):
    proxy = project.shadow(bank(raw, lambda _: reply(b"5")), bank(raw, lambda _: answer))
    session = requests.Session()
    session.get(f"{proxy.url}/health")
    session.post(f"{proxy.url}/login")
    for _ in range(5):
        session.get(f"{proxy.url}/account")
    assert proxy.end().status == status
    account = project.report()["account"]["request"]
    assert (sum(account.values()), account[outcome] >= 5) == (7, True)


@pytest.mark.parametrize("header", ["X-API-Key", "Authorization", "Cookie"])
def test_a_credential_that_the_oracle_never_issued_is_no_excuse(project, raw, header):
    replica = bank(raw, lambda request: reply(status=401 if b"partner" in request else 200))
    proxy = project.shadow(bank(raw, lambda _: reply()), replica)
    requests.post(f"{proxy.url}/login")
    for headers in ({}, {}, {header: "key=partner-1234"}):
        requests.get(f"{proxy.url}/account", headers=headers)
    assert (proxy.end().status, counts(project)["matched"]) == (1, 2)


def test_a_write_whose_client_left_is_mirrored_and_one_with_no_answer_is_dropped(project, raw):
    def slowly():
        yield b"HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n2\r\nab\r\n"
        time.sleep(0.5)
        yield b"0\r\n\r\n"

    oracle, replica = (raw(lambda r: slowly() if b"/import" in r else None) for _ in "12")
    proxy = project.shadow(oracle.url, replica.url, "--writes")
    with socket.create_connection(("127.0.0.1", int(proxy.url.rpartition(":")[2]))) as client:
        client.sendall(b"POST /import HTTP/1.1\r\nHost: x\r\nContent-Length: 0\r\n\r\n")
        client.recv(1000)
    assert requests.post(f"{proxy.url}/crash").status_code == 502
    assert proxy.end().status == 2
    assert list(map(target_of, replica.requests)) == ["/import"]
    assert counts(project) == {"compared": 1, "matched": 1, "dropped": 1}


@pytest.mark.parametrize("how", ["sized", "chunked", "packed"])
def test_an_upload_over_the_limit_reaches_the_oracle_whole(project, serve, raw, how):
    project.write(
        "digest.py",
        """
        import hashlib
        def app(environ, start):
            total = hashlib.md5()
            while piece := environ["wsgi.input"].read(1 << 20):
                total.update(piece)
            start("200 OK", [])
            return [total.hexdigest().encode()]
        """,
    )
    oracle = serve("digest:app", root=project.path)
    proxy = project.shadow(oracle, raw(lambda _: reply()).url, "--writes")
    pieces = [bytes([n]) * 2**20 for n in range(130)]
    body = gzip.compress(b"".join(pieces), 1) if how == "packed" else b"".join(pieces)
    headers = {"Content-Encoding": "gzip"} if how == "packed" else {}
    got = requests.put(proxy.url, iter(pieces) if how == "chunked" else body, headers=headers)
    assert got.text == hashlib.md5(body).hexdigest()
    assert (proxy.end().status, counts(project)) == (2, {"dropped": 1})


def test_personal_values_stay_hidden_in_any_case_as_keys_and_on_later_pages(project, raw):
    def site(version):
        def respond(request):
            if target_of(request) == "/friend":
                return reply(json.dumps({"name": "Wexford Ñandú"}).encode(), headers=JSON)
            if target_of(request) == "/login":
                return reply(headers=[("Set-Cookie", "sid=second-session-1234")])
            me = {"name": "Zoltana", "label": "zOLTANA", "email": {"keyed@example.org": True}}
            page = f"<p>WEXFORD ÑANDÚ</p><a href='?q=wexford+%C3%B1and%C3%BA'>{version}</a>"
            text = json.dumps(me | {"v": version}) if target_of(request) == "/me" else page
            return reply(text.encode())

        return raw(respond).url

    project.write("cassettes/harness.toml", 'personal = ["name", "email"]')
    proxy = project.shadow(site(1), site(2))
    for line in ("GET /me", "GET /friend", "POST /login"):
        method, path = line.split()
        requests.request(method, proxy.url + path, cookies={"sid": "first-session-1234"})
    for path in ("/page", "/people/zoltana"):
        requests.get(proxy.url + path, cookies={"sid": "second-session-1234"})
    run = proxy.end()
    saved = (run.text + project.text_of("cassettes") + project.text_of("reports")).lower()
    assert (run.status, [x for x in ("zoltana", "keyed", "wexford") if x in saved]) == (1, [])


@pytest.mark.parametrize(
    "options",
    [
        {"data": {"user[email]": "ila@example.org", "user.name": "Zoltana", "title": "kept"}},
        {"params": {"filter[email]": "ila@example.org", "name": "Zoltana", "title": "kept"}},
        {"files": {"user[email]": (None, "ila@example.org"), "name": (None, "Zoltana")}},
    ],
)
def test_only_the_personal_values_of_a_form_change(options):
    sent = requests.Request("POST", "http://old.test/rename", **options).prepare()
    body = sent.body.encode() if isinstance(sent.body, str) else sent.body or b""
    form = exchange(f"POST {sent.path_url}", b'<input name="title">', body=body)
    form = replace(form, request=replace(form.request, headers=tuple(sent.headers.items())))
    pseudonyms = Pseudonyms(["email", "name"])
    pseudonyms.learn_from(form)
    hidden = pseudonyms.exchange(form)
    before, after = (text_of(each.request) + text_of(each.answer) for each in (form, hidden))
    gone = set(re.findall(r"[A-Za-z]{3,}", before)) - set(re.findall(r"[A-Za-z]{3,}", after))
    assert gone == {"ila", "example", "org", "Zoltana"}
