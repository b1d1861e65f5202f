"""Turn a scenario that differs into confirmed findings.

Each new symptom is cut down by a few cheap guesses, confirmed, and from then on avoided. Shrinking
it fully costs as much as finding two more, so that is a step of its own, which may have to wait.
"""

from collections import deque
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from harness.jobs.corpus import Corpus, cassette_of
from harness.jobs.explore.causes import Causes
from harness.jobs.explore.picker import ScenarioPicker
from harness.jobs.explore.shrinker import Shrinker
from harness.jobs.explore.symptoms import READ, Symptom
from harness.jobs.explore.trials import Trial, TrialRunner
from harness.model.cassette import Cassette
from harness.model.differences import Difference, DifferenceKind
from harness.model.errors import HarnessError
from harness.report.mismatch_view import request_line

PLENTY = 1000  # requests that are left
_BY_CHANCE = 8  # runs, in all of which two items keep their order once in 256 times
_SHORT = 6  # steps, which are worth dropping one by one even where requests are scarce
_FOR_VALUES = 12  # runs of a scenario that must be left, for its values to be simplified


@dataclass
class Finding:
    title: str
    cassette: Cassette
    shrunk: bool
    asked: str = ""  # what the planned check that found it was about


class FindingConfirmer:
    def __init__(
        self, corpus: Corpus, trials: TrialRunner, picker: ScenarioPicker, causes: Causes
    ) -> None:
        self._corpus, self._trials, self._picker, self._causes = corpus, trials, picker, causes
        self._oracle = trials.oracle
        self._waiting: deque[Trial] = deque()  # each ends with a step that differed
        self.unfinished: list[Shrinker] = []  # confirmed, and not yet fully shrunk
        self.unstable: list[str] = []
        self.unconfirmed: list[str] = []  # seen once, before the budget ran out
        self.found_at = 0  # requests

    def follow_up(self, trial: Trial, features: Mapping[int, set[int]]) -> None:
        """Follow up every difference in the trial. `features` are its steps', by their ids."""
        self._waiting, retried = deque(trial.up_to_each_difference()), False
        try:
            while self._waiting:
                each = self._waiting.popleft()
                seen = each.at_end
                if self._causes.new(seen):
                    self._pursue_all(each)
                elif not retried and (again := self._causes.worth_a_retry(each)):
                    retried = True
                    self._pursue(each, again)
                elif not seen.harmless and (met := features.get(each.steps[-1].template.id)):
                    self._picker.avoid(next(iter(seen.symptoms)), met)
        except (HarnessError, KeyboardInterrupt):
            for each in self._waiting:
                self.note_unconfirmed(each, self._causes.new(each.at_end))
            raise

    def _pursue_all(self, trial: Trial) -> None:
        """Follow up a new symptom, and a second one if the first's shorter scenario lacks it."""
        seen = trial.at_end
        first = self._causes.new(seen)[0]
        self._pursue(trial, first)
        if self._causes.is_found(first) and (others := self._causes.new(seen)):
            self._pursue(trial, others[0])

    def note_unconfirmed(self, trial: Trial, symptoms: Sequence[Symptom]) -> None:
        """Name the first of these symptoms, which the trial's last step showed."""
        where = request_line(trial.steps[-1].request)
        lines = (f"{trial.at_end.title(symptom)} (at {where})" for symptom in symptoms[:1])
        self.unconfirmed += [line for line in lines if line not in self.unconfirmed]

    def _pursue(self, trial: Trial, symptom: Symptom) -> None:
        causes, is_scarce = self._causes, self._oracle.left < PLENTY
        if is_scarce and causes.explain(trial, symptom):
            return
        shrinker = Shrinker(self._corpus, self._trials, self._picker, trial, symptom)
        try:
            shrinker.guess()
            is_dear = is_scarce and len(shrinker.templates) > _SHORT
            if causes.is_found(symptom) and not (is_dear or causes.hold(shrinker.best, symptom)):
                shrinker.steps()  # or a known cause, with a needless step, would pass for another
            if causes.hold(shrinker.best, symptom):
                causes.note_retry(symptom)
                self._avoid(trial, shrinker)
            elif self._confirm(trial, shrinker):
                self.unfinished.append(shrinker)
                self.found_at = self._oracle.spent
                self._avoid(trial, shrinker)
            else:
                return
        except (HarnessError, KeyboardInterrupt):
            # A smaller run that shows the same symptom has confirmed it.
            if shrinker.best is not trial and shrinker not in self.unfinished:
                self.unfinished.append(shrinker)
            elif not causes.is_found(symptom):
                self.note_unconfirmed(trial, [symptom])
            raise
        met = (each for run in shrinker.runs for each in run.up_to_each_difference())
        self._waiting += [each for each in met if causes.new(each.at_end)]

    def adopt(self, original: Trial, shorter: Trial, symptom: Symptom, what: str) -> bool:
        """Confirm a difference that a planned check showed again. `what` says what it asked."""
        if shorter.at_end.gap(symptom) and self._causes.explain(shorter, symptom):
            return False
        shrinker = Shrinker(self._corpus, self._trials, self._picker, shorter, symptom)
        shrinker.asked = what
        if not self._confirm(original, shrinker):
            return False
        self.unfinished.append(shrinker)
        self.found_at = self._oracle.spent
        self._avoid(shorter, shrinker)
        return True

    def _confirm(self, original: Trial, shrinker: Shrinker) -> bool:
        first, symptom = shrinker.best, shrinker.symptom
        is_again = first is not original and symptom in original.at_end.symptoms
        runs = 1
        if _is_in_a_list(first, symptom):
            if not all(self._trials.differs_alike(first) for _ in range(_BY_CHANCE)):
                runs = _BY_CHANCE  # the replica's order is random, so the oracle's may well be
            elif is_again and self._trials.agree(original.only(shrinker.templates), first):
                return True
        elif is_again and _repeats(original, first, symptom):
            return True
        others = (
            self._trials.run(shrinker.templates, lambda _: False, anew=True) for _ in range(runs)
        )
        if all(
            (runs > 1 or symptom in x.at_end.symptoms) and self._trials.agree(first, x)
            for x in others
        ):
            return True
        if original.left_out:  # a refusal that was left out may have had an effect after all
            return False
        where = f"at {request_line(first.steps[-1].request)}, where the oracle varies"
        self.unstable.append(f"{first.at_end.title(symptom)} ({where})")
        self._causes.ignore(symptom)
        return False

    def _avoid(self, trial: Trial, shrinker: Shrinker) -> None:
        best, symptom = shrinker.best, shrinker.symptom
        self._causes.add(best)
        in_read = symptom.operation == READ
        if best.at_end.harmless and not in_read:
            return
        # A wrong value that a read shows was set off by the last write before it.
        writes = [s for s in best.steps if s.operation not in self._corpus.vocabulary.readers]
        trigger = (writes if in_read and writes else best.steps)[-1]
        for run in (best, trial):
            seen = self._picker.replay([step.template for step in run.steps])
            for step, features in zip(seen.steps, seen.features, strict=True):
                if step.template.id == trigger.template.id:
                    what = (symptom, trigger.operation) if in_read else symptom
                    self._picker.avoid(what, features, silent=in_read)

    def finish_one(self) -> Finding:
        """Finish shrinking the shortest unfinished finding, and return it."""
        shrinker = min(self.unfinished, key=lambda each: len(each.templates))
        shrinker.steps()
        if self._oracle.left > _FOR_VALUES * self._trials.cost(shrinker.templates):
            shrinker.values()
        shrinker.finish()
        self._causes.add(shrinker.best)
        self.unfinished.remove(shrinker)
        return _finding(shrinker, shrunk=True)

    def as_they_are(self) -> Iterator[Finding]:
        return (_finding(shrinker, shrunk=False) for shrinker in self.unfinished)


def _is_in_a_list(trial: Trial, symptom: Symptom) -> bool:
    """Tell whether a difference may come from the order of a list."""
    seen = trial.at_end.symptoms[symptom]
    return isinstance(seen, Difference) and (seen.kind is DifferenceKind.ORDER or "[" in seen.path)


def _repeats(one: Trial, other: Trial, symptom: Symptom) -> bool:
    """Tell whether the oracle showed the very same thing in both, so that it is no noise."""
    if (gap := one.at_end.gap(symptom)) and gap == other.at_end.gap(symptom):
        return True
    a, b = (trial.at_end.symptoms[symptom] for trial in (one, other))
    return isinstance(a, Difference) and isinstance(b, Difference) and a.expected == b.expected


def _finding(shrinker: Shrinker, *, shrunk: bool) -> Finding:
    title = shrinker.best.at_end.title(shrinker.symptom)
    cassette = cassette_of(shrinker.best.steps, f"When found, {title}", "harness explore")
    return Finding(title, cassette, shrunk, shrinker.asked)
