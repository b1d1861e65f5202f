"""Work out which steps of a scenario bear on a migrated route, or on one chosen route."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import dropwhile

from harness.model.cassette import Exchange
from harness.model.http import SAFE_METHODS
from harness.model.rules import on_route
from harness.model.settings import Settings


def _leaves_something(step: Exchange) -> bool:
    return step.request.method not in SAFE_METHODS or bool(step.issued)


def migrated_writes_before(step: int, steps: Sequence[Exchange], settings: Settings) -> list[int]:
    """Return the numbers of the earlier steps in which the replica may have stored something."""
    return [
        number
        for number, each in enumerate(steps[: step - 1], 1)
        if _leaves_something(each) and settings.is_migrated(each.request)
    ]


@dataclass(frozen=True)
class Focus:
    """Holds the steps that are judged for `--oracle-route`. Those before them are only sent."""

    judged: frozenset[int]

    @property
    def last(self) -> int:
        return max(self.judged, default=0)


def focus_on(route: str, steps: Sequence[Exchange], settings: Settings) -> Focus:
    """Return the route's steps, and those in which the old service reads what they wrote."""
    own = {n for n, each in enumerate(steps, 1) if on_route(route, each.request)}
    reading = {
        number
        for number, each in enumerate(steps, 1)
        if own and settings.has_fallback and not settings.is_migrated(each.request)
        if own.intersection(migrated_writes_before(number, steps, settings))
    }
    return Focus(frozenset(own | reading))


def needs_fallback(steps: Sequence[Exchange], settings: Settings) -> list[Exchange]:
    """Return the steps that cannot be sent, since nothing serves their routes."""
    return (
        [] if settings.has_fallback else [x for x in steps if not settings.is_migrated(x.request)]
    )


def builds_on_old_routes(steps: Sequence[Exchange], settings: Settings) -> bool:
    """Tell whether a migrated step comes after a write or a login that is not migrated."""
    rest = dropwhile(lambda x: settings.is_migrated(x.request) or not _leaves_something(x), steps)
    return any(settings.is_migrated(each.request) for each in rest)
