"""The list of what an OpenAPI document describes and no cassette shows."""

import json

import pytest

from harness.jobs.openapi_gaps import unseen_in
from harness.model.http import Request
from tests.support.project import JSON


def ref(name):
    return {"$ref": f"#/components/schemas/{name}"}


def fields(*names):
    return {"type": "object", "properties": {name: {"type": "string"} for name in names}}


def post(schema):
    return {"post": {"requestBody": {"content": {"application/json": {"schema": schema}}}}}


@pytest.mark.slow
def test_it_follows_references_and_names_what_it_cannot_read(tmp_path):
    schemas = {"Base": fields("name"), "Gift/Box": fields("name", "ribbon")}
    schemas |= {"Alias": ref("Gift~1Box"), "Loop": {"allOf": [ref("Loop"), fields("knot")]}}
    paths = {
        "/whole": post(ref("Base")),
        "/combined": post({"allOf": [ref("Base"), {"oneOf": [fields("coupon")]}]}),
        "/chained": post(ref("Alias")),
        "/loop": post(ref("Loop")),
        "/outside": post({"allOf": [{"$ref": "other.yaml#/Order"}]}),
        "/gone": post({"allOf": [ref("Gone")]}),
        "/broken": {"post": {"parameters": [{"$ref": "#/components/parameters/Gone"}]}},
    }
    document = tmp_path / "api.json"
    head = {"openapi": "3.0.3", "info": {"title": "shop", "version": "1"}}
    document.write_text(json.dumps(head | {"components": {"schemas": schemas}, "paths": paths}))
    recorded = [Request("POST", path, JSON, b'{"name":"a"}') for path in paths]
    lines = list(map(str, unseen_in(document, recorded)))
    assert lines[:4] == [
        "POST /combined, with coupon",
        "POST /chained, with ribbon",
        "POST /loop, with knot",
        "POST /outside (could not read the reference other.yaml#/Order)",
    ]
    assert [line.partition(" (could not read ")[0] for line in lines[4:]] == [
        "POST /gone",
        "POST /broken",
    ]
    assert "#/components/schemas/Gone" in lines[4]
