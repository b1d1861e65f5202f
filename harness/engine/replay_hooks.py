"""The points at which a job can take part in a replay. The gate uses the defaults."""

import time
from collections.abc import Mapping

from harness.compare.answer_parts import Divergence
from harness.compare.fractions import Fractions
from harness.compare.judge import Judge
from harness.engine.step import Step
from harness.model.cassette import Exchange
from harness.model.http import Answer
from harness.model.settings import Settings


class ReplayHooks:
    """Override some of these, and pass the object to `Replay`."""

    def make_judge(self, settings: Settings, secrets: Mapping[str, str], origin: str) -> Judge:
        return Judge(settings, secrets, origin)

    def now(self) -> float:
        return time.time()

    def wants_again(self, step: Step) -> bool:
        """Tell whether to drop an answer that is not yet judged, and send its request again."""
        return False

    def judged(self, step: Step) -> None:
        """Take an answer, a call or a state that was just judged, before the next one is."""

    def is_settled(self, divergence: Divergence) -> bool:
        """Tell whether to stop waiting for a polled answer or a state that still differs."""
        return False

    def call_answer(self, call: Exchange) -> Answer | None:
        """Return an answer to give this recorded call in place of its own."""
        return None


class AcrossScenarios(ReplayHooks):
    """Lets the scenarios of one run remember the fresh values and the precisions that they met."""

    def __init__(self) -> None:
        self._given: dict[str, str] = {}
        self._fractions = Fractions()

    def make_judge(self, settings: Settings, secrets: Mapping[str, str], origin: str) -> Judge:
        judge = Judge(settings, secrets, origin)
        judge.masks.given, judge.masks.fractions = self._given, self._fractions
        return judge
