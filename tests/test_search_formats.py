"""The search varies a field in any format, and leaves every other byte alone."""

import gzip
import re

import pytest
import requests

from harness.model.hooks import Hooks
from harness.model.http import Request
from harness.search.fields import Length, name_in
from harness.search.grammar import Grammar
from harness.search.request_variants import families, mutants

GRAMMAR = Grammar(Hooks())
PART = '--b\r\nContent-Disposition: form-data; name="{}"\r\n\r\n{}\r\n'
BODIES = {
    "list": ("application/json", '{"lines": [{"price": 1.50, "qty": 3}]}'),
    "top-list": ("application/json", '[{"price":1.50,"qty":3}]'),
    "nested": ("application/json", r'{"order":"{\"price\":1.50,\"qty\":3}"}'),
    "ndjson": ("application/x-ndjson", '{"price":1.50}\n{"qty":3}\n'),
    "xml": ("text/xml", '<o xmlns="urn:o"><price>1.50</price><qty unit="g">3</qty></o>'),
    "attribute": ("text/xml", '<o price="1.50" qty="3">text</o>'),
    "form": ("application/x-www-form-urlencoded", "price=1.50&note=a%20b&qty=3"),
    "multipart": (
        "multipart/form-data; boundary=b",
        PART.format("price", "1.50") + PART.format("qty", "3") + "--b--\r\n",
    ),
    "graphql": ("application/json", '{"query":"mutation { order(price: 1.50, qty: 3) { id } }"}'),
    "csv": ("text/csv", "price,qty\r\n1.50,3\r\n"),
    "text": ("text/plain", "price=1.50 qty=3"),
}
OLD = """
import os, re
from flask import Flask, request

app = Flask(__name__)

@app.post("/reset")
def reset():
    return {}

@app.post("/orders")
def order():
    found = re.search(rb'qty(?: unit="[^"]*"|\\r\\n[^,]*)?\\W+(\\d{1,12})\\b', request.get_data())
    if not found:
        return {"error": "bad order"}, 400
    if int(found[1]) > int(os.environ.get("LIMIT", 10**13)):
        return {"error": "too many"}, 422
    return {"taken": True}, 201
"""


def order(name):
    media, body = BODIES[name]
    return Request("POST", "/orders", (("Content-Type", media),), body.encode())


@pytest.mark.parametrize("name", BODIES)
def test_one_field_changes_and_its_neighbours_keep_their_bytes(name):
    request = order(name)
    (key,) = (key for key in GRAMMAR.values(request) if name_in(key) == "qty")
    assert GRAMMAR.with_field(request, key, 51).body == request.body.replace(b"3", b"51")
    assert not GRAMMAR.unexplored(request)


@pytest.mark.parametrize("name", BODIES)
def test_the_suites_reach_a_number(name):
    request = order(name)
    bodies = {r.body for r in mutants(GRAMMAR, families(GRAMMAR)["numbers"], request)}
    assert request.body.replace(b"3", b"65536") in bodies
    assert all(mutants(GRAMMAR, families(GRAMMAR)[f], request) for f in ("keys", "truncated"))


def test_a_compressed_body_stays_compressed():
    request = Request("POST", "/", (("Content-Encoding", "gzip"),), gzip.compress(b'{"qty": 3}'))
    assert gzip.decompress(GRAMMAR.with_field(request, ("body", "qty"), 4).body) == b'{"qty": 4}'


def test_a_list_grows_by_its_own_items():
    request = Request("POST", "/", (), b'{"a": [1.50]}')
    assert GRAMMAR.with_field(request, ("body", "a"), Length(2)).body == b'{"a": [1.50,1.50]}'


def test_the_name_of_a_secret_is_no_field():
    request = Request("POST", "/", (), b"pin=${PIN} qty=3")
    assert "PIN" not in GRAMMAR.values(request).values()


@pytest.fixture
def explore(project, serve):
    def run(media, body, limit):
        project.write("orders.py", OLD)
        project.write("cassettes/harness.toml", 'app = "orders:app"\nreset = "POST /reset"')
        oracle = serve("orders:app", root=project.path, LIMIT=str(limit))
        proxy = project.recorder(oracle)
        assert requests.post(f"{proxy.url}/orders", body, headers={"Content-Type": media}).ok
        proxy.end()
        flags = "--upstream", oracle, "--budget", "120", "--seed", "1", "--out", "found"
        return project.harness("explore", "cassettes", *flags)

    return run


@pytest.mark.long
@pytest.mark.parametrize("name", ["list", "xml", "multipart", "graphql", "csv"])
def test_explore_finds_a_missing_limit(project, explore, name):
    assert explore(*BODIES[name], 50).status == 1
    assert re.search(r"\b422\b", project.text_of("found"))


def test_explore_says_which_body_it_could_not_vary(explore):
    run = explore("application/octet-stream", b"\0\1qty=3", 10**13)
    assert run.status == 0
    assert "Not explored: POST /orders: its body is in no format" in run.text
