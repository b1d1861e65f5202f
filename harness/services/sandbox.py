"""Run code that may loop, crash or leak: each job in a forked process, on all cores."""

import contextlib
import gc
import multiprocessing.connection
import os
import resource
import signal
import sys
from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

Job = TypeVar("Job")
Value = TypeVar("Value")

_HEADROOM = 2 * 2**30  # bytes that a job may add to what it inherits


class HungError(BaseException):
    """Ends a job that hangs. It is no Exception, so the code under test cannot catch it."""


def _hang_up(*_: object) -> None:
    signal.signal(signal.SIGALRM, signal.SIG_DFL)  # if it is swallowed, the next one kills
    raise HungError


@contextlib.contextmanager
def time_limit(seconds: float) -> Iterator[None]:
    """Raise `HungError` if the block takes longer than this. Use it only inside a job."""
    signal.signal(signal.SIGALRM, _hang_up)
    signal.setitimer(signal.ITIMER_REAL, seconds, seconds)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)


def _confine() -> None:
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, signal.SIG_DFL)
    quiet = os.open(os.devnull, os.O_RDWR)
    for fd in (0, 1, 2):
        os.dup2(quiet, fd)
    sys.dont_write_bytecode = True
    with contextlib.suppress(OSError, ValueError), open("/proc/self/statm") as statm:
        size = int(statm.read().split()[0]) * resource.getpagesize() + _HEADROOM
        resource.setrlimit(resource.RLIMIT_AS, (size, size))


def each(work: Callable[[Job], Value], jobs: Iterable[Job]) -> Iterator[tuple[Job, Value | None]]:
    """Yield each job with its value as it finishes, or with None if it died."""
    cores = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
    running: dict[multiprocessing.connection.Connection, tuple[int, Job]] = {}
    waiting = list(jobs)[::-1]
    gc.freeze()  # or each child's collector would copy every page
    try:
        while waiting or running:
            while waiting and len(running) < cores:
                job = waiting.pop()
                reader, writer = multiprocessing.Pipe(duplex=False)
                if not (pid := os.fork()):
                    try:
                        _confine()
                        writer.send(work(job))
                    finally:
                        os._exit(0)
                writer.close()
                running[reader] = pid, job
            ready = multiprocessing.connection.wait(running)
            for reader in [reader for reader in running if reader in ready]:
                value = None
                with reader, contextlib.suppress(EOFError, OSError):
                    value = reader.recv()
                pid, job = running.pop(reader)
                os.waitpid(pid, 0)
                yield job, value
    finally:
        gc.unfreeze()
        for pid, _ in running.values():
            os.kill(pid, signal.SIGKILL)
            os.waitpid(pid, 0)


def once(work: Callable[[], Value]) -> Value | None:
    return dict(each(lambda _: work(), [0]))[0]
