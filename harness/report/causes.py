"""Grouping mismatches by cause, the most harmful first."""

import hashlib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from harness.report.data import Cause, Example, Scenario
from harness.report.judgement import REFUSAL, Harm

_MANY = 3  # fields that come or go together, to be taken for one change


@dataclass(frozen=True)
class Sighting:
    scenario: int
    step: int
    first: bool  # the first divergence of its scenario
    tainted: bool


def _stands_alone(example: Example) -> bool:
    """No state excuses a crash, a string in place of a number, or another way of writing JSON."""
    other_type = example["kind"] == "type" and "null" not in example.get("values", ())
    return other_type or example["kind"] in ("format", "notation") or _harm(example) == Harm.ERROR


def _harm(example: Example) -> int:
    return example.get("harm", Harm.DATA)


def _by_root(
    seen: Mapping[str, list[Sighting]], examples: Mapping[str, Example]
) -> dict[str, list[str]]:
    """The keys of each cause, by what its id is made from."""
    alike: dict[tuple[str, bool, tuple[Sighting, ...]], list[str]] = {}
    for key in sorted(seen):
        root = examples[key].get("root", "")
        one_change = examples[key]["kind"] == "type" or root.startswith("renamed ")
        together = () if one_change else tuple(seen[key])
        alike.setdefault((root or key, one_change, together), []).append(key)
    causes = {}
    for (root, one_change, _), keys in alike.items():
        if len(keys) >= (2 if one_change or root.startswith(REFUSAL) else _MANY):
            causes[root if one_change else f"{root} {keys[0]}"] = keys
        else:
            causes |= {key: [key] for key in keys}
    return causes


def group(
    scenarios: Iterable[Scenario], examples: Mapping[str, Example]
) -> tuple[list[Cause], list[Cause]]:
    """The causes, and the differences that were only seen where the state may have diverged."""
    seen: dict[str, list[Sighting]] = {}
    for number, scenario in enumerate(scenarios):
        for index, miss in enumerate(scenario["mismatches"]):
            for key in miss["keys"]:
                tainted = miss["tainted"] and not _stands_alone(examples[key])
                seen.setdefault(key, []).append(Sighting(number, miss["step"], not index, tainted))
    groups = []
    for name, keys in _by_root(seen, examples).items():
        keys.sort(key=lambda key: _harm(examples[key]))
        places = {(each.scenario, each.step): each for key in keys for each in seen[key]}.values()
        groups.append(
            Cause(
                id=hashlib.sha256(name.encode()).hexdigest()[:8],
                keys=keys,
                title=examples[keys[0]]["title"],
                also=[examples[key]["title"] for key in keys[1:]],
                count=len(places),
                first=sum(place.first for place in places),
                tainted=sum(place.tainted for place in places),
                scenarios=len({place.scenario for place in places}),
                label="",
                harm=_harm(examples[keys[0]]),
            )
        )
    groups.sort(key=lambda c: (c.get("harm", 0), -c["scenarios"], -c["count"], c["keys"]))
    return (
        [cause for cause in groups if cause["tainted"] < cause["count"]],
        [cause for cause in groups if cause["tainted"] == cause["count"]],
    )
