"""Lend our terminal to a Python replica that calls `breakpoint()`.

The replica's hook connects for each prompt, gets our input and output, and then hangs up.
"""

import contextlib
import os
import socket
import tempfile
import threading
import time
from collections.abc import Callable, Mapping
from pathlib import Path

_HOOK_FOLDER = Path(__file__).with_name("breakpoint_hook")
Lend = Callable[[], contextlib.AbstractContextManager[object]]


class Debugger:
    def __init__(self, uncaptured: Lend) -> None:
        """Listen for replicas. Within `uncaptured`, the descriptors 0 and 1 are the terminal."""
        self._uncaptured = uncaptured
        self._is_paused, self._resumed = False, 0.0
        # Only we may enter it. Not in TMPDIR, whose path may be too long for a socket.
        self._folder = tempfile.TemporaryDirectory(prefix="oracle-", dir="/tmp")
        self._path = os.path.join(self._folder.name, "debugger")
        self._listener = socket.create_server(self._path, family=socket.AF_UNIX)
        threading.Thread(target=self._serve, daemon=True).start()

    def variables(self, env: Mapping[str, str]) -> dict[str, str]:
        """Return what a replica's environment needs, unless it names a debugger of its own."""
        if env.get("PYTHONBREAKPOINT"):
            return {}
        path = os.pathsep.join(filter(None, [env.get("PYTHONPATH"), str(_HOOK_FOLDER)]))
        hook = {"PYTHONBREAKPOINT": "oracle_breakpoint.set_trace", "HARNESS_DEBUGGER": self._path}
        return hook | {"PYTHONPATH": path}

    def paused_until(self) -> float:
        return time.monotonic() if self._is_paused else self._resumed

    def _serve(self) -> None:
        with contextlib.suppress(OSError):
            while True:
                with self._listener.accept()[0] as replica, self._uncaptured():
                    self._is_paused = True
                    with contextlib.suppress(OSError):
                        socket.send_fds(replica, [b"."], [0, 1])
                        replica.recv(1)
                self._resumed, self._is_paused = time.monotonic(), False

    def close(self) -> None:
        with contextlib.suppress(OSError):
            self._listener.shutdown(socket.SHUT_RDWR)
        self._listener.close()
        self._folder.cleanup()
