"""A local server that stands in for a service which the tested one calls, in any protocol."""

from collections.abc import Callable

from harness.model.effect import CallServer
from harness.model.http import PLAIN_TEXT, Answer, Request
from harness.model.settings import Provider

Handler = Callable[[str, Request], Answer]  # given the provider's name

# Clients retry a 502 or a 503, and each try would be one more difference.
REFUSAL = Answer(
    501, PLAIN_TEXT, b"pytest-oracle: this call is not in the recording\n", "Not Recorded"
)


def refuse(_name: str, _request: Request) -> Answer:
    return REFUSAL


class StandIn:
    """Keeps a `CallServer` listening while it has users. Both sides may share a fixed port."""

    def __init__(self, provider: Provider, server: CallServer) -> None:
        self.handler: Handler = refuse
        self.provider, self.server = provider, server
        self._port, self._users = provider.port, 0

    @property
    def origin(self) -> str:
        return f"{self.provider.protocol}://127.0.0.1:{self._port}"

    def open(self) -> None:
        if not self._users:
            name, port = self.provider.name, self.provider.port
            self._port = self.server.listen(port, lambda call: self.handler(name, call))
        self._users += 1

    def close(self) -> None:
        self._users -= 1
        if not self._users:
            self.server.close()
            self.handler = refuse
