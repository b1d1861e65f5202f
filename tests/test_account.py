"""Every recorded item ends with one outcome, and all that a run says follows from those."""

import contextlib
import json
from dataclasses import replace

import pytest

from harness.compare.rule_kind import kind_named
from harness.engine.replay import Replay
from harness.engine.results import ResultBuilder, account_of_unrun, check
from harness.model.account import Unchecked
from harness.model.cassette import CALL, Cassette, EffectId
from harness.model.errors import InputError, ServiceError
from harness.model.http import Answer
from harness.model.settings import Provider, Settings
from harness.report import markdown, page
from harness.report.tally import Tally
from tests.support.project import exchange
from tests.support.seeded import given, st
from tests.support.wire import reply

RULES = (
    kind_named("noise").rule("n", route="/noisy", field="$.n", shape="integer"),
    kind_named("accept").rule("v", field="$.v", oracle="absent", replica="2", reason="Wanted."),
)
RECORDED = b'{"n":1}'
# What the replica does with a step, and the outcome that this must give.
FATES = {
    "same": (RECORDED, "matched"),
    "noisy": (b'{"n":2}', "matched_by_rule"),
    "accepted": (b'{"n":1,"v":2}', "accepted"),
    "wrong": (b'{"n":"x"}', "differing"),
    "no-body": (RECORDED, "not_checked"),
    "dies": (None, "not_checked"),
}
ENDINGS = ("runs", "no start", "bad input", "forgotten", "stopped", "not selected")
scenarios = st.tuples(
    st.lists(st.sampled_from(list(FATES)), min_size=1, max_size=4),
    st.sampled_from(ENDINGS[:1] * 4 + ENDINGS),
    st.sampled_from(["", "", "call", "not recorded"]),
)


class Scripted:
    origin, side_effects = "", None

    def __init__(self, ending):
        self._ending = ending

    @contextlib.contextmanager
    def scenario(self, _settings):
        if self._ending in ("no start", "bad input"):
            raise ServiceError("start", "no") if self._ending == "no start" else InputError("no")
        yield

    def send(self, request, _timeout):
        if (body := FATES[request.target[1:]][0]) is None:
            raise ServiceError("died", "died")
        return Answer(200, (), body)


def play(tally, name, fates, ending, effect):
    """Return the outcome that each answer must have, and whether that must fail the run."""
    steps = [
        exchange(f"GET /{fate}", RECORDED, fidelity=fate if fate == "no-body" else "bytes")
        for fate in fates
    ]
    if effect == "call":
        steps[0] = replace(steps[0], calls=(exchange(about=EffectId(CALL, "pay")),))
    cassette = Cassette(name, tuple(steps))
    settings = Settings(rules=RULES, calls=(Provider("pay"),) * bool(effect))
    reached = [*fates, "dies"].index("dies") if ending == "runs" else 0
    if ending in ("stopped", "not selected"):
        reason = Unchecked.STOPPED if ending == "stopped" else Unchecked.NOT_SELECTED
        tally.add_not_run(name, account_of_unrun(cassette, settings, reason))
    elif ending == "forgotten":
        tally.add(ResultBuilder(Replay(cassette, settings, {}, Scripted(ending))).close())
    else:
        tally.add(check(cassette, settings, {}, Scripted(ending)))
    outcomes = [FATES[fate][1] for fate in fates[:reached]]
    outcomes += ["not_checked"] * (len(fates) - reached)
    return outcomes, "differing" in outcomes or (reached < len(fates) and ending != "not selected")


@given(st.lists(scenarios, min_size=1, max_size=4), st.booleans())
def test_the_sums_agree_however_a_run_ends(plans, is_merged):
    tally = Tally()
    played = [play(tally, f"{n}.yaml", *plan) for n, plan in enumerate(plans)]
    if is_merged:
        stored, tally = json.loads(json.dumps(tally.report())), Tally()
        tally.absorb(stored)
    report, due = tally.report(), [outcome for outcomes, _ in played for outcome in outcomes]
    account, summary = report["account"], report["summary"]
    assert account["answer"] == {outcome: due.count(outcome) for outcome in account["answer"]}
    effects = sum(bool(effect) for _, _, effect in plans)
    assert account.get("call", {}).get("not_checked", 0) == effects
    routes = report["stats"]["by_route"].values()
    columns = {"matched": "matched", "failed": "differing", "not_checked": "not_checked"}
    for column, key in columns.items():
        assert sum(route[column] for route in routes) == summary[key]
    assert sum(summary[key] for key in columns.values()) == summary["recorded"] == len(due)
    assert report["passed"] == (bool(summary["exchanges"]) and not any(bad for _, bad in played))
    is_clean = report["passed"] and not effects and "not_checked" not in due
    for text in (report["verdict"], page.render(report), markdown.render(report)):
        assert ("every exchange matches" in text) == is_clean


@pytest.mark.parametrize(
    ("flags", "status", "said"),
    [
        (["-k", "a.yaml"], 0, "PASS: all that was checked matches; 3 exchanges were not checked."),
        (["-x"], 1, "Not checked: 1 answer, since the run stopped early."),
    ],
)
def test_cassettes_that_did_not_run_are_in_the_account(project, raw, flags, status, said):
    project.cassette("cassettes/a.yaml", exchange("GET /a"))
    project.cassette("cassettes/b.yaml", exchange("GET /b", b"other"), exchange("GET /b"))
    project.cassette("cassettes/c.yaml", exchange("GET /c"))
    run = project.gate(f"--replica={raw(lambda _: reply()).url}", *flags)
    assert (run.status, said in run.text) == (status, True), run.text
    assert project.report()["stats"]["by_route"]["GET /c"]["not_checked"] == 1
