"""Compare what each step changes in a state with what the oracle's step changed.

A service may commit just after it answers. So a change that differs is read again, until it
matches or has stayed as it is for `settle` seconds.
"""

import json
import time
from dataclasses import dataclass, replace
from json.encoder import encode_basestring

from harness.compare.clocks import Interval
from harness.effects.state import Content, State
from harness.engine import polling
from harness.engine.progress import Progress, SentStep, lag_of
from harness.engine.referee import Referee
from harness.engine.step import Step
from harness.formats import tree
from harness.model.account import Unchecked
from harness.model.cassette import VERBS, Exchange, unchanged_state
from harness.model.http import Answer, to_wire
from harness.model.settings import COMMIT_TIME, WAIT

_UNTOUCHED = json.dumps({verb: [] for verb in VERBS}, indent=2).replace("\n", "\n  ")
_EXTENSIONS = 4  # times `settle`, for a state that keeps changing
_FIRST_PAUSE = 0.005  # seconds


@dataclass(frozen=True)
class _Expected:
    """What one step must have changed since an earlier reading."""

    change: Exchange
    step: SentStep
    since: Content


class StateReplayer:
    """Follows one state through one scenario."""

    def __init__(self, referee: Referee, state: State, progress: Progress) -> None:
        self._referee, self._state, self._progress = referee, state, progress
        self._settle = referee.settings.settle
        self._waiting: list[tuple[Exchange, SentStep]] = []  # recorded, and not yet compared
        self._since = state.latest
        self._previous: Exchange | None = None  # the latest recorded change
        self._last: _Expected | None = None  # to which a change at the very end is laid

    def expect(self, step: SentStep) -> None:
        own = (each for each in step.exchange.state if each.about == self._state.about)
        self._waiting += [(change, step) for change in own]

    def compare(self) -> list[Step]:
        """Judge the changes that are due after the step that was just answered."""
        progress, current = self._progress, self._progress.current
        if self._waiting and progress.is_due(*self._waiting[-1]):
            return self._compare_waiting()
        if self._waiting:
            time.sleep(min(self._settle, COMMIT_TIME) if self._waiting[-1][1] is current else 0)
        elif self._state.about.name in current.exchange.watched_state:
            unchanged = self._unchanged(current)
            if self._state.read() and unchanged:
                return self._compare(unchanged)
            if current is progress.last_write:
                self._last = unchanged
        return []

    def compare_at_rest(self) -> list[Step]:
        """Judge whatever changed during the quiet time at the scenario's end."""
        watched = self._progress.current.exchange.watched_state
        has_changed = self._state.about.name in watched and self._state.read()
        self._state.require_content()
        return self._compare(self._last) if has_changed and self._last else []

    def _unchanged(self, step: SentStep) -> _Expected | None:
        if not self._state.has_rows and self._previous is None:
            return None  # the command gave the oracle no output so far
        change = unchanged_state(self._state.about.name, step.exchange, self._previous)
        return _Expected(change, step, self._since)

    def _compare_waiting(self) -> list[Step]:
        waiting, self._waiting = self._waiting, []
        change, step = waiting[-1]
        self._previous = change
        if len(waiting) == 1:
            return self._compare(_Expected(change, step, self._since))
        # No reading lies between them, so they cannot be told apart.
        time.sleep(self._settle)
        self._state.read()
        self._since, self._last = self._state.latest, None
        last = self._unchanged(step)
        self._last = last if self._state.has_rows else None
        skipped = (self._step_for(_Expected(*each, self._since), change) for each in waiting)
        return [replace(each, unchecked=Unchecked.POLLED) for each in skipped]

    def _compare(self, expected: _Expected) -> list[Step]:
        live = self._read_until_it_matches(expected)
        if live is None:
            if any(expected.change is each for each in expected.step.exchange.state):
                self._state.require_content()
            return []
        step = self._referee.judged(self._step_for(expected, live))
        if self._state.is_partial:
            step.unchecked = Unchecked.OTHER_SCHEMAS
        self._since = self._state.latest
        self._last = self._unchanged(expected.step) if step.divergence else expected
        return [step]

    def _read_until_it_matches(self, expected: _Expected) -> Exchange | None:
        lag = lag_of(expected.change, expected.step.exchange)
        # The oracle's job may have written twice, and the first write may match by the rules.
        time.sleep(max(expected.step.answered + lag - time.time(), 0))
        deadline = time.time() + (max(self._settle, WAIT) if lag else self._settle)
        latest = deadline + _EXTENSIONS * self._settle
        for attempt, pause in enumerate(polling.pauses(_FIRST_PAUSE)):
            if self._state.read() or not attempt:
                live = self._state.changes(expected.since, time.time())
                if live and self._referee.would_match(self._step_for(expected, live)):
                    break
                deadline = min(max(deadline, time.time() + self._settle), latest)
            if (left := deadline - time.time()) <= 0:
                break
            time.sleep(min(pause, left))
        return live

    def _step_for(self, expected: _Expected, live: Exchange) -> Step:
        change, step = expected.change, expected.step
        recorded, actual = change.answer, live.answer
        if change.has_rows and live.has_rows:
            recorded, actual = with_tables_of(recorded, actual), with_tables_of(actual, recorded)
        return Step(
            replace(change, answer=recorded, origin=step.exchange.origin, complete=True),
            change.request,
            actual,
            Interval(step.answered, time.time()),
            recorded=change,
            steps_back=self._progress.current.number - step.number,
        )


def _tables(rows: Answer) -> dict[str, str]:
    root = tree.read_json(rows.body.decode("latin-1"))
    return {str(table.step): table.raw for table in tree.children(root)} if root else {}


def with_tables_of(rows: Answer, other: Answer) -> Answer:
    """Add an empty entry for each table that only the other side changed."""
    tables = dict.fromkeys(_tables(other), _UNTOUCHED) | _tables(rows)
    if len(tables) == len(_tables(rows)):
        return rows
    members = (f"  {to_wire(encode_basestring(k))}: {v}" for k, v in sorted(tables.items()))
    return replace(rows, body=("{\n" + ",\n".join(members) + "\n}\n").encode("latin-1"))
