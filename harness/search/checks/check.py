"""Define `Check`, one short question for the oracle."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass, replace
from enum import IntEnum, StrEnum
from functools import cached_property
from typing import Any

from harness.model.http import SAFE_METHODS
from harness.search.fields import Key, name_in
from harness.search.steps import StepTemplate

Templates = Sequence[StepTemplate]
ABSENT = object()  # in place of a value: the field is left out


class Topic(StrEnum):
    PERMISSIONS = "permissions"
    READS = "reads"
    WRITES = "writes"


class Rank(IntEnum):
    """Says how likely a check is to find something."""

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
    weight: float = 1  # among the checks of its rank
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
    def reads_afterwards(self) -> bool:
        """Tell whether it looks at what a delete or an action has done."""
        return self.topic is Topic.WRITES and self.steps[0].request.method in ("DELETE", "GET")

    @cached_property
    def state(self) -> list[int]:
        """Return the ids of the steps that make what the check works on."""
        return [template.id for template in (*self.setup, *self.data)]

    def ending_with(self, last: int) -> "Check":
        """Return the check up to the step with this id, without the reads before that."""
        *earlier, step = self.steps[: [each.id for each in self.steps].index(last) + 1]
        kept = (x for x in earlier if x.request.method not in SAFE_METHODS or x.exchange.issued)
        return replace(self, steps=[*kept, step])

    @cached_property
    def templates(self) -> list[StepTemplate]:
        return once_each([*self.logins, *self.setup, *self.data, *self.steps])


def once_each(templates: Iterable[StepTemplate]) -> list[StepTemplate]:
    return list({template.id: template for template in templates}.values())


def scenario_of(checks: Iterable[Check]) -> list[StepTemplate]:
    return once_each(template for check in checks for template in check.templates)
