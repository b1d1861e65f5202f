"""Register the built-in transports as a plugin would. Each loads its sender only when used."""

import inspect
from typing import Any

from harness.registry import hookimpl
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


@hookimpl
def harness_transports() -> list[Transport]:
    return [Http1(), Wsgi(), Asgi()]
