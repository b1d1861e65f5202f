"""Grouping mismatches by cause."""

import hashlib
from collections.abc import Iterable, Mapping

from harness.report.data import Cause, Example, Scenario

_FAMILIES = ("header", "format", "status", "call", "state")


def _is_about_form(example: Example) -> bool:
    """No state explains a string in place of a number, or another way of writing JSON."""
    other_type = example["kind"] == "type" and "null" not in example.get("values", ())
    return other_type or example["kind"] in ("format", "notation")


def group(
    scenarios: Iterable[Scenario], examples: Mapping[str, Example]
) -> tuple[list[Cause], list[Cause]]:
    """The causes, and the differences that were only seen where the state may have diverged."""
    seen: dict[str, list[tuple[int, int, bool, bool]]] = {}
    for number, scenario in enumerate(scenarios):
        for index, miss in enumerate(scenario["mismatches"]):
            for key in miss["keys"]:
                tainted = miss["tainted"] and not _is_about_form(examples[key])
                seen.setdefault(key, []).append((number, miss["step"], not index, tainted))
    # Differences of one family that only ever come together, such as a code and its text.
    together: dict[object, list[str]] = {}
    for key, places in seen.items():
        kind = examples[key]["kind"]
        together.setdefault((kind in _FAMILIES and kind, *places), []).append(key)
    groups = []
    for keys in together.values():
        places = seen[keys[0]]
        groups.append(
            Cause(
                id=hashlib.sha256(keys[0].encode()).hexdigest()[:8],
                keys=keys,
                title=examples[keys[0]]["title"],
                also=[examples[key]["title"] for key in keys[1:]],
                count=len(places),
                first=sum(place[2] for place in places),
                tainted=sum(place[3] for place in places),
                scenarios=len({place[0] for place in places}),
                label="",
            )
        )
    groups.sort(key=lambda cause: (-cause["scenarios"], -cause["count"], cause["keys"]))
    return (
        [cause for cause in groups if cause["tainted"] < cause["count"]],
        [cause for cause in groups if cause["tainted"] == cause["count"]],
    )
