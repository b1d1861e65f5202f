"""Define `Target`, which is whatever a scenario's requests are sent to."""

import contextlib
from typing import Protocol

from harness.model.http import Answer, Request
from harness.model.settings import Settings
from harness.services.side_effects import SideEffects


class Target(Protocol):
    """A replica behind a socket, one in this process, or the oracle."""

    @property
    def origin(self) -> str: ...

    @property
    def side_effects(self) -> SideEffects | None: ...

    def scenario(self, settings: Settings) -> contextlib.AbstractContextManager[None]:
        """Hold the target, from its reset state, for one scenario."""

    def send(self, request: Request, timeout: float) -> Answer: ...
