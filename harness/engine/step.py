"""One replayed step: the recorded exchange, the live answer, and how they compared."""

from collections.abc import Collection
from dataclasses import dataclass, field, replace

from harness.compare.answer_parts import Divergence
from harness.compare.clocks import Interval
from harness.compare.judge import Judge
from harness.model.account import Outcome, Unchecked
from harness.model.cassette import CUT, Exchange
from harness.model.http import Answer, Request, has_body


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
    steps_back: int = 0  # of an effect: from the step after which it was judged, to its own
    let_through: Collection[str] = ()  # the labels of the rules that held in it
    lacking: Collection[str] = ()  # those of the `accept` rules whose change it should have had
    unchecked: Unchecked | None = None  # why it was not compared, or not all of it

    def as_sent(self, origin: str) -> Exchange:
        """Return the live exchange. Its answer was read no further than the recorded one was."""
        fidelity, at = self.exchange.fidelity if self.request.intake else "bytes", self.when.start
        live = Exchange(self.request, self.answer, origin, self.exchange.row, fidelity)
        return replace(live, complete=True, at=at, took=self.seconds)

    @property
    def outcome(self) -> tuple[Outcome, str]:
        """Return how this item ended, without its effects, and the reason if there is one."""
        if self.divergence:
            return Outcome.DIFFERING, ""
        if self.unchecked:
            return Outcome.NOT_CHECKED, self.unchecked
        if self.exchange.pinned and not self.reverted:
            return Outcome.ACCEPTED, self.exchange.pinned.reason
        if accepting := sorted(x for x in self.let_through if x.startswith("accept.")):
            return Outcome.ACCEPTED, ", ".join(accepting)
        return Outcome.BY_RULE if self.let_through else Outcome.MATCHED, ""

    @property
    def first_divergence(self) -> Divergence | None:
        return self.divergence or next(filter(None, (e.divergence for e in self.effects)), None)

    @property
    def differs(self) -> bool:
        return self.first_divergence is not None


def judge_step(judge: Judge, step: Step, original: Exchange | None = None) -> Step:
    """Judge a step. Where an answer was accepted, the oracle's `original` passes too."""
    pinned = step.exchange.pinned
    if pinned and judge.trial().compare(step.exchange, step.answer, step.when):
        original = original or pinned.original
        step.reverted = not judge.trial().compare(original, step.answer, step.when)
    exchange = original if original and step.reverted else step.exchange
    step.divergence, step.judged = judge.compare(exchange, step.answer, step.when), judge.latest
    step.let_through, step.lacking = judge.usage.latest, judge.usage.lacking
    if _lacks_its_body(exchange):
        step.unchecked = Unchecked.NO_BODY
    return step


def _lacks_its_body(exchange: Exchange) -> bool:
    answer, fidelity = exchange.answer, exchange.fidelity
    is_lost = fidelity == "no-body" or (fidelity == CUT and not answer.body)
    return is_lost and has_body(exchange.request.method, answer.status)
