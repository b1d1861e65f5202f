"""Choose the next random scenario for the oracle, after trying many on the replica.

Each step of a candidate shows *features* (see `search.features`). A feature is worth its weight,
less for each time that the oracle has been asked about it. The picker keeps a pool of candidates,
cuts each to the start with the most worth for each request, and leaves out the steps that would
only meet a known difference again.
"""

import contextlib
import math
from collections import Counter, deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, takewhile
from random import Random

from harness.jobs.corpus import Corpus
from harness.model.errors import ServiceError
from harness.search.features import Feature, features, weight
from harness.search.patterns.paths import StepPath, paths_in
from harness.search.plan import Chance
from harness.search.random_walk import RandomWalk
from harness.search.steps import Observation, StepTemplate
from harness.search.value_picker import ValuePicker
from harness.services.target import Target

_POOL, _FINALISTS = 60, 3
_LENGTHS = (6, 12, 18, 24, 30)
_SETUP = 14  # steps' worth of cost that every scenario pays: the reset, and reading back
_PATHS, _LONGEST_PATH = 100, 8
# Shares of new candidates.
_FROM_A_PATTERN = 0.6
_FROM_AN_OPENING = 0.4  # of the others: the start of a cassette
_AFTER_A_REFUSAL = 0.3  # a refusal's weight among the paths, beside a success's
_ODD = 0.4  # of their steps, where a reset is a restart
_LONGEST_OPENING = 14
# The share of a known difference's features that makes a step too like it. Meeting a silent one
# again costs a whole shrinking, so it gets a wider berth.
_ALIKE, _ALIKE_IF_SILENT = 0.6, 0.4
# A refusal or a read is left out if it gains less than this share of what a request lately has.
_DULL, _MOST_DULL = 0.5, 1.0


@dataclass
class Candidate:
    steps: list[Observation]
    features: list[set[int]]
    fatal: StepTemplate | None = None  # the step after these, which the replica did not survive

    @property
    def features_by_id(self) -> dict[int, set[int]]:
        """Return each step's features, by the id of its template."""
        return {step.template.id: self.features[at] for at, step in enumerate(self.steps)}

    @property
    def templates(self) -> list[StepTemplate]:
        return [step.template for step in self.steps] + ([self.fatal] if self.fatal else [])


class ScenarioPicker:
    def __init__(
        self,
        corpus: Corpus,
        replica: Target,
        rng: Random,
        hints: Sequence[int | str] = (),
        *,
        slow_setup: int = 2 * _SETUP,
    ) -> None:
        """Start with no candidates. `slow_setup` is what a slow reset costs, in steps."""
        self._corpus, self._replica, self._rng, self._hints = corpus, replica, rng, hints
        self.asked: Counter[int] = Counter()  # of the oracle
        self.agreed: set[int] = set()
        # For each known difference, what all the steps that set it off had in common.
        self._triggers: list[tuple[object, set[int], float]] = []
        self.last_rate = 0.0
        self._setup = slow_setup if corpus.settings.reset.is_slow else _SETUP
        self._pool: list[Candidate] = []
        self._openings = [[step.template for step in seed] for seed in corpus.vocabulary.seeds]
        self._paths: dict[object, deque[StepPath]] = {}  # by how their last step went
        for seed in corpus.vocabulary.seeds:
            self._note_paths(seed)
        self._numbers: dict[Feature, int] = {}
        self._weights: list[float] = []
        self._fatal: set[str] = set()  # routes whose crash of the replica was put to the oracle

    @cached_property
    def chance(self) -> Chance:
        """Make it at its first use, when the vocabulary has what the replica has added."""
        return Chance(self._corpus.vocabulary, self._rng)

    def features(self, steps: Sequence[Observation]) -> list[set[int]]:
        """Return each step's features as numbers, which hash faster than tuples."""
        found = features(steps, self._corpus.vocabulary.examples)
        counts = (self._corpus.grammar.is_migrated(step.request) for step in steps)
        return [
            set(map(self._number, own)) if x else set()
            for own, x in zip(found, counts, strict=True)
        ]

    def _number(self, feature: Feature) -> int:
        number = self._numbers.setdefault(feature, len(self._numbers))
        if number == len(self._weights):
            self._weights.append(weight(feature))
        return number

    def note_asked(self, steps: Sequence[Observation]) -> None:
        self.asked.update(set().union(*self.features(steps)))

    def avoid(self, what: object, step: set[int], *, silent: bool = False) -> None:
        """Keep away from steps like this one. Each further one widens what counts as alike."""
        for other, common, _ in self._triggers:
            if other == what and (common & step) - self.agreed:
                common &= step
                return
        self._triggers.append((what, set(step), _ALIKE_IF_SILENT if silent else _ALIKE))

    def _avoided(self, candidate: Candidate) -> list[bool]:
        suspects = [
            (rest, share * len(rest))
            for _, common, share in self._triggers
            if (rest := common - self.agreed)
        ]
        steps = candidate.features
        return [any(len(rest & found) >= enough for rest, enough in suspects) for found in steps]

    def _new_values(self) -> ValuePicker:
        return ValuePicker(self._corpus.vocabulary, self._rng, self._hints)

    def trial(self, script: Callable[[RandomWalk], object]) -> Candidate:
        fatal: list[StepTemplate] = []
        with self._corpus.trial(self._replica) as session:

            def perform(template: StepTemplate) -> Observation:
                fatal[:] = [template]
                return session.perform(template)

            walk = RandomWalk(self._corpus.vocabulary, self._rng, perform, self._new_values())
            with contextlib.suppress(ServiceError):
                script(walk)
                fatal.clear()
        return Candidate(walk.steps, self.features(walk.steps), *fatal)

    def try_out(self, templates: Sequence[StepTemplate]) -> dict[int, Observation]:
        return self._corpus.try_out(self._replica, templates)

    def replay(self, templates: Iterable[StepTemplate], *, read_back: bool = False) -> Candidate:
        def script(walk: RandomWalk) -> None:
            walk.follow(templates)
            if read_back:
                walk.read_back()

        return self.trial(script)

    def _opening(self) -> list[StepTemplate]:
        """Choose how a new scenario starts: with a pattern, as a cassette does, or empty."""
        rng = self._rng
        if self._paths and rng.random() < _FROM_A_PATTERN:
            groups = list(self._paths.values())
            odds = [1 if each[0].last.ok else _AFTER_A_REFUSAL for each in groups]
            path, values = rng.choice(rng.choices(groups, odds)[0]), self._new_values()
            for step in path.steps:
                values.note(step)
            return self.chance.scenario(path, values)
        opening = rng.choice(self._openings) if rng.random() < _FROM_AN_OPENING else []
        return opening[: rng.randint(0, min(len(opening), _LONGEST_OPENING))]

    def invent(self) -> Candidate:
        opening = self._opening()[: _LENGTHS[-1]]
        # Restarts leave time for few candidates to choose from, so each must hold more oddities.
        odd = _ODD if self._corpus.for_tries.reset.is_slow else 0
        length = len(opening) + (_LENGTHS[-1] if odd else self._rng.choice(_LENGTHS))

        def script(walk: RandomWalk) -> None:
            walk.follow(opening)
            walk.read_back(2 * bool(opening))
            walk.grow(length, odd)
            walk.read_back(2)

        candidate = self.trial(script)
        self._note_paths(candidate.steps)
        return candidate

    def _note_paths(self, steps: Sequence[Observation]) -> None:
        """Remember the first short path to each operation's success, and to each refusal."""
        vocabulary, first = self._corpus.vocabulary, dict[object, StepPath]()
        paths = paths_in(vocabulary, steps)
        for path in takewhile(lambda path: len(path.steps) <= _LONGEST_PATH, paths):
            last = path.last
            is_plain = last.ok or (path.used and not last.is_malformed)
            is_plain = is_plain and vocabulary.grammar.is_migrated(last.request)
            if is_plain and last.values and last.operation in vocabulary.examples:
                first.setdefault((last.operation, last.ok or last.outcome), path)
        for kind, path in first.items():
            self._paths.setdefault(kind, deque(maxlen=_PATHS)).append(path)

    def gains(self, candidate: Candidate) -> list[float]:
        seen: set[int] = set()
        gains, weights, asked = [], self._weights, self.asked.get
        for step in candidate.features:
            # Rounded, so that the order of a set cannot change the run.
            gains.append(round(sum([weights[f] / (1 + asked(f, 0)) ** 3 for f in step - seen]), 6))
            seen |= step
        return gains

    def _worth_keeping(self, candidate: Candidate, gains: list[float]) -> Iterator[int]:
        """Yield the index of each step that meets no known difference, and is of some use."""
        readers, steps = self._corpus.vocabulary.readers, candidate.steps
        dull = min(_DULL * self.last_rate, _MOST_DULL) or _MOST_DULL
        valued = {(s.operation, s.outcome): i for i, s in enumerate(steps) if gains[i] >= 2 * dull}
        for at, (step, avoided) in enumerate(zip(steps, self._avoided(candidate), strict=True)):
            is_write = step.ok and step.operation not in readers
            # It may count towards a later one.
            leads_on = step.template.refs and valued.get((step.operation, step.outcome), -1) > at
            if not avoided and (gains[at] >= dull or is_write or leads_on):
                yield at

    def _best(
        self, candidate: Candidate, longest: int, *, trimmed: bool
    ) -> tuple[float, list[StepTemplate]]:
        """Return the best gain per request, and the start that has it. Trimming estimates it."""
        fatal = candidate.fatal
        if fatal and fatal.request.route not in self._fatal and len(candidate.steps) < longest:
            return math.inf, candidate.templates
        gains = self.gains(candidate)
        if trimmed:
            indexes = list(self._worth_keeping(candidate, gains))
        else:
            indexes = list(range([*self._avoided(candidate), True].index(True)))
        totals = accumulate(gains[index] for index in indexes[:longest])
        rates = ((total / (steps + self._setup), steps) for steps, total in enumerate(totals, 1))
        rate, length = max(rates, default=(0, 0))
        return rate, [candidate.steps[index].template for index in indexes[:length]]

    def _at_first_try(self, longest: int) -> Candidate:
        """Return the first candidate, for where a try costs as much as asking the oracle."""
        candidate = self.invent()
        avoided = self._avoided(candidate)
        kept = [step.template for at, step in enumerate(candidate.steps) if not avoided[at]]
        self.last_rate = sum(self.gains(candidate)) / (len(kept) + _SETUP)
        if any(avoided):
            return self.replay(kept[:longest])
        fatal = candidate.fatal if len(kept) < longest else None
        if fatal and fatal.request.route in self._fatal:
            fatal = None
        self._fatal.update([fatal.request.route] if fatal else [])
        return Candidate(candidate.steps[:longest], candidate.features[:longest], fatal)

    def choose(self, fresh: int, longest: int) -> Candidate | None:
        """Return the scenario that shows the oracle the most new behaviour per request."""
        if self._corpus.for_tries.reset.is_slow or not fresh:
            return self._at_first_try(longest)
        self._pool += [self.invent() for _ in range(fresh)]
        guesses = [(self._best(c, longest, trimmed=True), c) for c in self._pool]
        guesses.sort(key=lambda pair: -pair[0][0])
        pool = [candidate for _, candidate in guesses[:_POOL]]
        # The best guesses are run as they would be sent, and go back into the pool like that.
        leading = guesses[: min(fresh, _FINALISTS)]
        finalists = [self.replay(templates) for (_, templates), _ in leading]
        starts = (self._best(each, longest, trimmed=False) for each in finalists)
        rate, templates = max(starts, key=lambda start: start[0])
        # The winner stays too, since a difference may cut its run short.
        self._pool = [*finalists, *pool[len(finalists) :]]
        self.last_rate = rate
        if rate == math.inf:
            self._fatal.add(templates[-1].request.route)
        if not templates:
            return None
        chosen = self.replay(templates, read_back=True)
        while not chosen.fatal and len(chosen.steps) > len(templates) and not chosen.steps[-1].ok:
            del chosen.steps[-1], chosen.features[-1]  # a resource that is gone shows no damage
        return chosen
