"""A credential's word counts anywhere in a name, in any format; ordinary fields stay compared."""

import json
import random
import string

import pytest

from harness.model.settings import Settings
from harness.secrets.randomness import is_random
from harness.secrets.redactor import Redactor
from tests.support.project import JSON, exchange

KEY, UUID = "q7Zr0LkP2xVb9NwT4hYc1MdE", "6f1c2b9e-3d4a-4f5b-8c7d-9e0a1b2c3d4e"


def stored(**keys):
    return Redactor(Settings()).redact(exchange("POST /", **keys), set())


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("lgpassword", "otter"),
        ("passwordNew", "otter pass"),
        ("pass", "otter-4417"),
        ("logintoken", "ab12cd34+"),
        ("secret_id", UUID),
        ("tokenValue", KEY),
        ("code_verifier", KEY),
        ("code", KEY),
        ("key", "0123456789abcdef" * 4),
        ("feedkey", KEY),
    ],
)
def test_a_credential_is_hidden(name, value):
    body = json.dumps({name: value}).encode()
    assert value.encode() not in stored(body=body, sent=JSON).request.body


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("token_type", "Bearer"),
        ("token_endpoint", "https://a.example/oauth2/v1/token"),
        ("password_changed_at", "2026-01-02T03:04:05Z"),
        ("password_policy", "strong"),
        ("secretary", "Ana Lima"),
        ("code", "insufficient_funds_in_account"),
        ("key", UUID),
        ("key", f"photos/{KEY}.jpg"),
        ("public_key", KEY),
        ("idempotency_key", KEY),
    ],
)
def test_an_ordinary_field_stays(name, value):
    body = json.dumps({name: value}).encode()
    kept = stored(body=body, sent=JSON, answer=body, headers=JSON)
    assert (kept.request.body, kept.answer.body) == (body, body)


@pytest.mark.parametrize(
    "table",
    [
        "name,password_hash\nana,{}\n",
        "name\tapi_token\r\nana\t{}\r\n",
        " name | password \n------+---------\n ana  | {} \n(1 row)\n",
        "+---+---+\n| name | secret |\n+---+---+\n| ana | {} |\n+---+---+\n",
    ],
)
def test_a_column_of_an_undeclared_table_is_hidden(table):
    body = stored(answer=table.format("dummy-hash-0123").encode()).answer.body.decode()
    assert body.startswith(table.partition("{}")[0] + "${")
    assert body.endswith("}" + table.partition("{}")[2])


def test_a_header_with_a_common_word_is_hidden_only_if_random():
    sent = stored(sent=[("X-Feed-Key", KEY), ("X-Sort-Code", "40-47-84")]).request.headers
    assert [value for _, value in sent] == ["${SECRET_FEED_KEY}", "40-47-84"]


def test_another_tools_marker_stands_for_one_secret_under_each_name():
    sent = [("Authorization", "<REDACTED>"), ("User-Agent", "<REDACTED>"), *JSON]
    answer = b'{"email":"<REDACTED>","token":"<REDACTED>"}'
    kept = stored(sent=sent, body=b'{"password":"<REDACTED>"}', answer=answer, headers=JSON)
    assert [value for _, value in kept.request.headers[:2]] == ["${AUTH_TOKEN}", "<REDACTED>"]
    assert kept.request.body == b'{"password":"${PASSWORD:json}"}'
    assert kept.answer.body == b'{"email":"<REDACTED>","token":"${TOKEN:json}"}'
    assert (kept.issued, kept.specimens) == (("TOKEN",), ())


@pytest.mark.parametrize(
    "alphabet",
    [
        "0123456789abcdef",
        string.ascii_letters + string.digits + "-_",
        string.ascii_lowercase + "2345",
    ],
)
def test_nearly_all_random_keys_are_told_from_words(alphabet):
    rng = random.Random(1)
    assert sum(is_random("".join(rng.choices(alphabet, k=32))) for _ in range(1000)) >= 950
    words = [
        "AccessControlAllowOrigin",
        "application/x-www-form-urlencoded",
        "report-2026-12-27-v2",
    ]
    assert list(filter(is_random, words)) == []
