"""Comparing a run with the report of the target branch."""

from collections.abc import Iterable, Mapping
from itertools import repeat

from harness.model.account import is_left_open
from harness.model.results import Mismatch
from harness.report.data import Miss, Report

# By cassette, and then by exchange: each difference's key, and how often it stood in the answer.
Known = Mapping[str, Mapping[str, Mapping[str, int]]]
_NOT_BODY = ("status", "header", "call", "state")
_ANY_IN_BODY, _UNCOUNTED = "*", 10**9


def known_failures(baseline: Report) -> Known:
    whole_bodies = _whole_bodies(baseline)
    known: dict[str, dict[str, dict[str, int]]] = {}
    for scenario in baseline["scenarios"]:
        for miss in scenario["mismatches"]:
            counts = dict(zip(miss["keys"], miss.get("counts") or repeat(_UNCOUNTED), strict=False))
            if (scenario["name"], miss["step"], miss["digest"]) in whole_bodies:
                counts[_ANY_IN_BODY] = _UNCOUNTED
            known.setdefault(scenario["name"], {})[f"{miss['step']} {miss['digest']}"] = counts
    return known


def _is_known(
    known: Known, cassette: str, miss: Miss | Mismatch, key: str, kind: str, count: int
) -> bool:
    counts = known.get(cassette, {}).get(f"{miss['step']} {miss['digest']}", {})
    return count <= counts.get(key, 0 if kind in _NOT_BODY else counts.get(_ANY_IN_BODY, 0))


def all_known(known: Known, cassette: str, mismatches: Iterable[Mismatch]) -> bool:
    """Whether these very exchanges had these very differences in the baseline, and as often."""
    return all(
        _is_known(known, cassette, miss, each["key"], each["kind"], each.get("count", 1))
        for miss in mismatches
        for each in miss["differences"]
    )


def _whole_bodies(baseline: Report) -> dict[tuple[str, int, str], str]:
    """A report from before `fields` has one key for all that differs in a body that is no JSON."""
    return {
        (scenario["name"], miss["step"], miss["digest"]): key
        for scenario in ([] if baseline.get("fields") else baseline["scenarios"])
        for miss in scenario["mismatches"]
        for key in miss["keys"]
        if baseline["examples"][key]["kind"] == "body"
    }


def label(report: Report, baseline: Report) -> None:
    whole_bodies, before, now = (
        _whole_bodies(baseline),
        set(baseline["examples"]),
        set(report["examples"]),
    )
    for scenario in report["scenarios"] if whole_bodies else ():
        for miss in scenario["mismatches"]:
            in_body = [k for k in miss["keys"] if report["examples"][k]["kind"] not in _NOT_BODY]
            if in_body and (
                key := whole_bodies.get((scenario["name"], miss["step"], miss["digest"]))
            ):
                before.update(in_body)
                now.add(key)
    for cause in report["causes"] + report["consequences"]:
        old = before.issuperset(cause["keys"])
        cause["label"] = "still there" if old else "new"
    # A cause is fixed only if every scenario that showed it has run again, unchanged in length.
    whole = {s["name"]: s["exchanges"] for s in report["scenarios"] if not s["error"]}
    unchecked = {
        key
        for scenario in baseline["scenarios"]
        for miss in scenario["mismatches"]
        if whole.get(scenario["name"], 0) < miss["step"]
        for key in miss["keys"]
    }
    report["fixed"] = [
        cause["title"]
        for cause in baseline["causes"]
        if not any(key in now or key in unchecked for key in cause["keys"])
    ]


def tolerate(report: Report, known: Known) -> None:
    """For a rewrite in progress: pass if nothing fails that did not fail before."""
    if not report["summary"]["failed"]:
        return
    worse = [
        scenario["name"]
        for scenario in report["scenarios"]
        if scenario["error"]
        or any(map(is_left_open, scenario["account"]))
        or not all(
            _is_known(known, scenario["name"], miss, key, report["examples"][key]["kind"], count)
            for miss in scenario["mismatches"]
            for key, count in zip(miss["keys"], miss.get("counts") or repeat(1), strict=False)
        )
    ]
    if worse:
        report["notes"].append(f"Worse than the baseline, or not in it: {', '.join(worse[:10])}")
    elif not report["problems"] and not any(suite["findings"] for suite in report["suites"]):
        report["passed"] = True
        report["verdict"] = f"no regression, though {report['verdict']}, as in the baseline"
