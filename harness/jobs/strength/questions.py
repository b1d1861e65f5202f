"""Predict each rival's answers to each candidate scenario, with no request to the oracle.

Every rival meets the most promising candidates. Those that agree with the replica on all of these
will agree on nearly all the rest, so there they are screened in groups: one program with a dozen
changes. Only the candidates on which it dissents are then put to each of its members.
"""

import hashlib
import math
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from itertools import accumulate, chain

from harness.engine.replay import Replay
from harness.formats.message import BODY
from harness.jobs.corpus import Corpus, cassette_of
from harness.jobs.strength.candidates import collect
from harness.jobs.strength.program import Program
from harness.jobs.strength.tracing import LineCoverage
from harness.model.cassette import Cassette
from harness.model.errors import HarnessError
from harness.model.visible import brief
from harness.search.mutants.source_edits import Mutant, constants
from harness.search.steps import Observation, StepTemplate
from harness.secrets.vault import Vault
from harness.services import sandbox

_HANGS = 2  # of one rival, after which it is asked no more
_ENOUGH = 5  # questions that tell a rival apart, after which it is asked no more
_STEPS_FOR_ALL, _GROUP = 150, 12

# A rival's first answer that is not the replica's: the step, its digest, and how it reads.
Prediction = tuple[int, bytes, str]


@dataclass
class Question:
    templates: list[StepTemplate]
    expected: Cassette  # with the replica's answers
    dissent: dict[Mutant, Prediction] = field(default_factory=dict)
    promise: float = 0.0


def _promise(scenarios: Sequence[Sequence[Observation]], reach: LineCoverage) -> list[float]:
    """Return how much rare behaviour each scenario shows per request."""
    shown = [
        {*lines, *(step.outcome for step in steps)}
        for steps, lines in zip(scenarios, reach.lines, strict=True)
    ]
    counts = Counter(item for items in shown for item in items)
    return [
        round(sum(1 / counts[item] for item in items) / (len(steps) + 1), 9)
        for items, steps in zip(shown, scenarios, strict=True)
    ]


def _groups(rivals: Sequence[Mutant]) -> list[list[Mutant]]:
    """Group the rivals, with neighbours apart, since one change could hide the other."""
    groups: list[list[Mutant]] = [[] for _ in range(math.ceil(len(rivals) / _GROUP))]
    for rival in rivals:
        apart = (group for group in groups if not any(map(rival.touches, group)))
        if (smallest := min(apart, key=len, default=None)) is None:
            groups.append([rival])
        else:
            smallest.append(rival)
    return groups


class QuestionPool:
    """Holds candidate scenarios, and the rivals that each tells from the replica."""

    def __init__(self, corpus: Corpus, program: Program) -> None:
        self._corpus, self._program = corpus, program
        self.reach = LineCoverage()
        self.questions: list[Question] = []

    def search(
        self, rivals: Sequence[Mutant], seed: int, progress: Callable[[], object] = lambda: None
    ) -> None:
        sources = [self._program.sources[file] for file in sorted({r.file for r in rivals})]
        hints = list(dict.fromkeys(chain(*map(constants, sources), *(r.hints for r in rivals))))
        scenarios, self.reach = collect(self._corpus, self._program, hints, seed)
        self.questions = [
            Question([step.template for step in steps], cassette_of(steps), promise=promise)
            for steps, promise in zip(scenarios, _promise(scenarios, self.reach), strict=True)
        ]
        predictions = self._predictions(rivals, progress)
        for rival in rivals:
            for index, prediction in predictions[rival].items():
                self.questions[index].dissent[rival] = prediction

    def _predictions(
        self, rivals: Sequence[Mutant], progress: Callable[[], object]
    ) -> dict[Mutant, dict[int, Prediction]]:
        cassettes = [question.expected for question in self.questions]
        order = sorted(range(len(cassettes)), key=lambda index: -self.questions[index].promise)
        steps = accumulate(len(cassettes[index].exchanges) for index in order)
        cut = sum(total <= _STEPS_FOR_ALL for total in steps)
        best, rest = order[:cut], order[cut:]

        def ask(group: Sequence[Mutant], which: list[int], enough: int) -> dict[int, Prediction]:
            relevant = {index for rival in group for index in self.reach.relevant(rival)}
            return self.predict(group, cassettes, filter(relevant.__contains__, which), enough)

        found = {}
        for rival, dissent in sandbox.each(lambda rival: ask([rival], best, _ENOUGH), rivals):
            found[rival] = dissent or {}
            if dissent:
                progress()
        leads: dict[Mutant, list[int]] = {}
        groups = _groups([rival for rival in rivals if not found[rival]])
        for group, dissent in sandbox.each(lambda group: ask(group, rest, len(rest)), groups):
            has_failed = dissent is None or any(not digest for _, digest, _ in dissent.values())
            leads |= dict.fromkeys(group, rest if has_failed else list(dissent or ()))
        for rival, dissent in sandbox.each(lambda r: ask([r], leads[r], _ENOUGH), leads):
            found[rival] = dissent or {}
            progress()
        return found

    def predict(
        self,
        rivals: Sequence[Mutant],
        cassettes: Sequence[Cassette],
        which: Iterable[int],
        enough: int = 1,
    ) -> dict[int, Prediction]:
        """Return where the changed replica first leaves each cassette. Call it in a job."""
        corpus, hangs = self._corpus, 0
        found: dict[int, Prediction] = {}
        target = self._program.target(corpus.settings, self.reach.patience, rivals)
        for index in which:
            if len(found) == enough:
                break
            run, number = Replay(cassettes[index], corpus.for_tries, corpus.variables, target), 0
            try:
                for number, step in enumerate(run, 1):
                    if divergence := step.first_divergence:
                        answer = divergence.replica
                        whole = repr((answer.status, answer.parts)).encode()
                        digest = hashlib.sha256(whole).digest()
                        shown = brief(Vault(run.judge.secrets).scrub(answer.parts[BODY]))
                        found[index] = number, digest, f"{answer.status} {shown}"
                        break
            except (HarnessError, SystemExit, sandbox.HungError):
                found[index] = number + 1, b"", "no answer"
                target.start()
                if (hangs := hangs + 1) == _HANGS:
                    break
        return found
