"""Define a planned scenario: a setup, and rounds of steps that need nothing but that setup.

Since no round needs another, it can be cut wherever a difference shows, and go on
after a new setup.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from harness.search.fields import Key
from harness.search.steps import Observation, StepTemplate

Round = Sequence[StepTemplate]


@dataclass(frozen=True)
class Supply:
    """Names a field of the setup that the rounds use up, such as a deposit or a stock."""

    step: Observation
    key: Key


@dataclass(frozen=True)
class PlannedScenario:
    setup: Sequence[StepTemplate] = ()
    rounds: Sequence[Round] = ()
    supplies: Sequence[Supply] = ()
    closing: Sequence[StepTemplate] = ()  # reads that end each of its scenarios
    # Both are sent once, around the first rounds: what the one makes is old for the other.
    opening: Sequence[StepTemplate] = ()
    finale: Sequence[StepTemplate] = ()
    refused: bool = False  # by the replica; else the first step of each round succeeds

    def templates(self, setup: Sequence[StepTemplate] | None = None) -> list[StepTemplate]:
        """Return all of it as one scenario, perhaps with another setup."""
        parts = (setup or self.setup, self.opening, *self.rounds, self.finale)
        return [template for part in parts for template in part]
