"""ASGI apps, replicas with no source, and operations that only a document shows."""

import json

import pytest

from tests.support.project import JSON, exchange
from tests.support.wire import reply

ASGI = """
    import asyncio, json

    def total(form):
        if form["n"] > 100:
            return 0
        return form["n"] * 2

    async def app(scope, receive, send):
        if scope["type"] == "lifespan":
            await receive()
            scope["state"]["key"] = "sum"
            return await send({"type": "lifespan.startup.complete"})
        form = json.loads((await receive())["body"])
        body = json.dumps({scope["state"]["key"]: await asyncio.to_thread(total, form)})
        await send({"type": "http.response.start", "status": 200})
        await send({"type": "http.response.body", "body": body.encode()})
"""


@pytest.mark.slow
def test_an_asgi_app_is_gated_and_traced_through_its_threads(project):
    project.write("svc.py", ASGI)
    project.cassette("cassettes/a.yaml", exchange("POST /", b'{"sum": 6}', body=b'{"n": 3}'))
    assert project.gate("--replica=svc:app").status == 0
    assert project.harness("strength", "cassettes", "--replica", "svc:app").status == 0
    strength = project.report()["strength"]
    assert strength["files"][0]["unreached"] == [6]
    assert 7 not in [each["line"] for each in strength["survivors"]]
    project.write("svc.py", ASGI.replace("* 2", "* 3"))
    assert "`sum` is `9`" in project.gate("--replica=svc:app").text
    project.write("svc.py", ASGI.replace("startup.complete", "startup.failed"))
    assert "did not start" in project.gate("--replica=svc:app").text


def test_with_no_source_strength_lists_what_is_unguarded(project, raw):
    rules = (
        '[noise.price]\njson = "$.price"\nmatches = ".*"\n[ids.id]\njson = "$.id"\nshape = "uuid"'
    )
    project.write("cassettes/harness.toml", rules)
    body = b'{"id":"0b8e3c1e-7f1a-4d53-9c55-2f6f1d0a9e11","price":5,"name":"tea"}'
    project.cassette(
        "cassettes/a.yaml", exchange("GET /a", body), exchange("GET /b", b"", fidelity="no-body")
    )
    url = raw(lambda request: reply(body, headers=[("X-Zone", "eu")] * (b"/a" in request))).url
    run = project.harness("strength", "cassettes", "--replica", url, "--min", "90")
    assert run.status == 1
    gaps = {(gap["where"], gap["place"]): gap["by"] for gap in project.report()["guards"]["gaps"]}
    assert {place: by for (where, place), by in gaps.items() if where == "`GET /a`"} == {
        "`price`": "noise.price",
        "the header `x-zone`": "a cassette that does not hold this header",
    }
    assert gaps["`GET /b`", "`name`"] == "bodies that the recording did not keep"
    assert "noise.price" in project.read("reports/index.html").partition('id="guards"')[2]


@pytest.mark.slow
def test_openapi_adds_the_operations_that_no_cassette_shows(project, raw):
    def service(archived):
        def respond(request):
            line = request.partition(b" HTTP")[0]
            if line == b"POST /v1/notes/7/archive" and b"Bearer let-me-in-1" in request:
                return reply(archived, headers=JSON)
            return (
                reply(b'{"id":7}', headers=JSON) if line == b"POST /v1/notes" else reply(b"", 404)
            )

        return raw(respond).url

    elsewhere = raw(lambda _: reply(b"{}"))
    note = {
        "type": "object",
        "properties": {"text": {"type": "string"}, "pin": {"type": "boolean"}},
    }
    remote = {"content": {"application/json": {"schema": {"$ref": f"{elsewhere.url}/a.json"}}}}
    number = {"name": "n", "in": "path", "required": True, "schema": {"type": "integer"}}
    paths = {
        "/notes": {"post": {"requestBody": {"content": {"application/json": {"schema": note}}}}},
        "/notes/{n}/archive": {"post": {"parameters": [number], "requestBody": remote}},
    }
    document = {"openapi": "3.0.3", "servers": [{"url": elsewhere.url}], "paths": paths}
    project.write("api.json", json.dumps(document))
    project.write(
        "cassettes/harness.toml", 'reset = "POST /v1/notes"\nvariables.TOKEN = "let-me-in-1"'
    )
    sent = [*JSON, ("Authorization", "Bearer ${TOKEN}")]
    step = exchange("POST /v1/notes", b'{"id":7}', body=b'{"text":"a"}', sent=sent)
    project.cassette("cassettes/a.yaml", step)
    oracle, replica = service(b'{"archived":true}'), service(b'{"archived":false}')
    assert project.gate(f"--replica={replica}", "--oracle-openapi=api.json").status == 0
    with_pin, archive = project.report()["unseen"]
    assert with_pin == "POST /v1/notes, with pin"
    assert archive.startswith("POST /v1/notes/{n}/archive (could not read the reference http")
    assert (
        "/v1/notes/7/archive"
        in project.harness("suites", "cassettes", "--openapi", "api.json", "--dry-run").text
    )
    asking = ["--upstream", oracle, "--replica", replica, "--budget", "40", "--out", "found"]
    run = project.harness("explore", "cassettes", *asking, "--openapi", "api.json")
    assert (run.status, "`archived` is `false`" in run.text) == (1, True), run.text
    assert elsewhere.requests == []


def test_a_replica_with_its_own_state_is_started_ahead_and_still_fresh_each_time(project):
    project.write(
        "svc.py",
        """
        import itertools
        count = itertools.count(1)
        def app(environ, start):
            start("200 OK", [])
            return [b"%d" % next(count)]
        """,
    )
    project.write("cassettes/harness.toml", 'app = "svc:app"\nreset = "restart"\nown_state = true')
    for name in "ab":
        project.cassette(f"cassettes/{name}.yaml", exchange(answer=b"1"), exchange(answer=b"2"))
    assert "2 passed" in project.gate().text


@pytest.mark.slow
def test_an_error_of_the_search_names_its_request(project, raw):
    project.write("cassettes/harness.toml", 'reset = "POST /reset"')
    project.cassette("cassettes/a.yaml", exchange("GET /a"))
    oracle = raw(lambda request: reply() if b"/reset" in request else None)
    asking = ["--upstream", oracle.url, "--budget", "99", "--out", "found"]
    run = project.harness("explore", "cassettes", *asking, "--replica", raw(lambda _: reply()).url)
    assert (run.status, "The request was " in run.text) == (2, True), run.text
