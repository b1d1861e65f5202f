"""Gather what the cassettes show of a service: its operations, ids, words and numbers."""

from collections import Counter
from collections.abc import Sequence
from statistics import median_high
from typing import Any

from harness.compare.links import Ref
from harness.model.http import SAFE_METHODS
from harness.search import values
from harness.search.fields import Key, text_of
from harness.search.grammar import COMMAND, Grammar
from harness.search.steps import Observation, ids_given, slot_noun

Slot = tuple[str, Key]


class Vocabulary:
    """Indexes `seeds`, the recorded scenarios, and the last step of each `from_replica`."""

    def __init__(
        self,
        grammar: Grammar,
        seeds: Sequence[Sequence[Observation]],
        from_replica: Sequence[Sequence[Observation]] = (),
    ) -> None:
        self.from_replica = from_replica
        self.grammar, self.seeds = grammar, [list(seed) for seed in seeds if seed]
        self.examples: dict[str, list[Observation]] = {}
        self.ids: dict[Slot, str] = {}  # what the id in a field names
        self.creators: dict[str, str] = {}  # what is named -> the operation that makes one
        self.seen: dict[Slot, list[Any]] = {}
        # By the name of a secret: the step that is given it, such as a login.
        self.issuers = {n: s for seed in self.seeds for s in seed for n in s.exchange.issued}
        for seed in self.seeds:
            named = {ref: about for step in seed for about, ref, _ in ids_given(step)}
            for step in seed:
                if step.ok:
                    self._learn(step, named)
        for *before, step in from_replica:
            self._learn(step, {ref: about for each in before for about, ref, _ in ids_given(each)})
        for operation, steps in self.examples.items():
            for key in steps[0].values:
                if (about := slot_noun(steps[0].request, key)) in self.creators:
                    self.ids.setdefault((operation, key), str(about))
        numbers = (values.number_in(v) for seed in seeds for s in seed for v in s.values.values())
        self.numbers = sorted({int(number) for number in numbers if number is not None})
        texts = {value for seen in self.seen.values() for value in seen if isinstance(value, str)}
        self.words = sorted(texts - {*map(str, self.numbers)})
        self.readers = [op for op, steps in self.examples.items() if self._reads(steps)]
        # Operations whose new resource is worth reading back: a read may show what they were sent.
        reads = (step for operation in self.readers for step in self.examples[operation])
        shown = {text_of(value) for step in reads for value in step.leaves.values()}
        self.echoed = {op for (op, _), seen in self.seen.items() if shown & {*map(text_of, seen)}}

    def _learn(self, step: Observation, named: dict[Ref, str]) -> None:
        self.examples.setdefault(step.operation, []).append(step)
        refs = dict(step.template.refs)
        for key, value in step.values.items():
            if refs.get(key) in named:
                self.ids[step.operation, key] = named[refs[key]]
            else:
                self.seen.setdefault((step.operation, key), []).append(value)
        for about, ref, _ in ids_given(step):
            is_own = len(ref.path) <= 2 or not any(isinstance(part, int) for part in ref.path)
            if is_own and step.request.method not in SAFE_METHODS:
                self.creators.setdefault(about, step.operation)

    def _reads(self, steps: list[Observation]) -> bool:
        """Tell whether these are reads. In a dialect, a read takes only ids and shows a number."""
        step = steps[0]
        if COMMAND not in self.grammar.fields(step.request):
            return step.request.method == "GET"
        only_ids = step.values and all((step.operation, key) in self.ids for key in step.values)
        return bool(only_ids) and bool(step.amounts) and not step.named

    def unexplored(self) -> dict[str, str]:
        """Return the operations with a body that cannot be varied in full, and why."""
        steps = (step for steps in self.examples.values() for step in steps)
        return {s.operation: why for s in steps if (why := self.grammar.unexplored(s.request))}

    def usual(self, slot: Slot) -> Any:
        seen = self.seen.get(slot, [])
        common = Counter(map(repr, seen)).most_common(1)
        return next((value for value in seen if repr(value) == common[0][0]), None)

    def middling(self, slot: Slot) -> Any:
        """Return the median of the field's numbers, which a cassette's odd ones do not move."""
        numbers = [n for n in map(values.number_in, self.seen.get(slot, [])) if n is not None]
        return median_high(numbers) if numbers else self.usual(slot)
