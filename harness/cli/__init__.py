"""Run the `harness` command. Each subcommand is a module, imported only when it runs."""

import errno
import importlib
import io
import os
import signal
import sys
from collections.abc import Sequence

from harness.cli.arguments import parser
from harness.model.errors import HarnessError, ServiceError
from harness.model.visible import printable_lines


def _warn_of_broken_plugins(command: str) -> None:
    """Name each plugin that cannot be used. `plugins` does so itself, and `merge` needs none."""
    if command not in ("plugins", "merge"):
        from harness.registry import load_failures

        for failure in load_failures():
            print(printable_lines(f"Warning: {failure}"), file=sys.stderr)
        if load_failures() and command in ("record", "import", "shadow", "secrets"):
            print("Warning: secrets in that plugin's formats are not found.", file=sys.stderr)


def _cause(error: HarnessError) -> str:
    return f" The request was {error.given}." if error.given else ""


def main(argv: Sequence[str] | None = None) -> int:
    arguments = parser().parse_args(argv)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, signal.default_int_handler)
    try:
        _warn_of_broken_plugins(arguments.command)
        status: int = importlib.import_module(f"harness.cli.{arguments.module}").run(arguments)
        sys.stdout.flush()
    except ServiceError as error:
        log = "".join(f"\n  | {line}" for line in error.log.splitlines()[-5:])
        message = f"the {error.who} {error}.{_cause(error)}{log}"
    except HarnessError as error:
        message = f"{error}{_cause(error)}"
    except KeyboardInterrupt:
        message = "interrupted."
    except OSError as error:
        if error.errno not in (errno.EPIPE, errno.EIO, errno.ENOSPC):  # nowhere to write to
            raise
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 2
    else:
        return status
    print(printable_lines(f"harness {arguments.command}: {message}"), file=sys.stderr)
    return 2
