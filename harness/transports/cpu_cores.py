"""Cut the latency of waking a thread or a process, by pinning to a core or by spinning briefly."""

import contextlib
import os
import select
import sys
import time

_AWAKE = 0.0015  # seconds


def keep_to_one_core(choice: int) -> None:
    """Pin this thread and its children to a core. Neighbouring choices get different cores.

    Python's threads take turns, and handing the turn from core to core halves a proxy's speed.
    """
    if sys.platform == "linux":
        cores = sorted(os.sched_getaffinity(0))
        with contextlib.suppress(OSError):
            os.sched_setaffinity(0, {cores[choice % len(cores)]})


def stay_awake(sockets: "select.poll") -> None:
    """Spin briefly until a socket is ready, yielding the core to any other process.

    On a virtual machine, waking a core that has gone idle takes as long as a quick exchange.
    """
    until = time.monotonic() + _AWAKE
    while not sockets.poll(0) and time.monotonic() < until:
        os.sched_yield()
