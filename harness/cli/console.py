"""Writing to the terminal. Recorded text is never given the chance to control it."""

import sys
from typing import Any

from tqdm import tqdm

from harness.compare.visible import printable_lines

tqdm.monitor_interval = 0  # no thread of its own: `strength` forks


def say(*lines: str) -> None:
    for line in lines:
        tqdm.write(printable_lines(line), file=sys.stdout)
    sys.stdout.flush()


def warn(line: str) -> None:
    tqdm.write(printable_lines(line), file=sys.stderr)


def bar(what: str, total: float | None, unit: str) -> "tqdm[Any]":
    """Quick jobs show none, and a log gets a line now and then instead of an animation."""
    live = sys.stderr.isatty()
    return tqdm(
        desc=printable_lines(what),
        total=total,
        unit=unit,
        unit_scale=unit == "B",
        leave=False,
        delay=0.5,
        mininterval=0.1 if live else 5,
    )
