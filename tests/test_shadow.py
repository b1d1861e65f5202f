"""harness shadow: what it compares, and what it keeps."""

import json
import secrets
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
import requests

from harness.report.shadow import highest_rate, totals
from tests.support.wire import free_port, reply

KIOSK = "tests.support.kiosk:app"
SETTINGS = """
reset = "POST /reset"
personal = ["email"]
[ids.order]
json = "$.id"
shape = "uuid"
[ids.paid]
json = "$.order"
shape = "uuid"
"""
EMAIL = "ila.marsh@example.org"


def logged_in(url):
    session = requests.Session()
    token = session.post(f"{url}/login").json()["token"]
    session.headers["Authorization"] = f"Bearer {token}"
    return session


def buy(url, quantities):
    session = logged_in(url)
    for quantity in quantities:
        order = session.post(f"{url}/orders", json={"quantity": quantity, "email": EMAIL}).json()
        assert session.get(f"{url}/orders/{order['id']}").json()["cents"] == 100 * quantity


def counts(project):
    return {k: n for k, n in totals(project.report()["shadow"]).items() if n}


@pytest.fixture
def shadow(project, serve):
    project.write("cassettes/harness.toml", SETTINGS)
    return lambda *flags, fault="": project.shadow(serve(KIOSK), serve(KIOSK, FAULT=fault), *flags)


@pytest.mark.slow
def test_a_rare_fault_among_concurrent_sessions_becomes_a_short_cassette(project, shadow, serve):
    proxy = shadow("--writes", "--links", "200", fault="rare")
    baskets = [[1, 2, 1] * 5 + [7] * (n == 5) for n in range(16)]
    with ThreadPoolExecutor(16) as pool:
        list(pool.map(lambda basket: buy(proxy.url, basket), baskets))
    run = proxy.end()
    assert (run.status, counts(project)) == (1, {"compared": 498, "matched": 497}), run.text
    assert "`cents` is `699`" in run.text
    (cassette,) = project.load()
    routes = [each.request.route for each in cassette.exchanges]
    assert routes == ["POST /login", "POST /orders", "GET /orders/*"]
    assert "marsh" not in project.text_of("cassettes") + project.text_of("reports") + run.text
    assert project.gate(f"--replica={serve(KIOSK, FAULT='rare')}").status == 1
    assert project.gate(f"--replica={serve(KIOSK)}").status == 0


@pytest.mark.slow
def test_a_read_of_a_session_s_state_keeps_that_session_s_writes(project, shadow, serve):
    proxy = shadow(
        "--mirror", "POST /login", "--mirror", "POST /cart", "--keep-matches", fault="cart"
    )
    ours, other = logged_in(proxy.url), logged_in(proxy.url)
    for session, item in ((ours, "b"), (other, "c"), (ours, "a")):
        session.post(f"{proxy.url}/cart", json={"item": item})
    ours.get(f"{proxy.url}/cart")
    assert proxy.end().status == 1
    (cassette,) = project.load("cassettes/differences")
    assert [x.request.body[-3:-2] for x in cassette.exchanges] == [b"", b"b", b"a", b""]
    assert len(project.load("cassettes/behaviours")) == 2
    assert project.gate(f"--replica={serve(KIOSK)}").status == 0


def test_a_token_that_is_issued_again_keeps_the_login_that_came_first(project, serve):
    project.write("cassettes/harness.toml", SETTINGS)
    oracle = serve(KIOSK, TOKEN=secrets.token_hex(16))
    proxy = project.shadow(oracle, serve(KIOSK, FAULT="rare"), "--writes")
    order = logged_in(proxy.url).post(f"{proxy.url}/orders", json={"quantity": 7}).json()
    logged_in(proxy.url).get(f"{proxy.url}/orders/{order['id']}")
    assert proxy.end().status == 1
    routes = [each.request.route for each in project.load()[0].exchanges]
    assert routes == ["POST /login", "POST /orders", "GET /orders/*"]
    assert project.gate(f"--replica={serve(KIOSK, FAULT='rare')}").status == 1
    assert project.gate(f"--replica={serve(KIOSK)}").status == 0


@pytest.mark.parametrize(("fault", "status"), [("", 2), ("hello", 1)])
def test_by_default_no_write_is_mirrored_and_what_needs_one_is_not_comparable(
    project, shadow, fault, status
):
    proxy = shadow(fault=fault)
    buy(proxy.url, [1])
    requests.get(f"{proxy.url}/hello")
    run = proxy.end()
    assert (run.status, "Mostly not compared: GET /orders/*." in run.text) == (status, True)
    matched = {"matched": 1} if not fault else {}
    assert counts(project) == {"compared": 1, "not_comparable": 1, "not_mirrored": 2, **matched}


def test_an_old_session_and_an_expired_link_are_not_differences(project, serve):
    project.write("cassettes/harness.toml", SETTINGS)
    oracle = serve(KIOSK)
    old, proxy = logged_in(oracle), project.shadow(oracle, serve(KIOSK), "--writes", "--links", "4")
    old.get(f"{proxy.url}/cart")
    session = logged_in(proxy.url)
    orders = [session.post(f"{proxy.url}/orders", json={"quantity": 1}).json() for _ in range(9)]
    for path in (f"/orders/{orders[0]['id']}", f"/orders/{orders[-1]['id']}", "/cart"):
        session.get(proxy.url + path)
    assert proxy.end().status == 0
    assert counts(project) == {"compared": 12, "matched": 12, "not_comparable": 2}


def test_what_is_forbidden_sampled_out_or_refused_never_reaches_the_replica(project, raw):
    project.write("cassettes/harness.toml", 'never = ["DELETE /**"]')
    oracle = raw(lambda request: reply(b"no", 429) if b"/busy" in request else reply())
    replica = raw(lambda _: reply())
    proxy = project.shadow(oracle.url, replica.url, "--writes", "--sample", "0")
    sent = [
        requests.request(m, proxy.url + p)
        for m, p in (("DELETE", "/"), ("GET", "/"), ("POST", "/busy"))
    ]
    assert ([each.status_code for each in sent], len(oracle.requests)) == ([200, 200, 429], 3)
    run = proxy.end()
    assert (run.status, "Nothing was compared" in run.text, replica.requests) == (2, True, [])
    assert counts(project) == {"not_mirrored": 1, "sampled_out": 1, "not_comparable": 1}


def test_a_read_that_crossed_with_a_write_is_not_a_difference(project, raw):
    def service(is_slow):
        state = [b"before"]

        def respond(request):
            if request.startswith(b"POST"):
                state[0] = b"after"
                written.set()
            elif is_slow:
                reading.set()
                written.wait(10)
            return reply(state[0])

        return raw(respond).url

    reading, written = threading.Event(), threading.Event()
    proxy = project.shadow(service(is_slow=True), service(is_slow=False), "--writes")
    with ThreadPoolExecutor() as pool:
        read = pool.submit(requests.get, proxy.url)
        reading.wait(10)
        requests.post(proxy.url)
        assert read.result().text == "after"
    assert proxy.end().status == 0
    assert counts(project) == {"compared": 1, "matched": 1, "not_comparable": 1}


def test_a_request_that_alone_gets_no_answer_is_a_fault_of_the_replica(project, raw):
    replica = raw(lambda request: None if b"/b" in request else reply())
    proxy = project.shadow(raw(lambda _: reply()).url, replica.url, "--keep-host")
    for path in ("/a", "/b", "/c"):
        requests.get(proxy.url + path, headers={"Host": "shop.test"})
    assert (proxy.end().status, counts(project)) == (1, {"compared": 3, "matched": 2})
    assert b"Host: shop.test" in replica.requests[0]
    assert project.load()[0].exchanges[0].request.target == "/b"


@pytest.mark.parametrize(
    ("fault", "said"), [("", "PASS"), ("amount", "`cents` is `101`"), ("unpaid", "is missing")]
)
@pytest.mark.slow
def test_the_replica_s_calls_get_the_oracle_s_answers(project, serve, raw, fault, said):
    def charge(_request):
        time.sleep(0.005)
        return reply(json.dumps({"id": f"ch_{secrets.token_hex(8)}"}).encode())

    provider, ports = raw(charge), [free_port(), free_port()]
    calls = f'url = "{provider.url}"\nport = {ports[0]}\nwait = 0.05\n'
    project.write("cassettes/harness.toml", f"{SETTINGS}[calls.payments]\n{calls}")
    threaded = "python -m gunicorn --threads 8 -b 127.0.0.1:{port} " + KIOSK
    oracle = serve(command=threaded, PAYMENTS_URL=f"http://127.0.0.1:{ports[0]}/")
    replica = serve(KIOSK, PAYMENTS_URL=f"http://127.0.0.1:{ports[1]}/", FAULT=fault)
    if not fault:
        argv = ["--upstream", oracle, "--replica", replica, "--port", "0", "--out", "cassettes"]
        assert "needs a `replica_port`" in project.harness("shadow", *argv).text
    project.write(
        "cassettes/harness.toml",
        f"{project.read('cassettes/harness.toml')}replica_port = {ports[1]}",
    )
    proxy = project.shadow(oracle, replica, "--writes")
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda _: buy(proxy.url, [1] * 4), range(4)))
    run = proxy.end()
    assert (run.status, said in run.text) == (int(bool(fault)), True), run.text
    assert len(provider.requests) == 16


@pytest.mark.parametrize(
    ("differences", "compared", "rate"),
    [(0, 1000, 0.00299), (1, 1000, 0.00474), (500, 1000, 0.526)],
)
def test_the_highest_rate_that_a_sample_allows(differences, compared, rate):
    assert highest_rate(differences, compared) == pytest.approx(rate, rel=0.005)
