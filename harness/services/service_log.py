"""Pick the telling lines from a service's log."""

import re

from harness.model.http import Request

# Our own worker writes this, and the request's line, after a request during which the app logged.
END_OF_REQUEST = "\x1e"
_FIRST, _LAST = 15, 30  # lines; some languages begin a stack trace with its cause, others end it so
# gunicorn's and importlib's own frames would push the cause out of sight.
_NOISE = re.compile(r'Traceback \(|  File ".*(/gunicorn/|importlib|/harness/services/|/flask/app)')
_COLOUR = re.compile(r"\x1b\[[0-9;]*m")


def of_request(log: str, pipelined: Request | None) -> str:
    """Return the log without our marks; of a pipeline's, only what is this request's."""
    text, *pieces = log.split(END_OF_REQUEST)
    kept = []
    for line, _, following in (piece.partition("\n") for piece in pieces):
        if not pipelined or line == ascii(f"{pipelined.method} {pipelined.target}"):
            kept.append(text)
        text = following
    return "".join(kept) + ("" if pipelined else text)


def telling_lines(log: str) -> list[str]:
    kept, skipping = [], False
    for line in _COLOUR.sub("", log).splitlines():
        if not line.startswith("    "):
            skipping = bool(_NOISE.match(line))
        if not skipping and line.strip():
            kept.append(line)
    return kept


def shortened(log: str, first: int = _FIRST, last: int = _LAST) -> str:
    lines = telling_lines(log)
    if (left_out := len(lines) - first - last) > 1:
        lines[first:-last] = [f"… {left_out:,} more lines"]
    return "\n".join(lines)
