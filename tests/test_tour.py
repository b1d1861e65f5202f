"""The planned part of explore."""

import json
import random

import pytest
import requests

from harness.search import sweep_values
from tests.support.project import ROOT

APP = "tests.support.wallets:app"
SETTINGS = 'reset = "POST /reset"\nhooks = "hooks.py"\n'


@pytest.fixture
def explore(project, serve):
    """Records the plain service, and explores one with these rules against one with those."""
    project.write("cassettes/harness.toml", SETTINGS)
    project.write("cassettes/hooks.py", "")
    proxy, client = project.recorder(serve(APP)), requests.Session()
    token = client.post(f"{proxy.url}/login").json()["access_token"]
    client.headers["Authorization"] = f"Bearer {token}"
    client.post(f"{proxy.url}/wallets", json={"owner": "Noor"})
    client.post(f"{proxy.url}/wallets/1/top-ups", json={"amount": 40})
    client.get(f"{proxy.url}/wallets/1")
    assert proxy.end().status == 0

    def run(oracle="", replica="", budget=260):
        asking = ["--upstream", serve(APP, RULES=oracle), "--budget", budget, "--out", "found"]
        ran = project.harness(
            "explore", "cassettes", *asking, "--replica", APP, RULES=replica, PYTHONPATH=str(ROOT)
        )
        found = project.load("found") if ran.status == 1 else []
        assert ran.status == bool(found), ran.text
        return sorted((cassette.exchanges for cassette in found), key=len)

    return run


def field(exchange, name):
    return json.loads(exchange.request.body)[name]


@pytest.mark.slow
def test_the_same_service_twice_gives_nothing(explore):
    assert explore() == []


@pytest.mark.long
def test_a_band_is_found_behind_a_count_and_both_keep_their_login(explore):
    band, cap = explore(oracle="cap band")
    assert [x.answer.status for x in band] == [200, 201, 423]
    assert [x.answer.status for x in cap] == [200, 201, *[200] * 5, 403]


def test_two_silent_rules_of_one_operation_are_both_saved(explore):
    fee, bonus = sorted(field(found[-2], "amount") for found in explore(oracle="fee bonus"))
    assert (120 <= fee <= 250, 12_000 <= bonus <= 400_000) == (True, True)


@pytest.mark.long
def test_a_fee_in_proportion_is_saved_once(explore):
    (found,) = explore(oracle="percent")
    assert [x.request.method for x in found] == ["POST", "POST", "POST", "GET"]


@pytest.mark.long
@pytest.mark.parametrize(
    ("rule", "shows"),
    [("short-names", lambda owner: len(owner) > 200), ("dies", lambda owner: not owner.isascii())],
)
def test_a_value_that_only_the_replica_fails_on_is_asked(explore, rule, shows):
    (found,) = explore(replica=rule, budget=80)
    assert shows(field(found[-1], "owner"))


@pytest.mark.slow
def test_forbidden_values_are_not_sent_and_the_sweep_goes_on_past_them(project, explore):
    project.write(
        "cassettes/hooks.py",
        """
        import re
        def harness_forbidden(request):
            return bool(re.search(rb'"amount": ?[0-9]{3}}', request.body))
        """,
    )
    (found,) = explore(oracle="fee band")
    assert found[-1].answer.status == 423


@pytest.mark.parametrize("seed", range(20))
def test_a_sweep_meets_every_band_whose_top_is_twice_its_bottom(seed):
    rng = random.Random(seed)
    numbers = sweep_values.values_for(rng, 40, 40)
    assert numbers == sorted(set(numbers))
    for bottom in (int(10 ** rng.uniform(0, 3.69)) for _ in range(200)):
        assert any(bottom <= number <= 2 * bottom for number in numbers), bottom


@pytest.mark.parametrize(("value", "first"), [(4, 1), ("4", "1"), ("4.50", "1.00"), (True, False)])
def test_a_swept_value_is_written_as_the_recorded_one(value, first):
    assert repr(sweep_values.values_for(random.Random(1), value, value)[0]) == repr(first)


@pytest.mark.parametrize(("share", "kept"), [(1, [*range(8)]), (0.5, [0, 2, 4, 6]), (0.25, [0, 4])])
def test_a_small_budget_thins_a_sweep_evenly(share, kept):
    assert sweep_values.thinned(range(8), share) == kept
