"""Gather what is known of each recorded route, and propose which to migrate next."""

import json
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field

from harness.model.cassette import VERBS, Exchange
from harness.model.hooks import Hooks
from harness.model.http import SAFE_METHODS, shown_route
from harness.report.data import Report
from harness.search.grammar import Grammar
from harness.search.steps import as_templates
from harness.secrets.placeholders import names_used
from harness.storage.entries import Entry


@dataclass
class RouteStatus:
    name: str
    is_migrated: bool = False
    exchanges: int = 0
    cassettes: set[str] = field(default_factory=set)
    statuses: set[int] = field(default_factory=set)
    needs: set[str] = field(default_factory=set)  # the routes that gave its ids and tokens
    tables: set[str] = field(default_factory=set)  # that it writes
    calls: set[str] = field(default_factory=set)
    issues_secrets: bool = False


def _route(exchange: Exchange) -> str:
    return shown_route(exchange.request.method, exchange.request.path)


def _tables(step: Exchange) -> Iterator[str]:
    for change in step.state:
        with suppress(ValueError, AttributeError):
            tables = json.loads(change.answer.body).items() if change.has_rows else ()
            yield from (name for name, rows in tables if any(map(rows.get, VERBS)))
        if change.about and not change.has_rows and step.request.method not in SAFE_METHODS:
            yield change.about.name


def routes_of(entries: Sequence[Entry]) -> list[RouteStatus]:
    routes: dict[str, RouteStatus] = {}
    for _, cassette, settings in entries:
        givers: dict[object, str] = {}  # by a step's id, or by the name of a secret
        for step in as_templates(Grammar(Hooks()), cassette.exchanges):
            recorded, name = step.exchange, _route(step.exchange)
            route = routes.setdefault(name, RouteStatus(name))
            route.is_migrated |= settings.is_migrated(recorded.request)
            route.exchanges += 1
            route.cassettes.add(cassette.name)
            route.statuses.add(recorded.answer.status)
            used = [*(ref.template for _, ref in step.template.refs), *names_used(recorded.request)]
            route.needs |= {givers[each] for each in used if each in givers} - {name}
            route.tables.update(_tables(recorded))
            route.calls.update(call.about.name for call in recorded.calls if call.about)
            route.issues_secrets |= bool(recorded.issued)
            issued = [x for each in (recorded, *recorded.calls) for x in each.issued]
            givers |= dict.fromkeys([step.template.id, *issued], name)
    return list(routes.values())


def last_results(report: Report) -> dict[str, str]:
    """Return in a word or two how each route did."""
    misses = (miss for scenario in report["scenarios"] for miss in scenario["mismatches"])
    blamed = {route for miss in misses for route in miss.get("blames", ())[:1]}
    found = {}
    for name, route in report["stats"].get("by_route", {}).items():
        words = {
            "differs": route["failed"],
            "breaks old code": name in blamed,
            "matches": route["matched"] and not route["not_checked"],
            "partly checked": route["matched"],
            "old service": route["by_fallback"],
        }
        found[name] = next(filter(words.get, words), "not checked")
    return found


def proposals(routes: Sequence[RouteStatus], shares: dict[str, float]) -> list[RouteStatus]:
    """Rank the other routes that were seen to succeed: the least entangled, then the busiest."""

    def effort(route: RouteStatus) -> tuple[object, ...]:
        writes = route.name.partition(" ")[0] not in SAFE_METHODS
        entangled = route.issues_secrets, writes, len(route.tables) + len(route.calls)
        return *entangled, -shares.get(route.name, 0), -route.exchanges, route.name

    return sorted((x for x in routes if not x.is_migrated and min(x.statuses) < 400), key=effort)
