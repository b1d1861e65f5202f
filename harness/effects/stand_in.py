"""A server that stands where a provider would, so that a service's calls come to us."""

from collections.abc import Callable
from functools import cache
from urllib.parse import urlsplit

from harness.model.errors import InputError, ServiceError
from harness.model.http import Answer, Request
from harness.model.settings import Provider
from harness.transports.endpoint import Endpoint
from harness.transports.http1.pool import Pool
from harness.transports.http1.server import Proxy

Handler = Callable[[str, Request], Answer]  # given the provider's name

_PLAIN = (("Content-Type", "text/plain; charset=utf-8"),)
# Clients retry a 502 or a 503, and each try would be one more difference.
REFUSAL = Answer(501, _PLAIN, b"pytest-oracle: this call is not in the recording\n", "Not Recorded")


def refuse(_name: str, _request: Request) -> Answer:
    return REFUSAL


class StandIn:
    """One with a fixed port may be opened by both sides at once, which then share it."""

    def __init__(self, provider: Provider) -> None:
        self.handler: Handler = refuse
        self._provider, self._users = provider, 0
        self._server: Proxy | None = None

    @property
    def origin(self) -> str:
        port = self._server.server_address[1] if self._server else self._provider.port
        return f"http://127.0.0.1:{port}"

    def open(self) -> None:
        if self._server is None:
            name, port = self._provider.name, self._provider.port
            self._server = Proxy(
                "127.0.0.1",
                port,
                lambda call, client: client.send(self.handler(name, call)),
                f"`port` in [calls.{name}]",
            )
            # A connection that stayed open would go on reaching this process in another's turn.
            self._server.keeps_alive = False
            self._server.start()
        self._users += 1

    def take_any_size(self) -> None:
        """Hand on a call over the size limit as it comes, for as long as this stays open."""
        assert self._server
        self._server.takes_any_size = True

    def close(self) -> None:
        self._users -= 1
        if self._server and not self._users:
            self._server.shutdown()
            self._server.server_close()
            self._server, self.handler = None, refuse


def real_origin(provider: Provider) -> str:
    if not provider.url:
        raise InputError(f"[calls.{provider.name}] needs the `url` of the real service.")
    return _endpoint(provider.url).origin


@cache
def _endpoint(url: str) -> Endpoint:
    return Endpoint(urlsplit(url)._replace(path="", query="").geturl())


def pass_on(provider: Provider, request: Request, timeout: float) -> Answer:
    """To the address in the settings, whatever the request names."""
    pool = Pool(_endpoint(real_origin(provider)), strict=False)
    try:
        return pool.send(request, timeout)
    except ServiceError as error:
        return Answer(502, _PLAIN, f"pytest-oracle: the provider {error}\n".encode(), "Bad Gateway")
    finally:
        pool.close()
