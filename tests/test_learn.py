"""From a running original to a gate that can be trusted: record, learn, pytest."""

import itertools
import json
import random
import string

import pytest
import requests
import vcr

from tests.support.manual import follow
from tests.support.project import JSON, ROOT, exchange
from tests.support.wire import reply, target_of

PASSWORD = "p&ss w0rd-long"
NOISY = "tests.support.notes:create_noisy_app()"


@pytest.mark.slow
def test_noise_ids_and_sessions_are_learnt_without_going_blind(project, serve):
    oracle = serve(NOISY)
    project.write("cassettes/harness.toml", "# Mine.\ntimeout = 9  # too\n")
    proxy, client = project.recorder(oracle, "--reset", "POST /reset"), requests.Session()
    client.post(f"{proxy.url}/reset")
    assert client.post(f"{proxy.url}/login", data={"password": "guess"}).status_code == 401
    client.headers["X-CSRF-Token"] = client.post(
        f"{proxy.url}/login", data={"password": PASSWORD}
    ).json()["csrf_token"]
    for name in "ab":
        thing = client.post(f"{proxy.url}/things", json={"name": name}).json()
        client.get(f"{proxy.url}/things/{thing['id']}")
    for path in ("tags", "page"):
        client.get(f"{proxy.url}/{path}")
    assert "set: PASSWORD\n" in proxy.end().text
    project.write("notes.py", (ROOT / "tests/support/notes.py").read_bytes())

    def gate(**env):
        return project.gate("--replica=notes:create_noisy_app()", PASSWORD=PASSWORD, **env)

    assert gate().status == 1
    learnt = project.harness("learn", "cassettes", "--upstream", oracle, PASSWORD=PASSWORD)
    assert learnt.status == 0, learnt.text
    settings = project.read("cassettes/harness.toml")
    assert settings.startswith("# Mine.\ntimeout = 9  # too\n")
    assert "did not tick" in settings
    assert gate().status == 0
    for fault, said in (
        ("field", "`name`"),
        ("other-id", "`id`"),
        ("time-format", "`made`"),
        ("tag", "`tags[*]`"),
    ):
        run = gate(FAULT=fault)
        assert (said in run.text, f"by {fault}`" in run.text) == (True, True), run.text


def test_a_change_is_not_learnt_as_noise(project, raw):
    flips = itertools.cycle([b"true", b"false"])
    url = raw(lambda _: reply(b'{"n":2,"coin":%b}' % next(flips))).url
    project.cassette("cassettes/a.yaml", exchange(answer=b'{"n":1,"coin":true}'))
    run = project.harness("learn", "cassettes", "--upstream", url)
    assert (run.status, "Could not explain: `n` is `2`, it was `1`" in run.text) == (1, True)
    assert not (project.path / "cassettes/harness.toml").exists()


def test_a_rule_that_matches_nothing_is_reported(project, raw):
    project.cassette("cassettes/a.yaml", exchange())
    project.write("cassettes/harness.toml", '[noise.old]\njson = "$.gone"\nshape = "uuid"')
    assert (
        "Rules that matched nothing: noise.old"
        in project.gate(f"--replica={raw(lambda _: reply()).url}").text
    )


@pytest.mark.slow
def test_httpbin_passes_against_itself(project, serve):
    oracle = serve("httpbin:app")
    proxy, client = project.recorder(oracle), requests.Session()
    paths = (
        "gzip brotli deflate bytes/64 bytes/64?seed=1 stream/3 "
        "stream-bytes/99 uuid image/png encoding/utf8"
    )
    paths += (
        " cookies/set?flavour=oat cookies cookies/delete?flavour redirect/2 absolute-redirect/1"
    )
    paths += " status/204 status/304 status/418 status/500 cache get?a=1 response-headers?A=1&A=2"
    for path in paths.split():
        client.get(f"{proxy.url}/{path}", allow_redirects=False)
    client.head(f"{proxy.url}/gzip")
    client.post(f"{proxy.url}/post", files={"f": b"\xff\0"})
    assert "24 exchanges" in proxy.end().text
    assert project.gate("--replica=httpbin:app").status == 1
    learnt = project.harness("learn", "cassettes", "--upstream", oracle)
    assert learnt.status == 0, learnt.text
    run = project.gate("--replica=httpbin:app")
    assert run.status == 0, run.text


def test_the_gate_plays_what_vcrpy_recorded_from_node(project, serve, program):
    project.write(
        "server.js",
        'require("http").createServer((q, s) => s.end(q.url + "é")).listen(process.argv[2])',
    )
    command = f"{program('node')} server.js {{port}}"
    url = serve(command=command, root=project.path)
    with vcr.use_cassette(project.path / "cassettes/a.yaml"):
        requests.post(f"{url}/a?b=1", data=b"\xff")
    assert project.gate(f"--replica-command={command}").status == 0
    project.write("server.js", project.read("server.js").replace("é", "e"))
    assert project.gate(f"--replica-command={command}").status == 1


@pytest.mark.slow
def test_the_tutorial_runs_as_it_is_written(project, json_servers):
    (project.path / "node_modules").symlink_to(json_servers)
    follow("tutorial.md", project.path, ("3000", "3001"))


@pytest.mark.parametrize("name", ["id", "code"])
def test_a_short_value_that_later_requests_use_is_linked(project, raw, name):
    made, fresh = [], (f"{n}f{n}a" for n in range(10))

    def respond(request):
        if request.startswith(b"POST"):
            made.append(next(fresh))
            return reply(json.dumps({name: made[-1]}).encode(), headers=JSON)
        return reply(status=200 if target_of(request) == f"/posts/{made[-1]}" else 404)

    recorded = exchange("POST /posts", json.dumps({name: "0c91"}).encode(), headers=JSON)
    project.cassette("cassettes/a.yaml", recorded, exchange("GET /posts/0c91"))
    url = raw(respond).url
    assert project.harness("learn", "cassettes", "--upstream", url).status == 0
    assert project.gate(f"--replica={url}").status == 0


def test_an_id_that_a_collection_s_action_made_is_linked_to_that_collection_alone(project, raw):
    made, fresh = [], itertools.count(20)

    def respond(request):
        if request.startswith(b"POST"):
            made.append(next(fresh))
        known = ("/orders/bulk", f"/orders/{made[-1]}")
        if target_of(request) in known:
            return reply(b'{"id":%d}' % made[-1], headers=JSON)
        return reply(status=200 if target_of(request) == "/products/7" else 404)

    steps = (exchange(x, b'{"id":7}', headers=JSON) for x in ("POST /orders/bulk", "GET /orders/7"))
    project.cassette("cassettes/a.yaml", *steps, exchange("GET /products/7"))
    url = raw(respond).url
    learnt = project.harness("learn", "cassettes", "--upstream", url)
    assert learnt.status == 0, learnt.text
    assert 'used_as = ["order"]' in project.read("cassettes/harness.toml")
    assert project.gate(f"--replica={url}").status == 0


@pytest.fixture
def uploads(project, raw):
    """Learns from a service whose ids have these lengths, and gates one with another length."""
    rng, lengths = random.Random(1), []

    def upload_id(length):
        return json.dumps({"id": "".join(rng.choices(string.ascii_letters + "0189", k=length))})

    def respond(_):
        length = lengths.pop(0) if len(lengths) > 1 else lengths[0]
        return reply(upload_id(length).encode(), headers=JSON)

    def gate(sampled, then):
        lengths[:], url = sampled, raw(respond).url
        recorded = exchange("POST /uploads", upload_id(sampled[0]).encode(), headers=JSON)
        project.cassette("cassettes/a.yaml", recorded)
        assert project.harness("learn", "cassettes", "--upstream", url).status == 0
        lengths[:] = [then]
        return project.gate(f"--replica={url}")

    return gate


@pytest.mark.parametrize(("sampled", "then"), [([57], 55), ([64, 64, 64, 63], 62)])
def test_a_length_that_may_be_chance_is_not_demanded(uploads, sampled, then):
    run = uploads(sampled, then)
    assert run.status == 0, run.text


@pytest.mark.slow
@pytest.mark.parametrize(("sampled", "then"), [(64, 63), (57, 32)])
def test_a_long_id_of_the_wrong_length_fails_as_that(uploads, sampled, then):
    run = uploads([sampled], then)
    assert (run.status, f"({sampled} characters, not {then})" in run.text) == (1, True), run.text
