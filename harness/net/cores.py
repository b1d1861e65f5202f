"""Python's threads take turns, and handing the turn from core to core halves a proxy's speed."""

import contextlib
import os
import sys


def keep_to_one_core(choice: int) -> None:
    """This thread, and all that it starts. Neighbouring choices give different cores."""
    if sys.platform == "linux":
        cores = sorted(os.sched_getaffinity(0))
        with contextlib.suppress(OSError):
            os.sched_setaffinity(0, {cores[choice % len(cores)]})
