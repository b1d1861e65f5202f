"""Compare a run with a baseline: the report of the target branch."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from itertools import repeat
from typing import TypedDict

from harness.model.account import is_left_open
from harness.model.results import Mismatch
from harness.report import fingerprints
from harness.report.data import Miss, Report, miss_of


class Extent(TypedDict):
    """Says how much there is of one difference in one exchange."""

    count: int
    values: dict[str, int] | None  # None in a baseline that an earlier release wrote


Extents = Mapping[str, Extent]  # by the exchange and the difference's key
Known = Mapping[str, Extents]  # by cassette
NEW, MORE = "a new difference", "more of a known difference"
OTHER_VALUE = "another wrong value, or more of them"
_EFFECTS = ("call ", "state ")
_NOT_BODY = ("status ", "header ", *_EFFECTS)
_ANY_IN_BODY, _UNCOUNTED = "*", 10**9


def _place(miss: Miss, key: str) -> str:
    """Return a difference's key in a baseline. Calls have no digest: an extra one's is random."""
    return f"{miss['step']} {'' if key.startswith(_EFFECTS) else miss['digest']} {key}"


def _extents(misses: Iterable[Miss]) -> dict[str, Extent]:
    found: dict[str, Extent] = {}
    for miss in misses:
        counts = miss.get("counts") or repeat(_UNCOUNTED)
        values = miss.get("values") or repeat(None)
        for key, count, own in zip(miss["keys"], counts, values, strict=False):
            extent = found.setdefault(_place(miss, key), Extent(count=0, values={}))
            extent["count"] += count
            so_far = extent["values"]
            extent["values"] = None if own is None else dict(Counter(so_far) + Counter(own))
    return found


def known_failures(baseline: Report) -> Known:
    whole_bodies, known = _whole_bodies(baseline), {}
    for scenario in baseline["scenarios"]:
        extents = known[scenario["name"]] = _extents(scenario["mismatches"])
        for miss in scenario["mismatches"]:
            if (scenario["name"], miss["step"], miss["digest"]) in whole_bodies:
                extents[_place(miss, _ANY_IN_BODY)] = Extent(count=_UNCOUNTED, values=None)
    return known


def _comparable(values: Mapping[str, int] | None, *, exact: bool) -> Counter[str]:
    counts: Counter[str] = Counter()
    for value, times in (values or {}).items():
        counts[value if exact else fingerprints.without_random_parts(value)] += times
    return counts


def worsenings(known: Extents, misses: Sequence[Miss], *, exact: bool) -> set[str]:
    """Return the ways in which these mismatches are worse than the known ones, if any.

    Unless `exact`, what looks random in a wrong value may have changed.
    """
    extents, found = _extents(misses), set()
    for miss, key in [(each, key) for each in misses for key in each["keys"]]:
        now, before = extents[_place(miss, key)], known.get(_place(miss, key))
        if before is None and not key.startswith(_NOT_BODY):
            before = known.get(_place(miss, _ANY_IN_BODY))
        if before is None:
            found.add(NEW)
        elif now["count"] > before["count"]:
            found.add(MORE)
        elif before["values"] is not None:
            old, new = (_comparable(each["values"], exact=exact) for each in (before, now))
            found.update([OTHER_VALUE] * bool(new - old))
    return found


def keep_steady_values(mismatches: Iterable[Mismatch], again: Iterable[Mismatch]) -> None:
    """Drop each wrong value that a second run of the scenario did not give too."""
    repeated = _extents(map(miss_of, again))
    for mismatch in mismatches:
        for each in mismatch["differences"]:
            if other := repeated.get(_place(miss_of(mismatch), each["key"])):
                each["values"] = dict(Counter(each["values"]) & Counter(other["values"]))


def _whole_bodies(baseline: Report) -> dict[tuple[str, int, str], str]:
    """Return the keys by which a report from before `fields` names a whole body that is no JSON."""
    return {
        (scenario["name"], miss["step"], miss["digest"]): key
        for scenario in ([] if baseline.get("fields") else baseline["scenarios"])
        for miss in scenario["mismatches"]
        for key in miss["keys"]
        if baseline["examples"][key]["kind"] == "body"
    }


def label(report: Report, baseline: Report) -> None:
    whole_bodies = _whole_bodies(baseline)
    before, now = set(baseline["examples"]), set(report["examples"])
    for scenario in report["scenarios"] if whole_bodies else ():
        for miss in scenario["mismatches"]:
            in_body = [k for k in miss["keys"] if not k.startswith(_NOT_BODY)]
            key = whole_bodies.get((scenario["name"], miss["step"], miss["digest"]))
            if in_body and key:
                before.update(in_body)
                now.add(key)
    for cause in report["causes"] + report["consequences"]:
        old = before.issuperset(cause["keys"])
        cause["label"] = "still there" if old else "new"
    # A cause is fixed only if every scenario that showed it has run again, unchanged in length.
    whole = {s["name"]: s["exchanges"] for s in report["scenarios"] if not s["error"]}
    for scenario in baseline["scenarios"]:
        for miss in scenario["mismatches"]:
            if whole.get(scenario["name"], 0) < miss["step"]:
                now.update(miss["keys"])
    report["fixed"] = [old["title"] for old in baseline["causes"] if now.isdisjoint(old["keys"])]


def tolerate(report: Report, known: Known, *, exact: bool = False) -> None:
    """Let a rewrite in progress pass if nothing fails that did not fail before."""
    if not report["summary"]["failed"]:
        return
    worse = []
    for scenario in report["scenarios"]:
        ways = worsenings(known.get(scenario["name"], {}), scenario["mismatches"], exact=exact)
        if scenario["error"] or any(map(is_left_open, scenario["account"])):
            ways = {"it was not run to the end"}
        worse += [f"{scenario['name']} ({'; '.join(sorted(ways))})"] if ways else []
    if worse:
        report["notes"].append(f"Worse than the baseline, or not in it: {', '.join(worse[:10])}")
    elif not report["problems"] and not any(suite["findings"] for suite in report["suites"]):
        report["passed"] = True
        found, separator, rest = report["verdict"].partition("; ")
        report["verdict"] = f"no regression, though {found}, as in the baseline{separator}{rest}"
