"""Register the built-in transports as a plugin would. Each loads its sender only when used."""

import inspect
from typing import Any

from harness.model import streams
from harness.model.http import Request
from harness.registry import hookimpl
from harness.transports import extras
from harness.transports.endpoint import Endpoint
from harness.transports.http1.connection import Connection
from harness.transports.transport import Sender, Transport, TransportContext


class Http1:
    name = "http1"

    def accepts(self, target: object) -> bool:
        return isinstance(target, str) and target.lower().startswith(("http://", "https://"))

    def connect(self, target: str, context: TransportContext) -> Sender:
        endpoint = Endpoint(target, context.tls, context.keep_alive)
        return Connection(endpoint, strict=context.strict)


class Asgi:
    name = "asgi"

    def accepts(self, target: Any) -> bool:
        return callable(target) and any(map(inspect.iscoroutinefunction, (target, target.__call__)))

    def connect(self, target: object, context: TransportContext) -> Sender:
        from harness.transports.asgi import AsgiSender

        return AsgiSender(target)


class Wsgi:
    name = "wsgi"

    def accepts(self, target: object) -> bool:
        return callable(target) and not Asgi().accepts(target)

    def connect(self, target: object, context: TransportContext) -> Sender:
        from harness.transports.wsgi import WsgiSender

        return WsgiSender(target)


class _OverHttp:
    """Carries some steps of a service at an HTTP address. Its target is that service's endpoint."""

    def accepts(self, target: object) -> bool:
        return False


class Http2(_OverHttp):
    name = "http2"

    def carries(self, request: Request) -> bool:
        return streams.is_plain(request)

    def connect(self, target: Endpoint, context: TransportContext) -> Sender:
        extras.require(extras.GRPC)
        from harness.transports.http2.connection import Http2Connection

        return Http2Connection(target)


class Grpc(_OverHttp):
    name = streams.GRPC

    def carries(self, request: Request) -> bool:
        return streams.is_grpc(request)

    def connect(self, target: Endpoint, context: TransportContext) -> Sender:
        extras.require(extras.GRPC)
        from harness.transports.grpc.sender import GrpcSender

        return GrpcSender(target, context.proto)


class WebSocket(_OverHttp):
    name = streams.WEBSOCKET

    def carries(self, request: Request) -> bool:
        return streams.stream_of(request).startswith(self.name)

    def connect(self, target: Endpoint, context: TransportContext) -> Sender:
        extras.require(extras.WEBSOCKET)
        from harness.transports.websocket import WebSocketSender

        return WebSocketSender(target)


class Events(_OverHttp):
    name = streams.EVENTS

    def carries(self, request: Request) -> bool:
        return streams.stream_of(request).startswith(self.name)

    def connect(self, target: Endpoint, context: TransportContext) -> Sender:
        from harness.transports.event_stream import EventSender

        return EventSender(target)


@hookimpl
def harness_transports() -> list[Transport]:
    return [Http1(), Wsgi(), Asgi(), Http2(), Grpc(), WebSocket(), Events()]
