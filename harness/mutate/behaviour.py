"""What a run exercised, as features. A feature that the oracle has not yet seen is worth asking."""

import re
from collections import Counter
from collections.abc import Container, Iterator, Sequence
from typing import Any

from harness.mutate.grammar import text_of
from harness.mutate.moves import Observation
from harness.mutate.values import classes

Feature = tuple[Any, ...]  # its kind, whether the step succeeded, and then what it is

_WEIGHTS = {
    "outcome": 8.0,
    "form": 1.5,
    "band": 1.0,
    "above": 1.0,
    "below": 1.0,
    "exact": 0.15,
    "shows": 2.0,
    "leaves": 3.0,  # what the last step on a thing left it showing
    "made": 0.6,  # what the thing was made with
    "again": 3.0,  # a value that this scenario has used or been told before
    "follows": 2.5,  # on the same thing
    "history": 1.5,
    "since": 2.0,  # what has happened to the things that this one was made from
    "chain": 0.6,
    "next": 0.6,
    "nth": 1.5,
}
_REFUSED = 0.25  # a refusal hides whatever lies behind it
_LONGEST_COUNT = 32


def weight(feature: Feature) -> float:
    return _WEIGHTS.get(feature[0], 1.0) * (1 if feature[1] else _REFUSED)


def amounts(step: Observation) -> Iterator[tuple[object, int]]:
    """The numbers in an answer. `"12.50"` also counts in its smallest unit."""
    for path, value in step.leaves.items():
        if not isinstance(value, bool) and re.fullmatch(
            r"-?\d{1,18}(?:\.\d{1,4})?", str(value), re.ASCII
        ):
            yield path[-1:], int(str(value).replace(".", ""))


def features(steps: Sequence[Observation], known: Container[str]) -> list[set[Feature]]:
    """For each step. `known` are the operations that the cassettes show succeeding."""
    result = []
    counts: Counter[object] = Counter()
    history: dict[int, list[object]] = {}  # by the move that created a thing
    parents: dict[int, set[int]] = {}
    origins: dict[int, list[tuple[object, int, int]]] = {}
    bands: dict[int, list[object]] = {}
    used: dict[str, set[object]] = {}
    previous: object = None
    for step in steps:
        request = step.exchange.request
        operation = step.operation if step.ok or step.operation in known else f"{request.method} ?"
        what = (operation, step.outcome)
        found: set[Feature] = {("outcome", step.ok or operation in known, what)}

        def add(
            kind: str,
            *detail: object,
            found: set[Feature] = found,
            step: Observation = step,
            what: object = what,
        ) -> None:
            found.add((kind, step.ok, what, *detail))

        refs = dict(step.move.refs)
        add("form", tuple(step.values), min(len(request.body), 2), len(request.headers))
        for key, value in step.values.items():
            if key not in refs:
                for kind, detail in classes(value):
                    add(kind, key, detail)
                for where in used.get(text_of(value), ()):
                    add("again", key, where)
        for key, value in step.values.items():
            used.setdefault(text_of(value), set()).add((operation, key))
        for name, number in amounts(step):
            add("shows", name, number < 0, len(str(abs(number))) if number else 0)
            add("outcome", name, (number > 0) - (number < 0))
            used.setdefault(str(number), set()).add("answer")
            for ref in refs.values():
                add("leaves", name, (number > 0) - (number < 0), *history.get(ref.move, [])[-1:])
        things = {ref.move for ref in refs.values()}
        tallies: list[tuple[object, object]] = [("all", None), ("same", request)]
        for key, ref in refs.items():
            past = history.get(ref.move, [])
            add("follows", key, *past[-1:])
            add("chain", key, *past[-2:])
            for event in past:
                add("history", key, event)
            for role, parent, start in origins.get(ref.move, ()):
                for event in history[parent][start:]:
                    add("since", key, role, event)
            for band in bands.get(ref.move, ()):
                add("made", key, band)
            tallies.append((key, ref.move))
        for scope, which in tallies:
            counts[what, scope, which] += 1
            add("nth", scope, min(counts[what, scope, which], _LONGEST_COUNT))
        add("next", previous)
        for key, ref in refs.items():
            history.setdefault(ref.move, []).append((what, key))
            for parent in sorted(parents.get(ref.move, ())):
                history.setdefault(parent, []).append((what, "through"))
        history[step.move.id], parents[step.move.id], previous = [(what, "made")], things, what
        origins[step.move.id] = [(k, ref.move, len(history[ref.move])) for k, ref in refs.items()]
        bands[step.move.id] = sorted((f[3:] for f in found if f[0] == "band"), key=repr)
        result.append(found)
    return result
