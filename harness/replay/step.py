"""One step as it went."""

from dataclasses import dataclass, field

from harness.compare.clocks import Interval
from harness.compare.judge import Judge
from harness.compare.reading import Divergence
from harness.model.cassette import CALL, Exchange
from harness.model.http import Answer, Request


@dataclass(slots=True)
class Step:
    exchange: Exchange
    request: Request  # as it was sent
    answer: Answer
    when: Interval
    seconds: float = 0.0
    divergence: Divergence | None = None
    judged: Divergence | None = None  # the two sides as they were compared, even if they matched
    effects: list["Step"] = field(default_factory=list)  # its calls, and then the state after it
    recorded: Exchange | None = None  # the call or state that `exchange` was made from
    reverted: bool = False  # it has an accepted answer, but gave the oracle's

    @property
    def is_call(self) -> bool:
        return self.exchange.about is not None and self.exchange.about.kind == CALL

    @property
    def fidelity(self) -> str:
        """Of the live answer, which is read no further than the recorded one was."""
        return self.exchange.fidelity if self.request.intake else "bytes"

    @property
    def first_divergence(self) -> Divergence | None:
        return self.divergence or next(filter(None, (e.divergence for e in self.effects)), None)

    @property
    def differs(self) -> bool:
        return self.first_divergence is not None


def judge_step(judge: Judge, step: Step, original: Exchange | None = None) -> Step:
    """Where an answer was accepted, the oracle's own is right too. `original` is that one."""
    pinned = step.exchange.pinned
    if pinned and judge.trial().compare(step.exchange, step.answer, step.when):
        original = original or pinned.original
        step.reverted = not judge.trial().compare(original, step.answer, step.when)
    exchange = original if original and step.reverted else step.exchange
    step.divergence, step.judged = judge.compare(exchange, step.answer, step.when), judge.latest
    return step
