"""Run the adversarial suites against a replica, with checks that need no oracle."""

import re
from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain

from harness.effects.stand_in import REFUSAL
from harness.engine.describing import causes_at
from harness.engine.replay import Replay
from harness.engine.results import failure_of
from harness.formats.coding import content_of
from harness.jobs.corpus import Corpus, Session, cassette_of
from harness.jobs.failing_calls import FailingCalls
from harness.model.cassette import Exchange
from harness.model.errors import ServiceError
from harness.model.http import Request
from harness.model.reset import NO_RESET, RESTART
from harness.model.rules import Rule
from harness.report.mismatch_view import request_line
from harness.report.titles import AS_CHANGE, title
from harness.search.request_variants import families, is_credential
from harness.search.steps import Observation, StepTemplate
from harness.search.suite_cases import SuiteCase, richest, suites
from harness.secrets.redactor import Redactor
from harness.services.service import Service

RESET, FAILING_CALLS, OPENAPI = "reset", "failing-calls", "openapi"
_FOR_OPENAPI = ("keys", "numbers")
_TRACE = re.compile(
    rb"Traceback \(most recent call last\)|\bat [^\n"
    rb"]{1,200}?\.(?:[cm]?js|ts|java|kt|cs):(?:line )?\d+"
    rb"|goroutine \d+ \[|\.rb:\d+:in |Stack trace:|panicked at "
)
_USE = 10  # cassettes played before the reset is judged
_SHOWN = 8  # findings for each suite


def cases_for(corpus: Corpus) -> dict[str, list[SuiteCase]]:
    found = suites(corpus.vocabulary, corpus.adopt_reset())
    for *setup, template in corpus.documented:
        name, altered = corpus.grammar.operation(template.request), families(corpus.grammar)
        cases = found.setdefault(OPENAPI, [])
        number = sum(case.name.startswith(f"{name} example") for case in cases) + 1
        cases.append(SuiteCase(f"{name} example {number}", (*setup, template)))
        for family in _FOR_OPENAPI if number == 1 else ():
            cases.append(SuiteCase(f"{name} {family}", tuple(setup), template, altered[family]))
    return found


def templates_of(case: SuiteCase, corpus: Corpus, session: Session) -> Iterator[StepTemplate]:
    yield from case.setup
    yield from case.variants(corpus.grammar, session.resolve(case.target) if case.target else None)


def _tokens(request: Request) -> set[str]:
    held = (value for name, value in request.headers if is_credential(name) or "${" in value)
    return {word for value in held for word in value.split()[-1:]}


class SuiteChecker:
    """Holds a replica to what the oracle was seen to do."""

    def __init__(self, corpus: Corpus, service: Service) -> None:
        self._corpus, self._service = corpus, service
        settings = corpus.settings.without_settling  # no suite compares late effects
        restart = settings.reset == NO_RESET and not (settings.url or settings.has_fallback)
        self._settings = replace(settings, reset=RESTART) if restart else settings
        recorded = corpus.recorded
        self._statuses = {exchange.answer.status for exchange in recorded} | {501}
        self._traces = {e.answer.status for e in recorded if _TRACE.search(_content(e))}
        accepted = [exchange.request for exchange in recorded if exchange.answer.status < 300]
        self._tokens = {token for request in accepted for token in _tokens(request)}
        self._tokens |= {word for value in settings.headers.values() for word in value.split()[-1:]}
        refused = [each.request for each in recorded if each.answer.status in (401, 403)]
        self._open = {request.route for request in accepted if not _tokens(request)}
        self._guarded = {request.route for request in refused} - self._open
        self._locked = {request.route for request in refused if not _tokens(request)} - self._open
        self._redactor = Redactor(settings)
        self._redactor.adopt(corpus.secrets)
        for exchange in recorded:
            self._redactor.learn_from(exchange.request)
        self.requests = 0

    def run(self, name: str, cases: Sequence[SuiteCase]) -> list[str]:
        findings: list[str] = []
        try:
            if name == RESET:
                findings += self._check_reset()
            if name == FAILING_CALLS:
                outage = FailingCalls(self._corpus, self._service, self._settings)
                findings += outage.findings()
                self.requests += outage.requests
            waiting = deque(cases)
            while waiting and len(findings) < _SHOWN:
                # Where a reset is slow, running everything twice would take too long.
                reset, is_first = self._settings.reset, len(waiting) == len(cases)
                twice = reset.cost > 0 or (reset.is_ours and is_first)
                findings += self._check(waiting, twice=twice)
        except ServiceError as error:
            failure = failure_of(error, self._redactor.vault, 0, "replica")
            findings.append("\n  | ".join([failure["message"], *failure["log"].splitlines()]))
        if self._corpus.settings.reset == NO_RESET:
            self._service.stop()  # cassettes that come after must not see our writes
        return [self._redactor.vault.scrub_text(finding) for finding in findings[:_SHOWN]]

    def _line(self, request: Request) -> str:
        return request_line(self._redactor.hide(request))

    def _check(self, waiting: deque[SuiteCase], *, twice: bool) -> Iterator[str]:
        """Check the first case; if a reset is slow, also the next ones while their setup works."""
        steps: list[Observation] = []
        name, rules = waiting[0].name, self._settings.rules
        with self._corpus.session(self._service, self._settings) as session:
            while waiting and (self._settings.reset.is_slow or not steps):
                case, is_first = waiting.popleft(), not steps
                for template in templates_of(case, self._corpus, session):
                    steps.append(self._perform(session, template, steps))
                    if problem := self._fault(steps[-1].exchange):
                        yield f"{problem}, given {self._line(template.request)}"
                    if case.target and template not in case.setup and steps[-1].ok:
                        altered = steps[-1].exchange.request
                        rules = tuple(r.following(case.target.request, altered) for r in rules)
                    if case.target and template in case.setup and not (is_first or steps[-1].ok):
                        waiting.appendleft(case)
                        break
                if waiting and waiting[0] is case:
                    break
        self._service.check_alive(self._settings)
        if twice and steps and (difference := self._replay(steps, rules)):
            yield f"the same scenario ({name}) gave other answers the second time: {difference}"

    def _perform(
        self, session: Session, template: StepTemplate, before: list[Observation]
    ) -> Observation:
        self.requests += 1
        try:
            return session.perform(template)
        except ServiceError as error:
            if error.kind == "unreachable" and before:
                last = self._line(before[-1].exchange.request)
                raise ServiceError("died", f"died after {last}", error.log) from None
            given = f"{error}, given {self._line(template.request)}"
            raise ServiceError(error.kind, given, error.log) from None

    def _fault(self, exchange: Exchange) -> str:
        request, status = exchange.request, exchange.answer.status
        if not self._settings.is_migrated(request):
            return ""
        refused = any(call.answer.status == REFUSAL.status for call in exchange.calls)
        if status >= 500 and status not in self._statuses and not refused:
            return f"it answers {status}, which the oracle never did"
        if status not in self._traces and _TRACE.search(_content(exchange)):
            return f"its {status} shows a stack trace, which the oracle's never did"
        tokens = _tokens(request)
        guarded = self._guarded if tokens else self._locked
        if status < 300 and request.route in guarded and not tokens & self._tokens:
            how = "wrong" if tokens else "no"
            return f"a guarded route answers {status} with {how} credentials"
        return ""

    def _replay(self, steps: list[Observation], rules: tuple[Rule, ...]) -> str:
        settings = replace(self._settings, rules=rules)
        for step in Replay(cassette_of(steps), settings, self._corpus.variables, self._service):
            self.requests += 1
            for cause in causes_at(step, self._redactor):
                return f"{title(cause, AS_CHANGE)}, given {self._line(step.exchange.request)}"
        return ""

    def _check_reset(self) -> Iterator[str]:
        """Check that a new process answers as one does after use and a reset."""
        self._service.stop()
        vocabulary = self._corpus.vocabulary
        backwards = [step.template for seed in richest(vocabulary) for step in reversed(seed)]
        with self._corpus.session(self._service, self._settings) as session:
            fresh = [session.perform(template) for template in backwards]
            for step in chain.from_iterable(vocabulary.seeds[:_USE]):
                session.perform(step.template)
                self.requests += 1
        self.requests += len(fresh)
        if difference := self._replay(fresh, self._settings.rules):
            yield f"the reset leaves something behind: {difference}"


def _content(exchange: Exchange) -> bytes:
    return content_of(exchange.answer.headers, exchange.answer.body)[:100_000]
