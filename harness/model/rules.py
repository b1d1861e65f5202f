"""Define `Rule`, a declared exception to byte-for-byte comparison, and match its routes."""

import dataclasses
import re
from dataclasses import dataclass, replace
from functools import cache
from typing import Any

from harness.model.http import Request, from_wire, to_wire

ABSENT = "absent"
ANY = "*"


@dataclass(frozen=True, slots=True)
class Rule:
    """Holds one table of a settings file, such as `[noise.created-at]`."""

    kind: str
    name: str
    route: str | tuple[str, ...] = ""
    when: tuple[tuple[str, str], ...] = ()  # fields of the request, and their values
    call: str = ""
    state: str = ""
    header: str = ""
    json: str = ""
    field: str = ""
    pattern: str = ""
    status: bool = False
    secret: str = ""
    options: Any = dataclasses.field(default=None, hash=False)  # its kind's `Options`
    reason: str = ""
    is_implied: bool = False  # no file holds it, so it is not missed where it matches nothing

    @property
    def label(self) -> str:
        return f"{self.kind}.{self.name}"

    @property
    def part(self) -> str:
        """Return the header that the rule is about, or "" for the body."""
        return self.header.lower()

    def covers(self, request: Request) -> bool:
        if isinstance(self.route, tuple):
            return any(on_route(route, request) for route in self.route)
        return not self.route or on_route(self.route, request)

    def following(self, request: Request, bent: Request) -> "Rule":
        """Extend a rule that covers a request to another spelling that the service accepts."""
        if not self.covers(request) or self.covers(bent):
            return self
        routes = self.route if isinstance(self.route, tuple) else (self.route,)
        return replace(self, route=(*routes, from_wire(f"{bent.method} {bent.path}")))


def on_route(route: str, request: Request) -> bool:
    """Match a request against "[METHOD] /path", where `*` is one segment and `**` any number."""
    return _route_pattern(route).fullmatch(f"{request.method} {request.path}") is not None


@cache
def _route_pattern(route: str) -> re.Pattern[str]:
    method, _, path = to_wire(route).strip().rpartition(" ")
    method = re.escape(method.strip().upper()) if method not in ("", "*") else r"\S+"
    path = re.escape(path).replace(r"\*\*", ".*").replace(r"\*", "[^/]*")
    return re.compile(f"{method} {path}")
