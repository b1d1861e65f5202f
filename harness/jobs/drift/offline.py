"""Compare two generations of cassettes with no network: the newer stands in for the oracle."""

import contextlib
from collections import deque
from collections.abc import Iterator
from dataclasses import replace

from harness.compare.clocks import recorded_times
from harness.compare.rule_kind import Stage, kind_of
from harness.engine.replay import Replay
from harness.engine.replay_hooks import ReplayHooks
from harness.engine.results import result_of
from harness.formats.message import rewrite
from harness.model.cassette import Cassette, SecretShape
from harness.model.http import Answer, Request
from harness.model.results import Result
from harness.model.settings import Settings
from harness.report.curl import shell_path
from harness.report.titles import AS_CHANGE
from harness.secrets import secret_shapes
from harness.secrets.placeholders import expand, expand_part, names_in_headers, stand_in
from harness.storage.entries import Entry
from harness.storage.files import display


class _Playback(ReplayHooks):
    side_effects = None

    def __init__(self, cassette: Cassette, secrets: dict[str, str]) -> None:
        self._waiting, self._secrets = deque(cassette.exchanges), dict(secrets)
        self._last = cassette.exchanges[0]
        self._looks = 0
        self.origin = cassette.exchanges[-1].origin

    @contextlib.contextmanager
    def scenario(self, settings: Settings) -> Iterator[None]:
        yield

    def now(self) -> float:
        """Return the recorded time. The runner asks before each step, and after it."""
        self._looks += 1
        before = self._looks % 2 and self._waiting
        known = recorded_times(self._waiting[0] if before else self._last)
        return (known[-1].start if before else known[-1].end) if known else 0

    def send(self, request: Request, timeout: float) -> Answer:
        exchange = self._last = self._waiting.popleft()
        for each in filter(_is_jwt, exchange.specimens):
            signature = secret_shapes.digest(each.name).ljust(each.length, "0")[: each.length]
            claims = expand(each.claims, self._secrets)
            self._secrets[each.name] = secret_shapes.with_claims(each, claims, signature)
        secrets = self._secrets
        return rewrite(exchange.answer, lambda part: expand_part(part, secrets, exchange.secrets))


def _is_jwt(specimen: SecretShape) -> bool:
    return specimen.alphabet == secret_shapes.JWT


def same_requests(old: Entry, new: Entry) -> bool:
    """Tell whether both ask the same. Where rules bind ids, only the routes are compared."""
    loose = any(k.stage is Stage.LINKS or k.reads_clock for k in map(kind_of, old.settings.rules))

    def asked(entry: Entry) -> list[tuple[object, ...]]:
        requests = (exchange.request for exchange in entry.cassette.exchanges)
        if loose:
            return [(request.method, request.path.count("/")) for request in requests]
        return [(request.method, request.target, request.body) for request in requests]

    return asked(old) == asked(new)


def compare(old: Entry, new: Entry) -> Result:
    before, exchanges = old.cassette.exchanges, (*old.cassette.exchanges, *new.cassette.exchanges)
    names = (name for x in exchanges for name in (*x.secrets, *names_in_headers(x.request)))
    secrets, idle = {name: stand_in(name) for name in names}, (Stage.SECRETS, Stage.SENDING)
    # Of issued secrets, only a JWT's claims are there to compare; and nothing is there to wait for.
    steps = tuple(replace(x, specimens=tuple(filter(_is_jwt, x.specimens))) for x in before)
    rules = tuple(rule for rule in old.settings.rules if kind_of(rule).stage not in idle)
    playback, settings = _Playback(new.cassette, secrets), replace(old.settings, rules=rules)
    cassette = replace(old.cassette, exchanges=steps, pins=())
    run = Replay(cassette, settings, secrets, playback, hooks=playback)
    result = result_of(run, AS_CHANGE)
    paths = " ".join(shell_path(display(entry.path)) for entry in (old, new))
    result["replica"], result["rerun"] = "", f"harness diff {paths}"
    return result
