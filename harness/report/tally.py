"""Add up results, in any order, into one report."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import cast

from harness.model import account
from harness.model.account import ANSWER, MATCHES, Entry, Outcome
from harness.model.results import Allowance, Presence, Result, SuiteResult
from harness.report import data, migration, speed, totals
from harness.report.causes import group
from harness.report.data import Example, NotRun, Report, Route, Scenario, Stats, Summary
from harness.report.sentences import count
from harness.report.severity import Severity

NOTHING_COMPARED = "Nothing was compared, so nothing is known to match."
_TRAIL = 30  # steps shown before a mismatch
_VIEWS = 100  # causes that keep their two answers; the rest keep their title and place
_SAMPLES = 3
_SUMS = tuple(Route.__annotations__)
_COLUMNS = dict.fromkeys(map(str, MATCHES), "matched")  # of a route
_COLUMNS |= {Outcome.DIFFERING: "failed", Outcome.NOT_CHECKED: "not_checked"}
_COLUMNS[Outcome.BY_FALLBACK] = "by_fallback"


def rounded_up(micros: int) -> int:
    """Round a latency up to two digits, for a histogram."""
    unit: int = 10 ** max(len(str(micros)) - 2, 0)
    return math.ceil(micros / unit) * unit


def _rank(example: Example) -> tuple[object, ...]:
    flaws = not example["view"], not example.get("card"), example["tainted"]
    return *flaws, example["step"], example["steps"], example["cassette"]


class Tally:
    def __init__(self, results: Iterable[Result] = ()) -> None:
        self.scenarios: list[Scenario] = []
        self.suites: list[SuiteResult] = []
        self.examples: dict[str, Example] = {}
        self._allowances: dict[str, Allowance] = {}
        self._replicas: set[str] = set()
        self._statuses: dict[str, Counter[str]] = defaultdict(Counter)
        self._routes: Counter[str] = Counter()
        self._latency: Counter[int] = Counter()
        self._not_run: list[NotRun] = []
        self._by_route: dict[str, Counter[str]] = defaultdict(Counter)
        self._stale: list[str] = []
        self._accepted: dict[str, Presence] = {}
        self.migrated: set[str] | None = None  # the patterns of that setting
        self._slowest = 0
        self._timeout = 0.0
        for result in results:
            self.add(result)

    def add(self, result: Result) -> None:
        for mismatch in result["mismatches"]:
            step, tainted = mismatch["step"], mismatch["tainted"]
            for difference in mismatch["differences"]:
                if "view" in mismatch or difference["key"] not in self.examples:
                    example = Example(
                        title=difference["title"],
                        kind=difference["kind"],
                        cassette=result["name"],
                        about=result["about"],
                        source=result["source"],
                        step=step,
                        steps=result["recorded"],
                        row=mismatch["row"],
                        after=mismatch["after"],
                        tainted=tainted,
                        rerun=result["rerun"],
                        trail=result["trail"][max(step - 1 - _TRAIL, 0) : step - 1],
                        view=mismatch.get("view"),
                        values=[difference.get("oracle", ""), difference.get("replica", "")],
                        harm=difference.get("harm", Severity.DATA),
                        hint=difference.get("hint", ""),
                        root=difference.get("root", ""),
                        card=difference.get("card"),
                        path=difference.get("path", ""),
                        gist=mismatch.get("gist", ""),
                    )
                    self._offer(difference["key"], example)
        entries = totals.account_of(result, [route for route, _, _ in result["answers"]])
        self._count_by_route(entries)
        self.scenarios.append(
            Scenario(
                name=result["name"],
                passed=not (account.fails(entries) or result["error"] or result.get("slow")),
                recorded=result["recorded"],
                exchanges=result["exchanges"],
                mismatches=list(map(data.miss_of, result["mismatches"])),
                error=result["error"] and result["error"] | {"rerun": result["rerun"]},
                account=entries,
            )
        )
        if "slow" in result:
            self.scenarios[-1] |= {"slow": result["slow"], "untimed": result.get("untimed", [])}
        self._replicas.add(result["replica"])
        if "migrated" in result:
            self.note_migrated(result["migrated"])
        self._allow(result["allowances"])
        self._add_presence(result.get("accepted", {}))
        self._timeout = max(self._timeout, result["timeout"])
        self._stale += [f"{result['name']}, step {step}" for step, _ in result.get("stale", [])]
        recorded = result.get("recorded_micros", [])
        for step, (route, status, micros) in enumerate(result["answers"], 1):
            sums = self._by_route[route]
            sums["exchanges"] += 1
            sums["micros"] += micros
            if recorded and recorded[step - 1]:
                sums.update(timed=1, recorded_micros=recorded[step - 1])
            self._statuses[result["provenance"]][str(status)] += 1
            self._routes[route] += 1
            self._latency[rounded_up(micros)] += 1
            self._slowest = max(self._slowest, micros)

    def note_migrated(self, patterns: Iterable[str]) -> None:
        self.migrated = (self.migrated or set()).union(patterns)

    def add_not_run(self, name: str, entries: list[Entry]) -> None:
        self._not_run.append(NotRun(name=name, account=entries))
        self._count_by_route(entries)

    def _count_by_route(self, entries: list[Entry]) -> None:
        for route, outcome in account.outcomes_by_step(entries).values():
            self._by_route[route][_COLUMNS[outcome]] += 1

    def absorb(self, report: Report) -> None:
        """Add the results behind another report."""
        stats = report["stats"]
        self.scenarios += [{**s, "account": totals.account_of(s)} for s in report["scenarios"]]
        self._not_run += report.get("not_run", [])
        self.suites += report["suites"]
        if "migration" in report:
            self.note_migrated(report["migration"]["patterns"])
        for key, example in report["examples"].items():
            self._offer(key, example)
        self._replicas.update(report["replicas"])
        self._allow(report["allowances"])
        self._add_presence(report.get("accepted", {}))
        for source, statuses in stats["statuses"].items():
            self._statuses[source].update(statuses)
        self._routes.update(stats["routes"])
        self._stale += report.get("stale", [])
        for route, sums in stats.get("by_route", {}).items():
            as_released = {"matched": sums["exchanges"] - sums["failed"]}
            self._by_route[route].update(as_released | cast(dict[str, int], sums))
        self._latency.update({int(micros): n for micros, n in stats["latency"].items()})
        self._slowest = max(self._slowest, stats["slowest"])
        self._timeout = max(self._timeout, stats["timeout"])

    def _offer(self, key: str, example: Example) -> None:
        if key not in self.examples or _rank(example) < _rank(self.examples[key]):
            self.examples[key] = example

    def _allow(self, allowances: Mapping[str, Allowance]) -> None:
        for label, new in allowances.items():
            blank = Allowance(matched=0, let_through=0, reason=new["reason"], samples=[])
            total = self._allowances.setdefault(label, blank)
            total["matched"] += new["matched"]
            total["let_through"] += new["let_through"]
            total["samples"] = [*dict.fromkeys(total["samples"] + new["samples"])][:_SAMPLES]

    def _add_presence(self, accepted: Mapping[str, Presence]) -> None:
        for change, new in accepted.items():
            total = self._accepted.setdefault(change, Presence(there=0, lacking=[]))
            total["there"] += new["there"]
            total["lacking"] += new["lacking"]

    def report(self, kind: str = "gate", problems: Sequence[str] = ()) -> Report:
        """Build the report. `problems` are reasons, other than the results, why it cannot pass."""
        scenarios = sorted(self.scenarios, key=lambda scenario: scenario["name"])
        causes, consequences = group(scenarios, self.examples)
        examples = dict(self.examples)
        shown = {cause["keys"][0] for cause in (causes + consequences)[:_VIEWS]}
        for key in examples.keys() - shown:
            examples[key] = {**examples[key], "view": None, "card": None, "trail": []}
        accounts = [each["account"] for each in scenarios] + [n["account"] for n in self._not_run]
        entries = [entry for each in accounts for entry in each]
        summary, sums = _summary(scenarios, accounts, len(causes)), totals.totals_of(entries)
        broken = Counter(suite.get("is_race", False) for suite in self.suites if suite["findings"])
        slow, stats = speed.too_slow(scenarios), self._stats()
        others = {"adversarial suite": broken[False], "saved race": broken[True]}
        failed = [f"{count(n, what)} failed" for what, n in others.items() if n]
        failed += [f"{count(len(slow), 'route')} too slow"] * bool(slow)
        moved = None if self.migrated is None else migration.migration_of(self.migrated, entries)
        compared = summary["matched"] + summary["differing"] if moved else summary["exchanges"]
        only_races = not accounts and any(suite.get("is_race") for suite in self.suites)
        if not (compared or only_races) and not problems and not summary["errors"]:
            problems = [NOTHING_COMPARED]
        half_there = totals.half_there_lines(self._accepted)
        problems = list(dict.fromkeys([*problems, *half_there, *slow]))
        passed = not (account.fails(entries) or summary["errors"] or problems or broken)
        report = Report(
            format=data.FORMAT,
            kind=kind,
            fields=True,
            passed=passed,
            verdict=totals.verdict(
                summary, sums, failed, len(half_there), passed=passed, migrated=moved
            ),
            problems=list(problems),
            notes=totals.not_checked_lines(entries)
            + (migration.notes(moved) if moved else [])
            + (speed.notes(scenarios, stats["by_route"]) if kind == "gate" else []),
            stale=sorted(self._stale),
            account=sums,
            accepted=self._accepted,
            not_run=sorted(self._not_run, key=lambda each: each["name"]),
            checked={
                kind: items
                for kind, counts in sums.items()
                if kind != ANSWER
                if (items := sum(counts.get(x, 0) for x in (*MATCHES, Outcome.DIFFERING)))
            },
            unchecked=totals.tables_not_recorded(entries),
            commit="",
            time="",
            replicas=sorted(self._replicas - {""}),
            summary=summary,
            causes=causes,
            consequences=consequences,
            fixed=[],
            examples=examples,
            scenarios=scenarios,
            allowances=dict(sorted(self._allowances.items())),
            stats=stats,
            suites=sorted(self.suites, key=lambda suite: suite["name"]),
        )
        if only_races and passed:
            report["verdict"] = "no saved race shows any more; no cassette was compared"
        return report | {"migration": moved} if moved else report

    def _stats(self) -> Stats:
        routes = sorted(self._by_route.items())
        routes.sort(key=lambda route: (-route[1]["failed"], not route[1]["not_checked"]))
        return Stats(
            statuses={name: dict(n.most_common()) for name, n in sorted(self._statuses.items())},
            routes=dict(self._routes.most_common()),
            latency={str(micros): n for micros, n in sorted(self._latency.items())},
            by_route={name: cast(Route, {k: sums[k] for k in _SUMS}) for name, sums in routes},
            slowest=self._slowest,
            timeout=self._timeout,
        )


def _summary(scenarios: list[Scenario], accounts: list[list[Entry]], causes: int) -> Summary:
    by_step = (account.outcomes_by_step(entries).values() for entries in accounts)
    outcomes = Counter(outcome for steps in by_step for _, outcome in steps)
    by_fallback = outcomes.pop(Outcome.BY_FALLBACK, 0)
    summary = Summary(
        scenarios=len(scenarios),
        failed=sum(not scenario["passed"] for scenario in scenarios),
        exchanges=sum(scenario["exchanges"] for scenario in scenarios) - by_fallback,
        causes=causes,
        errors=sum(bool(scenario["error"]) for scenario in scenarios),
        recorded=outcomes.total(),
        matched=sum(outcomes[each] for each in MATCHES),
        accepted=outcomes[Outcome.ACCEPTED],
        differing=outcomes[Outcome.DIFFERING],
        not_checked=outcomes[Outcome.NOT_CHECKED],
    )
    return summary | {"by_fallback": by_fallback} if by_fallback else summary
