"""Other tools' files, with the features of those that the tools really write."""

import base64
import gzip
import json

import pytest

from harness.importers import detect
from harness.importers.source import Source
from harness.model.errors import InputError
from tests.support.wire import reply
from tests.test_import import entry

PACKED = gzip.compress(b"teal", mtime=0)  # it stands in test ids, on which workers must agree
GZIP = [("Content-Encoding", "gzip")]


@pytest.fixture
def load(tmp_path):
    def read(content):
        text = json.dumps(content, indent=1) if isinstance(content, dict | list) else content
        (tmp_path / "f").write_bytes(text if isinstance(text, bytes) else text.encode())
        source = Source("f")
        runs = detect.read_file(tmp_path / "f", source)
        return [each for run in runs for each in run.exchanges], " ".join(source.remarks)

    return read


def har(creator, *entries):
    return {"log": {"creator": {"name": creator}, "entries": entries}}


def answered(step, **more):
    step["response"] |= more
    return step


@pytest.mark.parametrize(
    ("options", "body"),
    [
        ({"content": {"text": "â˜ƒ", "size": 3}, "told": [("Content-Length", "3")]}, "☃".encode()),
        ({"content": {"text": "é", "size": 2}}, "é".encode()),
        ({"content": {"text": "é"}, "told": [("Content-Length", "7")]}, None),
        (
            {
                "content": {
                    "text": json.dumps(
                        [
                            base64.b64encode(PACKED[:7]).decode(),
                            base64.b64encode(PACKED[7:]).decode(),
                        ]
                    ),
                    "encoding": "base64",
                    "size": 99,
                },
                "told": GZIP,
            },
            PACKED,
        ),
        (
            {"content": {"text": json.dumps([PACKED.hex()]), "_isBinary": True}, "told": GZIP},
            PACKED,
        ),
        ({"content": {"text": '["abcd"]'}}, b'["abcd"]'),
        ({"content": {"_file": "beside.json", "size": 2}}, b"{}"),
        ({"content": {"_file": "../outside", "size": 2}}, None),
    ],
)
def test_a_har_s_bytes_are_recovered_or_marked_as_not_kept(load, tmp_path, options, body):
    (tmp_path / "beside.json").write_text("{}")
    (tmp_path.parent / "outside").write_text("no")
    (exchange,), _ = load(har("Test", entry(**options)))
    assert (None if exchange.fidelity == "no-body" else exchange.answer.body) == body


def test_each_browser_marks_its_cache_in_its_own_way(load):
    aborted = answered(entry(status=204), _error="net::ERR_ABORTED")
    exchanges, remarks = load(har("WebInspector", aborted, entry(_fromCache="disk")))
    assert ([x.answer.status for x in exchanges], "sanitized" in remarks) == ([204], True)
    redirect = answered(entry(status=302, told=[("Location", "/")]), bodySize=-1)
    redirect["request"]["httpVersion"] = ""
    exchanges, _ = load(har("WebKit Web Inspector", redirect, entry(_fetchType="Memory Cache")))
    assert [x.answer.status for x in exchanges] == [302]
    asks = [("If-None-Match", '"a"')]
    steps = [
        answered(entry(asked=asks), bodySize=size, _transferSize=sent)
        for size, sent in ((0, 99), (2, 99), (-99, 0))
    ]
    assert [x.answer.status for x in load(har("Playwright", *steps))[0]] == [304, 200]


@pytest.mark.parametrize(
    ("body", "headers", "sent"),
    [
        ("{a: 1, b: '2', c: [true, null]}", "{}", b'{"a": 1, "b": "2", "c": [true, null]}'),
        ("{a: x y}", "[[Content-Type, application/x-www-form-urlencoded]]", b"a=x+y"),
        (
            "!!python/object/new:_io.BytesIO {state: !!python/tuple [!!binary aGk=, 0, null]}",
            "{}",
            b"hi",
        ),
        ("!!python/object/apply:builtins.iter {args: [[a, b]], state: 0}", "{}", b"ab"),
        ("!!python/object/apply:os.system [touch made]", "{}", None),
    ],
)
def test_vcrpy_keeps_a_body_as_the_client_got_it(load, body, headers, sent):
    exchanges, remarks = load(f"""interactions:
- request:
    body: {body}
    headers: {headers}
    method: POST
    uri: http://a.test/
  response: {{body: {{string: ok}}, headers: [[A, '1']], status: {{code: 200}}}}
version: 1
""")
    assert [(x.request.body, x.answer.headers) for x in exchanges] == [
        (sent, (("A", "1"),))
    ] * bool(sent)
    assert ("skipped" in remarks) == (sent is None)


def test_go_vcr(load):
    (first, second), _ = load("""version: 2
interactions:
- request: {method: POST, url: 'http://a.test/x?y=1', body: '007', headers: {A: [é]}}
  response: {code: 201, status: 201 Created, body: !!binary /wA=, trailer: {Sum: ['1']}}
- request: {method: GET, url: 'http://a.test/'}
  response: {code: 200, body: sho, headers: {Content-Length: ['5']}}
- request: {method: POST, url: 'http://a.test/', content_length: 3}
  response: {code: 200}
""")
    assert (first.request.target, first.request.body) == ("/x?y=1", b"007")
    assert (first.request.headers, first.answer.body) == ((("A", "Ã©"),), b"\xff\0")
    assert (first.answer.headers, second.fidelity) == ((("Trailer.Sum", "1"),), "no-body")


def test_hoverfly(load):
    def pair(path, matcher="exact", **told):
        exact = lambda value: [{"matcher": "exact", "value": value}]  # noqa: E731
        asked = {
            "method": exact("GET"),
            "destination": exact("a.test"),
            "query": {"q": exact("a b")},
        }
        asked["path"] = [{"matcher": matcher, "value": path}]
        return {
            "request": asked,
            "response": {"status": 200, "headers": {"Hoverfly": ["x"]}, **told},
        }

    pairs = [
        pair("/é", body="/wA=", encodedBody=True),
        pair("/*", "glob"),
        pair("/t", templated=True),
    ]
    (first, second), remarks = load({"data": {"pairs": pairs}})
    assert (first.request.target, first.answer.body) == ("/%C3%A9?q=a+b", b"\xff\0")
    assert (first.answer.headers, second.fidelity, "by a pattern" in remarks) == (
        (),
        "no-body",
        True,
    )


def test_goreplay(load):
    records = [
        b"1 b 1700000000000000002 0\nGET /second HTTP/1.1\r\nHost: a.test\r\n\r\n",
        b"1 a 1700000000000000001 0\nPUT /first HTTP/1.1\r\nContent-Length: 1\r\n\r\n\xff",
        b"2 a 1700000000000000003 9\nHTTP/1.1 200 OK\r\n"
        b"Transfer-Encoding: chunked\r\n\r\n1\r\n\0\r\n0\r\n\r\n",
        b"3 a 1700000000000000003 9\n" + reply(b"replayed"),
        b"2 b 1700000000000000004 9\n" + reply()[:-1],
        b"1 c 1700000000000000005 0\nGET /unanswered HTTP/1.1\r\n\r\n",
    ]
    data = b"".join(record + "\n🐵🙈🙉\n".encode() for record in records)
    (first, second), remarks = load(data)
    assert (first.request.body, first.answer.body, second.fidelity) == (b"\xff", b"\0", "no-body")
    assert "track-response" in remarks
    with pytest.raises(InputError, match="line ends"):
        load(data.replace(b"\n", b"\r\n"))


def test_the_tests_of_a_keploy_set_are_one_scenario_in_the_order_of_time(project):
    def case(number):
        return f"""
            version: api.keploy.io/v1beta1
            kind: Http
            name: test-{number}
            spec:
              req:
                method: GET
                url: http://a.test/{number}
                timestamp: 2024-01-{number:02}T00:00:00.123456789Z
              resp: {{status_code: 200, header: {{A: b}}, body: ok}}
        """

    files = [project.write(f"set-0/tests/test-{n}.yaml", case(n)) for n in (1, 10, 2)]
    assert project.harness("import", *files, "--out", "cassettes").status == 0
    (cassette,) = project.load("cassettes/set-0.yaml")
    assert [each.request.target for each in cassette.exchanges] == ["/1", "/2", "/10"]


def test_a_postman_collection_gates_by_the_values_of_its_indented_json(project, raw):
    request = {
        "method": "POST",
        "url": {"raw": "{{base}}/users/:id?q=a b", "variable": [{"key": "id", "value": "7"}]},
        "header": [{"key": "X-Off", "value": "1", "disabled": True}],
        "body": {"mode": "urlencoded", "urlencoded": [{"key": "who", "value": "{{user}}&"}]},
    }
    saved = {"name": "found", "code": 200, "header": [], "body": '{\n    "a": 1\n}'}
    collection = {
        "info": {"name": "Users"},
        "variable": [{"key": "base", "value": "https://a.test/v1"}],
        "auth": {"type": "bearer", "bearer": [{"key": "token", "value": "{{token}}"}]},
        "item": [{"name": "f", "item": [{"name": "One", "request": request, "response": [saved]}]}],
    }
    project.write("users.json", json.dumps(collection))
    said = project.harness("import", "users.json", "--out", "cassettes").text
    assert "set: POSTMAN_TOKEN, POSTMAN_USER" in said
    for body, status in ((b'{"a":1}', 0), (b'{"a":2}', 1)):
        server = raw(lambda _, body=body: reply(body))
        run = project.gate(f"--replica={server.url}", POSTMAN_TOKEN="t0k", POSTMAN_USER="i la")
        assert run.status == status
    (sent,) = server.requests
    assert sent.startswith(b"POST /v1/users/7?q=a%20b ") and sent.endswith(b"who=i%20la%26")
    assert b"Bearer t0k" in sent and b"X-Off" not in sent


@pytest.mark.parametrize(
    ("content", "tool"),
    [
        ({"mappings": [{"request": {"url": "/"}, "response": {"status": 200}}]}, "WireMock"),
        ('{"imposters": [{"port": 1}]}', "Mountebank"),
        ({"consumer": {"name": "a"}, "provider": {"name": "b"}, "interactions": []}, "Pact"),
        ([{"scope": "http://a.test", "response": ""}], "nock"),
        ({"_type": "export", "__export_format": 4}, "Insomnia"),
        ("openapi: 3.0.0\npaths: {}\n", "OpenAPI"),
        (b"2233:4:type;4:http;\xff\0", "mitmproxy"),
        ("version: api.keploy.io/v1beta1\nkind: Mongo\nname: mock-0\n", "Keploy's mocks"),
    ],
)
def test_a_file_that_is_not_read_is_refused_by_its_tool_s_name(load, content, tool):
    with pytest.raises(InputError, match=f"^f: {tool}"):
        load(content)


def test_a_log_may_have_comments(load):
    assert len(load('// today\n{"method": "GET", "path": "/", "status": 204}\n')[0]) == 1
