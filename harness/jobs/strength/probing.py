"""Ask the oracle the question with the most expected information per request."""

import math
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass

from harness.jobs.corpus import Corpus, cassette_of
from harness.jobs.strength.questions import Prediction, Question, QuestionPool
from harness.model.cassette import Cassette
from harness.search.mutants.source_edits import Mutant
from harness.search.steps import StepTemplate
from harness.services import sandbox
from harness.services.oracle import Oracle


@dataclass(frozen=True)
class Probe:
    """Holds the first `length` steps of a question."""

    question: Question
    length: int
    cost: int
    bits: float
    dissent: dict[Mutant, Prediction]

    @property
    def templates(self) -> list[StepTemplate]:
        return self.question.templates[: self.length]


@dataclass
class Outcome:
    probe: Probe
    cassette: Cassette  # the oracle's answers
    refuted: list[Mutant]
    replica: Prediction | None = None  # where the replica is wrong, if it is
    favoured: Sequence[Mutant] = ()  # then, the rivals that are right


def entropy(groups: Collection[int]) -> float:
    """Return the entropy in bits, where every hypothesis is as likely as any other."""
    total = sum(groups)
    return -sum(n / total * math.log2(n / total) for n in groups if n)


def best_probe(
    question: Question, alive: Collection[Mutant], reset_cost: int, room: int, replica: bool = True
) -> Probe | None:
    """Return the prefix with the most bits a request. `replica` says if it may still be right."""
    dissent = {rival: seen for rival, seen in question.dissent.items() if rival in alive}
    best = None
    for length in sorted({step for step, _, _ in dissent.values() if step + reset_cost <= room}):
        early = {rival: seen for rival, seen in dissent.items() if seen[0] <= length}
        by_answer = Counter(seen[:2] for seen in early.values())
        bits = entropy([len(alive) + replica - len(early), *by_answer.values()])
        cost = length + reset_cost
        if bits > 0 and (best is None or bits / cost > best.bits / best.cost):
            best = Probe(question, length, cost, bits, early)
    return best


class Prober:
    def __init__(self, corpus: Corpus, pool: QuestionPool, survivors: Sequence[Mutant]) -> None:
        self._corpus, self._pool = corpus, pool
        self.alive = dict.fromkeys(survivors)
        self.replica_stands = True
        self._open = [question for question in pool.questions if question.dissent]
        self._unasked = sorted(pool.questions, key=lambda question: question.promise)
        self.separable = {rival for question in self._open for rival in question.dissent}

    def choose(self, room: int) -> Probe | None:
        reset, stands = self._corpus.settings.reset.cost, self.replica_stands
        probes = (best_probe(question, self.alive, reset, room, stands) for question in self._open)
        return max(filter(None, probes), key=lambda probe: probe.bits / probe.cost, default=None)

    def choose_blindly(self, room: int) -> Probe | None:
        """Return the rarest behaviour not yet asked, once no rival can be told apart."""
        reset = self._corpus.settings.reset.cost
        while self._unasked:
            question = self._unasked.pop()
            if (cost := len(question.templates) + reset) <= room:
                return Probe(question, len(question.templates), cost, 0, {})
        return None

    def ranked(self, room: int) -> Iterator[Probe]:
        """Yield the questions in the order they would go, if the oracle sided with the replica."""
        while probe := self.choose(room):
            yield probe
            room -= probe.cost
            self._drop(probe.dissent)

    def _drop(self, refuted: Collection[Mutant]) -> None:
        self.alive = {rival: None for rival in self.alive if rival not in refuted}

    def ask(self, probe: Probe, oracle: Oracle) -> Outcome:
        steps = self._corpus.run(probe.templates, oracle)
        if probe.length == len(probe.question.templates):
            self._unasked = [each for each in self._unasked if each is not probe.question]
        about = f"Tells {len(probe.dissent)} rivals from the replica"
        cassette = cassette_of(steps, about if probe.dissent else "Rare behaviour", "harness probe")

        def error_of(*rivals: Mutant) -> dict[int, Prediction]:
            return self._pool.predict(rivals, [cassette], [0])

        died: dict[int, Prediction] = {0: (1, b"", "no answer")}
        own = sandbox.once(error_of)
        wrong = (died if own is None else own).get(0)
        if not wrong and self.replica_stands:
            outcome = Outcome(probe, cassette, list(probe.dissent))
        else:
            right = {rival for rival, errors in sandbox.each(error_of, self.alive) if errors == {}}
            favoured = [rival for rival in self.alive if rival in right]
            refuted = [rival for rival in self.alive if rival not in right]
            outcome = Outcome(probe, cassette, refuted, wrong, favoured)
        self.replica_stands &= not wrong
        self._drop(outcome.refuted)
        if not outcome.refuted:
            self._open = [each for each in self._open if each is not probe.question]
        return outcome
