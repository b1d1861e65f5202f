"""Comparing a run with the report of the target branch."""

from collections.abc import Iterable, Mapping

from harness.model.results import Mismatch
from harness.report.data import Miss, Report

Known = Mapping[str, list[str]]
_NOT_BODY = ("status", "header", "call", "state")


def known_failures(baseline: Report) -> dict[str, list[str]]:
    return {
        s["name"]: _identities(s["mismatches"]) for s in baseline["scenarios"] if s["mismatches"]
    }


def _identities(misses: Iterable[Miss | Mismatch]) -> list[str]:
    return [f"{miss['step']} {miss['digest']}" for miss in misses]


def all_known(known: Known, cassette: str, misses: Iterable[Miss | Mismatch]) -> bool:
    """Whether these very exchanges failed in the baseline too."""
    return set(_identities(misses)) <= set(known.get(cassette, ()))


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
        if scenario["error"] or not all_known(known, scenario["name"], scenario["mismatches"])
    ]
    if worse:
        report["notes"].append(f"Worse than the baseline, or not in it: {', '.join(worse[:10])}")
    elif not report["problems"] and not any(suite["findings"] for suite in report["suites"]):
        report["passed"] = True
        report["verdict"] = f"no regression, though {report['verdict']}, as in the baseline"
