"""Report on `harness shadow`: counts by route, and how much they prove."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from harness.model.account import Outcome
from harness.model.http import SAFE_METHODS, Request
from harness.report.data import Report, Shadow, ShadowRoute
from harness.report.sentences import count, first_of, percentile
from harness.report.tally import NOTHING_COMPARED, Tally, rounded_up

COMPARED, MATCHED, DROPPED = "compared", "matched", "dropped"
NOT_COMPARABLE, SAMPLED_OUT, NOT_MIRRORED = "not_comparable", "sampled_out", "not_mirrored"
_ORDER = (COMPARED, MATCHED, DROPPED, NOT_COMPARABLE, SAMPLED_OUT, NOT_MIRRORED)
OUTCOMES = {outcome: outcome.replace("_", " ") for outcome in _ORDER}
ALL = "all routes"
REQUEST = "request"  # the one kind of item in a shadow's account
_NAMED = 10  # routes
_DOUBT, _Z = 0.05, 1.645  # one-sided, at 95%
_EXACT = 100  # differences up to which the bound is Clopper and Pearson's; beyond, Wilson's


def new_route() -> ShadowRoute:
    counts = dict.fromkeys(OUTCOMES, 0)
    return ShadowRoute(counts=counts, matches={}, raced=0, oracle={}, replica={})


def outcome_of_unsent(request: Request) -> str:
    """Classify a request that the replica never got. Only a write sets their data apart."""
    return NOT_COMPARABLE if request.method in SAFE_METHODS else DROPPED


def is_mostly_not_compared(route: ShadowRoute) -> bool:
    """Tell whether most went uncompared, apart from what was left out or matched a moment later."""
    counts = route["counts"]
    return counts[DROPPED] + counts[NOT_COMPARABLE] - route.get("raced", 0) > counts[COMPARED]


def note_latency(histogram: dict[str, int], seconds: float) -> None:
    key = str(rounded_up(max(int(seconds * 1e6), 1)))
    histogram[key] = histogram.get(key, 0) + 1


def highest_rate(differences: int, compared: int) -> float:
    """Return the upper bound, at 95% confidence, of the true rate of difference."""
    k, n = differences, compared
    if k >= n:
        return 1.0
    if k > _EXACT:
        return (k + _Z**2 / 2 + _Z * math.sqrt(k * (n - k) / n + _Z**2 / 4)) / (n + _Z**2)
    ways = [math.lgamma(n + 1) - math.lgamma(i + 1) - math.lgamma(n - i + 1) for i in range(k + 1)]
    low, high = k / n, 1.0
    while high - low > high / 10_000:
        rate = (low + high) / 2
        logs = (w + i * math.log(rate) + (n - i) * math.log1p(-rate) for i, w in enumerate(ways))
        low, high = (rate, high) if sum(map(math.exp, logs)) > _DOUBT else (low, rate)
    return high


def _sum(tables: Iterable[dict[str, int]]) -> dict[str, int]:
    total: Counter[str] = Counter()
    for table in tables:
        total.update(table)
    return dict(total)


def _joined(routes: Sequence[ShadowRoute]) -> ShadowRoute:
    return ShadowRoute(
        counts=_sum([new_route()["counts"], *(route["counts"] for route in routes)]),
        matches=_sum(route.get("matches", {}) for route in routes),
        raced=sum(route.get("raced", 0) for route in routes),
        oracle=_sum(route["oracle"] for route in routes),
        replica=_sum(route["replica"] for route in routes),
    )


def totals(data: Shadow) -> dict[str, int]:
    return _sum([new_route()["counts"], *(route["counts"] for route in data["routes"].values())])


def merged(parts: Sequence[Shadow]) -> Shadow:
    names = {name for part in parts for name in part["routes"]}
    return Shadow(
        instances=[each for part in parts for each in part["instances"]],
        routes={n: _joined([p["routes"][n] for p in parts if n in p["routes"]]) for n in names},
        reasons=_sum(part["reasons"] for part in parts),
        differences=_sum(part["differences"] for part in parts),
    )


def account_of(data: Shadow) -> dict[str, int]:
    """Count every request that came, by its outcome."""
    whole = _joined(list(data["routes"].values()))
    counts, matches = whole["counts"], whole["matches"]
    by_rule, accepted = (matches.get(each, 0) for each in (Outcome.BY_RULE, Outcome.ACCEPTED))
    return {
        Outcome.MATCHED: counts[MATCHED] - by_rule - accepted,
        Outcome.BY_RULE: by_rule,
        Outcome.ACCEPTED: accepted,
        Outcome.NOT_CHECKED: sum(counts.values()) - counts[COMPARED] - counts[MATCHED],
        Outcome.DIFFERING: counts[COMPARED] - counts[MATCHED],
    }


def report(examples: Tally, data: Shadow, problems: Sequence[str]) -> Report:
    """Build a shadow's report from the saved `examples` and the counts in `data`."""
    account, made = account_of(data), examples.report("shadow")
    differing, not_checked = account[Outcome.DIFFERING], account[Outcome.NOT_CHECKED]
    compared = sum(account.values()) - not_checked
    for cause in (*made["causes"], *made["consequences"]):
        live = (data["differences"].get(key, 0) for key in cause["keys"])
        cause["count"], cause["first"] = max(cause["count"], *live), 0
    made["shadow"], made["account"], made["checked"] = data, {REQUEST: account}, {}
    made["stats"]["by_route"] = {}
    made["problems"] = list(dict.fromkeys([*problems, *[NOTHING_COMPARED] * (not compared)]))
    summary = made["summary"]
    summary["recorded"], summary["exchanges"] = compared + not_checked, compared
    summary["matched"], summary["accepted"] = compared - differing, account[Outcome.ACCEPTED]
    summary["differing"], summary["not_checked"] = differing, not_checked
    unproven = sorted(name for name, each in data["routes"].items() if is_mostly_not_compared(each))
    made["passed"] = not (differing or unproven or made["problems"])
    made["notes"] = [f"{n:,} {reason}." for reason, n in sorted(data["reasons"].items())]
    if unproven:
        made["notes"].append(
            f"Mostly not compared: {first_of(unproven, _NAMED)}. "
            "Mirror the writes that they need, or leave them out with the `never` setting."
        )
    made["verdict"] = _verdict(made, len(unproven))
    return made


def _verdict(made: Report, unproven: int) -> str:
    summary, parts = made["summary"], []
    if summary["differing"]:
        causes = f", from {count(len(made['causes']), 'cause')}" * bool(made["causes"])
        parts.append(f"{count(summary['differing'], 'live request')} differed{causes}")
    elif made["problems"]:
        return "the run proves nothing yet"
    if unproven:
        parts.append(f"{count(unproven, 'route')} mostly not compared")
    if parts:
        return "; ".join(parts)
    rate, left_out = percent(0, summary["exchanges"]), summary["not_checked"]
    verdict = f"no difference, so at most {rate} would differ (95%)"
    return verdict + f"; {count(left_out, 'request')} not compared" * bool(left_out)


def percent(differences: int, compared: int) -> str:
    """Format the highest rate as a percentage, rounded up."""
    if not compared:
        return "–"
    rate = 100 * highest_rate(differences, compared)
    decimals = max(1 - math.floor(math.log10(rate)), 0)
    return f"{math.ceil(rate * 10**decimals) / 10**decimals:.{decimals}f}%"


@dataclass(frozen=True)
class Line:
    route: str
    differs: bool
    is_proven: bool  # most of it was compared
    cells: list[str]


_LATENCIES = ("oracle, ms (p50/p95)", "replica, ms (p50/p95)")
HEADINGS = (*OUTCOMES.values(), "may differ, at most", *_LATENCIES)


def lines(data: Shadow) -> list[Line]:
    """Return the table's lines: the total, the routes that differ, then the least known."""

    def line(name: str, route: ShadowRoute) -> Line:
        counts = route["counts"]
        differing = counts[COMPARED] - counts[MATCHED]
        latencies = (
            " / ".join(f"{percentile(side, share):,.1f}" for share in (0.5, 0.95)) if side else "–"
            for side in (route["oracle"], route["replica"])
        )
        cells = [f"{counts[outcome]:,}" for outcome in OUTCOMES]
        cells += [percent(differing, counts[COMPARED]), *latencies]
        is_proven = bool(counts[COMPARED]) and not is_mostly_not_compared(route)
        return Line(name, bool(differing), is_proven, cells)

    def urgency(name: str) -> tuple[int, int, str]:
        counts = data["routes"][name]["counts"]
        return counts[MATCHED] - counts[COMPARED], counts[COMPARED], name

    by_route = (line(name, data["routes"][name]) for name in sorted(data["routes"], key=urgency))
    return [line(ALL, _joined(list(data["routes"].values()))), *by_route]


def table(data: Shadow, most: int) -> list[str]:
    """Render the table of routes as plain text."""
    rows = [(*HEADINGS, "route"), *((*each.cells, each.route) for each in lines(data)[: most + 1])]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return ["  ".join([*map(str.rjust, row[:-1], widths), row[-1]]) for row in rows]


def progress(data: Shadow) -> str:
    total = totals(data)
    counts = [f"{total[COMPARED]:,} compared", f"{total[COMPARED] - total[MATCHED]:,} differed"]
    return ", ".join(counts + [f"{total[k]:,} {OUTCOMES[k]}" for k in [*OUTCOMES][2:] if total[k]])


def exit_status(made: Report) -> int:
    if made["passed"]:
        return 0
    return 1 if made["summary"]["differing"] and not made["problems"] else 2
