"""Secrets: found in every format, hidden in every spelling, and filled in again exactly."""

import base64
import gzip
import json
import pickle
import signal
import stat
import uuid
from dataclasses import replace
from urllib.parse import quote

import pytest
import requests

from harness.compare.judge import Judge
from harness.formats.coding import content_of
from harness.formats.finder import Finder
from harness.model.http import Answer
from harness.model.settings import Settings
from harness.secrets.placeholders import expand
from harness.secrets.redactor import Redactor
from harness.secrets.vault import Vault
from tests.support.project import exchange
from tests.support.seeded import given, st
from tests.support.wire import reply, target_of
from tests.test_formats import PART, jwt

VALUE = "wren-4471-Kestrel"
KEY = "-----BEGIN RSA PRIVATE KEY-----\nMIIEow+/wren4471\n-----END RSA PRIVATE KEY-----"
BODIES = {
    "text/xml": f"<s:E><w:Password Type='text'>{VALUE}</w:Password></s:E>",
    "application/xml": f'<login api-key="{VALUE}"/>',
    "text/html": f"<form><input value='{VALUE}' type=hidden name=csrf_token></form>",
    "application/json": json.dumps({"a": [{"refreshToken": VALUE}]}),
    "application/pairs+json": json.dumps([{"name": "password", "value": VALUE}]),
    "application/nested+json": json.dumps({"url": f"https://h/f?se=1&sig={VALUE}"}),
    "application/dsn+json": json.dumps({"db": f"postgres://app:{VALUE}@h/db"}),
    "application/graphql+json": json.dumps({"query": f'mutation {{ in(password: "{VALUE}") }}'}),
    "application/cut+json": f'{{"password": "{VALUE}", "na',
    "application/x-ndjson": f'{{"a":1}}\n{{"secret":"{VALUE}"}}\n',
    "application/x-www-form-urlencoded": f"a=1&user%5Bpassword%5D={VALUE}",
    "multipart/form-data": PART.format("pwd", "Content-Type: text/plain\r\n", VALUE) + "--b--\r\n",
    "text/csv": f"user,api_key\r\nila,{VALUE}\r\n",
    "text/event-stream": f'data: {{"token":"{VALUE}"}}\n\n',
    "text/plain": f"user=ila token={VALUE} end",
}


def redacted(one, **settings):
    redactor = Redactor(Settings(**settings))
    return redactor.redact(one, set()), redactor


def told(body, content_type="application/json"):
    return exchange(answer=body.encode(), headers=[("Content-Type", content_type)])


@pytest.mark.parametrize("content_type", BODIES)
def test_a_request_s_secret_is_found_by_name_and_sent_again_exactly(content_type):
    sent = [("Content-Type", content_type), ("Content-Encoding", "gzip")]
    body = BODIES[content_type].encode()
    saved, redactor = redacted(exchange("POST /", body=gzip.compress(body), sent=sent))
    assert VALUE.encode() not in content_of(sent, saved.request.body)
    assert list(redactor.vault.values.values()) == [VALUE]
    again = Judge(Settings(), redactor.vault.values, "").request(saved)
    assert content_of(sent, again.body) == body


@pytest.mark.parametrize("content_type", BODIES)
def test_an_issued_secret_is_the_replica_s_own_and_all_else_is_compared(content_type):
    saved, redactor = redacted(told(BODIES[content_type], content_type))
    assert (len(saved.issued), redactor.to_set) == (1, [])
    own = BODIES[content_type].replace(VALUE, "lark-9902-Kingfis")
    judge = Judge(Settings(), {}, "")
    assert judge.compare(saved, told(own, content_type).answer) is None
    assert list(judge.secrets.values()) == ["lark-9902-Kingfis"]
    assert Judge(Settings(), {}, "").compare(saved, told(f"{own}&", content_type).answer)


@pytest.mark.parametrize(("second", "passes"), [(VALUE, True), ("wren-5521-Goldcre", False)])
def test_two_names_may_get_one_value_only_if_the_oracle_gave_one(second, passes):
    def issuing(name, value):
        return told(json.dumps({name: value}))

    judge, own = Judge(Settings(), {}, ""), "lark-9902-Kingfis"
    first, again = (
        redacted(issuing(*each))[0] for each in (("token", VALUE), ("csrf_token", second))
    )
    assert judge.compare(first, issuing("token", own).answer) is None
    assert (judge.compare(again, issuing("csrf_token", own).answer) is None) == passes


@pytest.mark.parametrize(
    ("body", "secret"),
    [
        (json.dumps({"anything": jwt(sub=1)}), jwt(sub=1)),
        (json.dumps({jwt(sub=1): 1}), jwt(sub=1)),
        (f"<a href='/in/{jwt(sub=1)}?x=1'>go</a>", jwt(sub=1)),
        (f"Use Bearer%20{jwt(sub=1)}.", jwt(sub=1)),
        (json.dumps({"pem": f"{KEY}\n"}), KEY),
        (f"Your key:\n{KEY}\n", KEY),
    ],
)
def test_a_token_and_a_key_are_secrets_by_their_shape(body, secret):
    saved, redactor = redacted(told(body, ""))
    assert secret in redactor.vault.values.values()
    assert expand(saved.answer.body.decode(), redactor.vault.values) == body
    assert not any(piece.encode() in saved.answer.body for piece in ("wren4471", "c3Nzc3"))


@pytest.mark.parametrize(
    "body",
    [
        '{"password":["This field is required."],"token":"Token is invalid or expired"}',
        '{"access":"read-only","refresh":"/api/token/refresh/","session":2024}',
        "Invalid token: malformed",
    ],
)
def test_words_about_a_secret_stay_compared(body):
    assert redacted(told(body))[0] == told(body)


SPELLINGS = {
    "plain": str,
    "path": lambda v: f"/keys/{quote(v, safe='')}/x",
    "twice": lambda v: quote(quote(v, safe=""), safe=""),
    "json": lambda v: json.dumps(v),
    "markup": lambda v: v.replace("&", "&amp;").replace('"', "&quot;"),
    "base64": lambda v: base64.b64encode(v.encode()).decode(),
    "basic": lambda v: "Basic " + base64.b64encode(f"ila:{v}:1".encode()).decode() + ";",
    "blob": lambda v: json.dumps({"session": "\\x" + pickle.dumps({"pw": v}).hex()}),
    "url-safe": lambda v: base64.urlsafe_b64encode(f"\x7f~{v}?>?".encode()).decode().rstrip("="),
}


@pytest.mark.parametrize("how", SPELLINGS)
@given(st.text('abcXYZ019 &/+="?~', min_size=9, max_size=20).filter(lambda v: len(set(v)) > 4))
def test_a_secret_is_hidden_in_every_spelling_and_another_takes_its_place(how, value):
    text = SPELLINGS[how](value)
    hidden = Vault({"S": value}).hide(text)
    assert "${S" in hidden
    assert expand(hidden, {"S": value}) == text
    assert Vault({"S": "other-value-1"}).hide(expand(hidden, {"S": "other-value-1"})).count("${S")


def test_a_replica_may_echo_a_secret_in_its_own_spelling():
    secret, body = "a/b c-12345", b'{"you":"a\\/b c-12345"}'
    saved, redactor = redacted(exchange("POST /", body, body=b'{"password":"a/b c-12345"}'))
    assert (b"12345" not in saved.answer.body, redactor.vault.values) == (
        True,
        {"PASSWORD": secret},
    )
    assert Judge(Settings(), {"PASSWORD": secret}, "").compare(saved, Answer(200, (), body)) is None


@given(st.lists(st.text("ab", min_size=1, max_size=20), min_size=50, unique=True), st.data())
def test_many_values_are_found_as_a_few_are(values, data):
    text = "".join(data.draw(st.lists(st.sampled_from([*values, "-", "a"]), max_size=6)))
    expected = {(n, v) for v in values for n in range(len(text)) if text.startswith(v, n)}
    assert {(hit.start, hit.value) for hit in Finder(*values).find(text)} == expected


def test_what_is_on_disk_loses_a_secret_as_soon_as_it_is_known(project, raw):
    keys = []

    def respond(request):
        if target_of(request) == "/keys":
            keys.append(f"k{uuid.uuid4().hex}")
            return reply(b'{"key":"%b"}' % keys[-1].encode())
        return reply(status=200 if keys[-1].encode() in request else 401)

    url = raw(respond).url
    proxy = project.recorder(url)
    for _ in range(2):
        key = requests.post(f"{proxy.url}/keys").json()["key"]
        requests.get(f"{proxy.url}/me", headers={"Authorization": f"Bearer {key}"})
    requests.post(f"{proxy.url}/keys")  # never used, but by now the field is known
    proxy.end(signal.SIGKILL)
    assert not any(key in project.text_of("cassettes") for key in keys)
    assert project.gate(f"--replica={url}").status == 0


@pytest.mark.slow
def test_names_hold_across_recordings_and_values_go_to_an_owner_only_file(project, raw):
    server = raw(lambda _: reply())

    def record(password, *flags):
        proxy = project.recorder(server.url, *flags)
        requests.get(f"{proxy.url}/me", auth=("ila", password))
        return proxy.end().text

    said = record("first")
    assert "set: AUTH_TOKEN\n  AUTH_TOKEN: the header `authorization` of GET /me" in said
    assert "set: AUTH_TOKEN_2\n" in record('se"co\\nd$HOME')
    for password in ("first", 'se"co\\nd$HOME'):
        record(password, "--secrets-file", ".env")
    assert stat.S_IMODE((project.path / ".env").stat().st_mode) == 0o600
    recorded = sorted(server.requests)
    server.requests.clear()
    assert project.gate(f"--replica={server.url}").status == 0
    assert sorted(server.requests) == recorded
    project.write(".env", "A=1\n\noops here")
    assert ".env, line 3: write it as" in project.gate(f"--replica={server.url}").text


def test_a_signature_of_each_request_costs_no_variable_and_a_hook_signs_anew(project, raw):
    server = raw(lambda request: reply(status=403 if b"=0000" in request else 200))
    proxy, signatures = project.recorder(server.url), [uuid.uuid4().hex for _ in range(4)]
    for aws, hmac in (signatures[:2], signatures[2:]):
        scope = "AWS4-HMAC-SHA256 Credential=AKID/20260101/x/s3, SignedHeaders=host;x-a"
        headers = {"Authorization": f"{scope}, Signature={aws}", "X-Hub-Signature": hmac}
        requests.get(proxy.url, headers=headers)
    said = proxy.end().text
    assert ("set:" in said, "harness_sign" in said) == (False, True)
    assert not any(signature in project.text_of("cassettes") for signature in signatures)
    assert project.gate(f"--replica={server.url}").status == 1
    project.write("cassettes/harness.toml", 'hooks = "../hooks.py"')
    project.write(
        "hooks.py",
        """
        from dataclasses import replace

        def harness_sign(request):
            host = dict(request.headers)["Host"]
            return replace(request, headers=(("Authorization", f"Signed for {host}"),))
        """,
    )
    assert project.gate(f"--replica={server.url}").status == 0
    assert f"Signed for {server.url[7:]}".encode() in server.requests[-1]


def test_a_secret_that_only_the_replica_shows_reaches_no_report(project, raw):
    xml = [("Content-Type", "text/xml")]
    project.cassette("cassettes/a.yaml", exchange(answer=b"<r><n>1</n></r>", headers=xml))
    body = f"<r><n>2</n><Password>{VALUE}</Password><t>{jwt(a=1)}</t></r>".encode()
    run = project.gate(f"--replica={raw(lambda _: reply(body, headers=xml)).url}")
    assert "`r.n` is `2`" in run.text
    assert not any(secret in run.text + project.text_of("reports") for secret in (VALUE, "c3Nzc3"))


def test_an_issued_secret_is_found_where_the_replica_s_page_is_built_otherwise():
    saved, _ = redacted(told(BODIES["text/html"], "text/html"))
    page = '<main><form><input name="csrf_token" value="a+b/c=1234"></form></main>'
    judge = Judge(Settings(), {}, "")
    assert judge.compare(saved, replace(saved.answer, body=page.encode()))
    assert judge.secrets == {"CSRF_TOKEN": "a+b/c=1234"}


def test_text_that_differs_from_earlier_text_in_more_than_its_secret_is_read_anew():
    redactor, token = Redactor(Settings()), "a1" * 10
    for text in (f'"{token}","b":"x"', f'"{token[::-1]}","b":"x"', f'"9z9z","b":"{token[4:]}y"'):
        body = f'{{"token":{text}}}'.encode()
        hidden = redactor.redact(exchange(answer=body), set()).answer.body
        assert hidden.startswith(b'{"token":"${TOKEN')
        assert hidden.partition(b",")[2] == body.partition(b",")[2]


def test_the_settings_exempt_a_name_and_say_where_values_go(project, raw):
    project.write("cassettes/harness.toml", 'not_secrets = ["token"]\nsecrets_file = "values.env"')
    proxy = project.recorder(raw(lambda _: reply()).url)
    requests.post(f"{proxy.url}/lex", json={"token": "left-bracket-7", "password": VALUE})
    proxy.end()
    (saved,) = project.load()[0].exchanges
    assert b"left-bracket-7" in saved.request.body
    assert VALUE.encode() not in saved.request.body
    assert VALUE in project.read("cassettes/values.env")
