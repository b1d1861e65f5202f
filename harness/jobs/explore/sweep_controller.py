"""Steer one planned scenario by what the oracle answers.

When it alone refuses two rounds in a row, either a count has run out or the values have passed a
limit. A new setup tells which, since a count starts again there. Past a limit, ever more rounds
are passed over, in case it is only a band.
"""

from collections.abc import Sequence

from harness.jobs.explore.trials import Trial
from harness.model.http import SAFE_METHODS
from harness.search.patterns.scenario import Round
from harness.search.steps import StepTemplate

_A_STREAK = 2  # refusals
_A_COUNT = 2  # rounds that must have agreed first


class SweepController:
    def __init__(self, setup: Sequence[StepTemplate], rounds: Sequence[Round]) -> None:
        self._setup, self._rounds = {template.id for template in setup}, rounds
        self._round_of = {template.id: at for at, each in enumerate(rounds) for template in each}
        self._asked: list[int] = []
        self._passed = 0  # rounds that were asked or passed over
        self._cut_at: int | None = None

    def done(self, trial: Trial) -> int:
        """Return how many of the rounds need no further scenario."""
        if self._cut_at is not None:
            return self._cut_at
        return max([self._passed, *(self._round_of.get(id_, -1) + 1 for id_ in trial.reached())])

    def wants(self, template: StepTemplate, so_far: Trial) -> bool:
        refused = so_far.refused_by_the_oracle()
        if not refused.isdisjoint(self._setup):
            return False
        at = self._round_of.get(template.id)
        if so_far.first_wrong_number() is not None:
            # It would hide whatever later writes do wrong. The closing reads may show another.
            return at is None and template.request.method in SAFE_METHODS
        if at is None:
            return True
        first, *others = self._rounds[at]
        if template.id == first.id:
            return self._starts(at, refused)
        is_running = self._asked[-1:] == [at] and first.id not in refused
        return is_running and sum(each.id in refused for each in others) < _A_STREAK

    def _starts(self, at: int, refused: set[int]) -> bool:
        if self._cut_at is not None:
            return False
        were_refused = [self._rounds[each][0].id in refused for each in self._asked]
        streak = [*reversed(were_refused), False].index(False)
        if streak >= _A_STREAK and were_refused.count(False) >= _A_COUNT:
            self._cut_at = self._asked[-streak]
            return False
        self._passed = at + 1
        if streak >= _A_STREAK and at - self._asked[-1] < streak:
            return False
        self._asked.append(at)
        return True
