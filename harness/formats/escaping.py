"""Decode and encode the escapes of formats: backslashes, percent signs, entities and base64."""

import base64
import html
import json
import re
from bisect import bisect_right
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache, partial
from urllib.parse import quote, quote_plus

from harness.model.http import from_wire, to_wire


@dataclass(frozen=True, eq=False)
class Escaping:
    """Converts between a value as it is escaped and the wire text that it means."""

    name: str
    escapes: re.Pattern[str]
    resolve: Callable[[str], str]  # one escape
    encode: Callable[[str], str]  # a whole value
    positional: bool = True  # each character of the value has a place of its own in the spelling

    def decode(self, raw: str) -> str:
        return self.escapes.sub(self._resolved, raw)

    def _resolved(self, escape: re.Match[str]) -> str:
        return self.resolve(escape[0])


class Offsets:
    """Maps a position in a decoded value to the same one in its escaped form."""

    def __init__(self, escaping: Escaping, raw: str) -> None:
        # Where each stretch of plain characters begins.
        self._decoded, self._raw = [0], [0]
        for escape in escaping.escapes.finditer(raw):
            plain = escape.start() - self._raw[-1]
            self._decoded.append(self._decoded[-1] + plain + len(escaping.resolve(escape[0])))
            self._raw.append(escape.end())

    def raw(self, position: int) -> int:
        stretch = bisect_right(self._decoded, position) - 1
        return self._raw[stretch] + position - self._decoded[stretch]


@lru_cache(maxsize=256)
def _unbackslash(escape: str) -> str:
    return to_wire(json.loads(f'"{escape}"'))


def _unpercent(escape: str) -> str:
    return " " if escape == "+" else chr(int(escape[1:], 16))


@lru_cache(maxsize=256)
def _unentity(escape: str) -> str:
    """Resolve an entity that HTML itself defines. A document's own are never expanded."""
    return to_wire(html.unescape(escape)) or escape


def _unbase64(raw: str) -> str:
    try:
        return base64.urlsafe_b64decode(raw + "==").decode("latin-1")
    except ValueError:
        return raw


def _base64(value: str) -> str:
    return base64.urlsafe_b64encode(value.encode("latin-1")).decode().rstrip("=")


VERBATIM = Escaping("verbatim", re.compile(r"\A(?!)"), str, str)
JSON = Escaping(
    "json",
    re.compile(r'(?i:\\ud[89ab][0-9a-f]{2}\\ud[c-f][0-9a-f]{2})|\\u[0-9a-fA-F]{4}|\\["\\/bfnrt]'),
    _unbackslash,
    lambda value: json.dumps(from_wire(value))[1:-1],
)
PERCENT = Escaping(
    "url", re.compile(r"%[0-9a-fA-F]{2}"), _unpercent, partial(quote, safe="", encoding="latin-1")
)
FORM = Escaping(
    "form", re.compile(r"%[0-9a-fA-F]{2}|\+"), _unpercent, partial(quote_plus, encoding="latin-1")
)
MARKUP = Escaping(
    "markup",
    re.compile(r"&(?:#[0-9]{1,7}|#[xX][0-9a-fA-F]{1,6}|[A-Za-z][A-Za-z0-9]{1,31});"),
    _unentity,
    html.escape,
)
DOUBLED_QUOTES = Escaping(
    "csv", re.compile('""'), lambda _: '"', lambda value: value.replace('"', '""')
)
HEX = Escaping(
    "hex",
    re.compile(r"[0-9a-f]{2}"),
    lambda pair: chr(int(pair, 16)),
    lambda value: value.encode("latin-1").hex(),
)
BASE64URL = Escaping("base64url", re.compile(r"(?s).+"), _unbase64, _base64, positional=False)
