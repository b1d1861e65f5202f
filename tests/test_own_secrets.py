"""What a service may choose for itself: its credentials for a provider, and its password hashes."""

import base64
import hashlib
import secrets

import pytest
import requests

from tests.support.effects import STATE
from tests.support.project import JSON, exchange
from tests.support.wire import reply


def basic(text):
    return f"Basic {base64.b64encode(text.encode()).decode()}"


@pytest.mark.slow
@pytest.mark.parametrize(
    ("recorded", "right", "wrongs"),
    [
        ("Bearer sk-live-1234", "Bearer other-key", ["Bearer None", "Bearer ", "Bearer undefined"]),
        (basic("sk-live-1234:"), basic("other:"), [basic(":"), basic("None:"), basic("ila:null")]),
    ],
)
def test_a_credential_that_is_not_set_is_none(bench, recorded, right, wrongs):
    def site(credential):
        return bench.service(pay=lambda: bench.call(headers={"Authorization": credential}))

    bench.settings(f"settle = 0\n{bench.calls}wait = 0.1")
    bench.record(site(recorded), "POST /pay")
    assert bench.faults(site(right)) == []
    assert [bool(bench.faults(site(wrong))) for wrong in wrongs] == [True] * len(wrongs)


HASHES = {
    "pbkdf2": lambda: f"pbkdf2_sha256${secrets.randbelow(9999)}${secrets.token_hex(20)}",
    "bcrypt": lambda: f"$2{secrets.choice('by')}$12${secrets.token_hex(26)}",
    "bcrypt as bytes": lambda: f"$2b$12${secrets.token_hex(26)}".encode(),
    "md5": lambda: hashlib.md5(secrets.token_bytes()).hexdigest(),
    "sha256": lambda: secrets.token_hex(32),
    "none": lambda: "None",
    "empty": str,
}


@pytest.mark.slow
@pytest.mark.parametrize("scheme", ["pbkdf2", "bcrypt", "bcrypt as bytes", "sha256"])
def test_a_password_hash_keeps_the_oracle_s_scheme(bench, scheme):
    def site(name):
        return bench.service(join=lambda: bench.sql("insert into log values (?)", HASHES[name]()))

    bench.sql("alter table log rename what to password")
    bench.settings(f"settle = 0\n{STATE}")
    bench.record(site(scheme), "POST /join")
    assert "${PASSWORD" in bench.project.text_of("cassettes")
    assert [name for name in HASHES if not bench.faults(site(name))] == [scheme]


@pytest.mark.slow
def test_a_key_that_got_403_is_kept(project, raw):
    def site(outsider, unknown):
        def respond(request):
            known = {b"member-key-1111": 200, b"outsider-key-2222": outsider}
            return reply(status=next((known[k] for k in known if k in request), unknown))

        return raw(respond).url

    proxy = project.recorder(site(403, 401), "--secrets-file", ".env")
    for key in ("member-key-1111", "outsider-key-2222", "unknown-key-3333"):
        requests.get(proxy.url, headers={"X-API-Key": key})
    proxy.end()
    assert ["2222" in project.read(".env"), "3333" in project.read(".env")] == [True, False]
    replicas = site(403, 401), site(200, 401)
    assert [project.gate(f"--replica={url}").status for url in replicas] == [0, 1]


@pytest.mark.slow
@pytest.mark.parametrize("scheme", ["bcrypt", "bcrypt as bytes"])
def test_a_hash_is_known_by_its_looks_and_another_scheme_can_be_accepted(bench, scheme):
    def site(name):
        return bench.service(join=lambda: bench.log(HASHES[name]()))

    bench.settings(f"settle = 0\n{STATE}")
    bench.record(site(scheme), "POST /join")
    assert not any(start in bench.project.text_of("cassettes") for start in ("$12$", "24313224"))
    assert [name for name in HASHES if not bench.faults(site(name))] == [scheme]
    assert bench.project.gate(f"--replica={site('pbkdf2')}").status == 1
    bench.project.harness("accept", "--all", "--reason", "A newer scheme.")
    assert [name for name in HASHES if not bench.faults(site(name))] == ["pbkdf2", scheme]


@pytest.mark.slow
def test_a_password_in_the_clear_is_no_hash_and_no_known_difference(bench):
    def site(stored):
        return bench.service(join=lambda: bench.log(stored()))

    def gate(stored, *flags):
        return bench.project.gate(f"--replica={site(stored)}", *flags, PASSWORD="tea-for-two")

    bench.settings(f"settle = 0\n{STATE}")
    proxy = bench.project.recorder(site(HASHES["pbkdf2"]))
    requests.post(f"{proxy.url}/join", json={"password": "tea-for-two"})
    proxy.end()
    run = gate(lambda: "pbkdf2_sha256$1000$salt$tea-for-two")
    assert (run.status, "not a secret in the clear" in run.text) == (1, True)
    gate(HASHES["bcrypt"], "--oracle-report=main")
    flags = "--oracle-baseline=main", "--oracle-allow-known"
    assert [gate(each, *flags).status for each in (HASHES["bcrypt"], lambda: "tea-for-two")] == [
        0,
        1,
    ]


@pytest.mark.slow
def test_calls_that_share_a_credential_may_come_in_any_order(bench):
    def site(*calls):
        def pay():
            for path, key in calls:
                bench.call(path, headers={"Authorization": f"Bearer {key}"})

        return bench.service(pay=pay)

    bench.settings(f"settle = 0\n{bench.calls}wait = 0.1")
    bench.record(site(("/a", "key-1234"), ("/b", "key-1234")), "POST /pay")
    assert bench.faults(site(("/b", "own-5678"), ("/a", "own-5678"))) == []
    assert bench.faults(site(("/b", "own-5678"), ("/a", "None"))) != []


@pytest.mark.slow
def test_learn_names_a_secret_that_only_the_state_shows(bench):
    site = bench.service(join=lambda: bench.log("constant-Pass-71"))
    bench.sql("alter table log rename what to db_password")
    bench.settings(f"settle = 0\n{STATE}")
    bench.record(site, "POST /join")
    said = bench.project.harness("learn", "cassettes", "--upstream", site).text
    assert "`DB_PASSWORD` may be another secret" in said


def test_what_stands_in_the_place_of_a_secret_reaches_no_report(project, raw):
    recorded = exchange(answer=b'{"value":"${KEY}"}', headers=JSON, secrets=("KEY",))
    project.cassette("cassettes/a.yaml", recorded)
    for shown, is_hidden in (("other-key-5521", True), ("undefined", False)):
        answer = reply(b'{"value":"%s"}' % shown.encode(), headers=JSON)
        run = project.gate(f"--replica={raw(lambda _, a=answer: a).url}", KEY="right-key-1234")
        assert (run.status, shown not in run.text + project.text_of("reports")) == (1, is_hidden)
