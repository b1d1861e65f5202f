"""Asking the oracle and the replica the same thing, and naming how they differ."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace

from harness.compare.explain import COSMETIC, explain, is_cosmetic, without_secrets
from harness.compare.judge import Judge
from harness.model.cassette import Cassette, Exchange
from harness.model.errors import BudgetSpentError, ServiceError
from harness.model.http import SAFE_METHODS, Request
from harness.model.reset import NO_RESET
from harness.mutate.grammar import COMMAND
from harness.mutate.moves import Move, Observation, observe, resolve
from harness.net.oracle import Oracle
from harness.net.service import Target
from harness.work.corpus import Corpus

Symptom = tuple[object, ...]
READ = "a read"


@dataclass
class Sighting:
    """The differences at one step: what they are, and their titles."""

    symptoms: dict[Symptom, str]
    harmless: bool  # the two states are still the same


@dataclass
class Trial:
    steps: list[Observation] = field(default_factory=list)  # with the oracle's answers
    sightings: list[Sighting] = field(default_factory=list)


class Comparison:
    """Follows the oracle's exchanges on the replica, exactly as the gate would."""

    def __init__(self, corpus: Corpus, replica: Target) -> None:
        self._corpus, self._replica = corpus, replica
        self._judge = Judge(corpus.settings, corpus.secrets, replica.origin)

    def of(self, step: Observation) -> Sighting:
        exchange, grammar = step.exchange, self._corpus.grammar
        try:
            answer = self._replica.send(
                self._judge.request(exchange), self._corpus.settings.timeout
            )
        except ServiceError as error:
            return Sighting({("error", step.operation, error.kind): f"the replica {error}"}, False)
        divergence = self._judge.compare(exchange, answer)
        if not divergence:
            return Sighting({}, True)
        theirs = observe(grammar, step.move, replace(exchange, answer=answer)).outcome
        differences = explain(exchange.request, without_secrets(divergence, self._judge.secrets))[0]
        command = str(grammar.fields(exchange.request).get(COMMAND, "")).upper() if step.ok else ""
        operation = step.operation if step.operation in self._corpus.vocabulary.templates else ""
        symptoms: dict[Symptom, str] = {}
        for difference in differences:
            kind, key = difference["kind"], difference["key"]
            if key == "body not JSON":
                symptom: Symptom = (key, step.outcome[0])
            elif kind == "status":
                # One route can hide many rules, so the command and the error's code count too.
                words = [outcome[-1] for outcome in (step.outcome, theirs) if outcome[0] >= 400]  # type: ignore[operator]
                symptom = (
                    operation,
                    step.outcome[0],
                    theirs[0],
                    *words,
                )
            elif kind in ("header", "format", "coding", "type", "notation"):
                symptom = (key,)
            elif kind in COSMETIC:
                symptom = (key, command)
            else:
                symptom = (
                    key,
                    READ if operation in self._corpus.vocabulary.readers else operation,
                )
            symptoms[symptom] = difference["title"]
        cosmetic = all(
            is_cosmetic(difference, bool(self._judge.bindings)) for difference in differences
        )
        untouched = exchange.answer.status == answer.status and answer.status in (404, 405)
        return Sighting(symptoms, cosmetic or untouched or exchange.request.method in SAFE_METHODS)


class TrialRunner:
    def __init__(self, corpus: Corpus, oracle: Oracle, replica: Target) -> None:
        self._corpus, self.oracle, self._replica = corpus, oracle, replica
        self._repeatable = oracle.can_reset(corpus.settings)
        self._answers: dict[Request, tuple[Exchange, object]] = {}  # a tree of runs

    def cost(self, moves: Sequence[Move]) -> int:
        return len(moves) + self._corpus.settings.reset.cost

    def _remembered(self, moves: Sequence[Move]) -> list[Observation] | None:
        node: object = self._answers
        steps: dict[int, Observation] = {}
        for move in moves:
            request = resolve(self._corpus.grammar, move, steps)
            if not isinstance(node, dict) or request not in node:
                return None
            exchange, node = node[request]
            steps[move.id] = observe(self._corpus.grammar, move.sending(request), exchange)
        return list(steps.values())

    def _remember(self, steps: Sequence[Observation]) -> None:
        node: object = self._answers
        for step in steps:
            assert isinstance(node, dict)
            known = node.get(step.exchange.request)
            if not known or known[0].answer.body != step.exchange.answer.body:
                known = node[step.exchange.request] = step.exchange, {}
            node = known[1]

    def run(
        self, moves: Sequence[Move], stop: Callable[[Sighting], bool], *, anew: bool = False
    ) -> Trial:
        """Step by step, so that nothing is spent after the step at which `stop` says so."""
        trial = Trial()

        def follow(step: Observation) -> bool:
            trial.steps.append(step)
            trial.sightings.append(comparison.of(step))
            return stop(trial.sightings[-1])

        remembered = None if anew or not self._repeatable else self._remembered(moves)
        if remembered is None and self.cost(moves) > self.oracle.left:
            raise BudgetSpentError("the budget is spent.")
        # An oracle that keeps its data is compared with a replica that keeps its own.
        settings = (
            self._corpus.settings
            if self._repeatable
            else replace(self._corpus.settings, reset=NO_RESET)
        )
        with self._replica.scenario(settings):
            comparison = Comparison(self._corpus, self._replica)
            if remembered is not None:
                any(map(follow, remembered))
                return trial
            with self._corpus.session(self.oracle) as session:
                any(follow(session.perform(move)) for move in moves)
        self._remember(trial.steps)
        return trial

    def agree(self, first: Trial, second: Trial) -> bool:
        """Whether the oracle said the same twice, at least in what differs from the replica."""
        if len(first.steps) != len(second.steps):
            return False
        judge = Judge(self._corpus.settings, {}, self.oracle.origin)
        last = None
        for a, b in zip(first.steps, second.steps, strict=True):
            last = judge.compare(replace(a.exchange, secrets=()), b.exchange.answer)
        if last is None:
            return True
        unstable = {
            d["title"].partition(" is ")[0]
            for d in explain(first.steps[-1].exchange.request, last)[0]
        }
        return any(
            title.partition(" is ")[0] not in unstable
            for title in second.sightings[-1].symptoms.values()
        )


@dataclass
class Finding:
    title: str
    cassette: Cassette
    shrunk: bool
