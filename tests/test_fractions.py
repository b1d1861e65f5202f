"""A time that has lost trailing zeros by chance passes; one of another precision does not."""

import json
from datetime import UTC, datetime

import pytest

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
        ([NINE, EIGHT, NINE], [SIX] * 3, "/now", 1),
        ([NINE] * 3, [NINE, NINE, SIX], "/now", 1),
        ([NINE] * 3, [NINE, EIGHT, SIX], "/stored", 1),
        ([NINE] * 3, [NINE, EIGHT, "889710"], "/now", 1),
        ([NINE] * 3, [NINE, EIGHT, "889"], "/now", 1),
        ([NINE] * 3, [EIGHT, SIX, "123456"], "/now", 1),
    ],
    ids=["live", "recorded", "always", "never trims", "one route", "zero", "coarse", "often"],
)
def test_a_short_fraction(project, raw, recorded, live, last_route, status):
    project.write("cassettes/harness.toml", 'clock.at = { field = "$.at", offset = 0 }')
    for number, path in enumerate(("/now", "/now", last_route)):
        asked = exchange(f"GET {path}", body(recorded[number]), headers=JSON)
        project.cassette(f"cassettes/{number}.yaml", asked)
    fractions = iter(live)

    def respond(request):
        is_step = request.startswith((b"GET /now", b"GET /stored"))
        return reply(body(next(fractions)) if is_step else b"", headers=JSON)

    run = project.gate(f"--replica={raw(respond).url}")
    assert run.status == status, run.text
