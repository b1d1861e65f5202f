"""Run a race's steps on a service: one at a time in a given order, or together."""

import contextlib
import time
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from harness.compare.clocks import Interval
from harness.engine.step import Step
from harness.jobs.corpus import Corpus, Session
from harness.model.cassette import Exchange
from harness.model.errors import InputError, ServiceError
from harness.model.http import Answer, Request
from harness.search.races import Race
from harness.search.steps import StepTemplate
from harness.services.oracle import Oracle
from harness.services.service import Service
from harness.transports.endpoint import ONLY_HTTP2
from harness.transports.http1.together import Held, release

Racer = Service | Oracle
_BLOCKED = 2.0  # seconds, after which a server is taken to serve one connection at a time


@dataclass
class Run:
    """Holds the answers of one run, by their steps' ids, in the order in which they were sent."""

    exchanges: dict[int, Exchange] = field(default_factory=dict)
    state: tuple[Exchange, ...] = ()
    secrets: dict[str, str] = field(default_factory=dict, repr=False)  # those that it was given
    error: ServiceError | None = None  # of a step that overlapped, and got no answer

    def perform(
        self, session: Session, template: StepTemplate, answered: Step | None = None
    ) -> None:
        start = time.time()
        exchange = session.perform(template, answered).exchange
        at, end = (answered.when.start, answered.when.end) if answered else (start, time.time())
        self.exchanges[template.id] = replace(exchange, at=at, took=end - at)
        self.secrets |= session.runner.judge.secrets


def in_order(
    corpus: Corpus, target: Racer, race: Race, order: Sequence[StepTemplate], *, redact: bool = True
) -> Run:
    """Send all steps one at a time. With `redact`, secrets become placeholders."""
    run = Run()
    with corpus.session(target, corpus.settings.without_settling, redact=redact) as session:
        for template in race.setup:
            run.perform(session, template)
        changes = session.follow_state()
        for template in (*order, *race.reads):
            run.perform(session, template)
        run.state = changes()
    return run


def together(corpus: Corpus, target: Racer, race: Race, delays: Sequence[float]) -> Run:
    """Send the race's steps so that they overlap. The run holds the answers as they came."""
    run, settings = Run(), corpus.settings.without_settling
    with corpus.session(target, settings, redact=False) as session, contextlib.ExitStack() as stack:
        for template in race.setup:
            run.perform(session, template)
        changes = session.follow_state()
        steps, held = [session.resolve(template) for template in race.together], list[Held]()
        requests = [session.runner.prepare(step.exchange).request for step in steps]
        if session.runner.calls:
            session.runner.calls.expect_new_request(steps[0].exchange)
        for step, request in zip(steps, requests, strict=True):
            side = target.serving(step.request, settings) if isinstance(target, Service) else target
            held.append(side.hold(request, settings.timeout))
            stack.callback(held[-1].close)
        start = time.time()
        answers = release(held, delays, settings.timeout)
        when = Interval(start, time.time())
        for step, request, answer in zip(steps, requests, answers, strict=True):
            if isinstance(answer, ServiceError):
                run.error = run.error or answer
            else:
                run.perform(session, step, Step(step.exchange, request, answer, when))
        if not run.error:
            for template in race.reads:
                run.perform(session, template)
            run.state = changes()
    return run


def serves_two_at_once(corpus: Corpus, replica: Service) -> bool:
    """Tell whether a request is answered while another one is under way."""
    probe, patience = Request("GET", "/"), min(corpus.settings.timeout, _BLOCKED)
    with replica.scenario(corpus.settings.without_settling):
        first = replica.hold(probe, patience)
        try:
            time.sleep(patience / 20)
            answer = release([replica.hold(probe, patience)], [0], patience)[0]
            if isinstance(answer, ServiceError) and answer.kind == ONLY_HTTP2:
                raise InputError("nothing was tested: the replica speaks only HTTP/2.")
            return isinstance(answer, Answer)
        finally:
            release([first], [0], patience)
