"""Describe a service from its cassettes, and run new scenarios that are modelled on them."""

import contextlib
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path

from harness.engine.progress import longest_lag
from harness.engine.runner import Runner
from harness.engine.step import Step
from harness.jobs.openapi_gaps import scenarios_for
from harness.model.cassette import Cassette, Exchange
from harness.model.errors import ServiceError
from harness.model.http import Answer, Request, to_wire
from harness.model.settings import COMMIT_TIME, Settings
from harness.search.grammar import Grammar
from harness.search.steps import Observation, StepTemplate, as_templates, observe, resolve
from harness.search.vocabulary import Vocabulary
from harness.secrets.placeholders import secrets_for
from harness.secrets.redactor import Redactor
from harness.services.target import Target
from harness.storage import cassettes
from harness.storage.entries import Entry
from harness.storage.folder_secrets import redactor_for
from harness.storage.hooks import hooks_for
from harness.storage.settings import variables_of
from harness.storage.settings_writer import carry_over


class Corpus:
    """Holds what the cassettes and the settings say of one service."""

    def __init__(
        self, entries: Sequence[Entry], settings: Settings, *, on_oracle: bool = False
    ) -> None:
        """`on_oracle` is for a job that asks no replica, so that every route is served."""
        self.entries, self.settings = entries, settings
        self.variables, self.for_tries = variables_of(settings), settings.for_tries
        self.grammar = Grammar(
            hooks_for(settings),
            settings.never,
            settings.is_migrated,
            reaches_all=on_oracle or settings.has_fallback,
        )
        seeds = [as_templates(self.grammar, entry.cassette.exchanges) for entry in entries]
        self.vocabulary = Vocabulary(self.grammar, seeds)
        self.recorded = [each for entry in entries for each in entry.cassette.exchanges]
        self.calls = [call for each in self.recorded for call in each.calls]
        self.lag = longest_lag(self.recorded)
        # A search runs hundreds of scenarios, so it waits only about as long as the oracle lagged.
        self.settle = min(settings.settle, COMMIT_TIME) + self.lag
        self.secrets: dict[str, str] = {}
        for entry in entries:
            self.secrets |= secrets_for(entry.cassette, self.variables)

    @cached_property
    def documented(self) -> list[list[StepTemplate]]:
        """Return scenarios for what only the OpenAPI document shows."""
        if not self.settings.openapi:
            return []
        recorded = (each.request for each in self.recorded)
        return scenarios_for(Path(self.settings.openapi), self.vocabulary, recorded)

    def adopt_reset(self) -> Exchange | None:
        """Return the reset as a step, if it is a request. Scenarios may then use its secrets."""
        if not self.settings.reset.request:
            return None
        method, _, target = self.settings.reset.request.partition(" ")
        headers = tuple((name, to_wire(value)) for name, value in self.settings.headers.items())
        reset = Exchange(Request(method, target, headers), Answer(200))
        self.secrets |= secrets_for(Cassette("", (reset,)), self.variables)
        return reset

    def save(self, out: Path, path: Path, cassette: Cassette) -> None:
        """Save the cassette under `out`, with the settings that the gate needs there."""
        carry_over(self.entries[0].path.parent, out)
        cassettes.save(path, self.fit_to_save(cassette))

    def fit_to_save(self, cassette: Cassette) -> Cassette:
        return self.redactor().sweep(cassette)

    def redactor(self) -> Redactor:
        """Return one that also knows the secrets in another tool's recordings."""
        redactor = redactor_for(self.settings)
        for exchange in self.recorded:
            if exchange.answer.status < 400:
                redactor.learn_from(exchange.request)
        return redactor

    @contextlib.contextmanager
    def session(
        self, target: Target, settings: Settings | None = None, *, redact: bool = True
    ) -> Iterator["Session"]:
        with target.scenario(settings or self.settings):
            yield Session(self, target, redact)

    def trial(self, replica: Target) -> contextlib.AbstractContextManager["Session"]:
        """Open a session on the replica whose answers are neither saved nor shown."""
        return self.session(replica, self.for_tries, redact=False)

    def try_out(self, replica: Target, templates: Sequence[StepTemplate]) -> dict[int, Observation]:
        """Send just these steps, with no login added. Return the answered ones by their ids."""
        with self.trial(replica) as session, contextlib.suppress(ServiceError):
            for template in templates:
                if self.grammar.allows(template.request):
                    session.perform(template)
        return session.steps

    def run(
        self, templates: Iterable[StepTemplate], target: Target, settings: Settings | None = None
    ) -> list[Observation]:
        with self.session(target, settings) as session:
            return [session.perform(template) for template in templates]


class Session:
    def __init__(self, corpus: Corpus, target: Target, redact: bool) -> None:
        self._corpus, self.runner = corpus, Runner(corpus.settings, corpus.secrets, target)
        if self.runner.calls:
            self.runner.calls.examples = corpus.calls
        self._redactor = Redactor(corpus.settings) if redact else None
        self.steps: dict[int, Observation] = {}
        self._side_effects = target.side_effects

    def resolve(self, template: StepTemplate) -> StepTemplate:
        request = resolve(self._corpus.grammar, template, self.steps)
        # An id that the service chose must not make a request that we may not send.
        same = request == template.request or not self._corpus.grammar.allows(request)
        return template if same else template.sending(request)

    def run_with_state(self, templates: Sequence[StepTemplate]) -> list[Observation]:
        """Send the steps, and give the last one the state that all of them changed."""
        changes = self.follow_state() if self._redactor else tuple
        steps = [self.perform(template) for template in templates]
        if state := changes():
            steps[-1] = replace(steps[-1], exchange=replace(steps[-1].exchange, state=state))
        return steps

    def follow_state(self) -> Callable[[], tuple[Exchange, ...]]:
        """Read the state now, and return a function that gives what has changed since."""
        corpus, around = self._corpus, self._side_effects
        sources = corpus.settings.state
        states = [around.follow_state(each, corpus.settle) for each in sources] if around else []
        firsts = [state.latest for state in states]

        def changes() -> tuple[Exchange, ...]:
            time.sleep(corpus.settle if corpus.lag and states else 0)
            found: list[Exchange] = []
            for state, first in zip(states, firsts, strict=True):
                state.read()
                state.require_content()
                found += filter(None, [state.changes(first, time.time())])
            if not self._redactor:
                return tuple(found)
            known = set(self._redactor.vault.values)
            return tuple(self._redactor.redact_effect(each, known) for each in found)

        return changes

    def perform(self, template: StepTemplate, answered: Step | None = None) -> Observation:
        template = self.resolve(template)
        exchange, secrets = self.runner.ask(template.exchange, answered), self.runner.judge.secrets
        if self._redactor:
            self._redactor.adopt(secrets)
            exchange = self._redactor.redact_answer(exchange)
            secrets |= {name: self._redactor.vault.values[name] for name in exchange.issued}
        step = observe(self._corpus.grammar, template, exchange)
        self.steps[template.id] = step
        return step


def cassette_of(steps: Iterable[Observation], about: str = "", tool: str = "") -> Cassette:
    exchanges = tuple(step.exchange for step in steps)
    return Cassette("", exchanges, about, {"tool": tool} if tool else {})
