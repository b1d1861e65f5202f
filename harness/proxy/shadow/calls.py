"""Answer the replica's outgoing calls with what the oracle's got. None is ever forwarded.

With many clients at once, nothing says which request made a call. It is *owned* by the one that was
under way and shares the most ids with it, and that one must make it. Any other call waits a while
for whichever request makes one most like it.
"""

import re
import threading
import time
from collections import deque
from dataclasses import dataclass, replace

from harness.effects.stand_in import REFUSAL
from harness.engine.call_matching import fits, judge_call, require_order, unmatched
from harness.engine.step import Step
from harness.formats.message import body_of, text_of
from harness.model.cassette import CALL, EffectId, Exchange
from harness.model.differences import DifferenceKind
from harness.model.http import NO_ANSWER, Answer, Request
from harness.model.settings import Settings
from harness.proxy.shadow.schedule import end_of, is_read
from harness.proxy.shadow.sessions import SECRET, Sessions, ShadowedExchange

ID_LIKE = re.compile(r"(?<![\w-])(?=[\w-]*\d)[\w-]{8,}")
_MOST = 10_000  # calls that wait
_LATENESS = 1.0  # seconds beyond a provider's `wait`


def _ids_in(exchange: Exchange) -> set[str]:
    request, answer = exchange.request, exchange.answer
    return set(ID_LIKE.findall(f"{request.target} {body_of(request).text} {body_of(answer).text}"))


@dataclass(slots=True, eq=False)
class _Call:
    exchange: Exchange
    ids: set[str]
    owner: Exchange | None = None
    shared: int = 0  # ids, with its owner
    maker: ShadowedExchange | None = None  # the step that it is compared under, once that is sent
    due: float = 0.0  # when it is overdue
    is_taken: bool = False

    def is_open_to(self, exchange: Exchange | None) -> bool:
        return self.owner is None or self.owner is exchange


class ShadowCalls:
    def __init__(self, settings: Settings, sessions: Sessions, lock: threading.Condition) -> None:
        self._sessions, self._lock = sessions, lock
        self._wait = max((each.wait for each in settings.calls), default=0)
        self._ordered = {each.name for each in settings.calls if each.ordered}
        self._calls: deque[_Call] = deque(maxlen=_MOST)
        self._current: ShadowedExchange | None = None
        self._last_write: ShadowedExchange | None = None
        self._start = 0.0
        self.judged: list[tuple[ShadowedExchange, Step]] = []  # for the caller to take out

    @property
    def is_waiting(self) -> bool:
        return any(not call.is_taken for call in self._calls)

    def add(self, call: Exchange) -> None:
        self._calls.append(_Call(call, _ids_in(call)))

    def claim_calls(self, exchange: Exchange) -> None:
        """Let an exchange, as it arrives, claim the calls that were made before its answer."""
        ids = None
        for call in reversed(self._calls):
            if end_of(call.exchange) < exchange.at:
                break
            if exchange.at <= call.exchange.at <= end_of(exchange):
                ids = _ids_in(exchange) if ids is None else ids
                shared = len(ids & call.ids)
                if shared >= call.shared:
                    call.owner, call.shared = exchange if shared > call.shared else None, shared

    def begin(self, seen: ShadowedExchange) -> None:
        self._current, self._start = seen, time.time()
        self._last_write = self._last_write if is_read(seen.exchange) else seen

    def finish(self, seen: ShadowedExchange, *, is_excused: bool) -> None:
        """Wait until a step's own calls have come or are overdue. An excused one need make none."""
        exchange, now = seen.exchange, time.monotonic()
        for call in self._calls:
            if call.exchange.at > end_of(exchange) + self._wait:
                break
            if call.exchange.at >= exchange.at and not call.is_taken:
                during = call.exchange.at <= end_of(exchange)
                call.is_taken = is_excused and during and call.is_open_to(exchange)
                if call.owner is exchange or not (call.maker or is_read(exchange)):
                    call.maker, call.due = seen, now + self._wait + _LATENESS
        own = [call for call in self._calls if call.owner is exchange]
        self._lock.wait_for(lambda: all(call.is_taken for call in own), self._wait if own else 0)
        for call in own:
            self._give_up(call)
        self._current = None

    def take_judged(self, seen: ShadowedExchange) -> list[Step]:
        """Remove and return this step's judged calls, which then no longer count as late."""
        own = [step for maker, step in self.judged if maker is seen]
        self.judged = [(maker, step) for maker, step in self.judged if maker is not seen]
        return own

    def expire(self, sent_up_to: float, *, may_be_lost: bool) -> None:
        """Report overdue calls as missing, unless their requests `may_be_lost` to the replica."""
        while self._calls:
            call = self._calls[0]
            is_due = call.exchange.at + self._wait < sent_up_to and call.due < time.monotonic()
            if not (call.is_taken or is_due):
                return
            self._calls.popleft()
            if not may_be_lost:
                self._give_up(call)

    def _give_up(self, call: _Call) -> None:
        if not call.is_taken and call.maker:
            call.maker.calls.append(call.exchange)
            hidden = self._redacted(call, call.maker)
            self.judged.append((call.maker, unmatched(DifferenceKind.NO_CALL, hidden, self._start)))
        call.is_taken = True

    def _redacted(self, call: _Call, seen: ShadowedExchange) -> Exchange:
        hidden = self._sessions.redactor.redact_effect(call.exchange, self._sessions.issued)
        self._sessions.note_secrets(seen, hidden)
        seen.calls_with |= {(name, SECRET) for name in hidden.secrets}
        return hidden

    def answer(self, name: str, request: Request) -> Answer:
        with self._lock:
            about, sessions = EffectId(CALL, name), self._sessions
            call = self._likeliest(about, request)
            is_late = call is not None and call.owner is None and self._is_over(call)
            seen = (call.maker if call and is_late else None) or self._current or self._last_write
            if seen is None:
                return REFUSAL
            if call is None:
                extra = Exchange(request, NO_ANSWER, about=about)
                self.judged.append((seen, unmatched(DifferenceKind.EXTRA_CALL, extra, self._start)))
                return REFUSAL
            call.is_taken = True
            seen.calls.append(call.exchange)
            hidden = self._redacted(call, seen)
            sessions.begin_step(seen, seen.shows)
            step = judge_call(sessions.judge, hidden, seen.redacted, request, self._start)
            if name in self._ordered:
                require_order(step, (x for x in seen.calls if x.at > call.exchange.at))
            self.judged.append((seen, step))
            self._lock.notify_all()
            return sessions.judge.call_answer(replace(call.exchange, secrets=()))

    def _is_over(self, call: _Call) -> bool:
        """Tell whether a call was made before the current step began."""
        return self._current is None or call.exchange.at < self._current.exchange.at

    def _likeliest(self, about: EffectId, request: Request) -> _Call | None:
        current = self._current.exchange if self._current else None
        text = _without_ids(request)

        def rank(call: _Call) -> tuple[bool, bool, bool]:
            during = current is not None and current.at <= call.exchange.at <= end_of(current)
            is_own = current is not None and call.owner is current
            return not is_own, _without_ids(call.exchange.request) != text, not during

        latest = (end_of(current) if current else time.time()) + self._wait
        free = (
            call
            for call in self._calls
            if not call.is_taken and call.is_open_to(current)
            if call.exchange.at <= latest and fits(call.exchange, about, request)
        )
        return min(free, key=rank, default=None)


def _without_ids(request: Request) -> str:
    """Return roughly what two calls must share, however their libraries write them."""
    return "".join(ID_LIKE.sub("", text_of(replace(request, headers=()))).split())
