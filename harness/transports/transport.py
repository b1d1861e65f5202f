"""The `Transport` protocol: how a request reaches a service. `connect` picks one for a target."""

import time
from dataclasses import dataclass, field
from typing import Any, Protocol, cast

from harness.model.cassette import Exchange
from harness.model.errors import InputError
from harness.model.http import Answer, Request
from harness.model.settings import Tls
from harness.registry import Registry
from harness.transports.endpoint import BAD_ADDRESS, KeepAliveState


@dataclass(frozen=True)
class TransportContext:
    """Holds what a transport may need besides its target. It may ignore any of it."""

    tls: Tls = field(default_factory=Tls)
    strict: bool = True  # fail on a broken protocol that a lenient client would get past
    keep_alive: KeepAliveState | None = None  # what is known from before the server's restart
    proto: tuple[str, ...] = ()  # the setting


class Sender(Protocol):
    """Sends requests to one service, one at a time."""

    @property
    def origin(self) -> str:
        """Return the service's address, as `scheme://host:port`."""

    def send(self, request: Request, timeout: float) -> Answer:
        """Send the request once. Raise `ServiceError` if no whole answer comes in time."""

    def close(self) -> None:
        """Release what is held. After an error, `send` may still be called again."""


class Transport(Protocol):
    """One way to reach a service, such as HTTP/1.1 or a call of a WSGI app.

    One that also has `carries(request)` is given single steps of a service at an HTTP address.
    """

    @property
    def name(self) -> str: ...

    def accepts(self, target: object) -> bool:
        """Tell whether this reaches the target, which is a URL or an imported app."""

    def connect(self, target: Any, context: TransportContext) -> Sender:
        """Return a sender for the target. A server need not be listening yet."""


TRANSPORTS: Registry[Transport] = Registry(
    "transport", "harness_transports", "harness.transports.built_in", ("accepts", "connect")
)


def connect(target: object, context: TransportContext) -> Sender:
    """Return a sender from the first transport that accepts the target."""
    transport = TRANSPORTS.first(lambda each: each.accepts(target))
    if transport is None:
        raise InputError(BAD_ADDRESS if isinstance(target, str) else "the app is not callable.")
    return cast(Sender, TRANSPORTS.guard(transport.name, transport.connect(target, context)))


def just_answered(request: Request, answer: Answer, origin: str, sent_at: float) -> Exchange:
    return Exchange(request, answer, origin, complete=True, at=sent_at, took=time.time() - sent_at)
