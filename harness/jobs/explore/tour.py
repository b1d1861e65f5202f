"""Taking the oracle through the planned legs, one scenario at a time."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from random import Random

from harness.jobs.corpus import Corpus
from harness.jobs.explore.picker import Candidate, ScenarioPicker
from harness.jobs.explore.sweep_controller import SweepController
from harness.jobs.explore.trials import Trial
from harness.search.patterns.editing import anew
from harness.search.patterns.scenario import PlannedScenario, Round
from harness.search.patterns.supplies import Amounts
from harness.search.plan import plan
from harness.search.steps import Observation, StepTemplate

_LONGEST = 40  # steps: a difference that needs them all is confirmed by as many
_SHORTEST = 4  # steps, for which it is still worth planning
_FAILED_SETUPS, _FAILED_STARTS = 2, 6  # scenarios in a row, after which a leg is given up
_GONE = 404


class Tour:
    def __init__(self, corpus: Corpus, scout: ScenarioPicker, rng: Random, requests: int) -> None:
        self._words, self._scout = corpus.vocabulary, scout
        self._amounts = Amounts(self._words)
        reset, self._reset_cost = corpus.settings.reset.request, corpus.settings.reset.cost
        self._legs: Iterator[PlannedScenario] = iter(())
        if not corpus.for_tries.reset.is_slow:  # planning takes hundreds of tries
            self._legs = plan(self._words, scout.try_out, rng, self._amounts, requests, reset)
        self._leg = PlannedScenario()  # what is left of it
        self._failures, self._left = 0, requests
        self.pilot = SweepController((), ())  # of the latest scenario

    def next_scenario(self, room: int) -> Candidate | None:
        """Of at most `room` steps. None when the tour is over."""
        room = min(room, self._left)
        while room >= _SHORTEST and self._has_a_leg():
            setup = [*self._amounts.setup_for(self._leg), *self._leg.opening]
            if rounds := self._rounds_that_fit(setup, room):
                return self._scenario(setup, rounds)
            self._leg = replace(self._leg, rounds=self._leg.rounds[1:])
        return None

    def _has_a_leg(self) -> bool:
        if not self._leg.rounds:
            self._leg, self._failures = (
                next((leg for leg in self._legs if leg.rounds), PlannedScenario()),
                0,
            )
        return bool(self._leg.rounds)

    def _scenario(self, setup: Sequence[StepTemplate], rounds: Sequence[Round]) -> Candidate:
        self.pilot = SweepController(setup, rounds)
        moves = [*setup, *(move for each in rounds for move in each)]
        last = [*moves, *self._leg.finale][-1]
        ending = [*self._leg.finale, *anew(r for r in self._leg.closing if not _is_same(r, last))]
        went = self._scout.try_out([*moves, *ending])
        return self._scout.replay([*moves, *(m for m in ending if m.id in went and went[m.id].ok)])

    def _rounds_that_fit(self, setup: Sequence[StepTemplate], room: int) -> list[Round]:
        """Up to one that needs a new setup, and without steps on things that are gone."""
        leg, fitting = self._leg, list[Round]()
        length = len(setup) + len(leg.finale) + len(leg.closing)
        for moves in leg.rounds:
            length += len(moves)
            if length > (min(room, _LONGEST) if fitting else room):
                break
            fitting.append(moves)
        if leg.refused or not fitting:
            return fitting
        went = self._scout.try_out([*setup, *(move for each in fitting for move in each)])
        rounds: list[Round] = []
        for moves in fitting:
            if moves[0].id not in went or not went[moves[0].id].ok:
                break
            rounds.append([m for m in moves if m.id not in went or went[m.id].outcome[0] != _GONE])
        return rounds

    def note(self, trial: Trial) -> None:
        """How the latest scenario went; it has no steps if the oracle gave no answer."""
        self._left -= len(trial.reached()) + self._reset_cost
        self._amounts.note(self._proven(trial))
        leg, done = self._leg, self.pilot.done(trial)
        has_failed = not done or (done == 1 and trial.is_parted)
        self._failures = self._failures + 1 if has_failed else 0
        if self._failures >= (_FAILED_STARTS if done else _FAILED_SETUPS):
            self._leg = PlannedScenario()
            return
        if not done:
            self._amounts.distrust(leg)
        if not done or not trial.reached().isdisjoint(move.id for move in leg.finale):
            leg = replace(leg, opening=(), finale=())
        self._leg = replace(leg, rounds=leg.rounds[done:])

    def _proven(self, trial: Trial) -> Sequence[Observation]:
        """Not the steps that a read with a wrong number was the first to look at."""
        if (wrong := trial.first_wrong_number()) is None:
            return trial.steps[: -1 if trial.is_parted else None]
        reads = (at for at in range(wrong) if trial.steps[at].operation in self._words.readers)
        return trial.steps[: max(reads, default=0)]


def _is_same(one: StepTemplate, other: StepTemplate) -> bool:
    return (one.template, one.refs) == (other.template, other.refs)
