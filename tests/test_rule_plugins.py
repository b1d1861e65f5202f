"""A plugin's kind of rule works like a built-in one, and a broken one never gives a pass."""

import pytest

from tests.support.project import exchange
from tests.support.wire import reply

PLUGIN = """
import dataclasses, os
from harness.compare.rule_kind import RuleKind
from harness.registry import hookimpl

class Rounded(RuleKind):
    name = "rounded"

    @dataclasses.dataclass
    class Options:
        digits: int

        def __post_init__(self):
            if 1 / self.digits < 0:
                raise ValueError("`digits` must be above 0")

    def check(self, options, expected, actual):
        if os.environ.get("FAULT"):
            return "yes"
        return round(float(expected), options.digits) == round(float(actual), options.digits)

class AnyCase(RuleKind):
    name = "any-case"

    def check(self, options, expected, actual):
        return expected.casefold() == actual.casefold()

@hookimpl
def harness_rule_kinds():
    return [Rounded(), AnyCase()]
"""
RULES = """
[rounded.total]
field = "$.total"
digits = 1
[any-case.name]
json = "$.name"
[any-case.mode]
header = "x-mode"
[any-case.idle]
field = "$.nothing"
"""


@pytest.fixture
def gate(project, raw, monkeypatch):
    """Return a function that runs the gate on a replica which answers with these values."""
    project.write("site/kinds_plugin.py", PLUGIN)
    project.write("site/kinds-1.dist-info/METADATA", "Name: kinds\nVersion: 1\n")
    project.write("site/kinds-1.dist-info/entry_points.txt", "[harness]\nkinds = kinds_plugin\n")
    monkeypatch.setenv("PYTHONPATH", str(project.path / "site"))
    recorded = '{"total":1.21,"name":"é"}'.encode()
    project.cassette("cassettes/a.yaml", exchange(answer=recorded, headers=[("X-Mode", "on")]))

    def run(total="1.24", name="\\u00c9", mode="ON", rules=RULES, **variables):
        project.write("cassettes/harness.toml", rules)
        answer = reply(f'{{"total":{total},"name":"{name}"}}'.encode(), 200, [("X-Mode", mode)])
        return project.gate("--replica", raw(lambda _: answer).url, **variables)

    return run


def test_it_lets_through_what_it_allows_and_is_counted(gate, project):
    run = gate()
    assert (run.status, "Rules that matched nothing: any-case.idle" in run.text) == (0, True)
    allowed = {label: each["let_through"] for label, each in project.report()["allowances"].items()}
    assert allowed == {
        "rounded.total": 1,
        "any-case.name": 1,
        "any-case.mode": 1,
        "any-case.idle": 0,
    }


@pytest.mark.parametrize("change", [{"total": "1.3"}, {"total": '"1.21"'}, {"mode": "off"}])
def test_what_it_does_not_allow_fails(gate, change):
    assert gate(**change).status == 1


@pytest.mark.slow
@pytest.mark.parametrize(
    ("change", "said"),
    [
        ({"total": "null"}, "`rounded` of the plugin kinds 1 raised ValueError in `check`"),
        ({"FAULT": "1"}, "must return True or False"),
        ({"PYTHONPATH": ""}, "unknown setting `rounded`"),
        ({"rules": RULES.replace("digits = 1", "")}, "[rounded.total]: it needs `digits`"),
        ({"rules": RULES.replace("= 1", '= "1"')}, "`digits` must be a whole number"),
        ({"rules": RULES.replace("= 1", "= -1")}, "[rounded.total]: `digits` must be above 0"),
        ({"rules": RULES.replace("= 1", "= 0")}, "`rounded` raised ZeroDivisionError"),
        ({"rules": "[any-case.all]"}, "say where it holds"),
    ],
)
def test_a_broken_plugin_or_rule_is_named_and_never_passes(gate, change, said):
    run = gate(**change)
    assert (run.status != 0, said in run.text) == (True, True), run.text
