import base64
import gzip
import json

import pytest

from harness.importers import detect
from harness.importers.source import Source
from harness.model.errors import InputError
from tests.support.wire import reply


def entry(url="https://api.test/a", content=None, status=200, told=(), asked=(), post=None, **more):
    def pairs(headers):
        return [{"name": name, "value": value} for name, value in headers]

    request = {
        "method": "POST" if post else "GET",
        "url": url,
        "headers": pairs(asked),
        "postData": post,
    }
    response = {
        "status": status,
        "headers": pairs(told),
        "content": content or {"text": "ok", "size": 2},
    }
    return {"request": request, "response": response, **more}


def har(*entries):
    return json.dumps({"log": {"creator": {"name": "Test"}, "entries": entries}}, indent=1).encode()


def read(data, **fields):
    source = Source("f", fields)
    return [x for run in detect.read(data, source) for x in run.exchanges], " ".join(source.remarks)


def rows(*lines):
    return "\n".join(map(json.dumps, lines)).encode()


B64 = base64.b64encode(b"\xff\x00").decode()


@pytest.mark.parametrize(
    ("options", "body", "fidelity", "remark"),
    [
        ({"content": {"text": B64, "encoding": "base64"}}, b"\xff\x00", "bytes", ""),
        ({"content": {"text": "{plain}", "encoding": "base64"}}, b"{plain}", "bytes", "plain text"),
        ({"content": {"text": "aGk="}}, b"aGk=", "bytes", ""),
        (
            {"content": {"text": "é", "mimeType": "text/html; charset=ISO-8859-1"}},
            b"\xe9",
            "bytes",
            "",
        ),
        ({"told": [("content-encoding", "gzip")]}, b"ok", "decoded", "kept decoded"),
        ({"content": {"size": 90}}, b"", "no-body", "left out"),
        ({"content": {"text": "sho", "size": 5}}, b"", "no-body", "cut short"),
        ({"content": {"text": "\ufffdPNG", "size": 4}}, b"", "no-body", "mangled"),
        ({"status": 304}, b"", "bytes", ""),
    ],
)
def test_what_a_har_kept_of_a_body(options, body, fidelity, remark):
    (exchange,), remarks = read(har(entry(**options)))
    assert (exchange.answer.body, exchange.fidelity) == (body, fidelity)
    assert remark in remarks
    assert bool(remark) == bool(remarks)


def test_har_requests():
    (first, second, third), remarks = read(
        har(
            entry(
                "https://api.test/a?b#c",
                asked=[(":path", "/a"), ("cookie", "a=1"), ("cookie", "b=2")],
            ),
            entry(post={"text": B64, "encoding": "base64"}),
            entry(post={"text": "\ufffd"}),
            entry(status=0),
            entry(_fromCache="disk"),
            entry("data:text/plain,a"),
            entry(asked=[("Content-Length", "9")]),
        )
    )
    assert (first.request.target, first.request.headers) == ("/a?b", (("Cookie", "a=1; b=2"),))
    assert (second.request.body, third.row) == (b"\xff\x00", "3")
    for said in (
        "pseudo-headers",
        "U+FFFD",
        "aborted",
        "its cache",
        "not an HTTP",
        "body was not kept",
    ):
        assert said in remarks


def test_a_har_with_several_hosts_asks_which_and_then_gates(project, raw):
    packed = entry(told=[("Content-Encoding", "gzip")])
    unkept = entry("https://api.test/a/b", {"size": 9})
    project.write(
        "export.txt",
        b"\xef\xbb\xbf"
        + har(packed, unkept, entry("https://cdn.test/"), entry("https://api.test/z")),
    )
    asked = project.harness("import", "export.txt", "--out", "cassettes")
    assert (asked.status, "api.test, cdn.test" in asked.text) == (2, True)
    assert not (project.path / "cassettes").exists()
    argv = ["import", "export.txt", "--out", "cassettes", "--host", "api.test", "--path", "/a"]
    assert "(2 exchanges)" in project.harness(*argv).text
    assert "exists. Pass --overwrite" in project.harness(*argv).text
    server = raw(lambda _: reply(gzip.compress(b"ok"), headers=[("Content-Encoding", "gzip")]))
    run = project.gate(f"--replica={server.url}")
    assert (run.status, "bodies that the recording did not keep: 1" in run.text) == (0, True)


def test_ruby_vcr_and_vcrpy_json():
    ruby = f"""---
http_interactions:
- request:
    method: post
    uri: http://a.test/x
    body: {{encoding: UTF-8, string: a=1}}
    headers: {{}}
  response:
    status: {{code: 201, message: Created}}
    headers: {{A: ['1']}}
    body: {{encoding: ASCII-8BIT, string: !binary "{B64}"}}
recorded_with: VCR 6.2.0
"""
    request = {"method": "POST", "uri": "http://a.test/x", "body": "a=1", "headers": {}}
    response = {
        "status": {"code": 201, "message": "Created"},
        "headers": {"A": ["1"]},
        "body": {"base64_string": B64},
    }
    (exchange,), _ = read(ruby.encode())
    assert (exchange.request.method, exchange.answer.body) == ("POST", b"\xff\x00")
    assert read(rows({"version": 1, "interactions": [{"request": request, "response": response}]}))[
        0
    ] == [exchange]


def test_a_log_keeps_key_order_and_the_spelling_of_numbers():
    line = b'{"Method":"get","path":"/\xc3\xb1","status":"200",'
    line += b'"response_json":{"b":1.50,"a":"\\u00e9","b":1e400}}'
    (exchange,), _ = read(b"\r\n" + line + b"\r\n\r\n")
    assert (exchange.request.method, exchange.request.target) == ("GET", "/\xc3\xb1")
    assert (exchange.answer.body.decode(), exchange.fidelity) == (
        '{"b":1.50,"a":"é","b":1e400}',
        "parsed-json",
    )


def test_a_log_s_field_names_can_be_mapped():
    log = rows({"verb": "GET", "url": "http://a.test/x", "res": {"code": 404, "text": "no"}})
    with pytest.raises(InputError, match=r"line 1: no `method`.*pass --map"):
        read(log)
    (exchange,), _ = read(log, method="verb", status="res.code", response_body="res.text")
    assert (exchange.request.target, exchange.answer.status, exchange.answer.body) == (
        "/x",
        404,
        b"no",
    )


def test_recordings_that_disagree_are_pointed_out(project):
    row = {"method": "GET", "path": "/", "status": 200}
    project.write(
        "log.jsonl",
        rows(
            row | {"scenario": "a", "response_body": "1"},
            row | {"scenario": "b", "response_body": "2"},
        ),
    )
    run = project.harness("import", "log.jsonl", "--out", "cassettes")
    assert (
        "log/a.yaml and cassettes/log/b.yaml give different answers to the same requests"
        in run.text
    )


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b" \n", "is empty"),
        (har(entry())[:-9], "truncated"),
        (b'{"method":"GET","path":"/","status":200}\n{"method', "line 2: broken JSON"),
        (b'{"log":{"entries":' + b"[" * 100_000, "nested too deeply"),
        (b'{"a":' + b"[" * 100_000 + b"]" * 100_000 + b"}", "nested too deeply"),
        (b"hello", "neither"),
    ],
    ids=lambda value: value[:12],
)
def test_a_broken_file_is_refused(data, cause):
    with pytest.raises(InputError, match=cause):
        read(data)
