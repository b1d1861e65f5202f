"""Capture what this process's own HTTP clients send to one address, through vcrpy.

vcrpy patches requests, urllib3, httpx, aiohttp and boto3, and tells a cassette of each exchange.
Ours plays nothing and has no file: it hands each exchange on, in memory.
"""

import contextlib
import logging
import time
from collections.abc import Callable, Iterator
from contextvars import ContextVar
from dataclasses import dataclass, field, replace
from importlib.util import find_spec
from typing import Any
from unittest import mock

from vcr.cassette import Cassette
from vcr.patch import CassettePatcherBuilder
from vcr.record_mode import RecordMode

from harness.formats.coding import coding_of, unpack
from harness.model.cassette import Exchange
from harness.model.http import Answer, Request
from harness.services.oracle import Oracle
from harness.storage.message_parts import client_body, read_body, read_headers, split_uri
from harness.transports.transport import just_answered


@dataclass(eq=False)
class Sent:
    """A request to the oracle. It has no `exchange` if no whole answer came."""

    request: Request
    at: float = field(default_factory=time.time)
    exchange: Exchange | None = None


# aiohttp makes its bytes and most headers after vcrpy has looked, so they are taken as it sends.
_by_aiohttp: ContextVar[list[Sent | None] | None] = ContextVar("by_aiohttp", default=None)
_REDIRECTS = (301, 302, 303, 307, 308)


class _HandedOn(list[Any]):
    """Replaces a vcrpy cassette's `data`, to which every exchange is appended."""

    def __init__(self, take: Callable[[Any, dict[str, Any]], None]) -> None:
        self._take = take

    def append(self, pair: Any) -> None:
        self._take(*pair)


class _Watcher(Cassette):  # type: ignore[misc]
    def __init__(self, oracle: Oracle, on_sent: Callable[[Sent], object]) -> None:
        super().__init__("", record_mode=RecordMode.ALL)
        self._oracle, self._on_sent = oracle, on_sent
        self.data = _HandedOn(self._answered)

    def note(self, method: str, url: str, headers: Any, body: Callable[[], bytes]) -> Sent | None:
        if not self._oracle.endpoint.is_at(url):
            return None
        self._oracle.pay()
        pairs = [[name, list(v) if isinstance(v, tuple) else v] for name, v in headers.items()]
        target = split_uri(url.partition("#")[0])[1]
        sent = Sent(Request(method.upper(), target, read_headers(pairs), body()))
        self._on_sent(sent)
        return sent

    def can_play_response_for(self, request: Any) -> bool:
        """Note a request before it leaves. vcrpy may ask twice for the same one."""
        if _by_aiohttp.get() is None and not hasattr(request, "sent"):
            request.sent = self.note(
                request.method, request.uri, request.headers, lambda: client_body(request.body)
            )
        return False

    def _answered(self, request: Any, response: dict[str, Any]) -> None:
        waiting = _by_aiohttp.get()
        sent: Sent | None = waiting.pop(0) if waiting else getattr(request, "sent", None)
        if sent and not sent.exchange and "string" in response["body"]:
            self.complete(sent, response)

    def complete(self, sent: Sent, response: dict[str, Any]) -> None:
        """Give a request its answer, which is in vcrpy's layout."""
        status, headers = response["status"], read_headers(response["headers"])
        body = read_body(response["body"])
        answer = Answer(status["code"], headers, body, status["message"] or "")
        whole = just_answered(sent.request, answer, self._oracle.origin, sent.at)
        is_decoded = unpack(body, coding_of(headers)) is None
        sent.exchange = replace(whole, fidelity="decoded" if is_decoded else "bytes")


def _aiohttp_patches(watcher: _Watcher) -> list[Any]:
    import aiohttp

    ask, send = aiohttp.ClientSession._request, aiohttp.ClientRequest.send
    start = aiohttp.ClientResponse.start

    async def asking(*arguments: Any, **options: Any) -> Any:
        token = _by_aiohttp.set([])
        try:
            return await ask(*arguments, **options)
        finally:
            _by_aiohttp.reset(token)

    async def sending(request: Any, connection: Any) -> Any:
        if (waiting := _by_aiohttp.get()) is not None:
            body = await request.body.as_bytes() if hasattr(request.body, "as_bytes") else None
            is_lost = body is None and request.body not in (b"", None)
            sent = watcher.note(
                request.method, str(request.url), request.headers, lambda: body or b""
            )
            waiting.append(None if is_lost else sent)
        return await send(request, connection)

    async def starting(response: Any, connection: Any) -> Any:
        """Read a redirect's body at once, since aiohttp drops it when it follows the redirect."""
        started, waiting = await start(response, connection), _by_aiohttp.get()
        if waiting and waiting[-1] and response.status in _REDIRECTS:
            headers = [[k.decode("latin-1"), v.decode("latin-1")] for k, v in response.raw_headers]
            status = {"code": response.status, "message": response.reason}
            body = {"string": await response.read()}
            watcher.complete(waiting[-1], {"status": status, "headers": headers, "body": body})
        return started

    return [
        mock.patch.object(aiohttp.ClientResponse, "start", starting),
        mock.patch.object(aiohttp.ClientSession, "_request", asking),
        mock.patch.object(aiohttp.ClientRequest, "send", sending),
    ]


@contextlib.contextmanager
def watching(oracle: Oracle, on_sent: Callable[[Sent], object]) -> Iterator[None]:
    logging.getLogger("vcr").setLevel(logging.WARNING)  # it logs each exchange, secrets and all
    watcher = _Watcher(oracle, on_sent)
    with contextlib.ExitStack() as stack:
        for patch in CassettePatcherBuilder(watcher).build():
            stack.enter_context(patch)
        for patch in _aiohttp_patches(watcher) if find_spec("aiohttp") else ():
            stack.enter_context(patch)
        yield
