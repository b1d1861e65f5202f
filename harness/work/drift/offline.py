"""Comparing two generations with no network: the newer one stands in for the oracle."""

import contextlib
from collections.abc import Iterator

from harness.formats.message import rewrite
from harness.model.cassette import Cassette
from harness.model.http import Answer, Request
from harness.model.results import Result
from harness.model.settings import Settings
from harness.replay.results import check
from harness.report.titles import AS_CHANGE
from harness.secrets.placeholders import expand, names_in_headers, stand_ins
from harness.store.entries import Entry


class _Playback:
    def __init__(self, cassette: Cassette, secrets: dict[str, str]) -> None:
        self._exchanges, self._secrets = iter(cassette.exchanges), secrets
        self.origin = cassette.exchanges[-1].origin

    @contextlib.contextmanager
    def scenario(self, settings: Settings) -> Iterator[None]:
        yield

    def send(self, request: Request, timeout: float) -> Answer:
        exchange = next(self._exchanges)
        return rewrite(
            exchange.answer, lambda part: expand(part.text, self._secrets, exchange.secrets)
        )


def same_requests(old: Entry, new: Entry) -> bool:
    """Where rules bind ids, each generation has its own, so only the routes can be held alike."""
    loose = any(rule.kind == "ids" for rule in old.settings.rules)
    a, b = (
        [
            (r.method, r.path.count("/")) if loose else (r.method, r.target, r.body)
            for r in (x.request for x in entry.cassette.exchanges)
        ]
        for entry in (old, new)
    )
    return a == b


def compare(old: Entry, new: Entry) -> Result:
    exchanges = (*old.cassette.exchanges, *new.cassette.exchanges)
    secrets = stand_ins(
        name for x in exchanges for name in (*x.secrets, *names_in_headers(x.request))
    )
    result = check(old.cassette, old.settings, secrets, _Playback(new.cassette, secrets), AS_CHANGE)
    result["replica"] = ""
    return result
