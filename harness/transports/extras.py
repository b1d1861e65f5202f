"""Name the extra that a protocol needs, if it is not installed."""

from functools import cache
from importlib.util import find_spec

from harness.model.errors import InputError

GRPC, WEBSOCKET = "grpc", "websocket"
_NEEDS = {GRPC: ("h2", "gRPC and HTTP/2 need"), WEBSOCKET: ("wsproto", "WebSockets need")}


@cache
def lacking(extra: str) -> str:
    """Return what to tell the user, or "" if the extra is there."""
    module, subject = _NEEDS[extra]
    advice = f"{subject} the extra `{extra}`. Run: pip install 'pytest-oracle[{extra}]'"
    return "" if find_spec(module) else advice


def require(extra: str) -> None:
    if advice := lacking(extra):
        raise InputError(advice)
