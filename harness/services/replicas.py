"""Keep the replicas of a run, so that cassettes with the same settings share a process."""

import contextlib
from typing import TYPE_CHECKING

from harness.model.settings import Settings
from harness.services.service import Service

if TYPE_CHECKING:
    from harness.services.debugger import Debugger


class Replicas(contextlib.AbstractContextManager["Replicas"]):
    """One process for each distinct way of starting the replica."""

    MOST = 8  # running at once

    def __init__(self, debugger: "Debugger | None" = None) -> None:
        self._debugger = debugger
        self._services: dict[object, Service] = {}

    def get(self, settings: Settings) -> Service:
        key = (
            (settings.app, settings.command, settings.url, settings.import_from, settings.health),
            (settings.reset, tuple(sorted(settings.env.items())), *settings.variables.items()),
            (
                repr(settings.calls),
                repr(settings.state),
                settings.tls,
                settings.threads,
                settings.proto,
            ),
            (repr(settings.replica_side), settings.has_fallback and repr(settings.fallback)),
            (*settings.replica_side.secrets.items(), *settings.fallback.secrets.items()),
        )
        if key not in self._services:
            if len(self._services) >= self.MOST:
                self._services.pop(next(iter(self._services))).close()
            self._services[key] = Service(settings, debugger=self._debugger)
        return self._services[key]

    def start_over(self) -> None:
        for service in self._services.values():
            service.start_over()

    def close(self) -> None:
        while self._services:
            self._services.popitem()[1].close()

    def __exit__(self, *_: object) -> None:
        self.close()
