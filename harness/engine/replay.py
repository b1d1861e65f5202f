"""Replay one cassette: reset the target, and choose how its steps are sent."""

from collections.abc import Generator, Mapping

from harness.compare.judge import Judge
from harness.effects.stand_in import REFUSAL
from harness.engine import client_pauses, polling
from harness.engine.recorded_effects import require_settings
from harness.engine.replay_hooks import ReplayHooks
from harness.engine.runner import Runner
from harness.engine.step import Step
from harness.model.acceptance import with_pins
from harness.model.cassette import Cassette, Exchange, Pin
from harness.model.errors import InputError
from harness.model.settings import ORACLE, Settings
from harness.model.streams import is_plain
from harness.secrets.placeholders import secrets_for
from harness.services.service import Service
from harness.services.target import Target


class Replay:
    """Replays one cassette, and yields each judged step when iterated."""

    def __init__(
        self,
        cassette: Cassette,
        settings: Settings,
        variables: Mapping[str, str],
        target: Target,
        hooks: ReplayHooks | None = None,
        *,
        may_pipeline: bool = False,
        steps: int | None = None,
    ) -> None:
        """`may_pipeline` is for a caller that takes every step, since some are sent early.

        With `steps`, the replay ends after so many.
        """
        self._steps = steps
        self._hooks, self._may_pipeline = hooks, may_pipeline
        self.cassette, self.settings = cassette, settings
        self.variables, self._target = variables, target
        self.judge = Judge(settings, {}, "")
        self.lost_pins: list[Pin] = []
        side_effects = target.side_effects
        self.sees_effects = side_effects is not None
        if cassette.pins and not (side_effects and side_effects.side == ORACLE):
            self.cassette, self.lost_pins = with_pins(cassette, list(cassette.pins), REFUSAL)

    @property
    def origin(self) -> str:
        return self._target.origin

    @property
    def lasting_origin(self) -> str:
        """Return the target's address, unless it ends with this run."""
        side_effects = self._target.side_effects
        return "" if side_effects and side_effects.is_started else self._target.origin

    def log_of(self, step: Step) -> str:
        """Return what the service has logged during the latest step, if we started it."""
        if not isinstance(self._target, Service):
            return ""
        return self._target.serving(step.exchange.request, self.settings).log_of(step.request)

    def is_by_fallback(self, exchange: Exchange) -> bool:
        is_split = isinstance(self._target, Service) and self._target.fallback
        return bool(is_split) and not self.settings.is_migrated(exchange.request)

    @property
    def is_on_replica(self) -> bool:
        return isinstance(self._target, Service)

    def __iter__(self) -> Generator[Step, None, None]:
        try:
            secrets = secrets_for(self.cassette, self.variables)
            if self._target.side_effects:
                require_settings(self.cassette, self.settings)
        except InputError as error:
            raise InputError(f"{self.cassette.name}: {error}") from None
        self.judge.secrets = secrets
        with self._target.scenario(self.settings):
            runner = Runner(self.settings, secrets, self._target, self._hooks)
            self.judge, exchanges = runner.judge, self.cassette.exchanges[: self._steps]
            if runner.effects:
                runner.effects.begin(exchanges)
            if self._may_pipeline and isinstance(service := self._target, Service):
                is_simple = not self.cassette.pins and all(is_plain(x.request) for x in exchanges)
                if service.can_post and runner.can_overlap and is_simple:
                    yield from runner.overlapped(exchanges, service)
                    return
                if runner.can_pipeline:
                    yield from runner.pipelined(exchanges, service)
                    return
            at = 0
            for run in polling.repeats(exchanges):
                if rule := polling.rule_for(self.settings.rules, run):
                    yield from runner.poll(rule, run, client_pauses.before(exchanges, at))
                else:
                    yield from map(runner.step, run)
                at += len(run)
