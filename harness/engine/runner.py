"""Send and judge the steps of a scenario, for the gate, learn, drift, explore and probe alike.

A step is filled in (links, then secrets, then the signature), sent, and judged. Only the target
changes: a replica behind a socket, the oracle behind its quota, an app in this process, or a newer
cassette.
"""

import contextlib
import re
import time
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise, zip_longest
from typing import TYPE_CHECKING

from harness.compare import layouts
from harness.compare.clocks import Interval
from harness.compare.judge import Judge
from harness.compare.rule_kind import Stage, kind_of
from harness.compare.scope import applies
from harness.engine import polling
from harness.engine.referee import Referee
from harness.engine.replay_hooks import ReplayHooks
from harness.engine.step import Step
from harness.formats.base64_text import is_encoded_in
from harness.formats.body_limit import body_limit_for
from harness.formats.message import body_of, text_of
from harness.model.cassette import Exchange
from harness.model.errors import InputError, OracleError, ServiceError
from harness.model.http import RECEIVE, Request, has_body
from harness.model.rules import Rule
from harness.model.settings import Settings
from harness.model.streams import is_plain
from harness.model.visible import brief
from harness.services.service import Service
from harness.services.signing import Signer
from harness.services.target import Target

if TYPE_CHECKING:
    from harness.engine.effect_replayer import EffectReplayer

_WORD = re.compile(r"[A-Za-z0-9]+")
_AHEAD = 50  # requests that are filled in before their turn


@dataclass(slots=True)
class PreparedRequest:
    request: Request
    timeout: float
    at: float
    start: float


def _may_follow(exchange: Exchange, earlier: Exchange) -> bool:
    """Tell whether a request can be sent before the previous one is answered."""
    with_body = has_body(earlier.request.method, earlier.answer.status)
    text, host = text_of(exchange.request), earlier.origin.partition("://")[2]
    is_conditional = any(name[:3].lower() == "if-" for name, _ in exchange.request.headers)
    is_needed = (
        earlier.issued or is_conditional or earlier.origin in text or is_encoded_in(text, host)
    )
    are_plain = is_plain(exchange.request) and is_plain(earlier.request)
    return with_body and are_plain and not (body_limit_for(earlier) or is_needed)


class Runner:
    """Sends the steps of one scenario to a target that has been reset."""

    def __init__(
        self,
        settings: Settings,
        secrets: Mapping[str, str],
        target: Target,
        hooks: ReplayHooks | None = None,
    ) -> None:
        self._hooks = hooks = hooks or ReplayHooks()
        self.referee = Referee(hooks.make_judge(settings, secrets, target.origin), settings, hooks)
        self._target, self._settings, self._timeout = target, settings, settings.timeout
        self._split = (
            target if isinstance(target, Service) and settings.migrated is not None else None
        )
        self._signer = Signer(settings)
        self._delaying = [rule for rule in settings.rules if kind_of(rule).delay(rule.options)]
        self.effects: EffectReplayer | None = None
        if (side_effects := target.side_effects) and (settings.calls or settings.state):
            from harness.engine import effect_replayer

            self.effects = effect_replayer.EffectReplayer(self.referee, side_effects)
        self.calls = self.effects.calls if self.effects and settings.calls else None
        self._judged = (self.effects or self.referee).judged

    @property
    def judge(self) -> Judge:
        return self.referee.judge

    def step(self, exchange: Exchange) -> Step:
        """Replay a recorded exchange."""
        if self.effects:
            self.effects.expect([exchange])
        step = self.send(exchange)
        while self._hooks.wants_again(step):
            step = self.send(exchange)
        return self._judged(step)

    def pipelined(self, exchanges: Sequence[Exchange], service: Service) -> Iterator[Step]:
        """Replay exchanges, and hand over together the requests that no answer can change."""
        at = 0
        while at < len(exchanges):
            batch = [self.prepare(exchanges[at])]
            with contextlib.suppress(InputError):  # its own turn reports that
                for earlier, following in pairwise(exchanges[at : at + _AHEAD]):
                    if not _may_follow(following, earlier):
                        break
                    batch.append(self.prepare(following))
            service.announce(each.request for each in batch)
            for sent in batch:
                sent.at, sent.start = self._hooks.now(), time.perf_counter()
                yield self._judged(self.send(exchanges[at], sent))
                at += 1

    def overlapped(self, exchanges: Sequence[Exchange], service: Service) -> Iterator[Step]:
        """Replay exchanges. Judge each answer and prepare each request while the service works."""
        sent: PreparedRequest | None = None
        for exchange, following in zip_longest(exchanges, exchanges[1:]):
            sent = sent or self._post(self.prepare(exchange), service)
            sent.start, ready = time.perf_counter(), None
            if (
                following
                and _may_follow(following, exchange)
                and not self._may_link(exchange, following)
            ):
                with contextlib.suppress(InputError):  # its own turn reports that
                    ready = self.prepare(following)
            step = self.send(exchange, sent)
            sent = ready and self._post(ready, service)
            yield self._judged(step)

    def _post(self, sent: PreparedRequest, service: Service) -> PreparedRequest:
        sent.at = self._hooks.now()
        service.post(sent.request, sent.timeout)
        return sent

    def _may_link(self, exchange: Exchange, following: Exchange) -> bool:
        """Tell whether judging an answer may give the next request another value."""
        rules = [
            x for x in self.judge.rules if kind_of(x).affects_requests and applies(x, exchange)
        ]
        if not rules:
            return False
        body, text, links = body_of(exchange.answer), text_of(following.request), self.judge.links
        for rule in rules:
            path = "" if rule.header or rule.pattern else rule.json or rule.field
            if (found := layouts.paired(path, body, body) if path else None) is None:
                return True
            for field, _, _ in found:
                word = _WORD.search(field.value)  # which is spelt alike in every format
                if not (word and word[0] not in text) and not links.is_settled(field.value):
                    return True
        return "eyJ" in text  # a JWT, which may hold any of them

    @property
    def can_overlap(self) -> bool:
        waits = any(kind_of(rule).stage is Stage.SENDING for rule in self.judge.rules)
        is_timed = self._settings.max_slowdown
        return not (waits or is_timed or self.effects or self._signer or self._split)

    @property
    def can_pipeline(self) -> bool:
        follows = any(kind_of(rule).affects_requests for rule in self.judge.rules)
        return not (follows or self.effects or self._signer or self._split)

    def poll(self, rule: Rule, run: Sequence[Exchange], waited: float) -> Iterator[Step]:
        """Ask until the last recorded answer comes, or one with a status that none of them has.

        `waited` is the recorded client's pause before the first of them, in seconds.
        """
        if len(run) == 1:  # an answer from before the job's end could match too
            time.sleep(min(waited, rule.options.within))
        statuses = {exchange.answer.status for exchange in run}
        deadline = time.monotonic() + rule.options.within
        if self.effects:
            self.effects.expect(run, is_polled=True)
        step = self.send(run[-1])
        for exchange in run[:-1]:
            early = replace(step, exchange=exchange, let_through=[rule.label])
            self.judge.usage.note(rule.label, "(an early answer)", "(any, or none)")
            if exchange is run[0] and self.referee.would_match(early):
                self.judge.compare(exchange, early.answer, early.when)
            yield early
        for pause in polling.pauses():
            over = step.answer.status not in statuses or time.monotonic() >= deadline
            if over or self.referee.would_match(step):
                break
            time.sleep(pause)
            step = self.send(run[-1])
        self.judge.usage.note(rule.label, "", "")
        yield self._judged(step)

    def ask(self, template: Exchange, answered: Step | None = None) -> Exchange:
        """Send a new request that is modelled on a recorded one. Its secrets stay placeholders.

        If the caller has sent it already, `answered` holds the answer.
        """
        secrets = self.judge.secrets
        # A secret whose step is gone is plain text here, and must be when this is replayed.
        lost = {name for name in template.secrets if name not in secrets} - set(template.issued)
        if self.calls and not answered:
            self.calls.expect_new_request(template)
        step = answered or self.send(template)
        issued = self.judge.take_issued(template, step.answer)
        return replace(
            step.as_sent(self._target.origin),
            request=template.request,
            row="",
            secrets=tuple(name for name in template.secrets if name in secrets),
            issued=tuple(issued),
            refused=template.refused,
            signed=template.signed,
            literal=tuple(sorted({*template.literal, *lost})),
            # Only where it is needed, so that one seed gives the same cassettes.
            at=step.when.start if self.judge.reads_clock else 0,
            took=step.seconds if self.judge.reads_clock else 0,
            watched=self.calls.watched if self.calls else (),
            calls=self.calls.new_calls() if self.calls and not answered else (),
        )

    def prepare(self, exchange: Exchange) -> PreparedRequest:
        if rule := next((each for each in self._delaying if applies(each, exchange)), None):
            time.sleep(kind_of(rule).delay(rule.options))
            self.judge.usage.note(rule.label, "", "")
        if self._split:
            self._target = self._split.serving(exchange.request, self._settings)
            self.judge.turn_to(self._target.origin)
        request, timeout = self.judge.request(exchange), self._timeout
        if self._signer:
            request = self._signer.for_replay(request, self._target.origin, exchange.answer)
        if intake := body_limit_for(exchange):
            request, timeout = replace(request, intake=intake), timeout + 2 * exchange.took
        elif request.method == RECEIVE:  # the oracle's message may have come by a timer
            timeout += 2 * exchange.took
        return PreparedRequest(request, timeout, self._hooks.now(), time.perf_counter())

    def send(self, exchange: Exchange, posted: PreparedRequest | None = None) -> Step:
        sent = posted or self.prepare(exchange)
        try:
            answer = self._target.send(sent.request, sent.timeout)
        except (ServiceError, OracleError) as error:
            # Without its query, which in another tool's recording may hold a secret.
            error.given = f"{exchange.request.method} {brief(exchange.request.path)}"
            raise
        when = Interval(sent.at, max(self._hooks.now(), sent.at))
        return Step(exchange, sent.request, answer, when, time.perf_counter() - sent.start)
