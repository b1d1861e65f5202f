"""List all that a scenario had to check and how each item ended, so that none is skipped unseen.

It is opened from the cassette before anything is sent, with every item not checked. So whatever
a run forgets or never reaches stays not checked, and cannot pass for a match.
"""

from collections.abc import Container, Iterable, Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import NotRequired, TypedDict

from harness.model.cassette import Cassette, EffectId, Exchange
from harness.model.http import shown_route
from harness.model.rules import on_route

ANSWER = "answer"  # the third kind of item, beside a call and a state
NO_STEP = 0  # of calls or state that the settings name and the cassette lacks


class Outcome(StrEnum):
    """Says how an item ended, from the best to the worst."""

    MATCHED = "matched"
    BY_RULE = "matched_by_rule"
    ACCEPTED = "accepted"
    BY_FALLBACK = "by_fallback"  # the old service gave it, as recorded; that is no match
    NOT_CHECKED = "not_checked"
    DIFFERING = "differing"


MATCHES = (Outcome.MATCHED, Outcome.BY_RULE, Outcome.ACCEPTED)
_RANK = {outcome.value: rank for rank, outcome in enumerate(Outcome)}


class Unchecked(StrEnum):
    """Why an item was not checked."""

    NOT_JUDGED = "the run never judged them"
    ERROR = "an error ended the scenario"
    STOPPED = "the run stopped early"
    UNSTEADY = "the oracle did not say the same twice"
    NOT_SELECTED = "their cassettes were not selected, or were skipped"
    NO_BODY = "the recording lacks the body, so only the status and the headers were compared"
    NOT_RECORDED = "recorded without it"
    ANSWERS_ONLY = "this command compares answers only"
    POLLED = "they fell within a request that is polled"
    NO_FALLBACK = (
        "their scenarios need routes that are not migrated. "
        "--oracle-fallback=URL or --oracle-fallback-command='CMD {port}' brings them in"
    )
    OTHER_ROUTE = "--oracle-route leaves them out"
    OTHER_SCHEMAS = "an earlier release recorded the default schema only; record them again"


# For any other reason, the user or the recording left the item out, and the run can still pass.
_FAILING = {Unchecked.NOT_JUDGED, Unchecked.ERROR, Unchecked.STOPPED, Unchecked.UNSTEADY}


class Entry(TypedDict):
    """Groups the items that differ only in their step."""

    kind: str  # ANSWER, CALL or STATE
    name: str  # of the provider or the state
    route: str  # of the client's request
    outcome: str
    reason: str  # why it was not checked, or was accepted
    steps: list[int]  # one for each item
    migrated: NotRequired[str]  # with that setting: the pattern that its route matches, or ""


@dataclass(slots=True)
class _Item:
    step: int
    about: EffectId | None
    outcome: Outcome = Outcome.NOT_CHECKED
    reason: str = ""


class Account:
    def __init__(
        self,
        cassette: Cassette,
        not_recorded: Iterable[EffectId] = (),
        migrated: Sequence[str] | None = None,
    ) -> None:
        """Open an item for each answer, call and state, and one for each table that it lacks."""
        self._routes = [shown_route(x.request.method, x.request.path) for x in cassette.exchanges]
        self._patterns = [
            next((route for route in migrated if on_route(route, each.request)), "")
            for each in cassette.exchanges
            if migrated is not None
        ]
        # By identity, since two calls of one step may be equal.
        self._recorded = {
            (step, id(each)): _Item(step, each.about)
            for step, exchange in enumerate(cassette.exchanges, 1)
            for each in (exchange, *exchange.calls, *exchange.state)
        }
        self._others = [_Item(NO_STEP, x, reason=Unchecked.NOT_RECORDED) for x in not_recorded]

    def note(self, step: int, exchange: Exchange, outcome: Outcome, reason: str = "") -> None:
        """Note an item's outcome. A call or a change that was not recorded is one more item,
        unless nothing came of it.
        """
        if item := self._recorded.get((step, id(exchange))):
            if item.outcome is not Outcome.DIFFERING:
                item.outcome, item.reason = outcome, reason
        elif outcome not in (Outcome.MATCHED, Outcome.BY_FALLBACK):
            self._others.append(_Item(step, exchange.about, outcome, reason))

    def leave_out(self, steps: Container[int], reason: Unchecked) -> None:
        for item in self._recorded.values():
            item.reason = reason if item.step in steps else item.reason

    def close(self, reason: Unchecked = Unchecked.NOT_JUDGED) -> list[Entry]:
        """Return the entries, with this reason for each item that has no outcome."""
        entries: dict[object, Entry] = {}
        for item in (*self._recorded.values(), *self._others):
            route = "" if item.step == NO_STEP else self._routes[item.step - 1]
            pattern = self._patterns[item.step - 1] if self._patterns and route else None
            why = item.reason or (reason if item.outcome is Outcome.NOT_CHECKED else "")
            about, key = item.about, (item.about, route, item.outcome, why, pattern)
            if key not in entries:
                entries[key] = Entry(
                    kind=about.kind if about else ANSWER,
                    name=about.name if about else "",
                    route=route,
                    outcome=str(item.outcome),
                    reason=str(why),
                    steps=[],
                )
                if pattern is not None:
                    entries[key]["migrated"] = pattern
            entries[key]["steps"].append(item.step)
        return list(entries.values())


def fails(entries: Iterable[Entry]) -> bool:
    """Tell whether an item differs, or was meant to be checked and was not."""
    return any(entry["outcome"] == Outcome.DIFFERING or is_left_open(entry) for entry in entries)


def is_left_open(entry: Entry) -> bool:
    return entry["outcome"] == Outcome.NOT_CHECKED and entry["reason"] in _FAILING


def outcomes_by_step(entries: Iterable[Entry]) -> Mapping[int, tuple[str, str]]:
    """Return each step's route, and the worst outcome of its answer, calls and state."""
    ranked = sorted(entries, key=lambda entry: _RANK[entry["outcome"]])
    return {n: (e["route"], e["outcome"]) for e in ranked for n in e["steps"] if n != NO_STEP}


def with_unsteady(entries: Iterable[Entry], steps: set[int]) -> list[Entry]:
    """Return the entries with the differences at these steps turned into items not checked."""
    revised = []
    for entry in entries:
        moved = [n for n in entry["steps"] if n in steps and entry["outcome"] == Outcome.DIFFERING]
        unsteady = entry.copy()
        unsteady.update({"outcome": Outcome.NOT_CHECKED, "reason": Unchecked.UNSTEADY})
        kept = entry.copy()
        kept["steps"], unsteady["steps"] = [n for n in entry["steps"] if n not in moved], moved
        revised += [kept, unsteady]
    return [entry for entry in revised if entry["steps"]]
