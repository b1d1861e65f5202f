"""`harness status`: list what is migrated and what to take next, or print a proxy's routing."""

from argparse import Namespace
from collections.abc import Iterator, Sequence

from harness.cli.console import say
from harness.cli.session import entries_for
from harness.importers.access_log import Traffic
from harness.jobs import status
from harness.jobs.status import RouteStatus
from harness.model.errors import InputError
from harness.model.http import shown_route
from harness.model.settings import Settings
from harness.report import files, routing
from harness.report.sentences import count, first_of
from harness.secrets.redactor import Redactor
from harness.storage.entries import Entry
from harness.storage.files import display
from harness.transports.endpoint import Endpoint

_PROPOSED, _UNRECORDED, _NAMED = 3, 10, 6
_BUSY = 0.005  # of all requests
_WIDEST = 50  # characters of the first column


def run(arguments: Namespace) -> int:
    entries = entries_for(arguments)
    if arguments.routing:
        print("\n".join(_routing(arguments, entries)))
        return 0
    routes, traffic = status.routes_of(entries), Traffic()
    for path in arguments.traffic or ():
        traffic.add(path)
    shares = {shown_route(*k.split(" ")): n / traffic.total for k, n in traffic.requests.items()}
    report = files.read(arguments.report) if (arguments.report / "report.json").exists() else None
    routes.sort(key=lambda x: (not x.is_migrated, -shares.get(x.name, 0), x.name.split()[::-1]))
    say(*_table(routes, status.last_results(report) if report else {}, shares), "")
    moved = [route for route in routes if route.is_migrated]
    served = sum(shares.get(route.name, 0) for route in moved)
    progress = f"Migrated: {len(moved):,} of {count(len(routes), 'route')}"
    say(
        progress + (f", with {served:.0%} of {count(traffic.total, 'request')}." if shares else ".")
    )
    if all(entry.settings.migrated is None for entry in entries):
        say("With no `migrated` in the settings, all are. Set `migrated = []` to start with none.")
    if report:
        say(f"The results are those of {report['time']}, in {display(arguments.report)}.")
    if traffic.unread:
        say(f"Skipped {count(traffic.unread, 'line')} of the log with no request.")
    say(*_unrecorded(traffic, routes, entries[0].settings))
    if proposed := status.proposals(routes, shares)[:_PROPOSED]:
        say("Move next:", *(f"  {route.name}: {_why(route)}" for route in proposed))
    return 0


def _table(
    routes: Sequence[RouteStatus], results: dict[str, str], shares: dict[str, float]
) -> Iterator[str]:
    width = min(max((len(route.name) for route in routes), default=0), _WIDEST)

    def line(name: str, side: str, result: str, share: str, evidence: str) -> str:
        return f"{name:{width}}  {side:8}  {result:15}  {f'{share:>7}  ' * bool(shares)}{evidence}"

    yield line("Route", "Migrated", "Last result", "Traffic", "Evidence")
    for route in routes:
        evidence = (
            f"{count(route.exchanges, 'exchange')} in {count(len(route.cassettes), 'cassette')}"
        )
        evidence += f" ({', '.join(map(str, sorted(route.statuses)))})"
        side, share = "yes" if route.is_migrated else "no", f"{shares.get(route.name, 0):.1%}"
        yield line(route.name, side, results.get(route.name, "not run"), share, evidence)
        uses = (("needs", route.needs), ("writes", route.tables), ("calls", route.calls))
        if said := [f"{verb} {first_of(sorted(names), _NAMED)}" for verb, names in uses if names]:
            yield f"    {'; '.join(said)}"


def _unrecorded(traffic: Traffic, routes: Sequence[RouteStatus], settings: Settings) -> list[str]:
    recorded, lines, redactor = {route.name for route in routes}, list[str](), Redactor(settings)
    for name, requests in traffic.requests.most_common():
        example, share = traffic.examples.get(name), requests / traffic.total
        if share < _BUSY or len(lines) == _UNRECORDED:
            break
        if example and shown_route(example.method, example.path) not in recorded:
            redactor.learn_from(example)
            shown = shown_route(example.method, redactor.hide(example).path)
            is_moved = settings.migrated is not None and settings.is_migrated(example)
            line = f"  {share:6.1%}  {shown}{' (and it is migrated)' * is_moved}"
            lines += [] if settings.skips(example) else [line]
    return ["Busy routes that nobody has recorded:", *lines] if lines else []


def _why(route: RouteStatus) -> str:
    reasons = [
        "it hands out tokens or sessions, which both sides must share"
    ] * route.issues_secrets
    reasons += [f"it writes to {first_of(sorted(route.tables), _NAMED)}"] * bool(route.tables)
    reasons += [f"it calls {first_of(sorted(route.calls), _NAMED)}"] * bool(route.calls)
    text = "; ".join(reasons) or "the cassettes show no table or call that it needs"
    return text + ("; record a refusal of it first" if max(route.statuses) < 400 else "")


def _routing(arguments: Namespace, entries: Sequence[Entry]) -> Iterator[str]:
    settings = entries[0].settings
    if len({entry.settings.migrated for entry in entries}) > 1:
        raise InputError("these cassettes differ in `migrated`. Give one service's folder.")
    if settings.migrated is None:
        raise InputError("the settings have no `migrated`. List the new service's routes there.")
    old_url = arguments.upstream or settings.fallback.url or "http://127.0.0.1:8000"
    new_url = arguments.replica or settings.url or "http://127.0.0.1:9000"
    old = routing.Backend("old", Endpoint(old_url).origin, settings.fallback)
    new = routing.Backend("new", Endpoint(new_url).origin, settings.replica_side)
    write = routing.nginx if arguments.routing == "nginx" else routing.caddy
    return write(settings.migrated, old, new, arguments.port)
