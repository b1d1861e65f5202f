"""Choose a field's next random value, of a kind that the field has seldom had."""

from collections import Counter
from collections.abc import Sequence
from functools import partial
from random import Random
from typing import Any

from harness.search import values
from harness.search.fields import Key
from harness.search.steps import Observation
from harness.search.sweep_values import values_for
from harness.search.vocabulary import Slot, Vocabulary

_FROM_A_SWEEP, _ODDLY_SPELT = 0.4, 0.1  # shares of the values that are drawn


def kinds_of(slot: Slot, value: Any) -> list[object]:
    found = values.classes(value)
    highest = [kind for kind in found if kind[0] == "above"][-1:]
    others = [kind for kind in found if kind[0] in ("form", "band", "round")]
    return [(slot, kind) for kind in highest + others]


def kinds_accepted(step: Observation) -> list[object]:
    """Return the kinds of all the step's values, or none if it was refused."""
    sent = step.values.items() if step.ok else ()
    return [kind for key, value in sent for kind in kinds_of((step.operation, key), value)]


class ValuePicker:
    """Picks one scenario's values. `tried` counts the kinds that each field had before it."""

    def __init__(
        self,
        vocabulary: Vocabulary,
        rng: Random,
        hints: Sequence[int | str],
        tried: Counter[object],
    ) -> None:
        self._vocabulary, self._rng = vocabulary, rng
        self._tried, self._tried_here = tried, Counter[object]()
        self.hinted_numbers = [hint for hint in hints if isinstance(hint, int)]
        self.hinted_texts = [hint for hint in hints if isinstance(hint, str)]
        self._recent: list[int] = []

    def note(self, step: Observation) -> None:
        """Remember the numbers that the step sent and was told, which later steps may reuse."""
        refs = dict(step.template.refs)
        sent = [values.number_in(value) for key, value in step.values.items() if key not in refs]
        self._recent += [int(number) for number in sent if number is not None and step.ok]
        self._recent += [number for _, number in step.amounts][:3]

    def novel(self, step: Observation, key: Key) -> Any:
        """Draw a few values for the step's field, and return the one of the rarest kind."""
        slot, value = (step.operation, key), step.values[key]
        drawn = [self._draw(value) for _ in range(self._rng.choice((1, 3, 5, 8)))]
        chosen = max(drawn, key=partial(self._novelty, slot))
        self._tried_here.update(kinds_of(slot, chosen))
        return chosen

    def _novelty(self, slot: Slot, value: Any) -> float:
        counts = (self._tried[kind] + self._tried_here[kind] for kind in kinds_of(slot, value))
        return sum(1 / (1 + count) ** 2 for count in counts)

    def _draw(self, value: Any) -> Any:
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
