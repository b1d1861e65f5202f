"""Serve the shadow's clients and queue their exchanges, never waiting for the replica or a disk."""

import contextlib
import random
import threading
import time
from collections import Counter, deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from multiprocessing.connection import Connection
from typing import TYPE_CHECKING, Any

from harness.model.cassette import CUT, Exchange
from harness.model.errors import HarnessError
from harness.model.http import MAX_BODY, SAFE_METHODS, UNLIMITED, Answer, Request, typed_route
from harness.model.rules import on_route
from harness.model.settings import Settings
from harness.proxy.relay import ProxiedExchange, Relay
from harness.proxy.shadow.schedule import size_of
from harness.report import shadow
from harness.search.grammar import Grammar
from harness.services.oracle import UnansweredError, is_refusal
from harness.storage.hooks import hooks_for
from harness.transports.http1.server import Client, own_answer

if TYPE_CHECKING:
    from harness.proxy.grpc_front import GrpcFront

_INTERVAL = 0.02  # seconds between batches
_BATCH = 100  # exchanges
_QUEUED_BYTES = 64 * 2**20
_COUNTED_PATHS = 10_000  # in one batch; beyond that they are counted under their method alone
Skip = tuple[str, Request, str]  # the outcome, the route as a request, and why


@dataclass(frozen=True)
class Policy:
    writes: bool = False
    routes: Sequence[str] = ()  # mirrored whatever their method
    sample: float = 1.0  # of the reads; a write that was left out would set the two sides apart
    queue: int = 10_000


@dataclass
class Batch:
    mirrored: list[Exchange] = field(default_factory=list)
    unmirrored: list[Exchange] = field(default_factory=list)  # for their secrets and personal data
    calls: list[Exchange] = field(default_factory=list)
    skips: Counter[Skip] = field(default_factory=Counter)
    is_last: bool = False


class Outbox:
    """Queues exchanges for the comparing process, and counts those that do not fit."""

    def __init__(self, pipe: Connection, most: int) -> None:
        self._pipe, self._most = pipe, most
        self._waiting: deque[tuple[Exchange, bool]] = deque()
        self._skips: Counter[Skip] = Counter()
        self._bytes, self._lock, self._is_closed = 0, threading.Lock(), False

    @property
    def has_room_to_spare(self) -> bool:
        return len(self._waiting) < self._most // 2 and self._bytes < _QUEUED_BYTES // 2

    def put(self, exchange: Exchange, *, mirrored: bool) -> bool:
        with self._lock:
            fits = len(self._waiting) < self._most and self._bytes < _QUEUED_BYTES
            if fits:
                self._waiting.append((exchange, mirrored))
                self._bytes += size_of(exchange)
        return fits

    def count(self, outcome: str, request: Request, why: str = "") -> None:
        with self._lock:
            path = typed_route("", request.path)[1:] if len(self._skips) < _COUNTED_PATHS else "/**"
            self._skips[outcome, Request(request.method, path), why] += 1

    def close(self) -> None:
        self._is_closed = True

    def run(self) -> None:
        """Send batches until the queue is closed and empty, or the other process is gone."""
        with contextlib.suppress(OSError):
            while True:
                if len(self._waiting) < _BATCH:
                    time.sleep(_INTERVAL)
                batch = self._next_batch()
                if batch != Batch():
                    self._pipe.send(batch)
                if batch.is_last:
                    return

    def _next_batch(self) -> Batch:
        with self._lock:
            batch, self._skips = Batch(skips=self._skips), Counter()
            for _ in range(min(len(self._waiting), _BATCH)):
                exchange, mirrored = self._waiting.popleft()
                self._bytes -= size_of(exchange)
                kind = batch.mirrored if mirrored else batch.unmirrored
                (batch.calls if exchange.about else kind).append(exchange)
            batch.is_last = self._is_closed and not self._waiting
        return batch


class Front:
    def __init__(
        self,
        relay: Relay,
        settings: Settings,
        policy: Policy,
        outbox: Outbox,
        warn: Callable[[str], object],
    ) -> None:
        self._warn = warn
        self._relay, self._settings, self._policy, self._outbox = relay, settings, policy, outbox
        self._grammar = Grammar(hooks_for(settings), settings.never)
        self._grpc: GrpcFront | None = None
        self._starting = threading.Lock()
        self._side_effects = relay.oracle.side_effects
        self._side_effects.require_real_services()
        self._watched = self._side_effects.addresses()
        self._side_effects.answer_calls(self._pass_call_on, always=True, of_any_size=True)

    def serve(self, request: Request, client: Client) -> None:
        proxied = ProxiedExchange(self._relay, request, client)
        try:
            proxied.run()
        except HarnessError as error:
            may_have_acted = isinstance(error, UnansweredError) and error.may_have_acted
            is_lost = may_have_acted and self._is_wanted(request)
            outcome = shadow.outcome_of_unsent(request) if is_lost else shadow.NOT_COMPARABLE
            self._outbox.count(outcome, request, "the oracle gave no answer")
            is_late = isinstance(error, UnansweredError) and error.kind == "timeout"
            proxied.fail(own_answer(504 if is_late else 502, "the service gave no answer"))
            return
        try:
            # Before the client has its answer, so that its next request is queued after this one.
            self._offer(proxied.request, proxied.exchange, client.address)
        finally:
            proxied.finish()

    def serve_grpc(self, head: Request, client: Any) -> None:
        """Pass a gRPC call on. Mirror it only if it is unary, and --mirror names it."""
        from harness.proxy.grpc_front import GrpcFront

        with self._starting:
            if not self._grpc:
                self._warn_of_grpc()
            front = self._grpc = self._grpc or GrpcFront(self._relay, self._settings.proto)
        call = front.call(head, client)
        try:
            call.run()
        except HarnessError:
            self._outbox.count(shadow.NOT_COMPARABLE, call.request, "the oracle gave no answer")
            call.fail("the service gave no answer")
            return
        if call.conversation:
            call.conversation.begin(id)  # or it would keep every message
        try:
            if not any(on_route(route, head) for route in self._policy.routes):
                self._leave_out(shadow.NOT_MIRRORED, call.request, call.exchange)
            elif call.is_unary and call.exchange:
                self._offer(call.request, call.exchange, client.address)
            else:
                self._outbox.count(shadow.NOT_COMPARABLE, call.request, "it is a gRPC stream")
        finally:
            call.finish()

    def _warn_of_grpc(self) -> None:
        if not self._policy.routes:
            self._warn("Warning: a gRPC method is mirrored only if --mirror names it.")
        elif not self._settings.proto:
            self._warn(
                "Warning: with no `proto`, secrets and personal data in gRPC messages cannot be "
                "found by name. Run `harness record` first, which keeps the schema, or set `proto`."
            )

    def _is_wanted(self, request: Request) -> bool:
        if self._settings.skips(request) or not self._settings.is_migrated(request):
            return False
        policy = self._policy
        is_chosen = policy.writes or any(on_route(route, request) for route in policy.routes)
        try:
            return (request.method in SAFE_METHODS or is_chosen) and self._grammar.allows(request)
        except HarnessError:  # a hook could not say that it is allowed
            return False

    def _offer(self, request: Request, exchange: Exchange | None, client: str) -> None:
        outbox, is_read = self._outbox, request.method in SAFE_METHODS
        if not self._is_wanted(request):
            self._leave_out(shadow.NOT_MIRRORED, request, exchange)
        elif request.rest:
            outbox.count(shadow.outcome_of_unsent(request), request, "its body is over the limit")
        # A write whose client left is mirrored all the same, since the oracle has acted on it.
        elif exchange is None or (exchange.fidelity == CUT and is_read):
            outbox.count(shadow.NOT_COMPARABLE, request, "it is a WebSocket or an endless stream")
        elif is_refusal(self._settings.refusal, exchange.answer):
            outbox.count(shadow.NOT_COMPARABLE, request, "the oracle's gateway refused it")
        elif is_read and random.random() >= self._policy.sample:
            self._leave_out(shadow.SAMPLED_OUT, request, exchange)
        else:
            exchange = replace(exchange, watched=self._watched, client=client)
            if not outbox.put(exchange, mirrored=True):
                outbox.count(shadow.DROPPED, request, "the queue was full")

    def _leave_out(self, outcome: str, request: Request, exchange: Exchange | None) -> None:
        """Skip a request, but pass on what a write issued and a read's personal data."""
        self._outbox.count(outcome, request)
        is_of_use = request.method not in SAFE_METHODS or (
            self._settings.personal and self._outbox.has_room_to_spare
        )
        if exchange and is_of_use and not request.rest:
            self._outbox.put(exchange, mirrored=False)

    def _pass_call_on(self, name: str, request: Request) -> Answer:
        call = self._side_effects.forward(name, replace(request, intake=UNLIMITED))
        if not request.rest and len(call.answer.body) <= MAX_BODY:
            self._outbox.put(replace(call, request=request), mirrored=False)
        return call.answer
