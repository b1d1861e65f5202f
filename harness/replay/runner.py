"""The one runner. The gate, learn, drift, explore and probe all send their steps through it.

A step is filled in (links, then secrets, then the signing hook), sent, and judged. Only the target
changes: a replica behind a socket, the oracle behind its quota, an app in this process, or a newer
cassette.
"""

import time
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace

from harness.compare.judge import Judge
from harness.compare.reading import Divergence
from harness.model.cassette import Cassette, Exchange
from harness.model.errors import InputError
from harness.model.http import Answer, Request, without
from harness.model.settings import Settings
from harness.net.service import Target
from harness.secrets.placeholders import secrets_for
from harness.store.hooks import hooks_for


@dataclass(slots=True)
class Step:
    exchange: Exchange
    request: Request  # as it was sent
    answer: Answer
    seconds: float
    divergence: Divergence | None = None


class Runner:
    """For one scenario, on a target that is in its reset state."""

    def __init__(self, settings: Settings, secrets: Mapping[str, str], target: Target) -> None:
        self.judge = Judge(settings, secrets, target.origin)
        self._target, self._timeout = target, settings.timeout
        self._sign = hooks_for(settings).sign

    def step(self, exchange: Exchange) -> Step:
        """Replay a recorded exchange."""
        step = self._send(exchange)
        step.divergence = self.judge.compare(exchange, step.answer)
        return step

    def ask(self, template: Exchange) -> Exchange:
        """Send a new request that is modelled on a recorded one. Its secrets stay placeholders."""
        secrets = self.judge.secrets
        # A secret whose step is gone is plain text here, and must be when this is replayed.
        lost = {name for name in template.secrets if name not in secrets} - set(template.issued)
        answer = self._send(template).answer
        issued = self.judge.take_issued(template, answer)
        return Exchange(
            template.request,
            answer,
            self._target.origin,
            complete=True,
            secrets=tuple(name for name in template.secrets if name in secrets),
            issued=tuple(issued),
            refused=template.refused,
            signed=template.signed,
            literal=tuple(sorted({*template.literal, *lost})),
        )

    def _send(self, exchange: Exchange) -> Step:
        request = self.judge.request(exchange)
        if self._sign:
            host = ("Host", self._target.origin.partition("://")[2])
            request = self._sign(
                replace(request, headers=(host, *without(request.headers, "host")))
            )
        start = time.perf_counter()
        answer = self._target.send(request, self._timeout)
        return Step(exchange, request, answer, time.perf_counter() - start)


class Replay:
    """One run of one cassette. Iterate to run it."""

    def __init__(
        self, cassette: Cassette, settings: Settings, variables: Mapping[str, str], target: Target
    ) -> None:
        self.cassette, self.settings = cassette, settings
        self._variables, self._target = variables, target
        self.judge = Judge(settings, {}, "")

    @property
    def origin(self) -> str:
        return self._target.origin

    def __iter__(self) -> Iterator[Step]:
        try:
            secrets = secrets_for(self.cassette, self._variables)
        except InputError as error:
            raise InputError(f"{self.cassette.name}: {error}") from None
        self.judge.secrets = secrets
        with self._target.scenario(self.settings):
            runner = Runner(self.settings, secrets, self._target)
            self.judge = runner.judge
            yield from map(runner.step, self.cassette.exchanges)
