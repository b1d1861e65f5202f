"""What became of each request, by route."""

import uuid
from collections.abc import Callable
from functools import lru_cache

from harness.model.http import SAFE_METHODS, Request
from harness.model.visible import brief
from harness.replay.step import Step
from harness.report import shadow
from harness.report.data import Shadow, ShadowRoute
from harness.report.shadow import COMPARED, DROPPED, MATCHED
from harness.work.shadow.sessions import Seen

_ROUTES = 500  # a scanner invents any number of them
_OTHERS = "(other routes)"


class Counts:
    def __init__(self, hide: Callable[[Request], Request]) -> None:
        """`hide` takes secrets and personal data out of a request."""
        self.data = Shadow(instances=[uuid.uuid4().hex], routes={}, reasons={}, differences={})
        self.lost_a_write = False
        self._hide = hide
        self._names = lru_cache(maxsize=4096)(self._name)

    def _name(self, route: str) -> str:
        method, _, path = route.partition(" ")
        segments = ("*" if "@" in each or "%40" in each else each for each in path.split("/"))
        return brief(self._hide(Request(method, "/".join(segments))).route, 200)

    def _route(self, request: Request) -> ShadowRoute:
        routes, name = self.data["routes"], self._names(request.route)
        name = name if name in routes or len(routes) < _ROUTES else _OTHERS
        return routes.get(name) or routes.setdefault(name, shadow.new_route())

    def skip(self, outcome: str, request: Request, why: str, number: int = 1) -> None:
        self._route(request)["counts"][outcome] += number
        self.lost_a_write |= outcome == DROPPED and request.method not in SAFE_METHODS
        if why:
            reasons, reason = self.data["reasons"], f"{shadow.OUTCOMES[outcome]}: {why}"
            reasons[reason] = reasons.get(reason, 0) + number

    def compared(self, seen: Seen, step: Step | None) -> None:
        """With no step, the replica gave no answer to this one request."""
        route = self._route(seen.redacted.request)
        route["counts"][COMPARED] += 1
        if step:
            seen.has_matched = not step.differs
            route["counts"][MATCHED] += seen.has_matched
            shadow.note_latency(route["oracle"], seen.exchange.took)
            shadow.note_latency(route["replica"], step.seconds)

    def differs_after_all(self, seen: Seen) -> None:
        self._route(seen.redacted.request)["counts"][MATCHED] -= seen.has_matched
        seen.has_matched = False
