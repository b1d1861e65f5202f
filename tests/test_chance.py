"""`learn` takes chance for no evidence, and keeps what is steady inside what varies."""

import base64
import contextlib
import hashlib
import json
import random
import re
import time
import uuid
from email.utils import formatdate

import pytest
import requests

from harness.engine.replay import Replay
from harness.engine.replay_hooks import AcrossScenarios
from harness.engine.results import result_of
from harness.rules import value_shapes
from harness.services.service import Service
from harness.storage.entries import load_all
from harness.storage.settings import SettingsFinder
from tests.support.chance import service
from tests.support.project import JSON, Project
from tests.support.seeded import given, st
from tests.support.wire import RawServer, reply, target_of

FAULTS = {
    "one key": "no other scenario",
    "ttl": "`ttl` is `27648`",
    "sort": "in another order",
    "item": "`id`",
    "text": "`jam`",
    "day": "`read`",
    "revision": "`rev`",
    "degrees": "`degrees`",
    "header": "Access-Control-Expose-Headers",
}


@pytest.fixture(scope="module")
def learnt(tmp_path_factory):
    folder = tmp_path_factory.mktemp("chance")
    state = {"HARNESS_STATE": str(folder / ".state")}
    with Project(folder) as project, RawServer(service()) as oracle:
        proxy = project.recorder(oracle.url, **state)
        for name in "ab":
            requests.post(f"{proxy.url}/login", headers={"X-Harness-Scenario": name})
        note = requests.post(f"{proxy.url}/notes").json()["url"]
        for path in (
            "/token",
            "/tasks",
            "/changes",
            "/page",
            "/package",
            "/room",
            note,
            "/notes/7.xml",
        ):
            requests.get(proxy.url + path)
        requests.get(f"{proxy.url}/stats")
        proxy.end()
        run = project.harness("learn", "cassettes", "--upstream", oracle.url, **state)
        assert (run.status, "proved" in run.text) == (0, True), run.text
        proxy = project.recorder(oracle.url, **state)
        requests.get(f"{proxy.url}/notes/8.xml")
        proxy.end()
    time.sleep(1)
    return folder / "cassettes"


def titles(folder, respond):
    with RawServer(respond) as replica, contextlib.ExitStack() as stack:
        entries, hooks = load_all([folder], SettingsFinder({"url": replica.url})), AcrossScenarios()
        target = stack.enter_context(Service(entries[0].settings))
        results = [result_of(Replay(x.cassette, x.settings, {}, target, hooks)) for x in entries]
    assert not any(result["error"] for result in results)
    return [d["title"] for each in results for m in each["mismatches"] for d in m["differences"]]


@pytest.mark.slow
def test_the_same_service_passes_and_each_fault_is_named(learnt, monkeypatch):
    monkeypatch.chdir(learnt)
    assert titles(learnt, service(tosses=["111"])) == []
    assert 'field = "$.secondsActive"' in (learnt / "harness.toml").read_text()
    for fault, said in FAULTS.items():
        assert said in " ".join(titles(learnt, service(fault))), fault


@given(st.lists(st.text(min_size=1, max_size=30), min_size=2, max_size=4))
def test_any_values_have_a_pattern_and_a_size(values):
    assert value_shapes.bits(values) >= 0
    assert isinstance(value_shapes.steady_pieces([(values[0], values[1])]), str)


@pytest.mark.parametrize(
    ("pairs", "pattern"),
    [
        ([("1-9f2c41d0", "1-77ab03e1"), ("2-0c1d2e3f", "2-aa10bb20")], "^([^-_.]*)"),
        ([("9f2c41d0.eu1", "77ab03e1.eu1")], "^[^-_.]*[-_.]([^-_.]*)"),
        ([("2026-12-27-9f2c41", "2026-12-27-77ab03")], ""),
        ([("48211-9f2c41d0", "48211-77ab03e1")], ""),
        ([("ord_9f2c41d0", "ord_77ab03e1")], ""),
    ],
)
def test_a_steady_piece_of_a_token_is_kept_unless_it_may_change(pairs, pattern):
    assert value_shapes.steady_pieces(pairs) == pattern


def guarded(request):
    return reply(b"{}", 200 if b"key-of-the-shop" in request else 401, JSON)


@pytest.mark.slow
def test_a_secret_that_the_oracle_never_looks_at_needs_no_variable(project, raw):
    oracle = raw(guarded)
    proxy = project.recorder(oracle.url)
    headers = {"X-API-Key": "key-of-the-shop", "Cookie": "_ga=GA1.2.1234567890"}
    for _ in range(2):
        requests.get(proxy.url, headers=headers | {"X-Trace-Token": str(uuid.uuid4())})
    proxy.end()
    learn = "learn", "cassettes", "--upstream", oracle.url
    unset = project.harness(*learn)
    assert (unset.status, "${API_KEY} is not set" in unset.text) == (2, True)
    run = project.harness(*learn, API_KEY="key-of-the-shop", SECRET_GA="GA1.2.1234567890")
    assert "any value for TRACE_TOKEN, TRACE_TOKEN_2, SECRET_GA, so" in run.text
    assert project.gate(f"--replica={oracle.url}", API_KEY="key-of-the-shop").status == 0
    assert "${API_KEY} is not set" in project.gate(f"--replica={oracle.url}").text


def test_a_password_is_never_guessed(project, raw):
    oracle = raw(lambda _: reply())
    proxy = project.recorder(oracle.url)
    requests.post(proxy.url, data={"password": "otter-4417"}, auth=("ila", "otter-5528"))
    proxy.end()
    right = {"PASSWORD": "otter-4417", "AUTH_TOKEN": "aWxhOm90dGVyLTU1Mjg="}
    assert project.harness("learn", "cassettes", "--upstream", oracle.url, **right).status == 0
    assert len(set(oracle.requests[1:])) == 1


@pytest.mark.slow
def test_an_expired_request_is_named_as_that(project, raw):
    def respond(request):
        is_in_time = int(target_of(request).rpartition("=")[2]) > time.time()
        return reply(json.dumps({"ok": is_in_time}).encode(), 200 if is_in_time else 403)

    oracle = raw(respond)
    proxy, end = project.recorder(oracle.url), int(time.time()) + 2
    assert requests.get(f"{proxy.url}/file?expires={end}").ok
    proxy.end()
    time.sleep(max(end - time.time(), 0))
    run = project.harness("learn", "cassettes", "--upstream", oracle.url)
    assert run.status == 2
    assert "step 1, has expired: the time in its `expires` has passed" in run.text


def _learnt_from(project, oracle, *lines):
    proxy = project.recorder(oracle)
    time.sleep(1 - time.time() % 1)
    for method, path in map(str.split, lines):
        requests.request(method, proxy.url + path)
    proxy.end()
    assert project.harness("learn", "cassettes", "--upstream", oracle).status == 0


@pytest.mark.slow
def test_a_shuffled_list_does_not_free_the_sort_of_another_route(project, raw):
    def ranking(sign):
        def respond(request):
            items = [{"name": x, "rank": at // 4} for at, x in enumerate("abcdefghijkl")]
            random.shuffle(items)
            items.sort(key=lambda item: sign * item["rank"] * (target_of(request) == "/top"))
            return reply(json.dumps(items).encode(), headers=JSON)

        return raw(respond).url

    _learnt_from(project, ranking(1), "GET /top", "GET /any")
    assert [project.gate(f"--replica={ranking(sign)}").status for sign in (1, -1)] == [0, 1]


@pytest.mark.slow
def test_two_logins_that_got_one_jwt_still_have_their_claims_compared(project, raw):
    def logins(lifetime):
        def respond(_):
            claims = json.dumps({"sub": "ann", "exp": int(time.time()) + lifetime}).encode()
            parts = (b'{"alg":"HS256"}', claims, hashlib.sha256(claims).digest())
            token = ".".join(base64.urlsafe_b64encode(x).decode().rstrip("=") for x in parts)
            return reply(json.dumps({"access_token": token}).encode(), headers=JSON)

        return raw(respond).url

    _learnt_from(project, logins(300), "POST /login", "POST /login")
    assert [project.gate(f"--replica={logins(x)}").status for x in (300, 30_000)] == [0, 1]


def test_all_variables_that_are_missing_are_named_at_once(project, raw):
    oracle = raw(guarded)
    proxy = project.recorder(oracle.url)
    for name, header in (("a", "X-API-Key"), ("b", "X-Auth-Token")):
        requests.get(
            proxy.url, headers={header: f"key-of-the-shop-{name}", "X-Harness-Scenario": name}
        )
    proxy.end()
    run = project.harness("learn", "cassettes", "--upstream", oracle.url)
    assert (run.status, "Not set either: AUTH_TOKEN." in run.text) == (2, True), run.text


@pytest.mark.slow
def test_a_time_from_the_service_s_start_gets_no_offset(project, raw):
    def started(seconds_ago):
        since = formatdate(time.time() - seconds_ago, usegmt=True)
        return raw(lambda _: reply(headers=[("Last-Modified", since)])).url

    proxy = project.recorder(started(7))
    requests.get(proxy.url)
    proxy.end()
    assert project.harness("learn", "cassettes", "--upstream", started(5)).status == 0
    ages = (40, 7200)
    assert [project.gate(f"--replica={started(age)}").status for age in ages] == [0, 1]


def test_a_digest_in_base_36_may_be_a_digit_shorter():
    pattern = value_shapes.pattern_of(["8A3GL0HKHJFXQXYCSX1DI9ZZ1", "2QW7B5N0RTY4UIO9PAS6DFG3H"])
    lengths = [n for n in range(20, 28) if re.fullmatch(pattern, "G8" * (n // 2) + "X" * (n % 2))]
    assert lengths == [22, 23, 24, 25]


@pytest.mark.slow
def test_a_timing_that_never_varied_is_free_and_a_duration_is_not(project, raw):
    def service(took, duration):
        body = b'{"processingTimeMs": %d, "duration": %d}' % (took, duration)
        return raw(lambda _: reply(body, headers=JSON)).url

    proxy = project.recorder(oracle := service(1, 90))
    requests.get(proxy.url)
    proxy.end()
    learn = "learn", "cassettes", "--upstream", oracle
    assert [project.harness(*learn).status for _ in range(2)] == [0, 0]
    assert project.read("cassettes/harness.toml").count("[measure.") == 1
    gates = (project.gate(f"--replica={service(*each)}") for each in ((0, 90), (1, 91)))
    assert [each.status for each in gates] == [0, 1]


@pytest.mark.slow
@pytest.mark.parametrize("ever_after", ["0.002", "0.003"])
def test_a_steady_timing_is_free_in_a_comment_and_not_on_the_page(project, raw, ever_after):
    def page(made="0.002", lap="9.58", limit="2.5"):
        comment = f"<!-- Engine 1.5, CPU: {made} seconds, timeout: {limit} seconds -->"
        html = f"<html><p>Lap: {lap} seconds</p>{comment}</html>"
        return raw(lambda _: reply(html.encode(), headers=[("Content-Type", "text/html")])).url

    proxy = project.recorder(page())
    requests.get(proxy.url)
    proxy.end()
    assert project.harness("learn", "cassettes", "--upstream", page(ever_after)).status == 0
    replicas = page(made="0.013"), page(lap="9.59"), page(limit="9.5")
    assert [project.gate(f"--replica={each}").status for each in replicas] == [0, 1, 1]


@pytest.mark.slow
def test_fixed_keys_in_a_shuffled_list_stay_with_their_owners(project, raw):
    def service(shift=0):
        keys = [hashlib.md5(str(n).encode()).hexdigest() for n in range(12)]
        users = [{"name": f"user {n}", "api_key": keys[(n + shift) % 6]} for n in range(6)]
        return raw(lambda _: reply(json.dumps(random.sample(users, 6)).encode(), headers=JSON)).url

    proxy = project.recorder(service())
    requests.get(proxy.url)
    proxy.end()
    run = project.harness("learn", "cassettes", "--upstream", service())
    assert (run.status, "noise" in run.text) == (0, False), run.text
    assert [project.gate(f"--replica={service(shift)}").status for shift in (0, 1)] == [0, 1]


@pytest.mark.slow
def test_a_duration_in_iso_8601_is_a_measurement_and_no_token(project, raw):
    def service(duration):
        return raw(lambda _: reply(json.dumps({"duration": duration()}).encode(), headers=JSON)).url

    proxy = project.recorder(oracle := service(lambda: f"PT{random.random():.9f}S"))
    requests.get(proxy.url)
    proxy.end()
    assert project.harness("learn", "cassettes", "--upstream", oracle).status == 0
    replicas = (service(lambda x=x: x) for x in ("PT12.020171S", "0.020171123s", "PT0.020171123M"))
    assert [project.gate(f"--replica={each}").status for each in replicas] == [0, 1, 1]


def test_a_cursor_of_encoded_data_may_vary_in_length_and_a_random_token_may_not():
    chance = random.Random(1)
    head = chance.randbytes(45)

    def fits(start):
        def token(size):
            return base64.urlsafe_b64encode(start() + chance.randbytes(size)).decode()

        pattern = value_shapes.pattern_of([token(45) for _ in range(5)])
        return [bool(re.fullmatch(pattern, token(size))) for size in (42, 45, 48, 15)]

    assert fits(lambda: head) == [True, True, True, False]
    assert fits(lambda: chance.randbytes(45)) == [False, True, False, False]


@pytest.mark.slow
@pytest.mark.parametrize("is_shuffled", [True, False])
def test_a_list_with_tokens_is_read_again_to_see_a_rare_order(project, raw, is_shuffled):
    def service(swaps, start=100):
        asked, left = [], [start]

        def respond(request):
            if target_of(request) == "/reset":
                left[0] = start
                return reply()
            asked.append(request)
            left[0] -= 1
            items = [{"name": name, "seq": uuid.uuid4().hex} for name in ("tea", "jam")]
            shown = {"left": left[0], "items": items[:: -1 if swaps(len(asked)) else 1]}
            return reply(json.dumps(shown).encode(), headers=JSON)

        return raw(respond).url, asked

    project.write("cassettes/harness.toml", 'reset = "POST /reset"')
    oracle, asked = service(lambda number: is_shuffled and number % 15 == 0)
    proxy = project.recorder(oracle)
    requests.get(f"{proxy.url}/items")
    proxy.end()
    run = project.harness("learn", "cassettes", "--upstream", oracle)
    assert (run.status, "[unordered." in run.text) == (0, is_shuffled), run.text
    assert is_shuffled or len(asked) == 1 + 3 + 20 + 1
    # The repeats used up `left`, which is still no reason to free it.
    replicas = service(lambda _: True), service(lambda _: False, start=99)
    statuses = [project.gate(f"--replica={url}").status for url, _ in replicas]
    assert statuses == [int(not is_shuffled), 1]
