"""Take the oracle through the planned scenarios, and go on after each difference."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain
from random import Random

from harness.jobs.corpus import Corpus
from harness.jobs.explore.picker import Candidate, ScenarioPicker
from harness.jobs.explore.sweep_controller import SweepController
from harness.jobs.explore.trials import Trial
from harness.search.patterns.editing import copies_of
from harness.search.patterns.scenario import PlannedScenario, Round
from harness.search.patterns.supplies import AcceptedAmounts
from harness.search.plan import plan
from harness.search.steps import Observation, StepTemplate

_LONGEST = 40  # steps: a difference that needs them all is confirmed by as many
_SHORTEST = 4  # steps, for which it is still worth planning
_FAILED_SETUPS, _FAILED_STARTS = 2, 6  # scenarios in a row, after which its rounds are given up
_GONE = 404


class Tour:
    def __init__(self, corpus: Corpus, picker: ScenarioPicker, rng: Random, requests: int) -> None:
        self._vocabulary, self._picker = corpus.vocabulary, picker
        self._amounts = AcceptedAmounts(self._vocabulary)
        reset, self._reset_cost = corpus.settings.reset.request, corpus.settings.reset.cost
        self._plan: Iterator[PlannedScenario] = iter(())
        if not corpus.for_tries.reset.is_slow:  # planning takes hundreds of tries
            self._plan = plan(self._vocabulary, picker.try_out, rng, self._amounts, requests, reset)
        self._planned = PlannedScenario()  # what is left of it
        self._failures, self._left = 0, requests
        self.controller = SweepController((), ())  # of the latest scenario

    def next_scenario(self, room: int) -> Candidate | None:
        """Return the next scenario, of at most `room` steps, or None when the tour is over."""
        room = min(room, self._left)
        while room >= _SHORTEST and self._has_rounds():
            setup = [*self._amounts.setup_for(self._planned), *self._planned.opening]
            if rounds := self._rounds_that_fit(setup, room):
                return self._scenario(setup, rounds)
            self._planned = replace(self._planned, rounds=self._planned.rounds[1:])
        return None

    def _has_rounds(self) -> bool:
        if not self._planned.rounds:
            self._planned = next((each for each in self._plan if each.rounds), PlannedScenario())
            self._failures = 0
        return bool(self._planned.rounds)

    def _scenario(self, setup: Sequence[StepTemplate], rounds: Sequence[Round]) -> Candidate:
        self.controller = SweepController(setup, rounds)
        templates = [*setup, *chain(*rounds)]
        last = [*templates, *self._planned.finale][-1]
        closing = copies_of(
            read for read in self._planned.closing if replace(read, id=last.id) != last
        )
        ending = [*self._planned.finale, *closing]
        observed = self._picker.try_out([*templates, *ending])
        accepted = [each for each in ending if each.id in observed and observed[each.id].ok]
        return self._picker.replay([*templates, *accepted])

    def _rounds_that_fit(self, setup: Sequence[StepTemplate], room: int) -> list[Round]:
        """Return the rounds that one setup lasts for, without steps on deleted resources."""
        scenario, fitting = self._planned, list[Round]()
        length = len(setup) + len(scenario.finale) + len(scenario.closing)
        for templates in scenario.rounds:
            length += len(templates)
            if length > (min(room, _LONGEST) if fitting else room):
                break
            fitting.append(templates)
        if scenario.refused or not fitting:
            return fitting
        observed = self._picker.try_out([*setup, *chain(*fitting)])
        gone = {id_ for id_, step in observed.items() if step.outcome[0] == _GONE}
        rounds: list[Round] = []
        for templates in fitting:
            if templates[0].id not in observed or not observed[templates[0].id].ok:
                break
            rounds.append([each for each in templates if each.id not in gone])
        return rounds

    def note(self, trial: Trial) -> None:
        """Note how the latest scenario went. It has no steps if the oracle gave no answer."""
        self._left -= len(trial.reached()) + self._reset_cost
        self._amounts.note(self._proven(trial))
        scenario, done = self._planned, self.controller.done(trial)
        has_failed = not done or (done == 1 and trial.is_parted)
        self._failures = self._failures + 1 if has_failed else 0
        if self._failures >= (_FAILED_STARTS if done else _FAILED_SETUPS):
            self._planned = PlannedScenario()
            return
        if not done:
            self._amounts.distrust(scenario)
        if not done or not trial.reached().isdisjoint(template.id for template in scenario.finale):
            scenario = replace(scenario, opening=(), finale=())
        self._planned = replace(scenario, rounds=scenario.rounds[done:])

    def _proven(self, trial: Trial) -> Sequence[Observation]:
        """Return the steps that did no damage: those before the last right read."""
        if (wrong := trial.first_wrong_number()) is None:
            return trial.steps[: -1 if trial.is_parted else None]
        reads = (at for at in range(wrong) if trial.steps[at].operation in self._vocabulary.readers)
        return trial.steps[: max(reads, default=0)]
