"""Start the process that serves a service: the user's command, or our server for their app."""

import os
import socket
import sys
from dataclasses import dataclass

from harness.model.settings import Settings
from harness.services.app_loader import THREADS
from harness.services.process import Process, listening_socket, reserve_port


@dataclass(frozen=True)
class Started:
    process: Process
    port: int
    claim: socket.socket | None = None
    signal: int = -1  # the pipe on which gunicorn's worker says that the app is loaded

    def stop(self, *, gently: bool) -> None:
        self.process.stop(gently=gently)
        if self.claim:
            self.claim.close()
        if self.signal >= 0:
            os.close(self.signal)


def start(settings: Settings, env: dict[str, str]) -> Started:
    """Start it on a free port, without waiting until it answers."""
    if settings.command:
        port, claim = reserve_port()
        argv = ["/bin/sh", "-c", settings.command.replace("{port}", str(port))]
        return Started(Process(argv, settings.root, env), port, claim=claim)
    signal, tell = os.pipe()
    with listening_socket() as listener, open(tell, "wb"):
        port, fds = listener.getsockname()[1], (listener.fileno(), tell)
        # -P: a folder of the user's that is named `harness` must not replace ours.
        argv = [sys.executable, "-P", "-m", "harness.services.app_server", settings.app]
        argv += map(str, (*fds, *settings.import_from))
        env = env | {THREADS: "1"} if settings.threads else env
        return Started(Process(argv, settings.root, env, fds), port, signal=signal)
