"""Word the sentences that every form of the report shares."""

import re
from collections.abc import Mapping, Sequence

from harness.model.account import MATCHES, outcomes_by_step
from harness.model.results import Failure
from harness.model.visible import code
from harness.report.data import Cause, Example, Gap, Report, Route, Scenario, Stats

_FEW_RULES = 3


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def listed(items: Sequence[str]) -> str:
    """Join the items as a sentence would: "a, b and c"."""
    return " and ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))


def first_of(items: Sequence[str], most: int, separator: str = ", ") -> str:
    """Join the first items, and count the rest: "a, b and 7 more"."""
    return separator.join(items[:most]) + f" and {len(items) - most} more" * (len(items) > most)


def headline(report: Report) -> str:
    return f"{'PASS' if report['passed'] else 'FAIL'}: {report['verdict']}"


def parity(report: Report) -> str:
    s = report["summary"]
    if "shadow" in report:
        return f"{s['matched']:,} of {count(s['exchanges'], 'compared request')} match"
    effects = " and ".join(count(n, kind) for kind, n in report.get("checked", {}).items())
    scenarios = f"{s['scenarios'] - s['failed']:,} of {count(s['scenarios'], 'scenario')}"
    exchanges = f"{s['matched']:,} of {count(s['recorded'], 'exchange')}"
    text = f"{scenarios} and {exchanges} match" + (f", judged with {effects}" if effects else "")
    old = s.get("by_fallback")
    return text + (f"; the old service answered {old:,} more as recorded" if old else "")


def is_done(route: Route) -> bool:
    """Tell whether every recorded exchange of the route was checked, and matches."""
    return not (route["failed"] or route["not_checked"] or route["by_fallback"])


def matching_steps(scenario: Scenario) -> int:
    outcomes = outcomes_by_step(scenario.get("account", ())).values()
    return sum(outcome in MATCHES for _, outcome in outcomes)


def extent(cause: Cause) -> str:
    text = f"{count(cause['count'], 'exchange')} in {count(cause['scenarios'], 'scenario')}"
    return text + (f", the first divergence in {cause['first']:,}" if cause["first"] else "")


def routes_line(cause: Cause, most: int = 5) -> str:
    routes = cause.get("routes", [])
    more = [f"{len(routes) - most:,} more"] if len(routes) > most else []
    return listed([*map(code, routes[:most]), *more])


def place(example: Example) -> str:
    row = f" (row {example['row']})" if example["row"] else ""
    return f"{example['cassette']}, step {example['step']} of {example['steps']}{row}"


def errors(report: Report) -> list[tuple[Failure, list[str]]]:
    """Return each distinct error, with the cassettes that met it."""
    grouped: dict[str, tuple[Failure, list[str]]] = {}
    for scenario in report["scenarios"]:
        if error := scenario["error"]:
            same = error_key(error, scenario["name"])
            grouped.setdefault(same, (error, []))[1].append(scenario["name"])
    return list(grouped.values())


def error_key(error: Failure, cassette: str) -> str:
    return re.sub(r"\d+", "", error["message"].replace(cassette, ""))


def percentile(histogram: Mapping[str, int], share: float) -> float:
    """Return a percentile of a latency histogram, in milliseconds."""
    left = share * sum(histogram.values())
    for micros in sorted(histogram, key=int):
        if (left := left - histogram[micros]) <= 0:
            return int(micros) / 1000
    return 0.0


def percentiles(stats: Stats) -> Mapping[str, float]:
    """Return the median, the 95th percentile and the maximum of the latency, in milliseconds."""
    most = stats["slowest"] / 1000
    p50, p95 = (min(percentile(stats["latency"], share), most) for share in (0.5, 0.95))
    return {"p50": p50, "p95": p95, "max": most} if stats["latency"] else {}


def suites_line(report: Report) -> str:
    suites, parts = report["suites"], []
    for is_race, what in ((False, "adversarial suite"), (True, "saved race")):
        if own := [suite for suite in suites if suite.get("is_race", False) == is_race]:
            parts.append(
                f"{sum(not suite['findings'] for suite in own)} of {count(len(own), what)}"
            )
    requests = count(sum(suite["requests"] for suite in suites), "request")
    return f"{' and '.join(parts)} pass ({requests}, with no oracle: not evidence)"


def accept_command(report: Report, cause: Cause) -> str:
    return f"{report['accept']} --cause {cause['id']} --reason ''"


def rule_lines(report: Report, *, in_full: bool) -> list[str]:
    """Say what the rules let through: for each one if they are few, or else in all."""
    used = {k: v["let_through"] for k, v in report["allowances"].items() if v["let_through"]}
    if in_full or len(used) <= _FEW_RULES:
        return [f"Let through by {label}: {count(n, 'value')}" for label, n in used.items()]
    return [f"Let through by {len(used):,} rules: {sum(used.values()):,} values; -v lists them"]


def idle_rules(report: Report) -> list[str]:
    return [label for label, allowance in report["allowances"].items() if not allowance["matched"]]


def idle_acceptances(report: Report) -> list[str]:
    return [label for label in idle_rules(report) if label.startswith("accept.")]


def stale_line(report: Report) -> str:
    """Name the acceptances that nothing needs any more, or return ""."""
    stale = [*(idle_acceptances(report) if "accept" in report else ()), *report.get("stale", [])]
    listed = first_of(stale, 10, "; ")
    remedy = f" Remove them with: {report['accept']} --prune" if "accept" in report else ""
    return f"Stale acceptances, which nothing needs: {listed}.{remedy}" if stale else ""


def milliseconds(micros: int, exchanges: int) -> str:
    """Format the mean time of some exchanges."""
    return f"{micros / exchanges / 1000:,.1f}" if exchanges else "–"


def gap_line(gap: Gap) -> str:
    return f"Unguarded: {gap['place']} of {gap['where']} passes with {gap['how']}, by {gap['by']}."


def unseen_line(unseen: list[str]) -> str:
    operations = count(len(unseen), "operation")
    return f"No cassette shows {operations} of the OpenAPI document, or not whole"
