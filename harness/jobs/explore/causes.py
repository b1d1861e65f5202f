"""Remember the differences found so far, and recognise one of them when it shows again.

A symptom mostly stands for its cause. A wrong value in a read does not, since any earlier write
may be behind it. There, causes are told apart by the operations that they take, and by how far the
number is off: always the same, or in proportion to an amount that was sent.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from decimal import Decimal

from harness.jobs.corpus import Corpus
from harness.jobs.explore.symptoms import READ, StepDifferences, Symptom
from harness.jobs.explore.trials import Trial
from harness.model.differences import DifferenceKind
from harness.search import shrink_guesses
from harness.search.steps import Observation
from harness.search.values import amount_in

_RETRIES = 6  # times that a known symptom is shrunk again, in case another rule is behind it
_MOST_ALIKE = 3  # causes that differ only in their gap, which may follow a rule that we cannot see
_CLOSE = Decimal("0.02")


@dataclass(frozen=True)
class Cause:
    takes: frozenset[tuple[str, bool]]  # each write and parameter, and whether it succeeded
    writes: int
    gap: Decimal  # 0 if it is no number
    amount: Decimal  # the last that was sent; 0 if none

    def has_gap(self, gap: Decimal, amounts: Sequence[Decimal]) -> bool:
        """Tell whether the gap is this cause's own, or in proportion to one of these amounts."""
        in_proportion = (self.gap * each / self.amount for each in amounts if self.amount)
        return gap == self.gap or any(abs(gap - due) < abs(due) * _CLOSE for due in in_proportion)

    def could_be(self, other: "Cause") -> bool:
        """Tell whether both are one cause, allowing for rounding and for the opposite sign."""
        if not (self.gap and other.gap):
            return True
        if (self.gap > 0) != (other.gap > 0) and self.writes != other.writes:
            return False
        gap, other_gap = abs(self.gap), abs(other.gap)
        if gap == other_gap or not (self.amount and other.amount):
            return gap == other_gap
        slack = _unit(gap) / self.amount + _unit(other_gap) / other.amount
        return abs(gap / self.amount - other_gap / other.amount) < slack


def _unit(number: Decimal) -> Decimal:
    """Return the number's precision: 0.01 for 3.25."""
    return Decimal(1).scaleb(int(number.as_tuple().exponent))


def _amount(step: Observation) -> Decimal:
    tied = dict(step.template.refs)
    sent = (amount_in(value) for key, value in step.values.items() if key not in tied)
    return Decimal(str(max((abs(number or 0) for number in sent), default=0)))


class Causes:
    def __init__(self, corpus: Corpus) -> None:
        self._corpus = corpus
        self._known: dict[Symptom, list[Cause]] = {}
        self._retried: Counter[Symptom] = Counter()

    def _cause(self, trial: Trial, symptom: Symptom) -> Cause:
        readers = self._corpus.vocabulary.readers
        writes = [step for step in trial.steps if step.operation not in readers]
        amounts = [amount for step in writes if step.ok and (amount := _amount(step))]
        last = trial.steps[-1]
        asks = [(f"?{key[1]}", True) for key in last.values if key[0] == "query"]
        return Cause(
            takes=frozenset([*((step.operation, step.ok) for step in writes), *asks]),
            writes=len(writes),
            gap=trial.at_end.gap(symptom),
            amount=amounts[-1] if amounts else Decimal(0),
        )

    def add(self, trial: Trial) -> None:
        """Remember the causes that the trial's last step shows."""
        for symptom in trial.at_end.symptoms:
            known = self._known.setdefault(symptom, [])
            if (cause := self._cause(trial, symptom)) not in known:
                known.append(cause)

    def ignore(self, symptom: Symptom) -> None:
        self._known[symptom], self._retried[symptom] = [], _RETRIES

    def is_ignored(self, symptom: Symptom) -> bool:
        return self._known.get(symptom) == []

    def note_retry(self, symptom: Symptom) -> None:
        self._retried[symptom] += 1

    def is_found(self, symptom: Symptom) -> bool:
        return bool(self._known.get(symptom))

    def new(self, differences: StepDifferences) -> list[Symptom]:
        # A request spelt in a way that no cassette has may meet a rule that is known already.
        statuses = (symptom for symptom in self._known if symptom.kind == DifferenceKind.STATUS)
        known = {*self._known, *(replace(symptom, operation="") for symptom in statuses)}
        return [symptom for symptom in differences.symptoms if symptom not in known]

    def worth_a_retry(self, trial: Trial) -> Symptom | None:
        """Return a read's symptom to shrink again, unless an earlier read showed the same."""
        *earlier, last = trial.step_differences
        carried = {symptom for seen in earlier for symptom in seen.symptoms}
        reads = (each for each in last.symptoms if each.operation == READ and each not in carried)
        return next((symptom for symptom in reads if self._retried[symptom] < _RETRIES), None)

    def explain(self, trial: Trial, symptom: Symptom) -> bool:
        """Tell whether a known cause accounts for a scenario that is not yet shrunk."""
        seen = self._cause(trial, symptom)
        readers, accepted = self._corpus.vocabulary.readers, [s for s in trial.steps if s.ok]
        unread = {template.id for template in shrink_guesses.unread(trial.steps, readers)}
        amounts = [_amount(step) for step in accepted]
        together = sum(_amount(step) for step in accepted if step.template.id in unread)
        return bool(seen.gap) and any(
            cause.takes <= seen.takes and cause.has_gap(seen.gap, [*amounts, Decimal(together)])
            for cause in self._known.get(symptom, ())
        )

    def hold(self, trial: Trial, symptom: Symptom) -> bool:
        """Tell whether the cause in a shrunk scenario is already known."""
        seen = self._cause(trial, symptom)
        alike = [cause for cause in self._known.get(symptom, ()) if cause.takes == seen.takes]
        gaps = {cause.gap for cause in alike}
        return len(gaps) >= _MOST_ALIKE or any(cause.could_be(seen) for cause in alike)
