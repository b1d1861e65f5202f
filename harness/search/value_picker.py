"""Choosing a field's next value: of a kind that the field has seldom had."""

from collections import Counter
from collections.abc import Sequence
from functools import partial
from random import Random
from typing import Any

from harness.search import values
from harness.search.fields import Key, Length
from harness.search.steps import Observation
from harness.search.vocabulary import Slot, Vocabulary


def kinds_of(slot: Slot, value: Any) -> list[object]:
    found = values.classes(value)
    highest = [kind for kind in found if kind[0] == "above"][-1:]
    return [
        (slot, kind)
        for kind in [*highest, *(k for k in found if k[0] in ("form", "band", "round"))]
    ]


def kinds_accepted(step: Observation) -> list[object]:
    """The kinds of all its values; none if it was refused."""
    sent = step.values.items() if step.ok else ()
    return [kind for key, value in sent for kind in kinds_of((step.operation, key), value)]


class NewValues:
    """Follows one walk. `tried` counts the kinds of value that each field had before it."""

    def __init__(
        self, words: Vocabulary, rng: Random, hints: Sequence[int | str], tried: Counter[object]
    ) -> None:
        self._words, self._rng = words, rng
        self._tried, self._tried_here = tried, Counter[object]()
        self.hinted_numbers = [hint for hint in hints if isinstance(hint, int)]
        self.hinted_texts = [hint for hint in hints if isinstance(hint, str)]
        self._recent: list[int] = []

    def note(self, step: Observation) -> None:
        refs = dict(step.move.refs)
        sent = [values.number_in(value) for key, value in step.values.items() if key not in refs]
        self._tried_here.update(kinds_accepted(step))
        self._recent += [int(number) for number in sent if number is not None and step.ok]
        self._recent += [number for _, number in step.amounts][:3]

    def novel(self, operation: str, key: Key, value: Any, options: int = 0) -> Any:
        others = [self._vary(value) for _ in range(options or self._rng.choice((1, 1, 3, 8)))]
        return max(others, key=partial(self._novelty, (operation, key)))

    def _novelty(self, slot: Slot, value: Any) -> float:
        counts = (self._tried[kind] + self._tried_here[kind] for kind in kinds_of(slot, value))
        return sum(1 / (1 + count) ** 2 for count in counts)

    def _vary(self, value: Any) -> Any:
        rng = self._rng
        if values.number_in(value) is not None:
            seen = (
                self.hinted_numbers
                if self.hinted_numbers and rng.random() < 0.6
                else self._words.numbers
            )
            return values.vary_number(rng, value, self._recent, seen)
        if isinstance(value, str):
            return values.vary_text(rng, value, self._words.words + self.hinted_texts)
        if isinstance(value, Length):
            return Length(rng.choice((0, 2, 3, 6, 11, 30)))
        return not value if isinstance(value, bool) else rng.choice(values.WRONG_TYPES)
