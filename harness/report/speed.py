"""Word what a run shows of the replica's speed."""

from collections.abc import Mapping, Sequence

from harness.report.data import Route, Scenario
from harness.report.sentences import first_of, milliseconds

_TIMES, _EXCESS = 3, 50_000  # a route is plainly slower from this factor, and these microseconds
_NAMED = 5


def too_slow(scenarios: Sequence[Scenario]) -> list[str]:
    """Return one sentence for each route that is over `max_slowdown`."""
    sentences = (each for scenario in scenarios for each in scenario.get("slow", ()))
    return list({each.partition(": ")[0]: each for each in sentences}.values())


def notes(scenarios: Sequence[Scenario], routes: Mapping[str, Route]) -> list[str]:
    lines = []
    if untimed := sorted({f"`{x}`" for each in scenarios for x in each.get("untimed", ())}):
        named = first_of(untimed, _NAMED)
        why = "the recording has no times, or this machine was too busy"
        lines.append(f"Not checked: the speed of {named}, since {why}.")
    slower = [
        f"`{name}` ({milliseconds(x['micros'], x['timed'])} ms against "
        f"{milliseconds(x['recorded_micros'], x['timed'])})"
        for name, x in routes.items()
        if x["timed"] == x["exchanges"] and not x["by_fallback"]
        if x["micros"]
        > max(_TIMES * x["recorded_micros"], x["recorded_micros"] + _EXCESS * x["timed"])
    ]
    if slower and not any("slow" in each for each in scenarios):
        named = first_of(slower, _NAMED)
        lines.append(f"Plainly slower than recorded: {named}. To fail on that, set `max_slowdown`.")
    return lines
