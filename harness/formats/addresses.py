"""Swap one origin for another in the URLs of a message. Nothing else in it changes."""

import re
from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache

from harness.formats.escaping import PERCENT
from harness.formats.message import BODY, Message, Part, rewrite
from harness.model.http import Headers, Request, header

_SPELLINGS: tuple[Callable[[str], str], ...] = (
    str,
    PERCENT.encode,
    lambda text: PERCENT.encode(text).lower(),
    lambda text: text.replace("/", "\\/"),
)
_DOMAIN = re.compile(r"(?i);[ \t]*domain=[ \t]*\.?([^;\s]*)")
_WHENCE = ("origin", "referer")
_BINARY = 4096  # characters in which a NUL marks a body as no text


def _hostname(origin: str) -> str:
    host = origin.partition("://")[2]
    return host[1:].partition("]")[0] if host.startswith("[") else host.partition(":")[0]


def _covers(domain: str, hostname: str) -> bool:
    return f".{hostname}".endswith(f".{domain.lower()}")


def without_own_domain(set_cookie: str, origin: str) -> str:
    """Drop a Domain that covers `origin`, so the cookie goes back to whichever host gave it."""
    hostname = _hostname(origin)
    return _DOMAIN.sub(lambda found: "" if _covers(found[1], hostname) else found[0], set_cookie)


def with_own_domain(set_cookie: str, old: str, *, like: str, new: str) -> str:
    """Replace each Domain that is the host of `old`, where `like` has the host of `new`."""
    others = _DOMAIN.finditer(like)

    def moved(found: re.Match[str]) -> str:
        other = next(others, None)
        names = found[1].lower(), other[1].lower() if other else ""
        is_own = other and names == (_hostname(old), _hostname(new))
        return found[0].replace(found[1], other[1]) if other and is_own else found[0]

    return _DOMAIN.sub(moved, set_cookie)


def is_binary(text: str) -> bool:
    return "\0" in text[:_BINARY]


@lru_cache(maxsize=256)  # the same headers come again and again
def _may_name(headers: Headers, mark: str) -> bool:
    """Tell whether the mark may be in the headers, a compressed body or a cookie's Domain."""
    text = "\n".join(f"{k}:{v}" for k, v in headers if k.lower() != "host").lower()
    return any(sign in text for sign in (mark, "content-encoding:", "domain="))


class Swap:
    def __init__(self, old: str, new: str) -> None:
        self._old, self._new = old, new
        old_host, (scheme, _, new_host) = old.partition("://")[2], new.partition("://")
        # A service behind a gateway often does not know its own scheme.
        pairs = {f"{each}://{old_host}": new for each in ("http", "https")}
        socket_scheme = scheme.replace("http", "ws")
        pairs |= {f"{each}://{old_host}": f"{socket_scheme}://{new_host}" for each in ("ws", "wss")}
        pairs[f"//{old_host}"] = f"//{new_host}"
        self._swaps = {spell(a): spell(b) for spell in _SPELLINGS[::-1] for a, b in pairs.items()}
        self._pattern = re.compile(
            rf"(?:{'|'.join(map(re.escape, self._swaps))})(?![\w@-]|\.\w|(?::|%3[Aa])\d)"
        )
        self._mark = old_host.rpartition(":")[2].rstrip("]")  # the same in every spelling

    def text(self, text: str) -> str:
        if self._mark not in text:
            return text

        def swapped(found: re.Match[str]) -> str:
            other_scheme = text[max(found.start() - 3, 0) : found.start()].endswith((":", "%3A"))
            return found[0] if other_scheme and not found[0][0].isalpha() else self._swaps[found[0]]

        return self._pattern.sub(swapped, text)

    def undecided(self, text: str) -> int:
        """Count the last characters of a text that may be the start of the old origin."""
        sizes = range(min(max(map(len, self._swaps)) + 1, len(text)), 0, -1)
        starts = (n for n in sizes if any(f"{a}:".startswith(text[-n:]) for a in self._swaps))
        return next(starts, 0)

    def part(self, part: Part) -> str:
        if part.name == "set-cookie" and _hostname(self._old) != _hostname(self._new):
            return without_own_domain(part.text, self._old)
        return part.text if part.name == BODY and is_binary(part.text) else self.text(part.text)

    def whence(self, request: Request) -> Request:
        """Swap the origin only in the Origin and Referer headers."""
        if not any(self._mark in value for _, value in request.headers):
            return request
        headers = [(k, self.text(v) if k.lower() in _WHENCE else v) for k, v in request.headers]
        return replace(request, headers=tuple(headers))

    def message(self, message: Message) -> Message:
        in_target = isinstance(message, Request) and self._mark in message.target
        in_body = self._mark.encode() in message.body
        if not (in_target or in_body or _may_name(message.headers, self._mark)):
            return message
        swapped = rewrite(message, self.part)
        # A piece of a file must keep its length.
        is_piece = header(message.headers, "content-range")
        return replace(swapped, body=message.body) if is_piece else swapped


swap = lru_cache(maxsize=256)(Swap)
