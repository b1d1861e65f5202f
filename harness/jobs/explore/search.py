"""The loop: choose a scenario, ask, and follow up what differs.

What only the OpenAPI document shows comes first, then the planned tour, and then the scout's
random scenarios. A scenario stops where the two states may have parted. Findings are shrunk fully
when requests are plentiful, or the search has run dry.
"""

import contextlib
from collections.abc import Iterator
from random import Random

from harness.jobs.corpus import Corpus
from harness.jobs.explore.causes import Causes
from harness.jobs.explore.confirmer import PLENTY, Finding, FindingConfirmer
from harness.jobs.explore.picker import Candidate, ScenarioPicker
from harness.jobs.explore.symptoms import NO_ANSWER, Comparison, StepDifferences, Symptom
from harness.jobs.explore.tour import Tour
from harness.jobs.explore.trials import Trial, TrialRunner, Wanted, every_move
from harness.jobs.find_valid_requests import rehearse
from harness.model.errors import BudgetSpentError, HarnessError, InputError
from harness.services.oracle import Oracle, UnansweredError
from harness.services.service import Target

_FRESH, _FRESH_IF_SLOW = 10, 2  # candidates invented for each one asked
_LONGEST, _TOGETHER = 40, 6
_RESERVE = 10  # requests kept back, so that a last find can still be confirmed
_MOST_PASSED, _TO_CONFIRM = 4, 30  # new differences in one scenario; and requests for each
_DRY = 200  # requests that were spent since the last find
_CHEAP = 10  # steps of a scenario that can be shrunk fully even where requests are scarce
_SLOW_SETUP = 70  # steps: a slow reset is paid on both sides, so scenarios must be long
_TOURED = 0.7  # of the budget, at most
_PATIENCE = 5  # scenarios in a row that could not be asked


class Search:
    """`twin` follows the oracle. It is the replica itself, unless the oracle cannot be reset."""

    def __init__(
        self, corpus: Corpus, oracle: Oracle, replica: Target, twin: Target, seed: int
    ) -> None:
        if not corpus.vocabulary.seeds:
            raise InputError(
                "every cassette starts with a request that must never be sent. Record others."
            )
        self._corpus, self._oracle, self._replica = corpus, oracle, replica
        self._scout = ScenarioPicker(corpus, replica, Random(seed), slow_setup=_SLOW_SETUP)
        self._seed = seed
        self._trials = TrialRunner(corpus, oracle, twin)
        self._causes = Causes(corpus)
        self._pursuit = FindingConfirmer(corpus, self._trials, self._scout, self._causes)
        self.already: set[Symptom] = set()  # differences that the cassettes show
        self.unstable = self._pursuit.unstable
        self.scenarios = 0
        self._reached: set[int] = set()  # the moves of the last scenario

    def _study_cassettes(self) -> None:
        for seed in self._corpus.vocabulary.seeds:
            agreed = True
            self._scout.note_asked(seed)
            with self._replica.scenario(self._corpus.settings):
                comparison = Comparison(self._corpus, self._replica)
                for step, features in zip(seed, self._scout.features(seed), strict=True):
                    sighting = comparison.of(step)
                    self.already.update(sighting.symptoms)
                    agreed = agreed and sighting.harmless
                    self._scout.agreed |= features if agreed else set()
                    if any(symptom.kind == NO_ANSWER for symptom in sighting.symptoms):
                        break
        for symptom in self.already:
            self._causes.ignore(symptom)

    def findings(self) -> Iterator[Finding]:
        self._study_cassettes()
        rehearse(self._corpus, self._replica)
        try:
            with contextlib.suppress(BudgetSpentError):
                yield from self._search()
            with contextlib.suppress(BudgetSpentError):
                while self._pursuit.rough:
                    yield self._pursuit.polished()
        except (HarnessError, KeyboardInterrupt):
            yield from self._pursuit.as_they_are()
            raise
        yield from self._pursuit.as_they_are()

    def _search(self) -> Iterator[Finding]:
        tour = Tour(self._corpus, self._scout, Random(self._seed), int(_TOURED * self._oracle.left))
        reserve = min(_RESERVE, self._oracle.left // 5)
        failures, documented = 0, self._documented()
        while (room := self._oracle.left - reserve - 5) > 0 and failures < _PATIENCE:
            failures += 1
            try:
                if self._ask_next(documented, tour, room):
                    failures = 0
                yield from self._polished_by_now()
            except UnansweredError as error:
                if error.kind == "unreachable" or failures == _PATIENCE:
                    raise

    def _polished_by_now(self) -> Iterator[Finding]:
        pursuit, oracle = self._pursuit, self._oracle
        is_dry = oracle.spent - pursuit.found_at > _DRY
        while pursuit.rough and oracle.left > PLENTY:
            yield pursuit.polished()
        if is_dry and any(len(each.moves) <= _CHEAP for each in pursuit.rough):
            pursuit.found_at = oracle.spent - _DRY // 2
            yield pursuit.polished()

    def _ask_next(self, documented: Iterator[Candidate], tour: Tour, room: int) -> bool:
        """Whether there was anything to ask."""
        candidate = next(documented, None)
        if not candidate and (candidate := tour.next_scenario(room)):
            trial = Trial()
            try:
                trial = self._run(candidate, tour.pilot.wants)
            finally:
                tour.note(trial)
        else:
            fresh = _FRESH_IF_SLOW if self._corpus.settings.reset.is_slow else _FRESH
            candidate = candidate or self._scout.choose(fresh, min(room, _LONGEST))
            if not (candidate and candidate.moves):
                return False
            trial = self._run(candidate)
        self._learn_from(candidate, trial)
        return True

    def _documented(self) -> Iterator[Candidate]:
        """Where a reset is slow, several in one scenario; each that was not reached comes again."""
        waiting, together = list(self._corpus.documented), self._corpus.settings.reset.is_slow
        while waiting:
            moves = {
                move.id: move for each in waiting[: _TOGETHER if together else 1] for move in each
            }
            self._reached.clear()
            yield self._scout.replay(moves.values(), read_back=True)
            waiting = [each for each in waiting[1:] if each[-1].id not in self._reached]

    def _run(self, candidate: Candidate, wanted: Wanted = every_move) -> Trial:
        """Past new differences too, while there are requests left to confirm them all."""
        spare = self._oracle.left - self._trials.cost(candidate.moves)
        is_repeatable = self._oracle.can_reset(self._corpus.settings)
        allowed = min(spare // _TO_CONFIRM, _MOST_PASSED) * is_repeatable
        passed: set[Symptom] = set()

        def passable(seen: StepDifferences) -> bool:
            passed.update(self._causes.new(seen)[:1])
            return len(passed) <= allowed or not self._causes.new(seen)

        def stop(seen: StepDifferences) -> bool:
            return not (seen.harmless and passable(seen))

        self.scenarios += 1
        try:
            return self._trials.run(
                candidate.moves, stop, anew=True, passable=passable, wanted=wanted
            )
        except UnansweredError:
            self._scout.note_asked(candidate.steps)
            raise

    def _learn_from(self, candidate: Candidate, trial: Trial) -> None:
        scout = self._scout
        features = {s.move.id: f for s, f in zip(candidate.steps, candidate.features, strict=True)}
        self._reached = trial.reached()
        scout.note_asked([step for step in candidate.steps if step.move.id in self._reached])
        if not trial.is_parted:
            for step, seen in zip(trial.steps, trial.sightings, strict=True):
                scout.agreed |= set() if seen.symptoms else features.get(step.move.id, set())
        self._pursuit.follow_up(trial, features)
