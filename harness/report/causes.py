"""Group mismatches by cause, the most harmful first."""

import hashlib
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from harness.model.visible import code
from harness.report.data import Cause, Example, Scenario
from harness.report.severity import REFUSAL, Severity

_MANY = 3  # fields that come or go together, or requests with one answer, to be one cause
_ONE_ANSWER = "answer "


@dataclass(frozen=True)
class Occurrence:
    scenario: int
    step: int
    first: bool  # the first divergence of its scenario
    tainted: bool
    route: str
    answer: str  # the replica's, as a fingerprint


def _stands_alone(example: Example) -> bool:
    """Tell whether no earlier state can excuse it: a crash, another type, or another notation."""
    other_type = example["kind"] == "type" and "null" not in example.get("values", ())
    other_notation = example["kind"] in ("format", "notation")
    return other_type or other_notation or _harm(example) == Severity.ERROR


def _harm(example: Example) -> int:
    return example.get("harm", Severity.DATA)


def _by_answer(
    seen: Mapping[str, list[Occurrence]], examples: Mapping[str, Example]
) -> dict[str, list[str]]:
    """Return the keys that come only from one answer, which the replica gives to many requests."""
    keys: dict[str, list[str]] = {}
    for key in sorted(seen):
        answer, *others = {each.answer for each in seen[key]}
        if answer and not others and _harm(examples[key]) <= Severity.DATA:
            keys.setdefault(answer, []).append(key)

    def is_for_many(own: list[str]) -> bool:
        routes = {each.route for key in own for each in seen[key]}
        statuses = sum(examples[key]["kind"] == "status" for key in own)
        return len({tuple(seen[key]) for key in own}) > 1 and max(len(routes), statuses) >= _MANY

    return {f"{_ONE_ANSWER}{answer}": own for answer, own in keys.items() if is_for_many(own)}


def _title(name: str, example: Example, routes: int) -> str:
    if not name.startswith(_ONE_ANSWER):
        return example["title"]
    status, gist = name.removeprefix(_ONE_ANSWER).split()[0], example.get("gist")
    where = f"on {routes:,} routes" if routes > 1 else "to requests that the oracle tells apart"
    return f"the replica gives the same {status}{f' ({code(gist)})' if gist else ''} {where}"


def _by_root(
    seen: Mapping[str, list[Occurrence]], examples: Mapping[str, Example]
) -> dict[str, list[str]]:
    """Return the keys of each cause, by what its id is made from."""
    alike: dict[tuple[str, bool, tuple[Occurrence, ...]], list[str]] = {}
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
    """Return the causes, and the differences seen only where the state may have diverged."""
    seen: dict[str, list[Occurrence]] = {}
    for number, scenario in enumerate(scenarios):
        entries = scenario["account"] if scenario["mismatches"] else ()
        routes = {step: entry["route"] for entry in entries for step in entry["steps"]}
        for index, miss in enumerate(scenario["mismatches"]):
            step, answer = miss["step"], miss.get("answer", "")
            route = routes.get(step, "")
            for key in miss["keys"]:
                tainted = miss["tainted"] and not _stands_alone(examples[key])
                sighting = Occurrence(number, step, not index, tainted, route, answer)
                seen.setdefault(key, []).append(sighting)
    groups, by_answer = [], _by_answer(seen, examples)
    taken = {key for keys in by_answer.values() for key in keys}
    by_root = _by_root({key: seen[key] for key in seen.keys() - taken}, examples)
    for name, keys in (by_answer | by_root).items():
        keys.sort(key=lambda key: _harm(examples[key]))
        places = {(each.scenario, each.step): each for key in keys for each in seen[key]}.values()
        by_route = Counter(place.route for place in places if place.route)
        groups.append(
            Cause(
                id=hashlib.sha256(name.encode()).hexdigest()[:8],
                keys=keys,
                title=_title(name, examples[keys[0]], len(by_route)),
                also=[examples[key]["title"] for key in keys[name not in by_answer :]],
                count=len(places),
                first=sum(place.first for place in places),
                tainted=sum(place.tainted for place in places),
                scenarios=len({place.scenario for place in places}),
                label="",
                harm=_harm(examples[keys[0]]),
                routes=sorted(by_route, key=lambda route: (-by_route[route], route)),
            )
        )
    groups.sort(key=lambda c: (c.get("harm", 0), -c["scenarios"], -c["count"], c["keys"]))
    return (
        [cause for cause in groups if cause["tainted"] < cause["count"]],
        [cause for cause in groups if cause["tainted"] == cause["count"]],
    )
