"""Answering a service's calls from the cassette, and judging each as it comes.

A call is judged before it is answered, since the recorded answer may echo an id that the call has
only just shown. Calls come on the stand-ins' threads, so the judge is used under a lock.

A step's calls may come in any order. Where the client's next request came quickly, a late call
may be recorded under a step after the one that caused it. So a call may also take the place of one
that is recorded shortly after this step, if it matches that one exactly.
"""

import threading
import time
from collections import deque
from collections.abc import Callable, Iterator, Sequence

from harness.compare import calls
from harness.compare.clocks import Interval
from harness.compare.judge import Judge
from harness.compare.reading import Divergence, read
from harness.model.cassette import CALL, About, Exchange
from harness.model.differences import What
from harness.model.http import Answer, Request
from harness.model.settings import ORACLE, Settings
from harness.net.standin import REFUSAL
from harness.net.surroundings import Surroundings
from harness.replay.step import Step, judge_step

_LINGER = 0.05  # seconds after a late call, in which its double would come
_NOTHING = Answer(0)


class CallDesk:
    """For one scenario."""

    def __init__(self, judge: Judge, surroundings: Surroundings, settings: Settings) -> None:
        self.lock = threading.Condition()
        self.upcoming: deque[Exchange] = deque()  # the cassette's steps that are still to come
        self.examples: Sequence[Exchange] = ()  # calls whose answers serve for new requests
        self.on_judged: Callable[[Step], object] = lambda _: None
        self.instead: Callable[[Exchange], Answer | None] = lambda _: None  # of a recorded answer
        self.watched = surroundings.addresses()
        judge.stand_ins = dict(self.watched)
        self._judge, self._surroundings = judge, surroundings
        self._waits = {each.name: each.wait for each in settings.calls}
        self._real = settings.real_calls and surroundings.side == ORACLE
        self._step = Exchange(Request("GET", "/"), _NOTHING)
        self._start, self._polled = 0.0, False
        self._open: list[Exchange] = []  # this step's recorded calls that have not come
        self._came: dict[int, tuple[Request, Exchange]] = {}  # by the recorded call's identity
        self._judged: list[Step] = []
        self._made: list[Exchange] = []

    def expect(self, step: Exchange, *, polled: bool = False) -> None:
        """A polled step may make its calls more or less often than it did."""
        with self.lock:
            while self.upcoming and self.upcoming.popleft().request is not step.request:
                pass
            self._step, self._start, self._polled = step, time.time(), polled
            self._open = [call for call in step.calls if id(call) not in self._came]
        self._surroundings.answer_calls(self._replay)

    def finish(self) -> list[Step]:
        """The step's calls, once each that the recording has is there or overdue."""
        with self.lock:
            if self._open and not self._polled:
                wait = max(self._waits[call.about.name] for call in self._open if call.about)
                self.lock.wait_for(lambda: not self._open, wait)
                self.lock.wait(_LINGER)
                for call in self._open:
                    self._judged.append(unmatched(What.NO_CALL, call, self._start))
            for call in self._open if self._polled else ():
                when = Interval(self._start, time.time())
                self._judged.append(Step(call, call.request, _NOTHING, when, let_through=["poll"]))
            judged, self._judged, self._open = self._judged, [], []
        return judged

    def _replay(self, name: str, request: Request) -> Answer:
        with self.lock:
            call = (
                self._take(About(CALL, name), request) if name in dict(self._step.watched) else None
            )
            answer = self._judge.call_answer(call) if call else REFUSAL
            self.lock.notify_all()
        if call and self._real:
            return self._surroundings.pass_on(name, request)
        return (call and self.instead(call)) or answer

    def _take(self, about: About, request: Request) -> Exchange | None:
        def fits(call: Exchange) -> bool:
            return call.about == about and calls.same_operation(call.request, request)

        def distance(call: Exchange) -> int:
            found = self._compare(self._judge.trial(), call, request).divergence
            return _distance(found) if found else 0

        candidates = list(filter(fits, self._open))
        best = min(candidates, key=distance if len(candidates) > 1 else id, default=None)
        if best is None or (self.upcoming and any(map(fits, self._soon())) and distance(best)):
            best = next((c for c in self._soon() if fits(c) and not distance(c)), best)
        if best is None:
            earlier = [call for _, call in self._came.values() if fits(call)]
            if self._polled and earlier:
                return earlier[-1]
            sent = [r for r, call in self._came.values() if fits(call)]
            again = any((r.target, r.body) == (request.target, request.body) for r in sent)
            extra = Exchange(request, _NOTHING, about=about)
            self._judged.append(
                unmatched(What.REPEATED_CALL if again else What.EXTRA_CALL, extra, self._start)
            )
            return None
        self._open = [call for call in self._open if call is not best]
        self._came[id(best)] = request, best
        self._judged.append(self._compare(self._judge, best, request))
        self.on_judged(self._judged[-1])
        return best

    def _soon(self) -> Iterator[Exchange]:
        end = self._step.at + self._step.took
        for step in self.upcoming:
            if step.at > end + max(self._waits.values()):
                return
            yield from (call for call in step.calls if id(call) not in self._came)

    def _compare(self, judge: Judge, call: Exchange, request: Request) -> Step:
        recorded, live = calls.as_recorded(call, self._step), calls.as_answer(request)
        step = Step(recorded, request, live, Interval(self._start, time.time()), recorded=call)
        return judge_step(
            judge,
            step,
            calls.as_recorded(call.pinned.original, self._step) if call.pinned else None,
        )

    def improvise(self, template: Exchange) -> None:
        """For a new request: a call gets the answer of a recorded one like it, and is kept."""
        with self.lock:
            self._step, self._made = template, []
        self._surroundings.answer_calls(self._improvise)

    def _improvise(self, name: str, request: Request) -> Answer:
        about, at = About(CALL, name), time.time()
        examples = (call for call in (*self._step.calls, *self.examples) if call.about == about)
        like = next((c for c in examples if calls.same_operation(c.request, request)), None)
        real = self._surroundings.pass_on(name, request) if self._real else None
        with self.lock:
            answer = real or (self._judge.call_answer(like) if like else REFUSAL)
            self._made.append(Exchange(request, answer, complete=True, at=at, about=about))
            self.lock.notify_all()
        return answer

    def improvised(self) -> tuple[Exchange, ...]:
        """A late call is waited for only where the recorded step had one."""
        step = self._step
        late = [call for call in step.calls if call.at > step.at + step.took]
        with self.lock:
            if late and (self._made or len(late) == len(step.calls)):
                wait = min(2 * (late[-1].at - step.at) + _LINGER, max(self._waits.values()))
                self.lock.wait_for(lambda: len(self._made) >= len(step.calls), wait)
            return tuple(self._made)


def unmatched(what: What, call: Exchange, since: float) -> Step:
    """A call that only one side made."""
    there, nothing = read(calls.as_answer(call.request)), read(_NOTHING)
    sides = (there, nothing) if what is What.NO_CALL else (nothing, there)
    step = Step(call, call.request, _NOTHING, Interval(since, time.time()))
    step.divergence = Divergence(*sides, adjusted=False, whole=what)
    return step


def _distance(divergence: Divergence) -> int:
    """Roughly, the characters by which two calls differ."""
    ours, theirs = divergence.oracle.parts, divergence.replica.parts
    pairs = ((ours.get(name, ""), theirs.get(name, "")) for name in ours | theirs)
    return 1 + sum(abs(len(a) - len(b)) + sum(map(str.__ne__, a, b)) for a, b in pairs)
