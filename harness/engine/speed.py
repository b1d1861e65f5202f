"""Hold each route of a scenario to `max_slowdown`, measuring again before anything fails."""

import time
from collections.abc import Sequence
from dataclasses import replace
from statistics import median, median_low
from urllib.parse import parse_qsl

from harness.engine.replay import Replay
from harness.model.http import Request
from harness.model.results import Result
from harness.model.settings import Settings
from harness.model.visible import printable
from harness.services.service import Service

_AGAIN = 5  # replays of a scenario with a slow step; the quickest time of each step counts
_SHORTEST, _NOTICEABLE = 0.005, 0.025  # seconds: the least time that counts; and the least excess
_WORK = 0.03  # seconds of the processor's time, to see how long they take


def _crowding() -> float:
    """Return how many times longer work takes just now than on an idle machine."""
    start, worked = time.perf_counter(), time.thread_time()
    while time.thread_time() - worked < _WORK:
        pass
    return (time.perf_counter() - start) / _WORK


def _timed(run: Replay, service: Service, settings: Settings, steps: int) -> list[float]:
    replay = Replay(run.cassette, replace(settings, settle=0), run.variables, service, steps=steps)
    return [step.seconds for step in replay]


def _quickest(*times: Sequence[float]) -> list[float]:
    return list(map(min, zip(*times, strict=False)))


def _kind(route: str, request: Request) -> str:
    """Name a route with its query's parameters, since a sort or a search has code of its own."""
    names = sorted(dict(parse_qsl(request.target.partition("?")[2], keep_blank_values=True)))
    return printable(f"{route}?{'&'.join(names)}") if names else route


def slow_routes(run: Replay, service: Service, result: Result) -> tuple[list[str], list[str]]:
    """Return a sentence for each route that is too slow, and the routes that cannot be judged."""
    settings, exchanges = run.settings, run.cassette.exchanges[: result["exchanges"]]
    by_route: dict[str, list[int]] = {}
    for at, (route, _, _) in enumerate(result["answers"]):
        if settings.is_migrated(exchanges[at].request):
            by_route.setdefault(_kind(route, exchanges[at].request), []).append(at)
    new = [micros / 1e6 for _, _, micros in result["answers"]]
    old, crowdings = [micros / 1e6 for micros in result["recorded_micros"]], list[float]()
    beside = replace(settings, migrated=()) if service.fallback else None

    def usual(steps: Sequence[int]) -> tuple[float, float]:
        """Return the two times of the route's middle step, by their ratio."""
        ratios = {new[at] / max(old[at], _SHORTEST): at for at in steps}
        middle = ratios[-median_low(-ratio for ratio in ratios)]
        return new[middle], old[middle]

    def is_slow(route: str, crowding: float = 1) -> bool:
        taken, allowed = usual(by_route[route])
        taken /= crowding
        return (
            taken > settings.max_slowdown * max(allowed, _SHORTEST)
            and taken > allowed + _NOTICEABLE
        )

    if beside and any(new[at] > _NOTICEABLE for steps in by_route.values() for at in steps):
        old = _timed(run, service, beside, len(exchanges))
    untimed = (
        [] if beside else [k for k, steps in by_route.items() if not all(old[x] for x in steps)]
    )
    suspects = [route for route in by_route if route not in untimed and is_slow(route)]
    for _ in range(_AGAIN):
        if not suspects:
            break
        steps = 1 + max(at for route in suspects for at in by_route[route])
        new[:steps] = _quickest(new, _timed(run, service, settings, steps))
        if beside:
            old[:steps] = _quickest(old, _timed(run, service, beside, steps))
        else:
            crowdings.append(_crowding())
        suspects = list(filter(is_slow, suspects))
    slow = [route for route in suspects if is_slow(route, median(crowdings or [1]))]
    source = "the old service takes" if beside else "the oracle took"
    return [
        f"`{route}` is too slow: it takes {taken * 1000:,.0f} ms, "
        f"{source} {allowed * 1000:,.0f} ms, and `max_slowdown` is {settings.max_slowdown:g}."
        for route in slow
        for taken, allowed in [usual(by_route[route])]
    ], [*untimed, *(route for route in suspects if route not in slow)]
