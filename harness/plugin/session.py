"""Hold what may outlive one run of the gate: its replicas, and the terminal for their debugger."""

import contextlib
from collections.abc import Iterator
from typing import Any

import pytest

from harness.services.debugger import Debugger
from harness.services.replicas import Replicas

NAME = "oracle-session"


class Session:
    """Serves one run; or, passed to pytest as a plugin, all the runs of `--oracle-watch`."""

    def __init__(self) -> None:
        self.__name__ = NAME  # by which pytest registers it
        self._capture: Any = None
        self._debugger = Debugger(self._uncaptured)
        self.replicas = Replicas(self._debugger)

    @classmethod
    def of(cls, config: pytest.Config) -> "Session":
        session: Session | None = config.pluginmanager.get_plugin(NAME)
        if session is None:
            session = cls()
            config.add_cleanup(session.close)
        session._capture = config.pluginmanager.get_plugin("capturemanager")
        return session

    @contextlib.contextmanager
    def _uncaptured(self) -> Iterator[None]:
        if self._capture:
            self._capture.suspend_global_capture(in_=True)
        yield
        if self._capture and self._capture.is_globally_capturing():
            self._capture.resume_global_capture()

    def close(self) -> None:
        self.replicas.close()
        self._debugger.close()
