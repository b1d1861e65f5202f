"""Run pdb on the gate's terminal. This file runs in the replica's own Python, of any version."""

import io
import os
import pdb
import socket
import sys
from typing import Any


class _OnTheGatesTerminal(pdb.Pdb):
    def interaction(self, frame: Any, traceback: Any) -> None:
        with socket.socket(socket.AF_UNIX) as gate:
            gate.connect(os.environ["HARNESS_DEBUGGER"])
            given, shown = socket.recv_fds(gate, 1, 2)[1]
            # Unbuffered, so that it takes no line that is meant for a later prompt.
            with open(given, "rb", 0) as lines, open(shown, "w", buffering=1) as self.stdout:
                self.stdin = _Lines(lines)  # type: ignore[assignment]
                self.stdout.write("\n")
                super().interaction(frame, traceback)
            self.stdout = sys.stdout


class _Lines:
    def __init__(self, file: io.RawIOBase) -> None:
        self._file = file

    def readline(self) -> str:
        return self._file.readline().decode(errors="replace")


def set_trace(*_arguments: object, **_options: object) -> None:
    _OnTheGatesTerminal(stdout=sys.stdout, nosigint=True).set_trace(sys._getframe(1))
