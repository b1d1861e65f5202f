"""The loop: choose a scenario, ask, and shrink what differs."""

from collections import Counter
from collections.abc import Iterator
from random import Random

from harness.model.errors import BudgetSpentError, HarnessError, InputError
from harness.net.oracle import Oracle, UnansweredError
from harness.net.service import Target
from harness.work.explore.lab import Comparison, Finding, Lab, Sighting, Symptom, Trial
from harness.work.explore.scout import Candidate, Scout
from harness.work.explore.shrinker import Shrinker
from harness.work.performing import Subject, cassette_of

_FRESH, _FRESH_BY_RESTART = 8, 1  # candidates invented for each one asked
_LONGEST = 40
_RESERVE = 60  # requests kept back, so that a last find can still be shrunk
_PATIENCE = 5  # scenarios in a row that could not be asked
_RETRIES = 2  # times that a known symptom is shrunk again, in case another rule is behind it


class Search:
    """`twin` follows the oracle. It is the replica itself, unless the oracle cannot be reset."""

    def __init__(
        self, subject: Subject, oracle: Oracle, replica: Target, twin: Target, seed: int
    ) -> None:
        if not subject.vocabulary.seeds:
            raise InputError(
                "every cassette starts with a request that must never be sent. Record others."
            )
        self._subject, self._oracle, self._replica = subject, oracle, replica
        self._scout = Scout(subject, replica, Random(seed))
        self._lab = Lab(subject, oracle, twin)
        self._known: dict[Symptom, list[set[object]]] = {}  # with the steps that each one takes
        self._retried: Counter[Symptom] = Counter()
        self.already: dict[Symptom, str] = {}  # differences that the cassettes show
        self.unstable: list[str] = []
        self.scenarios = 0

    def _study_cassettes(self) -> None:
        for seed in self._subject.vocabulary.seeds:
            agreed = True
            with self._replica.scenario(self._subject.settings):
                comparison = Comparison(self._subject, self._replica)
                for step, features in zip(seed, self._scout.features(seed), strict=True):
                    sighting = comparison.of(step)
                    self.already |= sighting.symptoms
                    agreed = agreed and sighting.harmless
                    self._scout.asked.update(features)
                    self._scout.agreed |= features if agreed else set()
                    if any(symptom[0] == "error" for symptom in sighting.symptoms):
                        break
        for symptom in self.already:
            self._known[symptom], self._retried[symptom] = [], _RETRIES

    def _new(self, sighting: Sighting) -> list[Symptom]:
        return [symptom for symptom in sighting.symptoms if symptom not in self._known]

    def findings(self) -> Iterator[Finding]:
        self._study_cassettes()
        fresh = _FRESH_BY_RESTART if self._subject.settings.reset == "restart" else _FRESH
        reserve = min(_RESERVE, self._oracle.left // 5)
        failures = 0
        while (room := self._oracle.left - reserve - 5) > 0 and failures < _PATIENCE:
            candidate = self._scout.choose(
                fresh * (1 if self.scenarios else 4), min(room, _LONGEST)
            )
            failures += 1
            try:
                if candidate and candidate.moves:
                    yield from self._ask(candidate)
                    failures = 0
            except BudgetSpentError:
                return
            except UnansweredError as error:
                if error.kind == "unreachable" or failures == _PATIENCE:
                    raise

    def _ask(self, candidate: Candidate) -> Iterator[Finding]:
        scout = self._scout
        self.scenarios += 1
        try:
            trial = self._lab.run(
                candidate.moves, lambda seen: bool(self._new(seen)) or not seen.harmless, anew=True
            )
        except UnansweredError:
            scout.asked.update(set().union(*candidate.features))
            raise
        asked = candidate.features[: len(trial.steps)]
        scout.asked.update(set().union(*asked))
        last = trial.sightings[-1]
        if new := self._new(last):
            yield from self._pursue(trial, new[0])
        elif last.harmless:
            scout.agreed.update(
                *(f for f, seen in zip(asked, trial.sightings, strict=False) if not seen.symptoms)
            )
            doubtful = [
                i
                for i, seen in enumerate(trial.sightings)
                if any(map(self._worth_retry, seen.symptoms))
            ]
            if doubtful:
                cut = doubtful[0] + 1
                symptom = next(filter(self._worth_retry, trial.sightings[cut - 1].symptoms))
                yield from self._pursue(Trial(trial.steps[:cut], trial.sightings[:cut]), symptom)
        elif symptom_again := next(filter(self._worth_retry, last.symptoms), None):
            yield from self._pursue(trial, symptom_again)
        elif asked:
            scout.avoided |= {
                f for f in asked[-1] - scout.agreed if f[0] not in ("outcome", "next")
            }

    def _worth_retry(self, symptom: Symptom) -> bool:
        """A wrong value in a read says little about its cause: any earlier write may be it."""
        in_read = symptom[-1] in self._subject.vocabulary.readers and len(symptom) == 2
        return in_read and self._retried[symptom] < _RETRIES

    def _pursue(self, trial: Trial, symptom: Symptom) -> Iterator[Finding]:
        shrinker = Shrinker(self._subject, self._lab, self._scout, trial, symptom)
        confirmed = shrunk = False
        try:
            shrinker.steps()
            if self._is_duplicate(shrinker.best, symptom):
                self._retried[symptom] += 1
                self._avoid(shrinker, symptom)
                return
            if not (confirmed := self._confirm(shrinker, symptom)):
                return
            if self._oracle.left > 12 * self._lab.cost(shrinker.moves):
                shrinker.values()
            shrinker.finish()
            shrunk = True
        except (HarnessError, KeyboardInterrupt):
            # A smaller run that shows the same symptom has confirmed it.
            if confirmed or shrinker.best is not trial:
                yield self._finding(shrinker, symptom, shrunk)
            elif not self._known.get(symptom):
                self.unstable.append(
                    f"{trial.sightings[-1].symptoms[symptom]} (seen once, not confirmed)"
                )
            raise
        self._avoid(shrinker, symptom)
        yield self._finding(shrinker, symptom, shrunk)

    def _confirm(self, shrinker: Shrinker, symptom: Symptom) -> bool:
        first = shrinker.best
        second = self._lab.run(shrinker.moves, lambda _: False, anew=True)
        if symptom in second.sightings[-1].symptoms and self._lab.agree(first, second):
            return True
        self.unstable.append(f"{first.sightings[-1].symptoms[symptom]} (the oracle varies there)")
        self._known[symptom], self._retried[symptom] = [], _RETRIES
        return False

    @staticmethod
    def _takes(trial: Trial) -> set[object]:
        return {(step.operation, step.ok) for step in trial.steps}

    def _is_duplicate(self, trial: Trial, symptom: Symptom) -> bool:
        return self._takes(trial) in self._known.get(symptom, [])

    def _avoid(self, shrinker: Shrinker, symptom: Symptom) -> None:
        """What only this scenario has, and no agreeing one, is what sets the difference off."""
        last = shrinker.best.sightings[-1]
        for other in last.symptoms:
            self._known.setdefault(other, []).append(self._takes(shrinker.best))
        if not last.harmless or self._worth_retry(symptom):
            seen = self._scout.replay(shrinker.moves).features
            self._scout.avoided |= {
                f for f in set().union(*seen) - self._scout.agreed if f[0] != "outcome"
            }

    def _finding(self, shrinker: Shrinker, symptom: Symptom, shrunk: bool) -> Finding:
        title = shrinker.best.sightings[-1].symptoms[symptom]
        cassette = cassette_of(shrinker.best.steps, f"When found, {title}", "harness explore")
        return Finding(title, self._subject.fit_to_save(cassette), shrunk)
