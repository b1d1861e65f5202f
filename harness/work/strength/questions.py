"""What each rival predicts for each candidate. None of it costs a request."""

import hashlib
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field

from harness.formats.message import BODY
from harness.model.cassette import Cassette
from harness.model.errors import HarnessError
from harness.model.visible import brief
from harness.mutate.moves import Move, Observation
from harness.mutate.rivals import Rival, constants
from harness.net import sandbox
from harness.replay.runner import Replay
from harness.secrets.vault import Vault
from harness.work.corpus import Corpus, cassette_of
from harness.work.strength.candidates import Collector
from harness.work.strength.program import Program
from harness.work.strength.score import Reach

_HANGS = 2  # of one rival, after which it is asked no more
_ENOUGH = 8  # questions that tell a rival apart, after which it is asked no more

# A rival's first answer that is not the replica's: the step, its digest, and how it reads.
Prediction = tuple[int, bytes, str]


@dataclass
class Question:
    moves: list[Move]
    expected: Cassette  # with the replica's answers
    dissent: dict[Rival, Prediction] = field(default_factory=dict)
    promise: float = 0.0


def _promise(scenarios: Sequence[Sequence[Observation]], reach: Reach) -> list[float]:
    """How much rare behaviour each shows for a request. All rivals meet the best ones first."""
    shown = [
        {*lines, *(step.outcome for step in steps)}
        for steps, lines in zip(scenarios, reach.lines, strict=True)
    ]
    counts = Counter(item for items in shown for item in items)
    return [
        round(sum(1 / counts[item] for item in items) / (len(steps) + 1), 9)
        for items, steps in zip(shown, scenarios, strict=True)
    ]


class QuestionPool:
    """Questions for a set of rivals."""

    def __init__(self, corpus: Corpus, program: Program) -> None:
        self._corpus, self._program = corpus, program
        self.reach = Reach()
        self.questions: list[Question] = []

    def search(
        self, rivals: Sequence[Rival], seed: int, progress: Callable[[], object] = lambda: None
    ) -> None:
        hints = [
            hint
            for file in sorted({r.file for r in rivals})
            for hint in constants(self._program.sources[file])
        ]
        hints = list(dict.fromkeys([*hints, *(hint for rival in rivals for hint in rival.hints)]))

        def collect() -> tuple[list[list[Observation]], Reach] | str:
            try:
                collector = Collector(self._corpus, self._program, hints, seed)
                collector.collect()
            except HarnessError as error:
                return str(error)
            return collector.scenarios, collector.reach

        found = sandbox.once(collect)
        if not isinstance(found, tuple):
            raise HarnessError(
                found
                or (
                    "the replica dies or hangs on a new request. Run "
                    "the gate with --oracle-suites=on."
                )
            )
        scenarios, self.reach = found
        self.questions = [
            Question([s.move for s in steps], cassette_of(steps)) for steps in scenarios
        ]
        cassettes, promise = [q.expected for q in self.questions], _promise(scenarios, self.reach)

        for question, worth in zip(self.questions, promise, strict=True):
            question.promise = worth

        def ask(rival: Rival) -> dict[int, Prediction]:
            order = sorted(self.reach.relevant(rival), key=lambda index: -promise[index])
            return self.predict(rival, cassettes, order, _ENOUGH)

        predictions = {}
        for rival, dissent in sandbox.each(ask, rivals):
            predictions[rival] = dissent or {}
            progress()
        for rival in rivals:
            for index, prediction in predictions[rival].items():
                self.questions[index].dissent[rival] = prediction

    def predict(
        self,
        rival: Rival | None,
        cassettes: Sequence[Cassette],
        which: Iterable[int],
        enough: int = 1,
    ) -> dict[int, Prediction]:
        """Where the rival's answers leave those of the cassettes. Only inside a job."""
        corpus, hangs = self._corpus, 0
        found: dict[int, Prediction] = {}
        target = self._program.target(corpus.settings, rival)
        target.around = lambda: sandbox.time_limit(self.reach.patience)
        for index in which:
            if len(found) == enough:
                break
            run, number = Replay(cassettes[index], corpus.for_tries, corpus.variables, target), 0
            try:
                for number, step in enumerate(run, 1):
                    if divergence := step.first_divergence:
                        answer = divergence.replica
                        digest = hashlib.sha256(
                            repr((answer.status, answer.parts)).encode()
                        ).digest()
                        shown = brief(Vault(run.judge.secrets).scrub(answer.parts[BODY]))
                        found[index] = number, digest, f"{answer.status} {shown}"
                        break
            except (HarnessError, SystemExit, sandbox.HungError):
                found[index] = number + 1, b"", "no answer"
                target.start()
                if (hangs := hangs + 1) == _HANGS:
                    break
        return found
