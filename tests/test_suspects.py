"""What looks like a secret is named, and can be hidden with no new recording."""

import hashlib
import json
import random
import secrets
import string
import uuid

import pytest
import requests

from harness.model.cassette import Cassette
from harness.model.settings import Settings
from harness.secrets.suspects import suspects_in
from tests.support.archives import zipped
from tests.support.project import JSON, exchange
from tests.support.wire import reply, target_of

KEY, UUID = "q7Zr0LkP2xVb9NwT4hYc1MdE", "6f1c2b9e-3d4a-4f5b-8c7d-9e0a1b2c3d4e"


def names(*exchanges, **settings):
    return [each.name for each in suspects_in([Cassette("a", exchanges)], Settings(**settings))]


def telling(**fields):
    return exchange(answer=json.dumps(fields).encode(), headers=JSON)


@pytest.mark.parametrize(
    ("recorded", "name"),
    [
        (telling(handle=KEY), "handle"),
        (telling(ticket=UUID), "ticket"),
        (telling(blob="c2Vj/cmV0K1Z+x9Qp7LmN4bHw8Yz=="), "blob"),
        (telling(note=f"Your pass is {KEY}, keep it."), "note"),
        (telling(link=f"https://a.example/invite/{KEY}?a=1"), "invite"),
        (telling(password="left-by-another-tool"), "password"),
        (exchange(f"GET /hooks/{KEY}/run"), "hooks"),
        (exchange(f"GET /feed?k={KEY}"), "k"),
        (exchange(sent=[("X-Pass", KEY)]), "x-pass"),
        (exchange(answer=f'<input name="t" value="{KEY}">'.encode()), "t"),
    ],
)
def test_a_random_value_is_suspect_wherever_it_stands(recorded, name):
    assert names(recorded) == [name]
    assert names(recorded, not_secrets=(name,)) == []


def test_a_key_that_reads_as_words_by_chance_is_suspect_beside_its_like():
    chance, alphabet = random.Random(1), string.ascii_lowercase + string.digits
    keys = ["".join(chance.choices(alphabet, k=23)) + "7" for _ in range(300)]
    recorded = telling(handles=keys, slug="the-best-recipes-of-2026")
    [found] = suspects_in([Cassette("a", (recorded,))], Settings())
    assert (found.name, set(found.values)) == ("handles", set(keys))


def test_ids_digests_and_placeholders_are_not():
    own = hashlib.sha256(b"ok").hexdigest()
    assert not names(
        exchange(f"GET /orders/{KEY}", headers=[("ETag", f'W/"{KEY[::-1]}"')]),
        telling(id=KEY, copy=KEY, sha256="ab12" * 4 + own[:48], of_the_first=own),
        exchange(f"GET /users/{UUID}", sent=[("X-Request-Id", str(uuid.uuid4()))]),
        telling(script=f"/app-{own[:32]}.js", name="${SECRET_Q7ZR0LKP2XVB9NWT4HYC1MDE}"),
    )


def test_a_multipart_boundary_is_not():
    boundary = "-" * 24 + "8f3c1d7e92ab4056"
    body = (
        f'--{boundary}\r\nContent-Disposition: form-data; name="a"\r\n\r\nb\r\n--{boundary}--\r\n'
    )
    sent = [("Content-Type", f"multipart/form-data; boundary={boundary}")]
    assert not names(exchange("POST /", body=body.encode(), sent=sent))


def lockers(raw, label="mine"):
    handles = []

    def respond(request):
        if target_of(request) == "/lockers":
            handles.append(secrets.token_hex(16))
            return reply(json.dumps({"handle": handles[-1]}).encode(), headers=JSON)
        is_right = target_of(request) == f"/open?h={handles[-1]}&k={KEY}"
        return reply(json.dumps({"label": label}).encode(), 200 if is_right else 403, JSON)

    return raw(respond).url


def test_suspects_are_named_and_then_hidden_in_place(project, raw):
    proxy = project.recorder(lockers(raw))
    handle = requests.post(f"{proxy.url}/lockers").json()["handle"]
    requests.get(f"{proxy.url}/open?h={handle}&k={KEY}")
    listed = project.harness("secrets", "cassettes")
    for said in (proxy.end().text, listed.text):
        assert "`handle`: 1 value of 32 characters, in the body of cassettes/scenario-001" in said
        assert (handle in said, KEY in said, "`k`" in said) == (False, False, True)
    assert listed.status == 1
    typo = project.harness("secrets", "cassettes", "--hide", "handel")
    assert (typo.status, "Did you mean `handle`?" in typo.text) == (2, True)
    hide = ["--hide", "handle", "--hide", "k", "--secrets-file", ".env"]
    assert project.harness("secrets", "cassettes", *hide).status == 0
    stored = project.text_of("cassettes")
    assert (handle in stored, KEY in stored) == (False, False)
    assert project.read(".env") == f'SECRET_K="{KEY}"\n'
    assert project.harness("secrets", "cassettes").status == 0
    assert project.gate(f"--replica={lockers(raw)}").status == 0
    assert project.gate(f"--replica={lockers(raw, 'other')}").status == 1


def test_an_accepted_answer_holds_after_hiding(project, raw):
    project.cassette("cassettes/a.yaml", exchange(f"GET /?k={KEY}", f"old {KEY}".encode()))
    replica = f"--replica={raw(lambda _: reply(f'new {KEY}'.encode())).url}"
    assert project.gate(replica).status == 1
    assert project.harness("accept", "--all", "--reason", "Wanted.").status == 0
    assert "set: SECRET_K" in project.harness("secrets", "cassettes", "--hide", "k").text
    assert KEY not in project.text_of("cassettes")
    assert project.gate(replica, SECRET_K=KEY).status == 0


@pytest.mark.parametrize(
    "body",
    [
        "<login><password>dummyPw4411</password></login>".encode("utf-16"),
        b"user~ann|password~dummyPw4411|",
        b'{"credentials": {"password": {"value": "Dummy-req-77!"}}}',
        b'{"passwords": ["Dummy-list-6!"]}',
    ],
)
def test_a_password_is_found_in_an_odd_place(body):
    assert len(names(exchange("POST /login", body=body))) == 1
    assert len(names(exchange(answer=body))) == 1


def test_a_name_that_also_holds_other_text_does_not_become_a_secret(project):
    page = f"<html><p>Welcome back</p><p>{KEY}</p></html>".encode()
    project.cassette("cassettes/a.yaml", exchange(answer=page))
    assert project.harness("secrets", "cassettes", "--hide", "p").status == 0
    assert KEY not in project.text_of("cassettes")
    assert project.harness("secrets", "cassettes").status == 0


def test_an_imported_label_holds_no_secret(project):
    row = {"method": "GET", "path": "/", "status": 200, "response_body": "ok"}
    row |= {"request_headers": {"X-Api-Key": KEY}}
    row |= {"about": f"with {KEY}", "source": {"token": "other-dummy-1"}}
    project.write("log.jsonl", json.dumps(row))
    assert project.harness("import", "log.jsonl", "--out", "cassettes").status == 0
    stored = project.text_of("cassettes")
    assert ("about: with" in stored, KEY in stored, "other-dummy-1" in stored) == (
        True,
        False,
        False,
    )


def test_a_secret_inside_a_zip_is_named_and_cannot_be_hidden(project):
    download = zipped({"app.json": json.dumps({"api_token": KEY})})
    project.cassette("cassettes/a.yaml", exchange(answer=download))
    listed = project.harness("secrets", "cassettes")
    assert (listed.status, "`api_token`: 1 value" in listed.text) == (1, True)
    assert "in a ZIP in the body of cassettes/a.yaml, step 1" in listed.text
    hidden = project.harness("secrets", "cassettes", "--hide", "api_token")
    assert (hidden.status, "cannot be hidden" in hidden.text) == (2, True)
    assert names(exchange(answer=zipped({"RECORD": f"a.py,sha256={KEY}"}))) == []


@pytest.mark.parametrize("upload", ["data", "files"])
def test_a_secret_in_an_uploaded_zip_must_be_stored_as_it_came(project, raw, upload):
    def packed(key):
        return zipped({"app.json": json.dumps({"api_token": key})})

    def storing(key):
        def respond(request):
            stored = project.write("up/a.zip", packed(key))
            stored.unlink() if target_of(request) == "/reset" else None
            return reply()

        return raw(respond).url

    project.write("cassettes/harness.toml", 'reset = "POST /reset"\n[state.up]\nfolder = "up"\n')
    (project.path / "up").mkdir()
    proxy = project.recorder(storing(KEY), "--secrets-file", ".env")
    requests.post(f"{proxy.url}/reset")
    sent = packed(KEY) if upload == "data" else {"file": ("a.zip", packed(KEY))}
    requests.post(f"{proxy.url}/upload", **{upload: sent})
    assert "in a ZIP" in proxy.end().text
    assert KEY not in project.text_of("cassettes")
    gates = (project.gate(f"--replica={storing(key)}") for key in (KEY, KEY[::-1]))
    assert [each.status for each in gates] == [0, 1]
