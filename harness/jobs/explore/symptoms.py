"""Compare one step of the oracle with the replica, and name how they differ."""

import contextlib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from decimal import Decimal

from harness.compare.explain import is_cosmetic
from harness.engine.describing import causes_at
from harness.engine.runner import Runner
from harness.jobs.corpus import Corpus
from harness.model.differences import Difference, DifferenceKind
from harness.model.errors import ServiceError
from harness.model.http import SAFE_METHODS
from harness.report import titles
from harness.search.grammar import COMMAND
from harness.search.steps import Observation, observe
from harness.secrets.redactor import Redactor
from harness.services.target import Target

READ = "a read"  # in place of an operation: any write before it may be the cause
NO_ANSWER = "no answer"
_GAP_DIGITS = 100  # beyond any amount, and far below what a Decimal can be multiplied to
# The same fault whatever the operation.
_GENERAL = (
    DifferenceKind.HEADER,
    DifferenceKind.FORMAT,
    DifferenceKind.CODING,
    DifferenceKind.TYPE,
    DifferenceKind.NOTATION,
)


@dataclass(frozen=True)
class Symptom:
    """Describes a difference without its values. Two with the same symptom count as one."""

    kind: str
    what: tuple[object, ...]
    operation: str = ""


@dataclass
class StepDifferences:
    """Holds the differences at one step."""

    symptoms: dict[Symptom, Difference | ServiceError]
    harmless: bool  # the two states are still the same

    def is_refusal_of(self, step: Observation) -> bool:
        """Tell whether the oracle refused a change that the replica may have made."""
        in_status = any(symptom.kind == DifferenceKind.STATUS for symptom in self.symptoms)
        return in_status and not (step.ok or self.harmless)

    def gap(self, symptom: Symptom) -> Decimal:
        """Return by how much a number is off, and 0 for any other difference."""
        seen = self.symptoms[symptom]
        with contextlib.suppress(ArithmeticError):
            if isinstance(seen, Difference) and seen.expected and seen.actual:
                gap = Decimal(seen.expected.text.strip('"')) - Decimal(seen.actual.text.strip('"'))
                return gap if gap.is_finite() and gap.adjusted() < _GAP_DIGITS else Decimal(0)
        return Decimal(0)

    def title(self, symptom: Symptom) -> str:
        seen = self.symptoms[symptom]
        return titles.title(seen) if isinstance(seen, Difference) else f"the replica {seen}"


class Comparison:
    """Replays the oracle's exchanges on the replica, exactly as the gate would."""

    def __init__(self, corpus: Corpus, replica: Target) -> None:
        self._corpus, self._replica = corpus, replica
        self.start_over(())

    def start_over(self, steps: Sequence[Observation]) -> None:
        """Take a replica that has just been reset through these steps."""
        settings = replace(self._corpus.settings, settle=self._corpus.settle)
        self._runner = Runner(settings, self._corpus.secrets, self._replica)
        if self._runner.effects:
            self._runner.effects.begin(())
        for step in steps:
            self.of(step)

    def of(self, step: Observation) -> StepDifferences:
        exchange, judge = step.exchange, self._runner.judge
        try:
            replayed = self._runner.step(exchange)
        except ServiceError as error:
            symptom = Symptom(NO_ANSWER, (error.kind,), step.operation)
            return StepDifferences({symptom: error}, False)
        if not replayed.differs:
            return StepDifferences({}, True)
        answer, redactor = replayed.answer, Redactor(self._corpus.settings)
        redactor.adopt(judge.secrets)
        causes = list(causes_at(replayed, redactor))
        actual = observe(self._corpus.grammar, step.template, replace(exchange, answer=answer))
        cosmetic = all(is_cosmetic(cause, bool(judge.links)) for cause in causes)
        is_read = exchange.request.method in SAFE_METHODS
        untouched = exchange.answer.status == answer.status and answer.status in (404, 405)
        return StepDifferences(
            {self._symptom(cause, step, actual): cause for cause in causes},
            cosmetic or untouched or (is_read and not any(cause.about for cause in causes)),
        )

    def _symptom(
        self, difference: Difference, expected: Observation, actual: Observation
    ) -> Symptom:
        vocabulary, kind = self._corpus.vocabulary, difference.kind
        operation = expected.operation if expected.operation in vocabulary.examples else ""
        what = (titles.key(difference),)
        if difference.about:
            return Symptom(kind, what)
        if difference.lost_its_json:
            return Symptom(kind, (*what, expected.outcome[0]))
        if kind is DifferenceKind.STATUS:
            # One route can hide many rules, so the command and the error's code count too.
            codes = [side.outcome[-1] for side in (expected, actual) if not side.ok]
            return Symptom(kind, (expected.outcome[0], actual.outcome[0], *codes), operation)
        if kind in _GENERAL:
            return Symptom(kind, what)
        if difference.says_nothing_of_state:
            command = self._corpus.grammar.fields(expected.exchange.request).get(COMMAND, "")
            return Symptom(kind, what, str(command).upper() if expected.ok else "")
        return Symptom(kind, what, READ if operation in vocabulary.readers else operation)
