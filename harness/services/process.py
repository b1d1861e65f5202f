"""Run child processes that cannot outlive the harness, and reserve ports for them."""

import errno
import os
import random
import signal
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import IO

from harness.model.errors import InputError, ServiceError
from harness.model.http import MAX_BODY
from harness.services import service_log

# Its input is a pipe that only we hold, so it wakes even when we are killed with SIGKILL.
_GUARD = 'read line; kill -s KILL -- "-$0" 2>/dev/null'
_GRACE, _POLL = 2.0, 0.002  # seconds
_LOG_BYTES, _LOG_LINES = 16_384, 20
_STEP_LOG_BYTES = 2**18


class Process:
    def __init__(
        self,
        argv: Sequence[str],
        cwd: Path,
        env: Mapping[str, str],
        fds: Sequence[int] = (),
        output: IO[bytes] | None = None,
    ) -> None:
        self._log = tempfile.TemporaryFile()  # noqa: SIM115 - closed by stop()
        self._child = subprocess.Popen(
            argv,
            cwd=cwd,
            env=env,
            stdin=subprocess.DEVNULL,
            stdout=output or self._log,
            stderr=self._log,
            pass_fds=fds,
            start_new_session=True,
        )
        self._guard = subprocess.Popen(
            ["/bin/sh", "-c", _GUARD, str(self._child.pid)],
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
        )

    def exit_status(self) -> int | None:
        return self._child.poll()

    def wait(self, seconds: float) -> int | None:
        """Wait for the exit status. Popen's own wait looks only every 50 ms, which slows resets."""
        deadline = time.monotonic() + seconds
        while self.exit_status() is None and time.monotonic() < deadline:
            time.sleep(_POLL)
        return self.exit_status()

    def leave(self) -> None:
        """Release a process that has ended. What it left running, such as a database, stays."""
        self._guard.kill()
        self._guard.communicate()
        self._log.close()

    def log(self) -> str:
        """Return the end of the process's output, in whole lines."""
        end = service_log.of_request(self.log_since(0, _LOG_BYTES), None)
        return "\n".join(service_log.telling_lines(end)[-_LOG_LINES:])

    def log_size(self) -> int:
        return os.lseek(self._log.fileno(), 0, os.SEEK_CUR)

    def log_since(self, position: int, most: int = _STEP_LOG_BYTES) -> str:
        """Return the output after a position. A line that was cut may hold half a secret."""
        start = max(os.fstat(self._log.fileno()).st_size - most, position)
        text = os.pread(self._log.fileno(), most, start).decode(errors="replace")
        return text if start == position else text.partition("\n")[2] or text[-1000:]

    def _signal(self, number: int) -> bool:
        try:
            os.killpg(self._child.pid, number)
        except (ProcessLookupError, PermissionError):
            return False
        return True

    def stop(self, *, gently: bool) -> None:
        """Kill the process group. `gently` sends SIGTERM first, so that it can clean up."""
        if gently and self._signal(signal.SIGTERM):
            self.wait(_GRACE)
        self._signal(signal.SIGKILL)
        self._child.wait()
        self.leave()


@dataclass(frozen=True)
class Finished:
    status: int | None  # None if it had to be stopped
    output: bytes
    log: str  # the end of all that it wrote


def run_command(command: str, cwd: Path, env: Mapping[str, str], seconds: float) -> Finished:
    with tempfile.TemporaryFile() as file:
        process, status = Process(["/bin/sh", "-c", command], cwd, env, output=file), None
        try:
            status, errors = process.wait(seconds), process.log()
        finally:
            if status is None:
                process.stop(gently=False)
            else:
                process.leave()
        file.seek(0)
        output = file.read(MAX_BODY + 1)
    if len(output) > MAX_BODY:
        raise InputError(f"a command wrote over {MAX_BODY >> 20} MB. Let it write less.")
    lines = [*output[-_LOG_BYTES:].decode(errors="replace").splitlines(), *errors.splitlines()]
    return Finished(status, output, "\n".join(lines[-_LOG_LINES:]))


def listening_socket() -> socket.socket:
    listener = socket.create_server(("127.0.0.1", 0))
    # Inherited by each connection. Without it, every kept-alive exchange waits 40 ms.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def reserve_port() -> tuple[int, socket.socket]:
    """Return a port for a program to bind, and a claim to close after that program ends.

    The port lies below the range that the kernel hands out, and the claim (the same number, in
    UDP) keeps other harness processes away from it.
    """
    for port in random.SystemRandom().sample(range(20_000, 32_000), 200):
        claim = socket.socket(type=socket.SOCK_DGRAM)
        try:
            claim.bind(("127.0.0.1", port))
            with socket.socket() as probe:
                probe.bind(("", port))
        except OSError as error:
            claim.close()
            if error.errno != errno.EADDRINUSE:
                break
        else:
            return port, claim
    raise ServiceError("start", "got no free port between 20000 and 32000")


def environment(extra: Mapping[str, str]) -> dict[str, str]:
    """Return a child's environment, in which `python` is the harness's own interpreter."""
    path = os.pathsep.join([os.path.dirname(sys.executable), os.environ.get("PATH", os.defpath)])
    return {**os.environ, "PATH": path, "PYTHONUNBUFFERED": "1", **extra}
