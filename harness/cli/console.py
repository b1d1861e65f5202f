"""Write to the terminal, without giving recorded text the chance to control it."""

import contextlib
import sys
from typing import Any, TextIO

from tqdm import tqdm

from harness.model.visible import printable_lines

tqdm.monitor_interval = 0  # no thread of its own: `strength` forks


def _write(line: str, stream: TextIO) -> None:
    write = tqdm.write if sys.stderr.isatty() else print  # around a bar that is on the screen
    wipe = "\x1b[K" if stream.isatty() else ""  # a status line may stand there
    write(wipe + printable_lines(line), file=stream)
    stream.flush()


def say(*lines: str) -> None:
    for line in lines:
        _write(line, sys.stdout)


def warn(line: str) -> None:
    with contextlib.suppress(OSError):  # a proxy goes on when its terminal or log is gone
        _write(line, sys.stderr)


def status_line(text: str) -> None:
    """Show a status line. On a terminal it replaces the last one, and an empty one wipes that."""
    with contextlib.suppress(OSError):
        if sys.stderr.isatty():
            print(f"\r\x1b[K{text}\r", end="", file=sys.stderr, flush=True)
        elif text:
            print(text, file=sys.stderr, flush=True)


class _Lines(tqdm):  # type: ignore[type-arg]
    """Prints progress for a log: whole lines, with nothing to wipe."""

    def display(self, msg: str | None = None, pos: int | None = None) -> None:
        if msg is None:
            print(self, file=sys.stderr, flush=True)


def bar(what: str, total: float | None, unit: str) -> "tqdm[Any]":
    """Return a progress bar. Quick jobs show none, and a log gets a line now and then."""
    live = sys.stderr.isatty()
    kind: type[tqdm[Any]] = tqdm if live else _Lines
    return kind(
        desc=printable_lines(what),
        total=total,
        unit=unit,
        unit_scale=unit == "B",
        leave=False,
        bar_format=None if live else "{desc}: {n_fmt}/{total_fmt}{unit}{postfix}",
        delay=0.5,
        mininterval=0.1 if live else 5,
    )
