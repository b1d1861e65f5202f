"""A time that has lost trailing zeros by chance passes; one of another precision does not."""

import json
from datetime import UTC, datetime
from itertools import chain, count, cycle, repeat

import pytest
import requests

from tests.support.project import JSON, exchange
from tests.support.wire import reply

NINE, EIGHT, SIX = "515461283", "51546128", "889716"


def body(fraction):
    return json.dumps({"at": f"{datetime.now(UTC):%Y-%m-%dT%H:%M:%S}.{fraction}Z"}).encode()


@pytest.mark.parametrize(
    ("recorded", "live", "last_route", "status"),
    [
        ([NINE] * 3, [NINE, EIGHT, SIX], "/now", 0),
        ([NINE, EIGHT, SIX], [NINE] * 3, "/now", 0),
        ([NINE] * 3, [SIX, NINE, NINE, NINE], "/now", 0),
        ([NINE, EIGHT, NINE], [SIX] * 3, "/now", 1),
        ([NINE] * 3, [NINE, NINE, SIX], "/now", 1),
        ([NINE] * 3, [NINE, EIGHT, SIX], "/stored", 1),
        ([NINE] * 3, [NINE, EIGHT, "889710"], "/now", 1),
        ([NINE] * 3, [NINE, EIGHT, "889"], "/now", 1),
        ([NINE] * 3, [EIGHT, SIX, "123456"], "/now", 1),
    ],
    ids=[
        "live",
        "recorded",
        "first",
        "always",
        "untrimmed",
        "one route",
        "zero",
        "coarse",
        "often",
    ],
)
def test_a_short_fraction(project, raw, recorded, live, last_route, status):
    project.write("cassettes/harness.toml", 'clock.at = { field = "$.at", offset = 0 }')
    for number, path in enumerate(("/now", "/now", last_route)):
        asked = exchange(f"GET {path}", body(recorded[number]), headers=JSON)
        project.cassette(f"cassettes/{number}.yaml", asked)
    fractions = chain(live, repeat(live[-1]))

    def respond(request):
        is_step = request.startswith((b"GET /now", b"GET /stored"))
        return reply(body(next(fractions)) if is_step else b"", headers=JSON)

    run = project.gate(f"--replica={raw(respond).url}")
    assert run.status == status, run.text


def gate_on_two_times(project, raw, answer):
    project.write("cassettes/harness.toml", 'clock.at = { field = "$.at", offset = 0 }')
    asked = [exchange(f"GET /now?{n}", body(NINE), headers=JSON) for n in "ab"]
    project.cassette("cassettes/now.yaml", *asked)
    replica = raw(lambda request: reply(answer(b"/now?a" in request), headers=JSON))
    return project.gate(f"--replica={replica.url}")


def test_a_time_that_is_short_in_both_replays_fails_though_later_ones_are_not(project, raw):
    digits = (f"{number}1" for number in count(12345))
    run = gate_on_two_times(
        project, raw, lambda is_first: body(next(digits) if is_first else EIGHT)
    )
    assert run.status == 1, run.text


def test_another_difference_beside_a_short_time_gets_no_second_chance(project, raw):
    firsts = chain([body(SIX).replace(b"}", b', "debug": 1}')], repeat(body(NINE)))
    run = gate_on_two_times(project, raw, lambda is_first: next(firsts) if is_first else body(NINE))
    assert run.status == 1, run.text


@pytest.mark.slow
def test_learn_still_sees_a_clock_in_a_time_that_is_short_by_chance(project, raw):
    fractions = cycle([NINE, SIX])
    oracle = raw(lambda _: reply(body(next(fractions)), headers=JSON))
    proxy = project.recorder(oracle.url)
    requests.get(f"{proxy.url}/now")
    proxy.end()
    run = project.harness("learn", "cassettes", "--upstream", oracle.url)
    assert (run.status, "[clock." in run.text, "[noise." in run.text) == (0, True, False), run.text
    replicas = (raw(lambda _, x=x: reply(body(x), headers=JSON)) for x in (EIGHT, SIX))
    assert [project.gate(f"--replica={each.url}").status for each in replicas] == [0, 1]
