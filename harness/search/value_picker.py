"""Choose a field's next random value."""

from collections.abc import Sequence
from random import Random
from typing import Any

from harness.search import values
from harness.search.steps import Observation
from harness.search.sweep_values import values_for
from harness.search.vocabulary import Vocabulary

_FROM_A_SWEEP, _ODDLY_SPELT = 0.4, 0.1  # shares of the values that are drawn


class ValuePicker:
    """Picks one scenario's values. `hints` are constants from the replica's source."""

    def __init__(self, vocabulary: Vocabulary, rng: Random, hints: Sequence[int | str]) -> None:
        self._vocabulary, self._rng = vocabulary, rng
        self.hinted_numbers = [hint for hint in hints if isinstance(hint, int)]
        self.hinted_texts = [hint for hint in hints if isinstance(hint, str)]
        self._recent: list[int] = []

    def note(self, step: Observation) -> None:
        """Remember the numbers that the step sent and was told, which later steps may reuse."""
        refs = dict(step.template.refs)
        sent = [values.number_in(value) for key, value in step.values.items() if key not in refs]
        self._recent += [int(number) for number in sent if number is not None and step.ok]
        self._recent += [number for _, number in step.amounts][:3]

    def instead_of(self, value: Any) -> Any:
        rng, vocabulary = self._rng, self._vocabulary
        if rng.random() < _FROM_A_SWEEP and (swept := values_for(rng, value, value)):
            return rng.choice(swept)
        if values.amount_in(value) is not None:
            if rng.random() < _ODDLY_SPELT:
                return rng.choice(list(values.number_spellings(value)))
            known = self._recent[-6:], self.hinted_numbers, vocabulary.numbers
            numbers = rng.choice([*filter(None, known), values.LADDER[:30], values.NOTABLE])
            return values.written_as(value, rng.choice(numbers) + rng.choice((0, 0, 0, 1, -1)))
        if isinstance(value, str):
            odd, alike = rng.choice(values.ODD_WORDS), list(values.look_alikes(value))
            cases, mixed = [value.upper(), value.lower()], [odd, value + odd, odd + value]
            known_words = vocabulary.words + self.hinted_texts
            return rng.choice(rng.choice([known_words, alike, cases, mixed]) or mixed)
        return rng.choice(values.WRONG_TYPES)
