"""Send live exchanges to the replica, and count how each compares."""

import contextlib
import threading
import time
from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass, replace

from harness.compare.rule_kind import kind_of
from harness.engine.runner import PreparedRequest, Runner
from harness.engine.step import Step, judge_step
from harness.model.cassette import Exchange
from harness.model.errors import InputError, ServiceError
from harness.model.settings import Settings
from harness.proxy.shadow.calls import ShadowCalls
from harness.proxy.shadow.concurrent_target import ConcurrentTarget
from harness.proxy.shadow.counts import Counts
from harness.proxy.shadow.examples import Examples
from harness.proxy.shadow.excuses import Excuse, brought_along, excuse, is_an_old_session
from harness.proxy.shadow.schedule import Schedule, is_read
from harness.proxy.shadow.sessions import SECRET, ShadowedExchange
from harness.report.shadow import DROPPED, NOT_COMPARABLE
from harness.transports.endpoint import NEVER_SENT

_OUTAGE = 3  # failures in a row
_ROUTES_OF_A_SECRET = 100
_REST = 1.0  # seconds for which a replica that is down is not asked
_LEAST = 0.05  # seconds, to read an answer whose time went by while another was awaited
_DOUBT, _DOUBTFUL = 10.0, 1000  # seconds for which a refusal awaits a login; and how many may
_NO_ANSWER = "the replica gave no answer"
_RACED = "it crossed with a write, and matches once the replica has that too"
_Outcome = tuple[ShadowedExchange, Step | ServiceError]


@dataclass
class _Parked:
    """A read that differs, and may have crossed with a write."""

    seen: ShadowedExchange
    step: Step
    is_steady: bool = False  # asked again at once, it still differed


@dataclass(frozen=True)
class _Refusal:
    """The replica refused secrets that a login still to come may show to be the oracle's."""

    seen: ShadowedExchange
    step: Step
    secrets: dict[str, str]
    until: float


class Mirror:
    def __init__(
        self, settings: Settings, target: ConcurrentTarget, schedule: Schedule, examples: Examples
    ) -> None:
        self._target, self._sessions, self._schedule = target, examples.sessions, schedule
        self._examples, self.counts = examples, Counts(examples)
        # Live clients make their own pauses.
        rules = tuple(rule for rule in settings.rules if not kind_of(rule).delay(rule.options))
        self._runner = Runner(replace(settings, calls=(), rules=rules), {}, target)
        self.lock = threading.Condition()  # calls come on the stand-ins' threads
        self.calls = ShadowCalls(settings, self._sessions, self.lock)
        self._parked: list[_Parked] = []
        self._doubtful: deque[_Refusal] = deque()
        self._failures: list[tuple[ShadowedExchange, ServiceError]] = []  # in a row
        self._failed_rounds, self._rests_until = 0, 0.0
        self.outage = ""  # what the replica did when it first stopped answering
        self.skipped_a_write = False

    def pass_over(self, exchange: Exchange) -> None:
        """Note a write that the replica does not get."""
        with self.lock, contextlib.suppress(InputError):
            self._sessions.free_expired()
            self._without_replica(self._sessions.see(exchange))

    def _without_replica(self, seen: ShadowedExchange) -> None:
        self._sessions.orphan(seen)
        self.skipped_a_write |= not (
            is_read(seen.exchange) or self._sessions.is_shared(seen.exchange)
        )
        self.calls.finish(seen, is_excused=True)

    def _skip(self, seen: ShadowedExchange, outcome: str, why: str) -> None:
        self.counts.skip(outcome, seen.redacted.request, why)
        self._without_replica(seen)

    def compare(self, group: Sequence[Exchange]) -> None:
        with self.lock:
            self._sessions.free_expired()
            to_send = [seen for seen in map(self._admit, group) if seen]
        outcomes = self._ask(to_send)
        with self.lock:
            if outcomes:
                self._note_health(answered=any(isinstance(each, Step) for _, each in outcomes))
            for seen, outcome in outcomes:
                if isinstance(outcome, ServiceError):
                    self._failures.append((seen, outcome))
                    self._without_replica(seen)
                else:
                    self._judge(seen, outcome)
            if self._failed_rounds >= _OUTAGE:
                self.give_up()
        if self._parked:
            self._try_parked(again=not is_read(group[0]))

    def _admit(self, exchange: Exchange) -> ShadowedExchange | None:
        try:
            seen = self._sessions.see(exchange)
        except InputError:
            self.counts.not_sent(exchange.request, "its body is over the limit")
            return None
        if time.monotonic() < self._rests_until:
            why = _NO_ANSWER if self.outage else "it was still queued at the end"
            self._skip(seen, DROPPED, why)
        elif not is_read(exchange) and self._sessions.asks_with_orphan_id(seen):
            self._skip(seen, DROPPED, Excuse.NEVER_ISSUED)  # it could change another thing there
        else:
            return seen
        return None

    def _ask(self, group: Sequence[ShadowedExchange]) -> list[_Outcome]:
        runner, outcomes = self._runner, list[_Outcome]()
        waiting: dict[int, tuple[ShadowedExchange, PreparedRequest]] = {}
        for seen in group:
            try:
                with self.lock:
                    runner.referee.judge = self._sessions.judge
                    self._sessions.begin_step(seen, seen.asks_with)
                    posted = runner.prepare(seen.redacted)
                    self.calls.begin(seen)
                self._target.post(posted.request, posted.timeout, seen.exchange.client)
                waiting[id(posted)] = seen, posted
            except ServiceError as error:
                outcomes.append((seen, error))
            except InputError:
                self.counts.not_sent(seen.redacted.request, "it cannot be sent again")
        while waiting:
            first = self._target.first_answered([posted for _, posted in waiting.values()])
            seen, posted = waiting.pop(id(first))
            posted.timeout = max(posted.timeout - (time.perf_counter() - posted.start), _LEAST)
            try:
                outcomes.append((seen, runner.send(seen.redacted, posted)))
            except ServiceError as error:
                outcomes.append((seen, error))
        return sorted(outcomes, key=lambda outcome: outcome[0].number)

    def _judged(self, seen: ShadowedExchange, step: Step) -> Step:
        self._sessions.begin_step(seen, seen.shows)
        judge_step(self._sessions.judge, step)
        self._sessions.adopt_issued(seen.redacted)
        return step

    def _judge(self, seen: ShadowedExchange, step: Step) -> None:
        sessions = self._sessions
        try:
            self._judged(seen, step)
        except InputError:
            self._skip(seen, NOT_COMPARABLE, "its body is over the limit")
            return
        lost = self.counts.lost_a_write
        if step.divergence and (why := excuse(seen, step.answer, sessions, lost_a_write=lost)):
            self._skip(seen, NOT_COMPARABLE, why)
            self.calls.take_judged(seen)
            return
        if step.answer.status != seen.exchange.answer.status:
            sessions.orphan(seen)
        self.calls.finish(seen, is_excused=False)
        step.effects = self.calls.take_judged(seen)
        if step.divergence and (secrets := brought_along(seen, step.answer, sessions)):
            self._doubtful.append(_Refusal(seen, step, secrets, time.monotonic() + _DOUBT))
        elif step.divergence and is_read(seen.exchange) and not step.effects:
            self._parked.append(_Parked(seen, step))
        else:
            self._conclude(seen, step)

    def end_doubts(self, now: float) -> None:
        """Judge the refusals that have waited for a login to show what the oracle issues."""
        doubtful = self._doubtful
        while doubtful and (doubtful[0].until <= now or len(doubtful) > _DOUBTFUL):
            refusal = doubtful.popleft()
            with self.lock:
                if is_an_old_session(refusal.secrets, self._sessions):
                    request = refusal.seen.redacted.request
                    self.counts.skip(NOT_COMPARABLE, request, Excuse.NEVER_ISSUED)
                else:
                    self._conclude(refusal.seen, refusal.step)

    def _conclude(self, seen: ShadowedExchange, step: Step) -> None:
        self.counts.compared(seen, step)
        if step.answer.status == seen.exchange.answer.status < 300:
            for (_, thing), value in self._sessions.known(seen.asks_with):
                if thing == SECRET and len(value.served_on) < _ROUTES_OF_A_SECRET:
                    value.served_on |= {seen.redacted.request.route}
        self._examples.consider(seen, step)

    def _try_parked(self, *, again: bool) -> None:
        """Repeat a differing read after each write that the oracle had during it."""
        parked, self._parked = self._parked, []
        for each in parked:
            is_open = self._schedule.has_write_during(each.seen.exchange)
            # An answer that changes with no write in between is no race.
            is_worth_it = again if each.is_steady else is_open
            retried = self._retry(each.seen) if is_worth_it else None
            matches = retried is not None and not retried.differs
            with self.lock:
                if matches and each.is_steady:
                    self.counts.raced(each.seen.redacted.request, _RACED)
                elif is_open and not matches:
                    self._parked.append(replace(each, is_steady=True))
                else:
                    self._conclude(each.seen, each.step)

    def _retry(self, seen: ShadowedExchange) -> Step | None:
        outcomes = self._ask([seen]) if not self._failures else []
        with self.lock, contextlib.suppress(InputError):
            steps = (self._judged(seen, step) for _, step in outcomes if isinstance(step, Step))
            return next(steps, None)
        return None

    def judge_late_calls(self, sent_up_to: float) -> None:
        """Report the calls that came, or failed to, after their step was over."""
        with self.lock:
            may_be_lost = self.skipped_a_write or self.counts.lost_a_write
            self.calls.expire(sent_up_to, may_be_lost=may_be_lost)
            late, self.calls.judged = self.calls.judged, []
            for seen, call in late:
                if call.divergence:
                    self.counts.differs_after_all(seen)
                    self._examples.consider_call(seen, call)

    def _note_health(self, *, answered: bool) -> None:
        """Count a failed request as a fault, once the replica answers others again."""
        self._failed_rounds = 0 if answered else self._failed_rounds + 1
        if not answered:
            return
        if any(error.kind in NEVER_SENT for _, error in self._failures):
            self.give_up()
            self._rests_until = 0
        for seen, error in self._failures:
            self.counts.compared(seen, None)
            self._examples.consider_failure(seen, error)
        self._failures.clear()

    @property
    def is_failing(self) -> bool:
        return self._failed_rounds > 1

    def give_up(self, seconds: float = _REST) -> None:
        """Drop the requests that have failed, and all that are due in the next seconds."""
        for seen, error in self._failures:
            self.counts.skip(DROPPED, seen.redacted.request, _NO_ANSWER)
            self.outage = self.outage or str(error)
        self._failures.clear()
        self._rests_until = time.monotonic() + seconds

    def close(self) -> None:
        if not self._failed_rounds:
            self._note_health(answered=True)
        self.give_up()
        self.end_doubts(float("inf"))
        for each in self._parked:
            self._conclude(each.seen, each.step)
