"""The effect `http`: the HTTP and gRPC calls that a service makes to another service."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any, Final
from urllib.parse import urlsplit

from harness.model.effect import EffectContext
from harness.model.errors import InputError, ServiceError
from harness.model.http import PLAIN_TEXT, Answer, Request
from harness.model.options import option
from harness.model.streams import is_grpc
from harness.transports.dispatcher import Dispatcher
from harness.transports.endpoint import Endpoint
from harness.transports.http1.pool import Pool
from harness.transports.http1.server import Proxy
from harness.transports.transport import TransportContext

_URL = (lambda v: isinstance(v, str) and re.match(r"(?i)https?://", v), '"http://host:port"')


class _Server:
    def __init__(self, name: str, url: str, proto: tuple[str, ...]) -> None:
        self._name, self._url, self._proto = name, url, proto

    def listen(self, port: int, answer: Callable[[Request], Answer]) -> int:
        setting = f"`port` in [calls.{self._name}]"
        self._proxy = Proxy("127.0.0.1", port, lambda call, to: to.send(answer(call)), setting)
        # A connection that stayed open would go on reaching this process in another's turn.
        self._proxy.keeps_alive = False
        self._proxy.grpc_handler = partial(self._answer_grpc, answer)
        self._proxy.start()
        return self._proxy.server_address[1]

    def _answer_grpc(self, answer: Callable[[Request], Answer], head: Request, client: Any) -> None:
        from harness.transports.grpc.stand_in import answer_call

        answer_call(answer, self._proto, head, client)

    def take_any_size(self) -> None:
        self._proxy.takes_any_size = True

    @cached_property
    def _endpoint(self) -> Endpoint:
        if not self._url:
            raise InputError(f"[calls.{self._name}] needs the `url` of the real service.")
        return Endpoint(urlsplit(self._url)._replace(path="", query="").geturl())

    def real_origin(self) -> str:
        return self._endpoint.origin

    def forward(self, request: Request, timeout: float) -> Answer:
        """Send the call to the address in the settings, whatever host the request names."""
        pool = Pool(self._endpoint, strict=False)
        others = Dispatcher(self._endpoint, TransportContext(proto=self._proto))
        try:
            return (others.send if is_grpc(request) else pool.send)(request, timeout)
        except ServiceError as error:
            text = f"pytest-oracle: the provider {error}\n"
            return Answer(502, PLAIN_TEXT, text.encode(), "Bad Gateway")
        finally:
            pool.close()
            others.end_scenario()

    def close(self) -> None:
        self._proxy.shutdown()
        self._proxy.server_close()


class HttpCalls:
    name = "http"
    channel: Final = "calls"

    @dataclass(frozen=True)
    class Options:
        url: str = option("", _URL)

    def start(self, options: Options, context: EffectContext) -> _Server:
        return _Server(context.name, options.url, context.proto)
