"""Count the requests in an access log of nginx or Apache, in the common or combined format."""

import fileinput
import zlib
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path

from harness.model.errors import InputError
from harness.model.http import Request, typed_route
from harness.storage.files import display
from harness.storage.message_parts import split_uri

_ROUTES = 100_000  # that are told apart; a scanner invents any number of them
_NO_SUCH_ROUTE = ("404", "405")


@dataclass
class Traffic:
    requests: Counter[str] = field(default_factory=Counter)  # by route
    examples: dict[str, Request] = field(default_factory=dict)  # of the routes that were served
    total: int = 0
    unread: int = 0  # lines

    def add(self, path: Path) -> None:
        before = self.total
        try:
            with fileinput.hook_compressed(str(path), "rb") as lines:
                for line in filter(bytes.strip, lines):
                    self._count(line.decode("latin-1"))
        except (OSError, EOFError, zlib.error) as error:
            why = getattr(error, "strerror", None) or "it is no whole gzip file"
            raise InputError(f"{display(path)}: {why}. Check --traffic.") from None
        if self.total == before:
            raise InputError(
                f'{display(path)}: no line has a request such as "GET /path HTTP/1.1". Give a log '
                "in the common or combined format, as UTF-8; a gzipped one must end in .gz."
            )

    def _count(self, line: str) -> None:
        request_line, _, rest = line.partition('"')[2].partition('"')
        words = request_line.split(" ")
        if len(words) != 3 or not words[0].isalpha() or not words[2].startswith("HTTP/"):
            self.unread += 1
            return
        self.total += 1
        target = split_uri(words[1])[1] if words[1].startswith("http") else words[1]
        request = Request(words[0], target.partition("?")[0])
        route = typed_route(request.method, request.path)
        if route in self.requests or len(self.requests) < _ROUTES:
            self.requests[route] += 1
            if not rest.lstrip().startswith(_NO_SUCH_ROUTE):
                self.examples.setdefault(route, request)
