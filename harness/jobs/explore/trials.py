"""Ask the oracle and the replica the same requests, one scenario at a time."""

import contextlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from harness.compare.clocks import Interval
from harness.compare.explain import explain
from harness.compare.judge import Judge
from harness.jobs.corpus import Corpus
from harness.jobs.explore.symptoms import READ, Comparison, StepDifferences
from harness.model.cassette import Exchange
from harness.model.differences import Difference, DifferenceKind
from harness.model.errors import BudgetSpentError, ServiceError
from harness.model.http import Request
from harness.model.reset import NO_RESET
from harness.search.steps import Observation, StepTemplate, observe, resolve
from harness.services.oracle import Oracle
from harness.services.target import Target

_DOUBTS = 3  # differences after which the two sides are taken to have data of their own


@dataclass
class LeftOut:
    """Holds a step that the oracle alone refused."""

    step: Observation
    differences: StepDifferences
    after: int  # so many of the trial's steps


@dataclass
class Trial:
    steps: list[Observation] = field(default_factory=list)  # with the oracle's answers
    step_differences: list[StepDifferences] = field(default_factory=list)
    left_out: list[LeftOut] = field(default_factory=list)  # see `run`

    @property
    def at_end(self) -> StepDifferences:
        """Return the differences at the last step."""
        return self.step_differences[-1]

    @property
    def is_parted(self) -> bool:
        """Tell whether the two sides' states may differ at the trial's end."""
        return bool(self.steps) and not self.at_end.harmless

    def first_wrong_number(self) -> int | None:
        """Return the index of the first read that shows a wrong number."""
        for at, seen in enumerate(self.step_differences):
            if any(symptom.operation == READ and seen.gap(symptom) for symptom in seen.symptoms):
                return at
        return None

    def reached(self) -> set[int]:
        """Return the ids of the steps that the oracle answered."""
        return {step.template.id for step in (*self.steps, *(each.step for each in self.left_out))}

    def refused_by_the_oracle(self) -> set[int]:
        """Return the ids of the steps that the oracle refused, and the replica did not."""
        pairs = zip(self.steps, self.step_differences, strict=True)
        kept = [step for step, seen in pairs if seen.symptoms and not step.ok]
        return {step.template.id for step in (*kept, *(each.step for each in self.left_out))}

    def start(self, length: int) -> "Trial":
        left_out = [each for each in self.left_out if each.after < length]
        return Trial(self.steps[:length], self.step_differences[:length], left_out)

    def only(self, templates: Sequence[StepTemplate]) -> "Trial":
        """Return the trial without its other steps, which must have changed nothing."""
        ids = {template.id for template in templates}
        kept = [at for at, step in enumerate(self.steps) if step.template.id in ids]
        return Trial([self.steps[at] for at in kept], [self.step_differences[at] for at in kept])

    def up_to_each_difference(self) -> list["Trial"]:
        """Return each start of the trial that ends with a differing step, shortest first."""
        found = [self.start(n) for n, seen in enumerate(self.step_differences, 1) if seen.symptoms]
        for number, each in enumerate(self.left_out):
            steps, step_differences = self.steps[: each.after], self.step_differences[: each.after]
            earlier = self.left_out[:number]
            found.append(Trial([*steps, each.step], [*step_differences, each.differences], earlier))
        return sorted(found, key=lambda trial: len(trial.steps))


Wanted = Callable[[StepTemplate, Trial], bool]  # a step, after the trial so far


def every_step(_template: StepTemplate, _so_far: Trial) -> bool:
    return True


def _subject(difference: Difference) -> str:
    return difference.kind if difference.kind is DifferenceKind.STATUS else difference.place


class TrialRunner:
    def __init__(self, corpus: Corpus, oracle: Oracle, replica: Target) -> None:
        self._corpus, self.oracle, self._replica = corpus, oracle, replica
        self._repeatable = oracle.can_reset(corpus.settings)
        self._answers: dict[Request, tuple[Exchange, Any]] = {}  # a tree of runs
        self._in_turns, self._doubts = corpus.settings.shares_something, _DOUBTS

    def cost(self, templates: Sequence[StepTemplate]) -> int:
        return len(templates) + self._corpus.settings.reset.cost

    def _remembered(self, templates: Sequence[StepTemplate]) -> list[Observation] | None:
        node = self._answers
        steps: dict[int, Observation] = {}
        for template in templates:
            request = resolve(self._corpus.grammar, template, steps)
            if request not in node:
                return None
            exchange, node = node[request]
            steps[template.id] = observe(self._corpus.grammar, template.sending(request), exchange)
        return list(steps.values())

    def _remember(self, steps: Sequence[Observation]) -> None:
        node = self._answers
        for step in steps:
            known = node.get(step.exchange.request)
            if not known or known[0].answer.body != step.exchange.answer.body:
                known = node[step.exchange.request] = step.exchange, {}
            node = known[1]

    def run(
        self,
        templates: Sequence[StepTemplate],
        stop: Callable[[StepDifferences], bool],
        *,
        anew: bool = False,
        passable: Callable[[StepDifferences], bool] = lambda _: False,
        wanted: Wanted = every_step,
    ) -> Trial:
        """Send the steps one by one, so that nothing is spent after `stop` says so.

        A step that the oracle alone refuses has changed nothing there. So if it is `passable`, it
        is left out, the replica is taken through the others again, and the run goes on. A step
        that is no longer `wanted` when its turn comes is not sent, unless the two take turns.
        """
        trial = Trial()

        def follow(step: Observation) -> bool:
            differences = comparison.of(step)
            if self._repeatable and differences.is_refusal_of(step) and passable(differences):
                trial.left_out.append(LeftOut(step, differences, len(trial.steps)))
                held.close()
                held.enter_context(self._replica.scenario(settings))
                comparison.start_over(trial.steps)
                return False
            trial.steps.append(step)
            trial.step_differences.append(differences)
            return stop(differences)

        # The two sides may share a database, and a state is read only after the last step.
        in_turns = self._repeatable and self._in_turns
        is_known = self._repeatable and not (anew or self._corpus.settings.state)
        remembered = self._remembered(templates) if is_known else None
        if remembered is None and self.cost(templates) > self.oracle.left:
            raise BudgetSpentError("the budget is spent.")
        # An oracle that keeps its data is compared with a replica that keeps its own.
        settings = self._corpus.settings
        settings = settings if self._repeatable else replace(settings, reset=NO_RESET)
        if remembered is None and in_turns:
            with self._corpus.session(self.oracle) as session:
                remembered = session.run_with_state(templates)
            self._remember(remembered)
        with contextlib.ExitStack() as held:
            held.enter_context(self._replica.scenario(settings))
            comparison = Comparison(self._corpus, self._replica)
            if remembered is not None:
                any(map(follow, remembered))
                return trial
            with self._corpus.session(self.oracle) as session:
                any(follow(session.perform(each)) for each in templates if wanted(each, trial))
        if self._disturb_each_other(trial):
            self._in_turns, self._answers = True, {}
            return self.run(templates, stop, anew=True, passable=passable, wanted=wanted)
        if not trial.left_out:
            self._remember(trial.steps)
        return trial

    def _disturb_each_other(self, trial: Trial) -> bool:
        """Tell whether the sides share data unbeknown: the replica answers otherwise alone."""
        if not (self._doubts and self._repeatable and trial.up_to_each_difference()):
            return False
        self._doubts -= 1
        return not self.differs_alike(trial.up_to_each_difference()[0])

    def differs_alike(self, trial: Trial) -> bool:
        """Tell whether the replica, taken through just these steps, ends with the same symptoms."""
        with self._replica.scenario(self._corpus.settings):
            comparison = Comparison(self._corpus, self._replica)
            alone = [comparison.of(step).symptoms for step in trial.steps]
        return alone[-1].keys() == trial.at_end.symptoms.keys()

    def agree(self, first: Trial, second: Trial) -> bool:
        """Tell whether the oracle said the same twice, where it differs from the replica."""
        if len(first.steps) != len(second.steps):
            return False
        judge = Judge(self._corpus.settings, {}, self.oracle.origin)
        last = None
        for a, b in zip(first.steps, second.steps, strict=True):
            when = Interval(b.exchange.at, b.exchange.at + b.exchange.took)
            last = judge.compare(replace(a.exchange, secrets=()), b.exchange.answer, when)
        if last is None:
            return True
        causes = explain(first.steps[-1].exchange.request, last).causes
        if any(cause.kind is DifferenceKind.ORDER for cause in causes):
            return False
        unstable = set(map(_subject, causes))
        return any(
            isinstance(seen, ServiceError) or _subject(seen) not in unstable
            for seen in second.at_end.symptoms.values()
        )
