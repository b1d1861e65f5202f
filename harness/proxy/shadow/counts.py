"""Count by route the live requests that matched, differed or were skipped."""

import uuid
from functools import lru_cache

from harness.engine.step import Step
from harness.model.account import MATCHES, Outcome
from harness.model.http import SAFE_METHODS, Request, shown_route, typed_route
from harness.proxy.shadow.examples import Examples
from harness.proxy.shadow.sessions import ShadowedExchange
from harness.report import shadow
from harness.report.data import Shadow, ShadowRoute
from harness.report.shadow import COMPARED, DROPPED, MATCHED, NOT_COMPARABLE

_ROUTES = 500  # a scanner invents any number of them
_OTHERS = "(other routes)"


class Counts:
    def __init__(self, examples: Examples) -> None:
        self.data = Shadow(instances=[uuid.uuid4().hex], routes={}, reasons={}, differences={})
        self.lost_a_write = False
        self._hide, self._is_personal = examples.hidden, examples.personal.is_known
        self._names = lru_cache(maxsize=4096)(self._name)

    def _name(self, route: str) -> str:
        method, _, path = route.partition(" ")
        return shown_route(method, self._hide(Request(method, path)).path)

    def _route(self, request: Request) -> ShadowRoute:
        segments = typed_route(request.method, request.path).split("/")
        general = ("*" if "@" in x or "%40" in x or self._is_personal(x) else x for x in segments)
        routes, name = self.data["routes"], self._names("/".join(general))
        name = name if name in routes or len(routes) < _ROUTES else _OTHERS
        return routes.get(name) or routes.setdefault(name, shadow.new_route())

    def raced(self, request: Request, why: str) -> None:
        self.skip(NOT_COMPARABLE, request, why)
        self._route(request)["raced"] += 1

    def not_sent(self, request: Request, why: str) -> None:
        self.skip(shadow.outcome_of_unsent(request), request, why)

    def skip(self, outcome: str, request: Request, why: str, number: int = 1) -> None:
        self._route(request)["counts"][outcome] += number
        self.lost_a_write |= outcome == DROPPED and request.method not in SAFE_METHODS
        if why:
            reasons, reason = self.data["reasons"], f"{shadow.OUTCOMES[outcome]}: {why}"
            reasons[reason] = reasons.get(reason, 0) + number

    def compared(self, seen: ShadowedExchange, step: Step | None) -> None:
        """Count a compared request. With no step, the replica gave no answer to it."""
        if step and step.unchecked and not step.differs:
            self.skip(NOT_COMPARABLE, seen.redacted.request, "its client left before the body")
            return
        route = self._route(seen.redacted.request)
        route["counts"][COMPARED] += 1
        if step:
            outcomes = {each.outcome[0] for each in (step, *step.effects)}
            seen.outcome = next(each for each in reversed(Outcome) if each in outcomes)
            _count(route, seen.outcome, 1)
            shadow.note_latency(route["oracle"], seen.exchange.took)
            shadow.note_latency(route["replica"], step.seconds)

    def differs_after_all(self, seen: ShadowedExchange) -> None:
        _count(self._route(seen.redacted.request), seen.outcome, -1)
        seen.outcome = Outcome.DIFFERING


def _count(route: ShadowRoute, outcome: Outcome, change: int) -> None:
    if outcome in MATCHES:
        route["counts"][MATCHED] += change
        route["matches"][outcome] = route["matches"].get(outcome, 0) + change
