"""Answer a service's outgoing calls from the cassette, and judge each as it comes.

A call is judged before it is answered, since the recorded answer may echo an id that the call has
only just shown. It belongs to its step: one that comes earlier is extra, and then missing. The one
exception is a call from a background job that was recorded under a later step than its cause.
"""

import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from harness.compare.answer_parts import Divergence
from harness.compare.judge import Judge
from harness.effects.stand_in import REFUSAL
from harness.engine.call_matching import fits, judge_call, require_order, unmatched
from harness.engine.progress import Progress, SentStep, lag_of
from harness.engine.referee import Referee
from harness.engine.step import Step
from harness.model.account import Unchecked
from harness.model.cassette import CALL, EffectId, Exchange
from harness.model.differences import DifferenceKind
from harness.model.http import NO_ANSWER, Answer, Request
from harness.model.settings import ORACLE, Provider
from harness.services.side_effects import SideEffects

_LINGER = 0.05  # seconds after a late call, in which its double would come
_EXTENSIONS = 5  # times the quiet time, for calls that keep coming


@dataclass(frozen=True, slots=True, eq=False)
class _Recorded:
    call: Exchange
    step: SentStep
    position: int  # among its step's calls

    @property
    def order(self) -> tuple[int, int]:
        return self.step.number, self.position


class CallReplayer:
    """Serves one scenario. Calls come on the stand-ins' threads, and are judged under the lock."""

    def __init__(self, referee: Referee, side_effects: SideEffects, progress: Progress) -> None:
        judge, settings = referee.judge, referee.settings
        self.examples: Sequence[Exchange] = ()  # calls whose answers serve for new requests
        self.watched = side_effects.addresses()
        judge.stand_ins = dict(self.watched)
        self._judge, self._side_effects, self._progress = judge, side_effects, progress
        self._lock, self._hooks, self._settle = referee.lock, referee.hooks, settings.settle
        self._providers = {EffectId(CALL, each.name): each for each in settings.calls}
        self._real = settings.real_calls and side_effects.side == ORACLE
        self._open: list[_Recorded] = []  # of the steps sent so far, and not yet made
        self._came: dict[tuple[int, int], tuple[Request, _Recorded]] = {}  # by their order
        self._judged: list[Step] = []
        self._latest_call, self._is_ending = 0.0, False
        self._template = Exchange(Request("GET", "/"), NO_ANSWER)
        self._made: list[Exchange] = []

    def _provider(self, call: Exchange) -> Provider:
        assert call.about
        return self._providers[call.about]

    def _still_to_come(self, step: SentStep) -> Iterator[_Recorded]:
        recorded = (_Recorded(call, step, n) for n, call in enumerate(step.exchange.calls))
        return (each for each in recorded if each.order not in self._came)

    def expect(self, step: SentStep) -> None:
        self._open += self._still_to_come(step)
        self._side_effects.answer_calls(self._replay)

    def finish(self) -> list[Step]:
        """Return the calls so far, once each that is due has come or is overdue."""
        with self._lock:
            if due := self._due():
                self._lock.wait_for(lambda: not self._due(), max(map(self._patience, due)))
                self._lock.wait(_LINGER)
            overdue, polled = self._due(), [each for each in self._open if each.step.is_polled]
            self._judged += map(self._missing, overdue)
            self._judged += map(self._left_out_of_poll, polled)
            self._open = [each for each in self._open if each not in (*overdue, *polled)]
            judged, self._judged = self._judged, []
        return judged

    def _due(self) -> list[_Recorded]:
        required = (each for each in self._open if not each.step.is_polled)
        return [each for each in required if self._progress.is_due(each.call, each.step)]

    def _patience(self, recorded: _Recorded) -> float:
        wait = max(self._provider(recorded.call).wait, self._settle)
        return wait + lag_of(recorded.call, recorded.step.exchange)

    def _missing(self, recorded: _Recorded) -> Step:
        return self._unmatched(DifferenceKind.NO_CALL, recorded.call, recorded.step)

    def _left_out_of_poll(self, recorded: _Recorded) -> Step:
        """Excuse a missing call of a polled step, which may make it less often than it did."""
        call, step = recorded.call, replace(self._missing(recorded), divergence=None)
        if any(fits(each.call, call.about, call.request) for _, each in self._came.values()):
            return replace(step, let_through=["poll"])
        return replace(step, unchecked=Unchecked.POLLED)

    def wait_until_quiet(self, seconds: float) -> list[Step]:
        """Return the calls that come at the scenario's end, until none has for that long."""
        with self._lock:
            self._is_ending, self._latest_call = True, time.time()
            latest = time.time() + _EXTENSIONS * seconds
            while (left := min(self._latest_call + seconds, latest) - time.time()) > 0:
                self._lock.wait(left)
            judged, self._judged = self._judged, []
        return judged

    def _replay(self, name: str, request: Request) -> Answer:
        with self._lock:
            self._latest_call = time.time()
            is_watched = name in dict(self._progress.current.exchange.watched)
            call = self._take(EffectId(CALL, name), request) if is_watched else None
            answer = self._judge.call_answer(call) if call else REFUSAL
            self._lock.notify_all()
        if call and self._real:
            return self._side_effects.forward(name, request).answer
        return (call and self._hooks.call_answer(call)) or answer

    def _take(self, about: EffectId, request: Request) -> Exchange | None:
        """Judge a call, and return the recorded one whose answer it gets."""

        def distance(recorded: _Recorded) -> int:
            found = self._compare(self._judge.trial(), recorded, request).divergence
            return _distance(found) if found else 0

        candidates = [each for each in self._open if fits(each.call, about, request)]
        best = min(candidates, key=distance if len(candidates) > 1 else id, default=None)
        later = [x for x in self._of_background_jobs(about) if fits(x.call, about, request)]
        if later and (best is None or distance(best)):
            best = next((each for each in later if not distance(each)), best)
        if best is None:
            return self._take_extra(about, request)
        step = self._compare(self._judge, best, request)
        self._hooks.judged(step)
        if self._providers[about].ordered:
            require_order(step, (x.call for _, x in self._came.values() if x.order > best.order))
        self._open = [each for each in self._open if each is not best]
        self._came[best.order] = request, best
        self._judged.append(step)
        return best.call

    def _take_extra(self, about: EffectId, request: Request) -> Exchange | None:
        progress, came = self._progress, self._came.values()
        alike = [(live, each.call) for live, each in came if fits(each.call, about, request)]
        if progress.current.is_polled and alike and not self._is_ending:
            return alike[-1][1]
        again = any((r.target, r.body) == (request.target, request.body) for r, _ in alike)
        what = DifferenceKind.REPEATED_CALL if again else DifferenceKind.EXTRA_CALL
        cause = progress.last_write if self._is_ending else progress.current
        self._judged.append(self._unmatched(what, Exchange(request, NO_ANSWER, about=about), cause))
        return None

    def _of_background_jobs(self, about: EffectId) -> Iterator[_Recorded]:
        """Yield the calls of later steps that a step which was already answered may have caused."""
        progress, wait = self._progress, self._providers[about].wait
        current = progress.current
        for number, exchange in enumerate(progress.upcoming, current.number + 1):
            if exchange.at > current.exchange.at + current.exchange.took + wait:
                return
            step = SentStep(number, exchange, is_polled=False, start=current.start)
            for each in self._still_to_come(step):
                # If both sides made it while they were answering, it is simply too early.
                is_background = current.answered or lag_of(each.call, exchange)
                if is_background and progress.is_as_late(each.call, wait):
                    yield each

    def _compare(self, judge: Judge, recorded: _Recorded, request: Request) -> Step:
        call, current = recorded.call, self._progress.current
        cause = recorded.step if recorded.step.number <= current.number else current
        # Calls may come in any order, so whichever is first shows the replica's credential.
        unseen = {*call.issued, *call.secrets}.difference(judge.secrets, call.signed)
        issuing = replace(call, issued=tuple(sorted(unseen)))
        step = judge_call(judge, issuing, cause.exchange, request, cause.start)
        step.recorded, step.steps_back = call, current.number - recorded.step.number
        return step

    def _unmatched(self, what: DifferenceKind, call: Exchange, cause: SentStep) -> Step:
        steps_back = self._progress.current.number - cause.number
        return replace(unmatched(what, call, cause.start), steps_back=steps_back)

    def expect_new_request(self, template: Exchange) -> None:
        """Answer a new request's calls as similar recorded calls were answered, and keep them."""
        with self._lock:
            self._template, self._made = template, []
        self._side_effects.answer_calls(self._answer_new_call)

    def _answer_new_call(self, name: str, request: Request) -> Answer:
        about, at = EffectId(CALL, name), time.time()
        examples = (*self._template.calls, *self.examples)
        like = next((call for call in examples if fits(call, about, request)), None)
        real = self._side_effects.forward(name, request).answer if self._real else None
        with self._lock:
            answer = real or (self._judge.call_answer(like) if like else REFUSAL)
            self._made.append(Exchange(request, answer, complete=True, at=at, about=about))
            self._lock.notify_all()
        return answer

    def new_calls(self) -> tuple[Exchange, ...]:
        """Return the new request's calls, waiting for a late one only if its template had one."""
        step = self._template
        late = [call for call in step.calls if call.at > step.at + step.took]
        with self._lock:
            if late and (self._made or len(late) == len(step.calls)):
                wait = min(2 * (late[-1].at - step.at) + _LINGER, self._provider(late[-1]).wait)
                self._lock.wait_for(lambda: len(self._made) >= len(step.calls), wait)
            return tuple(self._made)


def _distance(divergence: Divergence) -> int:
    """Estimate the number of characters by which two calls differ."""
    expected, actual = divergence.oracle.parts, divergence.replica.parts
    pairs = ((expected.get(name, ""), actual.get(name, "")) for name in expected | actual)
    return 1 + sum(abs(len(a) - len(b)) + sum(map(str.__ne__, a, b)) for a, b in pairs)
