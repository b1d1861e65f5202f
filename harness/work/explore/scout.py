"""Choosing what to ask. The replica is free, so every candidate is tried on it first."""

import contextlib
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from random import Random

from harness.model.errors import ServiceError
from harness.mutate.behaviour import Feature, features, weight
from harness.mutate.generator import Walk
from harness.mutate.moves import Move, Observation
from harness.net.service import Target
from harness.work.performing import Subject

_POOL = 60
_LENGTHS = (6, 12, 18, 24, 30)
_SETUP = 7  # steps' worth of cost that every scenario pays: the reset, and reading back
_DULL = 0.5  # a refusal or a read that gains less is left out


@dataclass
class Candidate:
    steps: list[Observation]
    features: list[set[Feature]]
    fatal: Move | None = None  # the move after these, which the replica did not survive

    @property
    def moves(self) -> list[Move]:
        return [step.move for step in self.steps] + ([self.fatal] if self.fatal else [])


class Scout:
    def __init__(
        self, subject: Subject, replica: Target, rng: Random, hints: Sequence[int | str] = ()
    ) -> None:
        self._subject, self._replica, self._rng, self._hints = subject, replica, rng, hints
        self.asked: Counter[Feature] = Counter()  # of the oracle
        self.agreed: set[Feature] = set()
        # For each known difference, what all the steps that set it off had in common.
        self._triggers: list[tuple[object, set[Feature]]] = []
        self._pool: list[Candidate] = []
        self._corpus: list[list[Move]] = [
            [s.move for s in seed] for seed in subject.vocabulary.seeds
        ]
        self._reached: set[Feature] = set()

    def features(self, steps: Sequence[Observation]) -> list[set[Feature]]:
        return features(steps, self._subject.vocabulary.templates)

    def avoid(self, what: object, step: set[Feature]) -> None:
        """Keep away from steps like this one. Each further one widens what counts as alike."""
        for other, common in self._triggers:
            if other == what and (common & step) - self.agreed:
                common &= step
                return
        self._triggers.append((what, set(step)))

    def _avoided(self, candidate: Candidate) -> list[bool]:
        suspects = [rest for _, common in self._triggers if (rest := common - self.agreed)]
        return [any(rest <= step for rest in suspects) for step in candidate.features]

    def trial(self, script: Callable[[Walk], object]) -> Candidate:
        fatal: list[Move] = []
        with self._subject.session(self._replica) as session:

            def perform(move: Move) -> Observation:
                fatal[:] = [move]
                return session.perform(move)

            walk = Walk(self._subject.vocabulary, self._rng, perform, self._hints)
            with contextlib.suppress(ServiceError):
                script(walk)
                fatal.clear()
        return Candidate(walk.steps, self.features(walk.steps), *fatal)

    def replay(self, moves: Iterable[Move], *, read_back: bool = False) -> Candidate:
        def script(walk: Walk) -> None:
            walk.follow(moves)
            if read_back:
                walk.read_back()

        return self.trial(script)

    def invent(self) -> Candidate:
        rng = self._rng
        opening = rng.choice(self._corpus) if rng.random() < 0.4 else []
        opening = opening[: rng.randint(0, min(len(opening), 14))]

        def script(walk: Walk) -> None:
            walk.follow(opening)
            walk.grow(len(opening) + rng.choice(_LENGTHS))
            walk.read_back(2)

        candidate = self.trial(script)
        kinds = ("outcome", "follows", "shows", "leaves", "again", "above")
        new = [
            {f for f in step if f[0] in kinds and (f[1] or f[0] == "outcome")} - self._reached
            for step in candidate.features
        ]
        if any(new):  # a way into a new state, to go on from later
            self._reached.update(*new)
            self._corpus.append(candidate.moves[: max(i for i, step in enumerate(new) if step) + 1])
        return candidate

    def gains(self, candidate: Candidate) -> list[float]:
        seen: set[Feature] = set()
        gains = []
        for step in candidate.features:
            # Rounded, so that the order of a set cannot change the run.
            gains.append(round(sum(weight(f) / (1 + self.asked[f]) ** 3 for f in step - seen), 6))
            seen |= step
        return gains

    def _best_prefix(self, candidate: Candidate, longest: int) -> tuple[float, int]:
        if (
            candidate.fatal
            and not self.asked["fatal", candidate.fatal.request.route]
            and len(candidate.steps) < longest
        ):
            return 1e9, len(candidate.moves)
        total, best = 0.0, (0.0, 0)
        avoided = self._avoided(candidate)
        for length, gain in enumerate(self.gains(candidate)[:longest], 1):
            if avoided[length - 1]:
                break
            total += gain
            best = max(best, (total / (length + _SETUP), length))
        return best

    def _trimmed(self, candidate: Candidate) -> Candidate:
        """Without the steps that lead to known differences, or that only repeat what was asked."""
        readers = self._subject.vocabulary.readers
        for _ in range(2):
            gains, avoided = self.gains(candidate), self._avoided(candidate)
            valued = {
                (s.operation, s.outcome): i
                for i, s in enumerate(candidate.steps)
                if gains[i] >= 2 * _DULL
            }
            kept = [
                step.move
                for index, step in enumerate(candidate.steps)
                if not avoided[index]
                and (
                    gains[index] >= _DULL
                    or (step.ok and step.operation not in readers)
                    or (step.move.refs and valued.get((step.operation, step.outcome), -1) > index)
                )
            ]
            if len(kept) == len(candidate.steps) or candidate.fatal:
                break
            candidate = self.replay(kept)
        return candidate

    def choose(self, fresh: int, longest: int) -> Candidate | None:
        """The scenario that shows the oracle the most new behaviour for each request."""
        self._pool += [self._trimmed(self.invent()) for _ in range(fresh)]
        self._pool.sort(key=lambda candidate: -self._best_prefix(candidate, longest)[0])
        del self._pool[_POOL:]
        best = self._pool.pop(0)
        trimmed = self._trimmed(best)
        best = max((trimmed, best), key=lambda candidate: self._best_prefix(candidate, longest)[0])
        length = self._best_prefix(best, longest)[1]
        if best.fatal:
            self.asked["fatal", best.fatal.request.route] += 1
        return self.replay(best.moves[:length], read_back=True) if length else None
