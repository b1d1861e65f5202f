"""Replaying one cassette against a target: the engine behind the gate and every command."""

import time
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from harness.compare.judge import Divergence, Judge
from harness.compare.placeholders import secrets_for
from harness.model.cassette import Cassette, Exchange
from harness.model.errors import InputError
from harness.model.http import Answer, Request
from harness.model.settings import Settings
from harness.net.service import Target


@dataclass(slots=True)
class Step:
    exchange: Exchange
    request: Request  # as it was sent
    answer: Answer
    divergence: Divergence | None
    seconds: float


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
            self.judge = Judge(self.settings, secrets, self._target.origin)
            for exchange in self.cassette.exchanges:
                yield self.step(exchange)

    def step(self, exchange: Exchange) -> Step:
        request = self.judge.request(exchange)
        start = time.perf_counter()
        answer = self._target.send(request, self.settings.timeout)
        seconds = time.perf_counter() - start
        return Step(exchange, request, answer, self.judge.compare(exchange, answer), seconds)
