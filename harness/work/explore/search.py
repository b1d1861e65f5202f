"""The loop: choose a scenario, ask, and shrink what differs.

A scenario stops where the two states may have parted. Each new symptom in it is
cut down by a few cheap guesses, confirmed, and from then on avoided. Shrinking it fully costs as
much as finding two more, so that waits until requests are plentiful, or the search has run dry.
"""

import contextlib
from collections import Counter, deque
from collections.abc import Iterable, Iterator
from dataclasses import replace
from decimal import Decimal
from random import Random

from harness.model.differences import Difference, What
from harness.model.errors import BudgetSpentError, HarnessError, InputError
from harness.net.oracle import Oracle, UnansweredError
from harness.net.service import Target
from harness.work.corpus import Corpus, cassette_of
from harness.work.explore.scout import Candidate, Scout
from harness.work.explore.shrinker import Shrinker
from harness.work.explore.tour import Tour
from harness.work.explore.trials import (
    NO_ANSWER,
    READ,
    Comparison,
    Finding,
    Sighting,
    Symptom,
    Trial,
    TrialRunner,
    Wanted,
    every_move,
)
from harness.work.rehearsal import rehearse

_FRESH, _FRESH_IF_SLOW = 10, 2  # candidates invented for each one asked
_LONGEST, _TOGETHER = 40, 6
_RESERVE = 10  # requests kept back, so that a last find can still be confirmed
_MOST_PASSED, _TO_CONFIRM = 4, 30  # new differences in one scenario; and requests for each
_PLENTY, _DRY = 1000, 200  # requests that are left; and that were spent since the last find
_CHEAP = 10  # steps of a scenario that can be shrunk fully even where requests are scarce
_TOURED = 0.7  # of the budget, at most
_PATIENCE = 5  # scenarios in a row that could not be asked
_RETRIES = 6  # times that a known symptom is shrunk again, in case another rule is behind it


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
        self._scout = Scout(corpus, replica, Random(seed))
        self._seed = seed
        self._trials = TrialRunner(corpus, oracle, twin)
        self._known: dict[Symptom, list[set[object]]] = {}  # with the steps that each one takes
        # A number that is off by the same amount, after the same steps, has a known cause.
        self._gaps: dict[tuple[Symptom, Decimal], list[set[object]]] = {}
        self._retried: Counter[Symptom] = Counter()
        self.already: set[Symptom] = set()  # differences that the cassettes show
        self.unstable: list[str] = []
        self.scenarios = 0
        self._rough: list[Shrinker] = []  # confirmed, and not yet fully shrunk
        self._found_at = 0  # requests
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
            self._known[symptom], self._retried[symptom] = [], _RETRIES

    def _new(self, sighting: Sighting) -> list[Symptom]:
        # A request spelt in a way that no cassette has may meet a rule that is known already.
        statuses = (symptom for symptom in self._known if symptom.kind == What.STATUS)
        known = {*self._known, *(replace(symptom, operation="") for symptom in statuses)}
        return [symptom for symptom in sighting.symptoms if symptom not in known]

    def findings(self) -> Iterator[Finding]:
        self._study_cassettes()
        rehearse(self._corpus, self._replica)
        try:
            with contextlib.suppress(BudgetSpentError):
                yield from self._search()
            with contextlib.suppress(BudgetSpentError):
                while self._rough:
                    yield self._polished()
        except (HarnessError, KeyboardInterrupt):
            yield from map(_finding, self._rough)
            raise
        yield from map(_finding, self._rough)

    def _search(self) -> Iterator[Finding]:
        tour = Tour(self._corpus, self._scout, Random(self._seed), int(_TOURED * self._oracle.left))
        reserve = min(_RESERVE, self._oracle.left // 5)
        failures, documented = 0, self._documented()
        while (room := self._oracle.left - reserve - 5) > 0 and failures < _PATIENCE:
            failures += 1
            try:
                if self._ask_next(documented, tour, room):
                    failures = 0
                is_dry = self._oracle.spent - self._found_at > _DRY
                while self._rough and self._oracle.left > _PLENTY:
                    yield self._polished()
                if is_dry and any(len(each.moves) <= _CHEAP for each in self._rough):
                    self._found_at = self._oracle.spent - _DRY // 2
                    yield self._polished()
            except UnansweredError as error:
                if error.kind == "unreachable" or failures == _PATIENCE:
                    raise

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

        def passable(seen: Sighting) -> bool:
            passed.update(self._new(seen)[:1])
            return len(passed) <= allowed or not self._new(seen)

        def stop(seen: Sighting) -> bool:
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
        self._reached = {s.move.id for s in (*trial.steps, *(e.step for e in trial.left_out))}
        scout.note_asked([step for step in candidate.steps if step.move.id in self._reached])
        if not trial.is_parted:
            for step, seen in zip(trial.steps, trial.sightings, strict=True):
                scout.agreed |= set() if seen.symptoms else features.get(step.move.id, set())
        differing, retried = deque(trial.up_to_each_difference()), False
        try:
            while differing:
                each = differing.popleft()
                seen = each.sightings[-1]
                if self._new(seen):
                    self._pursue_all(each)
                elif not retried and (
                    again := next(filter(self._worth_retry, seen.symptoms), None)
                ):
                    retried = True
                    self._pursue(each, again)
                elif not seen.harmless:
                    met = features.get(each.steps[-1].move.id, set())
                    scout.avoid(next(iter(seen.symptoms)), met)
        except (HarnessError, KeyboardInterrupt):
            for seen in (each.sightings[-1] for each in differing):
                self._note_unconfirmed(seen, self._new(seen)[:1])
            raise

    def _pursue_all(self, trial: Trial) -> None:
        """A second symptom has a cause of its own if the first one's shorter scenario lacks it."""
        seen = trial.sightings[-1]
        first = self._new(seen)[0]
        self._pursue(trial, first)
        if self._known.get(first) and (others := self._new(seen)):
            self._pursue(trial, others[0])

    def _note_unconfirmed(self, seen: Sighting, symptoms: Iterable[Symptom]) -> None:
        lines = (f"{seen.title(symptom)} (seen once, not confirmed)" for symptom in symptoms)
        self.unstable += [line for line in lines if line not in self.unstable]

    def _worth_retry(self, symptom: Symptom) -> bool:
        """A wrong value in a read says little about its cause: any earlier write may be it."""
        return symptom.operation == READ and self._retried[symptom] < _RETRIES

    def _pursue(self, trial: Trial, symptom: Symptom) -> None:
        is_scarce, gap = self._oracle.left < _PLENTY, trial.sightings[-1].gap(symptom)
        if is_scarce and any(t <= self._takes(trial) for t in self._gaps.get((symptom, gap), ())):
            return
        shrinker = Shrinker(self._corpus, self._trials, self._scout, trial, symptom)
        try:
            shrinker.guess()
            is_dear = is_scarce and len(shrinker.moves) > _CHEAP
            if self._known.get(symptom) and not (
                is_dear or self._is_duplicate(shrinker.best, symptom)
            ):
                shrinker.steps()  # or a known cause, with a needless step, would pass for another
            if self._is_duplicate(shrinker.best, symptom):
                self._retried[symptom] += 1
                self._avoid(trial, shrinker, symptom)
            elif self._confirm(trial, shrinker):
                self._rough.append(shrinker)
                self._found_at = self._oracle.spent
                if gap := shrinker.best.sightings[-1].gap(symptom):
                    self._gaps.setdefault((symptom, gap), []).append(self._takes(shrinker.best))
                self._avoid(trial, shrinker, symptom)
        except (HarnessError, KeyboardInterrupt):
            # A smaller run that shows the same symptom has confirmed it.
            if shrinker.best is not trial and shrinker not in self._rough:
                self._rough.append(shrinker)
            elif not self._known.get(symptom):
                self._note_unconfirmed(trial.sightings[-1], [symptom])
            raise

    def _polished(self) -> Finding:
        shrinker = min(self._rough, key=lambda each: len(each.moves))
        shrinker.steps()
        if self._oracle.left > 12 * self._trials.cost(shrinker.moves):
            shrinker.values()
        shrinker.finish()
        self._known[shrinker.symptom].append(self._takes(shrinker.best))
        self._rough.remove(shrinker)
        return _finding(shrinker, shrunk=True)

    def _confirm(self, original: Trial, shrinker: Shrinker) -> bool:
        first, symptom = shrinker.best, shrinker.symptom
        if first is not original and _repeats(original, first, symptom):
            return True
        second = self._trials.run(shrinker.moves, lambda _: False, anew=True)
        if symptom in second.sightings[-1].symptoms and self._trials.agree(first, second):
            return True
        if original.left_out:  # a refusal that was left out may have had an effect after all
            return False
        self.unstable.append(f"{first.sightings[-1].title(symptom)} (the oracle varies there)")
        self._known[symptom], self._retried[symptom] = [], _RETRIES
        return False

    def _takes(self, trial: Trial) -> set[object]:
        readers = self._corpus.vocabulary.readers
        return {(step.operation, step.ok) for step in trial.steps if step.operation not in readers}

    def _is_duplicate(self, trial: Trial, symptom: Symptom) -> bool:
        return self._takes(trial) in self._known.get(symptom, [])

    def _avoid(self, trial: Trial, shrinker: Shrinker, symptom: Symptom) -> None:
        best, readers = shrinker.best, self._corpus.vocabulary.readers
        for other in best.sightings[-1].symptoms:
            self._known.setdefault(other, []).append(self._takes(best))
        in_read = symptom.operation == READ
        if best.sightings[-1].harmless and not in_read:
            return
        # A wrong value that a read shows was set off by the last write before it.
        writes = [step for step in best.steps if step.operation not in readers]
        trigger = (writes if in_read and writes else best.steps)[-1]
        if in_read and not trigger.ok and self._retried[symptom]:
            self._scout.shun(trigger)  # a refusal has little else to show
        for run in (best, trial):
            seen = self._scout.replay([step.move for step in run.steps])
            for step, features in zip(seen.steps, seen.features, strict=True):
                if step.move.id == trigger.move.id:
                    what = (symptom, trigger.operation) if in_read else symptom
                    self._scout.avoid(what, features, silent=in_read)


def _repeats(one: Trial, other: Trial, symptom: Symptom) -> bool:
    """Whether the oracle showed the very same thing in both, so that it is no noise."""
    if (gap := one.sightings[-1].gap(symptom)) and gap == other.sightings[-1].gap(symptom):
        return True
    a, b = (trial.sightings[-1].symptoms[symptom] for trial in (one, other))
    return isinstance(a, Difference) and isinstance(b, Difference) and a.expected == b.expected


def _finding(shrinker: Shrinker, *, shrunk: bool = False) -> Finding:
    title = shrinker.best.sightings[-1].title(shrinker.symptom)
    cassette = cassette_of(shrinker.best.steps, f"When found, {title}", "harness explore")
    return Finding(title, cassette, shrunk)
