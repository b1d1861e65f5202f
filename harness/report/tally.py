"""Adding up results, in any order, into one report."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import cast

from harness.model.results import Allowance, Result, SuiteResult
from harness.report.causes import group
from harness.report.data import FORMAT, Example, Miss, Report, Route, Scenario, Stats, Summary
from harness.report.judgement import Harm
from harness.report.words import count

NOTHING_COMPARED = "Nothing was compared, so nothing is known to match."
_TRAIL = 30  # steps shown before a mismatch
_VIEWS = 100  # causes that keep their two answers; the rest keep their title and place
_SAMPLES = 3
_UNCHECKED = "; some calls or state were not checked"


def _rank(example: Example) -> tuple[object, ...]:
    return (
        not example["view"],
        not example.get("card"),
        example["tainted"],
        example["step"],
        example["steps"],
        example["cassette"],
    )


class Tally:
    def __init__(self) -> None:
        self.scenarios: list[Scenario] = []
        self.suites: list[SuiteResult] = []
        self.examples: dict[str, Example] = {}
        self._allowances: dict[str, Allowance] = {}
        self._replicas: set[str] = set()
        self._statuses: dict[str, Counter[str]] = {}
        self._routes: Counter[str] = Counter()
        self._latency: Counter[int] = Counter()
        self._checked: Counter[str] = Counter()
        self._unchecked: Counter[str] = Counter()  # scenarios, by the table that they lack
        self._by_route: dict[str, Counter[str]] = {}
        self._stale: list[str] = []
        self._slowest = 0
        self._timeout = 0.0

    def add(self, result: Result) -> None:
        misses = []
        for mismatch in result["mismatches"]:
            step, tainted = mismatch["step"], mismatch["tainted"]
            keys = [difference["key"] for difference in mismatch["differences"]]
            counts = [difference.get("count", 1) for difference in mismatch["differences"]]
            misses.append(
                Miss(
                    step=step, digest=mismatch["digest"], keys=keys, counts=counts, tainted=tainted
                )
            )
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
                        harm=difference.get("harm", Harm.DATA),
                        hint=difference.get("hint", ""),
                        root=difference.get("root", ""),
                        card=difference.get("card"),
                    )
                    self._offer(difference["key"], example)
        self.scenarios.append(
            Scenario(
                name=result["name"],
                passed=not (misses or result["error"]),
                recorded=result["recorded"],
                exchanges=result["exchanges"],
                mismatches=misses,
                error=result["error"],
            )
        )
        self._replicas.add(result["replica"])
        self._allow(result["allowances"])
        self._checked.update(result.get("checked", {}))
        self._unchecked.update(result.get("unchecked", []))
        self._timeout = max(self._timeout, result["timeout"])
        self._stale += [f"{result['name']}, step {step}" for step, _ in result.get("stale", [])]
        failed, recorded = {miss["step"] for miss in misses}, result.get("recorded_micros", [])
        for step, (route, status, micros) in enumerate(result["answers"], 1):
            sums = self._by_route.get(route) or self._by_route.setdefault(route, Counter())
            sums["exchanges"] += 1
            sums["micros"] += micros
            if step in failed:
                sums["failed"] += 1
            if recorded and recorded[step - 1]:
                sums.update(timed=1, recorded_micros=recorded[step - 1])
            self._statuses.setdefault(result["provenance"], Counter())[str(status)] += 1
            self._routes[route] += 1
            unit = 10 ** max(len(str(micros)) - 2, 0)
            self._latency[math.ceil(micros / unit) * unit] += 1
            self._slowest = max(self._slowest, micros)

    def absorb(self, report: Report) -> None:
        """Add the results behind another report."""
        stats = report["stats"]
        self.scenarios += report["scenarios"]
        self.suites += report["suites"]
        for key, example in report["examples"].items():
            self._offer(key, example)
        self._replicas.update(report["replicas"])
        self._allow(report["allowances"])
        self._checked.update(report.get("checked", {}))
        self._unchecked.update(report.get("unchecked", {}))
        for source, statuses in stats["statuses"].items():
            self._statuses.setdefault(source, Counter()).update(statuses)
        self._routes.update(stats["routes"])
        self._stale += report.get("stale", [])
        for route, sums in stats.get("by_route", {}).items():
            self._by_route.setdefault(route, Counter()).update(cast(dict[str, int], sums))
        self._latency.update({int(micros): n for micros, n in stats["latency"].items()})
        self._slowest = max(self._slowest, stats["slowest"])
        self._timeout = max(self._timeout, stats["timeout"])

    def _offer(self, key: str, example: Example) -> None:
        if key not in self.examples or _rank(example) < _rank(self.examples[key]):
            self.examples[key] = example

    def _allow(self, allowances: Mapping[str, Allowance]) -> None:
        for label, new in allowances.items():
            total = self._allowances.setdefault(
                label, Allowance(matched=0, let_through=0, reason=new["reason"], samples=[])
            )
            total["matched"] += new["matched"]
            total["let_through"] += new["let_through"]
            total["samples"] = [*dict.fromkeys(total["samples"] + new["samples"])][:_SAMPLES]

    def report(self, kind: str = "gate", problems: Sequence[str] = ()) -> Report:
        """`problems` are reasons, other than the results, why the run cannot pass."""
        scenarios = sorted(self.scenarios, key=lambda scenario: scenario["name"])
        causes, consequences = group(scenarios, self.examples)
        examples = dict(self.examples)
        shown = {cause["keys"][0] for cause in (causes + consequences)[:_VIEWS]}
        for key in examples.keys() - shown:
            examples[key] = {**examples[key], "view": None, "card": None, "trail": []}
        exchanges = sum(scenario["exchanges"] for scenario in scenarios)
        summary = Summary(
            scenarios=len(scenarios),
            failed=sum(not scenario["passed"] for scenario in scenarios),
            exchanges=exchanges,
            causes=len(causes),
            matched=exchanges
            - sum(len({miss["step"] for miss in s["mismatches"]}) for s in scenarios),
            errors=sum(bool(scenario["error"]) for scenario in scenarios),
        )
        broken = sum(bool(suite["findings"]) for suite in self.suites)
        if not exchanges and not problems and not summary["errors"]:
            problems = [NOTHING_COMPARED]
        return Report(
            format=FORMAT,
            kind=kind,
            fields=True,
            passed=not (summary["failed"] or problems or broken),
            verdict=_verdict(summary, broken, bool(problems)) + _UNCHECKED * bool(self._unchecked),
            problems=list(problems),
            notes=[
                f"Not checked: [{table}], in {count(n, 'scenario')}"
                + (" that `diff` read." if kind == "diff" else " recorded without it.")
                for table, n in sorted(self._unchecked.items())
            ],
            stale=sorted(self._stale),
            checked=dict(sorted(self._checked.items())),
            unchecked=dict(self._unchecked),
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
            stats=Stats(
                statuses={
                    name: dict(n.most_common()) for name, n in sorted(self._statuses.items())
                },
                routes=dict(self._routes.most_common()),
                latency={str(micros): n for micros, n in sorted(self._latency.items())},
                by_route={
                    route: cast(Route, {key: sums[key] for key in Route.__annotations__})
                    for route, sums in sorted(
                        self._by_route.items(), key=lambda r: (-r[1]["failed"], r[0])
                    )
                },
                slowest=self._slowest,
                timeout=self._timeout,
            ),
            suites=sorted(self.suites, key=lambda suite: suite["name"]),
        )


def _verdict(summary: Summary, broken_suites: int, problems: bool) -> str:
    parts = []
    if differing := summary["exchanges"] - summary["matched"]:
        verb = "differs" if differing == 1 else "differ"
        parts.append(
            f"{count(differing, 'exchange')} {verb}, from {count(summary['causes'], 'cause')}"
        )
    if summary["errors"]:
        parts.append(f"{count(summary['errors'], 'scenario')} could not be run")
    if broken_suites:
        parts.append(f"{count(broken_suites, 'adversarial suite')} failed")
    if parts:
        return "; ".join(parts)
    return "the run proves nothing yet" if problems else "every exchange matches"
