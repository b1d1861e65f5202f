"""The state at the end of a scenario, and whether the settings and a cassette fit each other."""

import json
import time
from collections.abc import Iterator
from dataclasses import replace

from harness.compare.clocks import Interval
from harness.compare.judge import Judge
from harness.formats import tree
from harness.model.cassette import CALL, STATE, VERBS, About, Cassette, table_of
from harness.model.errors import InputError
from harness.model.http import Answer, to_wire
from harness.model.settings import Settings
from harness.net.surroundings import Surroundings
from harness.replay.step import Step, judge_step

_UNTOUCHED = json.dumps({verb: [] for verb in VERBS}, indent=2).replace("\n", "\n  ")


def _configured(settings: Settings) -> set[About]:
    calls = {About(CALL, each.name) for each in settings.calls}
    return calls | {About(STATE, each.name) for each in settings.state}


def _recorded(cassette: Cassette) -> set[About]:
    calls = {About(CALL, name) for each in cassette.exchanges for name, _ in each.watched}
    effects = (effect for each in cassette.exchanges for effect in (*each.calls, *each.state))
    return calls | {effect.about for effect in effects if effect.about}


def require_settings(cassette: Cassette, settings: Settings) -> None:
    missing = _recorded(cassette) - _configured(settings)
    if gone := sorted(table_of(each.kind, each.name) for each in missing):
        raise InputError(
            f"it was recorded with [{'] and ['.join(gone)}], which the settings no longer have. "
            "Put that back, or record it again."
        )


def not_recorded(cassette: Cassette, settings: Settings) -> list[About]:
    """Return the providers and states that the settings name and the cassette did not watch."""
    configured = _configured(settings) if cassette.exchanges else set()
    return sorted(configured - _recorded(cassette), key=repr) if configured else []


def compare_state(judge: Judge, last: Step, surroundings: Surroundings) -> Iterator[Step]:
    live = {each.about: each.answer for each in surroundings.read_state()}
    for state in last.exchange.state:
        ours, theirs = state.answer, live[state.about]
        if ours.headers and theirs.headers:
            ours, theirs = _with_tables_of(ours, theirs), _with_tables_of(theirs, ours)
        recorded = replace(state, answer=ours, origin=last.exchange.origin, complete=True)
        when = Interval(last.when.end, time.time())
        yield judge_step(judge, Step(recorded, state.request, theirs, when, recorded=state))


def _tables(rows: Answer) -> dict[str, str]:
    root = tree.read_json(rows.body.decode("latin-1"))
    return {str(table.step): table.raw for table in tree.children(root)} if root else {}


def _with_tables_of(rows: Answer, other: Answer) -> Answer:
    """Only changed tables are stored. One that only the other side changed has no rows here."""
    tables = dict.fromkeys(_tables(other), _UNTOUCHED) | _tables(rows)
    if len(tables) == len(_tables(rows)):
        return rows
    members = (
        f"  {to_wire(json.dumps(k, ensure_ascii=False))}: {v}" for k, v in sorted(tables.items())
    )
    return replace(rows, body=("{\n" + ",\n".join(members) + "\n}\n").encode("latin-1"))
