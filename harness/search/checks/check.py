"""Define `Check`, one short question for the oracle, and pack several into a scenario."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from enum import IntEnum, StrEnum
from itertools import takewhile
from typing import Any

from harness.model.http import SAFE_METHODS
from harness.search.fields import Key, name_in
from harness.search.steps import StepTemplate

Templates = Sequence[StepTemplate]
ABSENT = object()  # in place of a value: the field is left out
_TURN = 6  # writes of one operation, before the next gets some


class Topic(StrEnum):
    PERMISSIONS = "permissions"
    READS = "reads"
    WRITES = "writes"


_TURNS = {Topic.READS: 1, Topic.PERMISSIONS: 3}  # between the writes' even ones


class Rank(IntEnum):
    """Says how likely a check is to find something, for the requests that it takes."""

    FIRST = 0
    LIKELY = 1
    POSSIBLE = 2
    RARE = 3


@dataclass(frozen=True)
class Variation:
    """Changes one field. `what` names the change, such as "blank" or "other letter case"."""

    key: Key
    what: str
    change: Callable[[Any], Any]
    rank: Rank = Rank.LIKELY

    @property
    def name(self) -> str:
        return name_in(self.key)


@dataclass(frozen=True, eq=False)
class Check:
    topic: Topic
    operation: str
    what: str  # in words, for the user; the same words mean the same suspected mistake
    rank: Rank
    logins: Templates
    setup: Templates
    steps: Templates
    data: Templates = ()  # more setup, which makes answers differ; each step may be left out
    is_final: bool = False  # it may use its setup up, so nothing can follow it
    shares_code: Hashable = None  # checks with the same key most likely test the same code
    # One request can vary several fields. `with_only` makes it again for some of them.
    variations: Sequence[Variation] = ()
    with_only: "Callable[[Sequence[Variation]], Check] | None" = None

    @property
    def names(self) -> list[str]:
        """Return the fields or parameters that it is about."""
        return self.what.split("`")[1::2]

    @property
    def writes(self) -> bool:
        return any(step.request.method not in SAFE_METHODS for step in self.steps)

    @property
    def is_delete(self) -> bool:
        return self.topic is Topic.WRITES and self.steps[0].request.method == "DELETE"

    @property
    def state(self) -> list[int]:
        """Return the ids of the steps that make what the check works on."""
        return [template.id for template in (*self.setup, *self.data)]

    def ending_with(self, last: int) -> "Check":
        """Return the check up to the step with this id, without the reads before that."""
        *earlier, step = self.steps[: [each.id for each in self.steps].index(last) + 1]
        kept = (x for x in earlier if x.request.method not in SAFE_METHODS or x.exchange.issued)
        return replace(self, steps=[*kept, step])

    @property
    def templates(self) -> list[StepTemplate]:
        return once_each([*self.logins, *self.setup, *self.data, *self.steps])


def once_each(templates: Iterable[StepTemplate]) -> list[StepTemplate]:
    return list({template.id: template for template in templates}.values())


def scenario_of(checks: Iterable[Check]) -> list[StepTemplate]:
    return once_each(template for check in checks for template in check.templates)


def without_repeats(checks: Iterable[Check]) -> Iterator[Check]:
    """Drop a check that sends what another does, and lower all but the first that share code."""
    sent, tested = set[object](), set[Hashable]()
    for check in sorted(checks, key=lambda each: each.rank):
        content = *check.state, *((step.request, step.refs) for step in check.steps)
        if content not in sent:
            is_repeat = check.shares_code is not None and check.shares_code in tested
            yield replace(check, rank=max(check.rank, Rank.POSSIBLE)) if is_repeat else check
            sent.add(content)
            tested.add(check.shares_code)


def in_turns(checks: Iterable[Check]) -> list[Check]:
    """Sort checks by rank. Within it, each write's first few come first: they vary many fields."""
    counts: Counter[object] = Counter()

    def place(check: Check) -> tuple[int, int, int]:
        counts[kind := (check.rank, check.topic, check.operation, not check.variations)] += 1
        is_first = check.topic is Topic.PERMISSIONS and counts[kind] == 1
        turn = _TURNS.get(check.topic, 2 * ((counts[kind] - 1) // _TURN))
        turn = 0 if is_first or check.rank is Rank.FIRST else turn
        return check.rank, turn, list(Topic).index(check.topic)

    return sorted(checks, key=place)


def pack(waiting: Sequence[Check], longest: int) -> list[Check]:
    """Return the first check, and the next of its rank and topic that can share its scenario."""
    first, packed = waiting[0], list[Check]()
    alike = takewhile(lambda x: (x.rank, x.topic) == (first.rank, first.topic), waiting[1:])
    for check in (first, *sorted(alike, key=lambda x: (x.is_final, len(x.state), x.writes))):
        fits = len(scenario_of([*packed, check])) <= longest
        if fits and all(_can_follow(check, earlier) for earlier in packed):
            packed.append(check)
    return packed


def _can_follow(check: Check, earlier: Check) -> bool:
    """Tell whether a check builds on an earlier one's setup, or else works on other things."""
    if not set(earlier.state) & set(check.state) and check.topic is not Topic.READS:
        return bool(earlier.state) or not earlier.is_final
    return check.state[: len(earlier.state)] == earlier.state and not earlier.is_final
