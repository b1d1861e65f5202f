"""Match a live outgoing call to a recorded one, and judge it. The gate and the shadow share it."""

import time
from collections.abc import Iterable

from harness.compare import calls
from harness.compare.answer_parts import Divergence, read
from harness.compare.clocks import Interval
from harness.compare.judge import Judge
from harness.engine.step import Step, judge_step
from harness.model.cassette import EffectId, Exchange
from harness.model.differences import DifferenceKind
from harness.model.http import NO_ANSWER, Request


def fits(call: Exchange, about: EffectId | None, request: Request) -> bool:
    """Tell whether a recorded call is for the same provider and operation as a live one."""
    return call.about == about and calls.same_operation(call.request, request)


def judge_call(judge: Judge, call: Exchange, cause: Exchange, live: Request, since: float) -> Step:
    """Compare a live call with a recorded one, which the step `cause` made."""
    when = Interval(since, time.time())
    step = Step(calls.as_recorded(call, cause), live, calls.as_answer(live), when)
    original = calls.as_recorded(call.pinned.original, cause) if call.pinned else None
    return judge_step(judge, step, original)


def require_order(step: Step, later: Iterable[Exchange]) -> None:
    """Fail a matching call if its provider already got one of those that were recorded later."""
    if not step.divergence and any(each.about == step.exchange.about for each in later):
        sides = read(step.answer), read(step.answer)
        step.divergence = Divergence(*sides, adjusted=False, whole=DifferenceKind.CALL_ORDER)


def unmatched(what: DifferenceKind, call: Exchange, since: float) -> Step:
    """Return the failed step for a call that only one side made."""
    there, nothing = read(calls.as_answer(call.request)), read(NO_ANSWER)
    sides = (there, nothing) if what is DifferenceKind.NO_CALL else (nothing, there)
    step = Step(call, call.request, NO_ANSWER, Interval(since, time.time()))
    step.divergence = Divergence(*sides, adjusted=False, whole=what)
    return step
