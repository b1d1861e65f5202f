"""A plugin's effect is recorded and compared like a built-in one, and a broken one never passes."""

import pytest

PLUGIN = """
import dataclasses, json, os, types
from harness.registry import hookimpl

class Store:
    name, channel = "store", "rows"

    @dataclasses.dataclass(frozen=True)
    class Options:
        store: str

    def start(self, options, context):
        path = context.root / options.store
        fault = {"raises": lambda: 1 / 0, "junk": object}.get(os.environ.get("FAULT"))
        return types.SimpleNamespace(collect=fault or (lambda: json.loads(path.read_text())))

@hookimpl
def harness_effects():
    return [Store()]
"""


@pytest.fixture
def store(bench, monkeypatch):
    """Return a function that starts a service which stores this JSON, and record one such."""
    write = bench.project.write
    write("site/store_plugin.py", PLUGIN)
    write("site/store-1.dist-info/METADATA", "Name: store\nVersion: 1\n")
    write("site/store-1.dist-info/entry_points.txt", "[harness]\nstore = store_plugin\n")
    monkeypatch.setenv("PYTHONPATH", str(bench.project.path / "site"))
    bench.settings('settle = 0\n[state.cache]\nstore = "store.json"')
    write("store.json", "{}")

    def storing(text):
        reset, put = (lambda each=each: write("store.json", each) for each in ("{}", text))
        return bench.service(reset=reset, put=put)

    assert bench.record(storing('{"a": {"total": 1}}'), "POST /put").status == 0
    return storing


def test_what_a_plugin_collects_is_compared_field_by_field(bench, store):
    assert bench.project.gate("--replica", store('{"a":{"total":1}}')).status == 0
    run = bench.project.gate("--replica", store('{"a": {"total": 2}}'))
    assert (run.status, "cache" in run.text, "total" in run.text) == (1, True, True), run.text


def test_a_broken_or_missing_plugin_never_passes(bench, store):
    for variables, said in [
        ({"FAULT": "raises"}, "the effect `store` of the plugin store 1 raised ZeroDivisionError"),
        ({"FAULT": "junk"}, "must collect a list or a dict"),
        ({"PYTHONPATH": ""}, "unknown setting `store`"),
    ]:
        run = bench.project.gate("--replica", store('{"a": {"total": 1}}'), **variables)
        assert (run.status != 0, said in run.text) == (True, True), run.text
