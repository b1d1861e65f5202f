"""Working with the processor's cores, where handing work from one to another is what costs."""

import contextlib
import os
import select
import sys
import time

_AWAKE = 0.0015  # seconds


def keep_to_one_core(choice: int) -> None:
    """This thread, and all that it starts. Neighbouring choices give different cores.

    Python's threads take turns, and handing the turn from core to core halves a proxy's speed.
    """
    if sys.platform == "linux":
        cores = sorted(os.sched_getaffinity(0))
        with contextlib.suppress(OSError):
            os.sched_setaffinity(0, {cores[choice % len(cores)]})


def stay_awake(sockets: "select.poll") -> None:
    """Until one is ready, for a moment at most. Any other process that wants the core gets it.

    On a virtual machine, waking a core that has gone idle takes as long as a quick exchange.
    """
    until = time.monotonic() + _AWAKE
    while not sockets.poll(0) and time.monotonic() < until:
        os.sched_yield()
