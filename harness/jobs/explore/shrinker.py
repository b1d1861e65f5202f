"""Shrink a scenario that differs, with as few requests to the oracle as will do.

Each try costs a whole run on the oracle, so the replica, which is free, vets it first: a try that
changes the replica's own answers would show another cause. Likely guesses come before the blind
dropping of steps, and values are simplified last.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from harness.jobs.corpus import Corpus
from harness.jobs.explore.picker import ScenarioPicker
from harness.jobs.explore.symptoms import READ, Symptom
from harness.jobs.explore.trials import Trial, TrialRunner
from harness.search import shrink_guesses
from harness.search.shrinking import drop_steps, simplify
from harness.search.steps import Observation, StepTemplate
from harness.search.vocabulary import Slot

_SHORT, _LONG = 5, 7  # steps
_FOR_VALUES = 24  # requests


class Shrinker:
    """Shrinks one trial. `best` always shows the symptom, so it can be saved at any time."""

    def __init__(
        self,
        corpus: Corpus,
        trials: TrialRunner,
        picker: ScenarioPicker,
        trial: Trial,
        symptom: Symptom,
    ) -> None:
        self._corpus, self._trials, self._picker = corpus, trials, picker
        self.best, self.symptom = trial, symptom
        self.asked = ""  # by a planned check, in words
        self.runs: list[Trial] = []  # which may have met other differences
        self._outcomes = self._on_replica(self.templates)

    @property
    def templates(self) -> list[StepTemplate]:
        return [step.template for step in self.best.steps]

    def _on_replica(self, templates: Sequence[StepTemplate]) -> dict[int, tuple[object, object]]:
        """Return the kind of the replica's answer to each step, and the signs of its numbers."""
        return {
            step.template.id: (
                step.outcome[:1] if step.ok else step.outcome,
                [(number > 0) - (number < 0) for _, number in step.amounts][:4],
            )
            for step in self._picker.try_out(templates).values()
        }

    def _keeps(
        self, templates: Sequence[StepTemplate], wanted: Sequence[StepTemplate], parts: int = 1
    ) -> bool:
        now, before = self._on_replica(templates), self._outcomes
        return all(now.get(m.id, ())[:parts] == before.get(m.id, ())[:parts] for m in wanted)

    def holds(self, templates: list[StepTemplate], intact: Sequence[StepTemplate] = ()) -> bool:
        # If the replica itself now answers otherwise, the cause would be another: no need to ask.
        return self._keeps(templates, [*intact, templates[-1]]) and self._shows_it(templates)

    def _shows_it(self, templates: list[StepTemplate]) -> bool:
        trial = self._trials.run(
            templates, lambda seen: self.symptom in seen.symptoms or not seen.harmless
        )
        self.runs.append(trial)
        if self.symptom not in trial.at_end.symptoms:
            return False
        self.best = trial
        self._outcomes = self._on_replica(self.templates)
        return True

    def _holds_intact(self, templates: list[StepTemplate]) -> bool:
        """Tell whether the symptom holds, without asking if the replica now refuses a step."""
        accepted = {step.template.id for step in self.best.steps if step.ok}
        return self.holds(templates, [each for each in templates if each.id in accepted])

    def _around(
        self, wanted: Sequence[StepTemplate], among: Sequence[StepTemplate]
    ) -> list[StepTemplate]:
        """Return these steps, with all that the replica needs to answer them as before."""
        ids = {template.id for template in wanted}
        for template in reversed(among):
            ids |= {ref.template for _, ref in template.refs if template.id in ids}
        ids &= {template.id for template in among}

        def suffice(fewer: list[StepTemplate]) -> bool:
            return ids <= {each.id for each in fewer} and self._keeps(fewer, wanted, 2)

        return drop_steps(among, suffice)

    def _ends_at_the_culprit(self, suspects: Sequence[StepTemplate]) -> bool:
        """Read after each suspect, to find in one run which of them did the damage."""
        read, templates = self.templates[-1], []
        for template in self._around([*suspects, read], self.templates)[:-1]:
            templates += [template, read.again()] if template in suspects else [template]
        return self._shows_it(templates)

    def guess(self) -> None:
        # Where a reset is slow, asking the replica is slow too.
        if self._corpus.for_tries.reset.is_slow:
            return
        readers, steps = self._corpus.vocabulary.readers, self.best.steps
        unread = shrink_guesses.unread(steps, readers) if self.symptom.operation == READ else []
        if not unread:
            if not self._one_holds([self.templates[-1:]]):
                self._one_holds(shrink_guesses.for_a_step(steps, readers, self._novelty()))
        elif len(unread) == 1 or self._ends_at_the_culprit(unread):
            self._one_holds(shrink_guesses.for_the_last_write(self.best.steps, readers))
        else:
            self._one_holds(shrink_guesses.for_many_writes(self.best.steps, readers))

    def _novelty(self) -> dict[int, int]:
        """Count, for each step, the features that the two sides have never agreed on."""
        features = self._picker.replay(self.templates).features_by_id
        return {id_: len(own - self._picker.agreed) for id_, own in features.items()}

    def _one_holds(self, candidates: Iterable[list[StepTemplate]]) -> bool:
        """Try each guess, until they have cost as much as the scenario that they would replace."""
        oracle, among = self._trials.oracle, self.templates
        limit = oracle.spent + self._trials.cost(among)
        for wanted in candidates:
            fewer = self._around(wanted, among)
            if len(fewer) == len(among) or self.holds(fewer):
                return True
            if oracle.spent > limit:
                break
        return False

    def steps(self) -> None:
        if len(self.templates) > _SHORT:
            # Steps that are alike can be dropped for the price of one: the runs are the same.
            slots = Counter(slot for step in self.best.steps for slot in self._unusual(step))
            for slot, times in slots.most_common(2):
                if times > 2:
                    usual = self._corpus.vocabulary.usual(slot)
                    self._holds_with(slot, usual, None, self.templates)
        drop_steps(self.templates, self._holds_intact)

    def _unusual(self, step: Observation) -> Iterator[Slot]:
        for key, value in step.values.items():
            usual = self._corpus.vocabulary.usual((step.operation, key))
            is_odd = repr(value) != repr(usual) and "${" not in repr(value)
            if is_odd and key not in dict(step.template.refs):
                yield step.operation, key

    def _holds_with(
        self, slot: Slot, new: Any, only: StepTemplate | None, templates: list[StepTemplate]
    ) -> bool:
        grammar, changed = self._corpus.grammar, []
        for template in templates:
            request = template.request
            mine = grammar.operation(request) == slot[0] and slot[1] in grammar.fields(request)
            if mine and new is not None and (only is None or only.id == template.id):
                request = grammar.with_field(request, slot[1], new)
            changed.append(template.sending(request))
        is_allowed = all(grammar.allows(template.request) for template in changed)
        return is_allowed and self._holds_intact(changed)

    def values(self) -> None:
        """Simplify values from the last step back, within a limit, since each try costs a run."""
        oracle = self._trials.oracle
        limit = oracle.spent + max(_FOR_VALUES, 2 * self._trials.cost(self.templates))
        for step in self.best.steps[::-1][: None if len(self.templates) <= _LONG else 1]:
            for slot in self._unusual(step):
                left = self.templates
                holds = partial(self._holds_with, slot, only=step.template, templates=left)
                if oracle.spent < limit and any(each.id == step.template.id for each in left):
                    simplify(step.values[slot[1]], self._corpus.vocabulary.usual(slot), holds)
        drop_steps(self.templates, self._holds_intact, singly=True)

    def finish(self) -> None:
        """Drop single steps as a reader of the cassette would, with no ids following along."""
        while True:
            templates = [replace(template, refs=()) for template in self.templates]
            drop_steps(templates, self.holds, singly=True)
            if len(self.templates) == len(templates):
                return
