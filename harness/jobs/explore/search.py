"""Run explore's loop: choose a scenario, ask both sides, and follow up what differs.

What only the OpenAPI document shows comes first. Then come the checklist's likely checks;
the tour; the rest of the checklist; and the picker's random scenarios. A scenario stops where the
two states may have parted. Findings are shrunk fully
when requests are plentiful, or the search has run dry.
"""

import contextlib
from collections.abc import Iterator
from functools import cached_property
from random import Random

from harness.engine import polling
from harness.jobs.corpus import Corpus
from harness.jobs.explore.causes import Causes
from harness.jobs.explore.checklist import Checklist
from harness.jobs.explore.confirmer import PLENTY, Finding, FindingConfirmer
from harness.jobs.explore.picker import Candidate, ScenarioPicker
from harness.jobs.explore.symptoms import NO_ANSWER, Comparison, StepDifferences, Symptom
from harness.jobs.explore.tour import Tour
from harness.jobs.explore.trials import Trial, TrialRunner, Wanted, every_step
from harness.jobs.find_valid_requests import find_valid_requests
from harness.model.errors import BudgetSpentError, HarnessError, InputError
from harness.search.checks.check import Rank
from harness.services.oracle import Oracle, UnansweredError
from harness.services.target import Target

_FRESH, _FRESH_IF_SLOW = 10, 2  # candidates invented for each one asked
_LONGEST, _TOGETHER = 40, 6
_RESERVE = 10  # requests kept back, so that a last find can still be confirmed
_MOST_PASSED, _TO_CONFIRM = 4, 30  # new differences in one scenario; and requests for each
_DRY = 200  # requests that were spent since the last find
_CHEAP = 10  # steps of a scenario that can be shrunk fully even where requests are scarce
_SLOW_SETUP = 70  # steps: a slow reset is paid on both sides, so scenarios must be long
_TOURED = 0.7  # of the budget, at most
_CHECKED, _DRY_CHECKS = 0.75, 0.15  # of the budget: for likely checks; and after a find of theirs
_SEVERAL = 5  # finds, from which the checks promise more than the tour
_PATIENCE = 5  # scenarios in a row that could not be asked


class Search:
    """Runs one search. `follower` is the replica, or a second one if the oracle has no reset."""

    def __init__(
        self,
        corpus: Corpus,
        oracle: Oracle,
        replica: Target,
        follower: Target,
        seed: int,
        *,
        frugal: bool = False,
    ) -> None:
        """A `frugal` search makes few tries on the replica, since those cost requests too."""
        self._is_frugal = frugal
        if not corpus.vocabulary.seeds:
            raise InputError(
                "every cassette starts with a request that must never be sent, is not "
                "migrated, or opens a stream. Record others."
            )
        self._corpus, self._oracle, self._replica = corpus, oracle, replica
        self._picker = ScenarioPicker(corpus, replica, Random(seed), slow_setup=_SLOW_SETUP)
        self._seed = seed
        self._trials = TrialRunner(corpus, oracle, follower)
        self._causes = Causes(corpus)
        self._confirmer = FindingConfirmer(corpus, self._trials, self._picker, self._causes)
        self.already: dict[Symptom, str] = {}  # differences that the cassettes show, with titles
        self.polled: set[str] = set()  # operations
        self.unstable, self.unconfirmed = self._confirmer.unstable, self._confirmer.unconfirmed
        self._scenarios = self._budget = self._checks_found_at = self._finds_by_checks = 0
        self.checklist: Checklist | None = None
        self._reached: set[int] = set()  # the steps of the last scenario

    @property
    def scenarios(self) -> int:
        """Count the scenarios that were asked, apart from those that confirm a finding."""
        return self._scenarios + (self.checklist.scenarios if self.checklist else 0)

    def _study_cassettes(self) -> None:
        for seed in self._corpus.vocabulary.seeds:
            agreed = True
            self._picker.note_asked(seed)
            with self._replica.scenario(self._corpus.settings):
                comparison = Comparison(self._corpus, self._replica)
                for step, features in zip(seed, self._picker.features(seed), strict=True):
                    differences = comparison.of(step)
                    if polling.covering(self._corpus.settings.rules, step.exchange):
                        self.polled.add(step.operation)  # whose answer depends on the moment
                    else:
                        self.already |= {x: differences.title(x) for x in differences.symptoms}
                    for symptom in differences.symptoms:
                        self._causes.ignore(symptom)
                    agreed = agreed and differences.harmless
                    self._picker.agreed |= features if agreed else set()
                    if any(symptom.kind == NO_ANSWER for symptom in differences.symptoms):
                        break

    def findings(self) -> Iterator[Finding]:
        self._study_cassettes()
        if not self._is_frugal:
            find_valid_requests(self._corpus, self._replica)
        try:
            with contextlib.suppress(BudgetSpentError):
                yield from self._search()
            with contextlib.suppress(BudgetSpentError):
                while self._confirmer.unfinished:
                    yield self._confirmer.finish_one()
        except (HarnessError, KeyboardInterrupt):
            yield from self._confirmer.as_they_are()
            raise
        finally:
            if self.checklist:
                self.checklist.note_unconfirmed()
        yield from self._confirmer.as_they_are()

    def _search(self) -> Iterator[Finding]:
        can_try = not (self._is_frugal or self._corpus.for_tries.reset.is_slow)
        try_out = self._picker.try_out if can_try else None
        if self._oracle.can_reset(self._corpus.settings):
            self.checklist = Checklist(
                self._corpus, self._trials, self._confirmer, self._causes, try_out
            )
        self._budget = self._oracle.left
        reserve = min(_RESERVE, self._oracle.left // 5)
        failures, documented = 0, self._documented()
        while (room := self._oracle.left - reserve - 5) > 0 and failures < _PATIENCE:
            failures += 1
            try:
                if self._ask_next(documented, room):
                    failures = 0
                yield from self._finished_by_now()
            except UnansweredError as error:
                if error.kind == "unreachable" or failures == _PATIENCE:
                    raise

    def _finished_by_now(self) -> Iterator[Finding]:
        confirmer, oracle = self._confirmer, self._oracle
        is_dry = oracle.spent - confirmer.found_at > _DRY
        while confirmer.unfinished and oracle.left > PLENTY:
            yield confirmer.finish_one()
        if is_dry and any(len(each.templates) <= _CHEAP for each in confirmer.unfinished):
            confirmer.found_at = oracle.spent - _DRY // 2
            yield confirmer.finish_one()

    @cached_property
    def _tour(self) -> Tour:
        requests = min(int(_TOURED * self._budget), self._oracle.left) * (not self._is_frugal)
        return Tour(self._corpus, self._picker, Random(self._seed), requests)

    def _ask_checks(self, room: int, *, all_of_them: bool) -> bool:
        """Ask planned checks. Before the tour, unlikely ones go on only while they find things."""
        spent, found = self._oracle.spent, self._checks_found_at
        is_fruitful = self._finds_by_checks >= _SEVERAL
        worst = Rank.LIKELY if is_fruitful or spent < _CHECKED * self._budget else Rank.FIRST
        if found and spent - found < _DRY_CHECKS * self._budget:
            worst = Rank.POSSIBLE if is_fruitful else Rank.LIKELY
        worst = Rank.RARE if all_of_them else worst
        found_at = self._confirmer.found_at
        if not (self.checklist and self.checklist.ask_next(room, worst)):
            return False
        if self._confirmer.found_at != found_at:
            self._checks_found_at = self._oracle.spent
            self._finds_by_checks += 1
        return True

    def _ask_next(self, documented: Iterator[Candidate], room: int) -> bool:
        """Ask the next scenario, and tell whether there was one."""
        candidate = next(documented, None)
        if not candidate and self._ask_checks(room, all_of_them=False):
            return True
        if not candidate and (candidate := (tour := self._tour).next_scenario(room)):
            trial = Trial()
            try:
                trial = self._run(candidate, tour.controller.wants)
            finally:
                tour.note(trial)
        elif not candidate and self._ask_checks(room, all_of_them=True):
            return True
        else:
            fresh = _FRESH_IF_SLOW if self._corpus.settings.reset.is_slow else _FRESH
            candidate = candidate or self._picker.choose(
                0 if self._is_frugal else fresh, min(room, _LONGEST)
            )
            if not (candidate and candidate.templates):
                return False
            trial = self._run(candidate)
        self._learn_from(candidate, trial)
        return True

    def _documented(self) -> Iterator[Candidate]:
        """Yield the OpenAPI scenarios: several at once if a reset is slow, until each is sent."""
        waiting, together = list(self._corpus.documented), self._corpus.settings.reset.is_slow
        while waiting:
            sent = waiting[: _TOGETHER if together else 1]
            templates = {template.id: template for each in sent for template in each}
            self._reached.clear()
            yield self._picker.replay(templates.values(), read_back=True)
            waiting = [each for each in waiting[1:] if each[-1].id not in self._reached]

    def _run(self, candidate: Candidate, wanted: Wanted = every_step) -> Trial:
        """Run the candidate, past new differences too while there is budget to confirm them."""
        spare = self._oracle.left - self._trials.cost(candidate.templates)
        is_repeatable = self._oracle.can_reset(self._corpus.settings)
        allowed = min(spare // _TO_CONFIRM, _MOST_PASSED) * is_repeatable
        passed: set[Symptom] = set()

        def passable(seen: StepDifferences) -> bool:
            passed.update(self._causes.new(seen)[:1])
            return len(passed) <= allowed or not self._causes.new(seen)

        def stop(seen: StepDifferences) -> bool:
            return not (seen.harmless and passable(seen))

        self._scenarios += 1
        try:
            templates = candidate.templates
            return self._trials.run(templates, stop, anew=True, passable=passable, wanted=wanted)
        except UnansweredError:
            self._picker.note_asked(candidate.steps)
            raise

    def _learn_from(self, candidate: Candidate, trial: Trial) -> None:
        picker, features = self._picker, candidate.features_by_id
        self._reached = trial.reached()
        picker.note_asked([step for step in candidate.steps if step.template.id in self._reached])
        if not trial.is_parted:
            for step, seen in zip(trial.steps, trial.step_differences, strict=True):
                picker.agreed |= set() if seen.symptoms else features.get(step.template.id, set())
        self._confirmer.follow_up(trial, features)
