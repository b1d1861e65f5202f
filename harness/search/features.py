"""Describe what a scenario exercised as features, to see whether the oracle has met them yet."""

from collections import Counter
from collections.abc import Container, Iterator, Sequence
from typing import Any

from harness.search.fields import Key, text_of
from harness.search.steps import Observation
from harness.search.values import classes, number_in

Feature = tuple[Any, ...]  # its kind, how the step ended, and then what it is
Bands = list[tuple[Key, Any]]  # the rough size of each value that was sent
DONE, REFUSED, MALFORMED = "done", "refused", "malformed"

_WEIGHTS = {
    "outcome": 5.0,
    "form": 2.2,
    "band": 4.0,
    "above": 0.3,
    "below": 0.7,
    "round": 3.0,
    "exact": 0.15,
    "shows": 2.5,
    "leaves": 2.0,  # what the last step on a resource left it showing
    "drains": 4.0,  # the same, where that is nothing or less
    "again": 1.2,  # a value that this scenario has used or been told before
    "follows": 1.5,  # on the same resource
    "history": 0.7,
    "nth": 1.1,
    "uses up": 4.0,  # as many uses of a resource as a number it was made with, such as seats
    "after": 0.8,  # many of one event on the resource
    "echo": 3.0,  # the step before it again, or with its resources swapped
}
# A refusal hides whatever lies behind it; one for the request's form says little of the state.
_SHARES = {DONE: 1, REFUSED: 0.1, MALFORMED: 0.05}
_LONGEST_COUNT = 32
_MANY = (3, 5, 8, 12, 20)


def weight(feature: Feature) -> float:
    if feature[1] == MALFORMED and feature[0] in ("nth", "echo"):
        return 0
    late = feature[0] == "nth" and feature[-1] > _MANY[-2]
    return _WEIGHTS[feature[0]] * _SHARES[feature[1]] * (0.4 if late else 1)


def _echo(before: Observation, step: Observation) -> str:
    if before.values == step.values:
        return "same"
    return "swapped" if before.sent == step.sent else ""


def features(steps: Sequence[Observation], known: Container[str]) -> list[set[Feature]]:
    """Return each step's features. `known` are the operations that were seen to succeed."""
    run = _Run()
    return [run.follow(step, step.operation in known) for step in steps]


class _Run:
    """Tracks what has happened to each resource, which goes by the step that made it."""

    def __init__(self) -> None:
        self._counts: Counter[object] = Counter()
        self._history: dict[int, list[object]] = {}
        self._last: dict[int, object] = {}  # malformed requests too
        self._origins: dict[int, list[int]] = {}  # the resources that each was made from
        self._made_by: dict[int, Observation] = {}
        self._used: dict[str, set[object]] = {}
        self._before: tuple[object, Observation] | None = None

    def follow(self, step: Observation, known: bool) -> set[Feature]:
        operation = step.operation if step.ok or known else f"{step.request.method} ?"
        what = (operation, step.outcome)
        ending = DONE if step.ok else MALFORMED if step.is_malformed else REFUSED
        refs = dict(step.template.refs)
        kinds = {key: classes(value) for key, value in step.values.items() if key not in refs}
        bands = [(key, band) for key in kinds for kind, band in kinds[key] if kind == "band"]
        details = [*self._of_values(step, operation, kinds), *self._of_order(step, what, bands)]
        if ending != MALFORMED:
            details += self._of_resources(step, what)
        self._note(step, what, ending, known)
        found = {(kind, ending, what, *detail) for kind, *detail in details}
        return found | {("outcome", DONE if known else ending, what)}

    def _on_twins(self, step: Observation) -> bool:
        """Tell whether two of the step's resources were made alike, which rules often exempt."""
        makers = [self._made_by.get(ref.template) for _, ref in step.template.refs]
        return len({maker and maker.request for maker in makers}) < len(makers)

    def _of_values(
        self, step: Observation, operation: str, kinds: dict[Key, Sequence[tuple[str, Any]]]
    ) -> Iterator[Feature]:
        request, refs = step.request, dict(step.template.refs)
        twins = self._on_twins(step)
        yield "form", tuple(step.values), min(len(request.body), 2), len(request.headers)
        for key, found in kinds.items():
            yield from ((kind, key, detail) for kind, detail in found)
            uses = self._used.get(text_of(step.values[key]), ())
            yield from (("again", key, where, twins) for where in uses)
        for key, value in step.values.items():
            self._used.setdefault(text_of(value), set()).add((operation, key))
        for name, number in step.amounts:
            sign = (number > 0) - (number < 0)
            yield "shows", name, number < 0, len(str(abs(number))) if number else 0
            yield "outcome", name, sign
            kind = "leaves" if sign > 0 else "drains"
            yield from ((kind, name, sign, self._last.get(ref.template)) for ref in refs.values())
            self._used.setdefault(str(number), set()).add("answer")

    def _of_order(self, step: Observation, what: object, bands: Bands) -> Iterator[Feature]:
        resources = [(key, ref.template) for key, ref in step.template.refs]
        same = [("same", step.request)] if step.values else []
        for scope, which in [("all", None), *same, *resources]:
            self._counts[what, scope, which] += 1
            yield "nth", scope, min(self._counts[what, scope, which], _LONGEST_COUNT)
        previous, before = self._before or (None, step)
        if previous == what and (echo := _echo(before, step)):
            yield "echo", echo
            yield from (("echo", echo, key, band[0]) for key, band in bands)

    def _of_resources(self, step: Observation, what: object) -> Iterator[Feature]:
        for key, ref in step.template.refs:
            past = self._history.get(ref.template, [])
            yield "follows", key, *past[-1:]
            for event, times in Counter(past).items():
                yield "history", key, event
                if event != (what, key):
                    yield from (("after", key, event, many) for many in _MANY if times >= many)
            if step.ok and (maker := self._made_by.get(ref.template)):
                uses, tied = past.count((what, key)) + 1, dict(maker.template.refs)
                for name, value in maker.values.items():
                    if name not in tied and number_in(value) == uses:
                        yield "uses up", key, name, uses > 1

    def _note(self, step: Observation, what: object, ending: str, known: bool) -> None:
        refs, this = step.template.refs, step.template.id
        self._before = (what if ending != MALFORMED else ending), step
        for key, ref in refs:
            events: dict[int, object] = {ref.template: (what, key)}
            for parent in self._origins.get(ref.template, ()):
                events[parent] = what, "through"
            for resource, event in events.items():
                past = self._history.setdefault(resource, [])
                if ending != MALFORMED:
                    past.append(event)
                if ending != MALFORMED or known:
                    self._last[resource] = event, self._on_twins(step)
        self._history[this], self._last[this] = [(what, "made")], (what, "made")
        self._origins[this] = [ref.template for _, ref in refs]
        if step.named:
            self._made_by[this] = step
