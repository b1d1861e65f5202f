"""Let the replica name its own host and port wherever the oracle named its own."""

import re
from collections.abc import Callable, Iterator
from functools import lru_cache
from itertools import product

from harness.compare.usage import OWN_ADDRESS, Usages
from harness.formats import base64_text
from harness.formats.addresses import with_own_domain
from harness.formats.editing import Edit, splice

_EVIDENT_PORT = 4  # digits; 80 and 443 on their own could be anything
_BEFORE = r"(?:(?<![\w.-])|(?<=%2[Ff]|%3[Aa]|%40)|(?<=%25(?:2[Ff]|3[Aa]))|(?<=\\u00[23][AaFf]))"


def _escaping(slash: str, colon: str = ":") -> Callable[[str], str]:
    return lambda text: text.replace("/", slash).replace(":", colon)


_SPELLINGS = [
    *map(_escaping, ("/", "\\/", "\\\\\\/", "\\u002F", "\\u002f", "&#x2F;", "&#47;", "%2F")),
    *map(
        _escaping, ("%2F", "%2f", "%252F", "&#x2F;", "/"), ("%3A", "%3a", "%253A", "&#x3A;", "%3A")
    ),
]


class Address:
    def __init__(self, recorded: str, live: str) -> None:
        self.swaps: dict[str, str] = {}
        for a, b in ((recorded, live), (recorded.partition("://")[2], live.partition("://")[2])):
            for spell in _SPELLINGS:
                self.swaps[spell(a)] = spell(b)
        self._host = recorded.partition("://")[2]
        ports = [origin.rpartition(":")[2] for origin in (recorded, live)]
        if all(port.isdigit() and len(port) >= _EVIDENT_PORT for port in ports):
            self.swaps[ports[0]] = ports[1]
        self._recorded_port, self._live_port = (port.lstrip("/") for port in ports)
        either = sorted({*self.swaps, *self.swaps.values()} - {""}, key=len, reverse=True)
        self._longest = len(either[0])
        self._pattern = re.compile(
            rf"{_BEFORE}(?:{'|'.join(map(re.escape, either))})(?![\w-]|[:.]\d)"
        )

    def edits(self, recorded: str, live: str) -> list[Edit]:
        """Return edits for where the recording names the oracle, and `live` the replica."""
        if self._live_port not in live or self._recorded_port not in recorded:
            return []
        mentions = zip(self._pattern.finditer(recorded), self._pattern.finditer(live), strict=False)
        return [Edit(*a.span(), b[0]) for a, b in mentions if a[0] != b[0] == self.swaps.get(a[0])]

    def in_base64(self, recorded: str, live: str) -> Iterator[tuple[str, str]]:
        """Yield each run of base64 that names the oracle, and the same for the replica."""
        for run, content in base64_text.runs_holding(recorded, self._host).items():
            if run not in live:
                is_jwt = f".{run}." in recorded
                flavours = product((is_jwt or "-" in run or "_" in run, True), (not is_jwt, False))
                moved = self.swapped(content)
                forms = [base64_text.to_base64(moved, url_safe=u, padded=p) for u, p in flavours]
                yield run, next((form for form in forms if form in live), forms[0])

    def swapped(self, text: str) -> str:
        """Replace every mention of the first address with the second."""
        edits, done = list[Edit](), 0
        # The pattern is slow, so it is only tried around the port, which each mention holds.
        while self._recorded_port and (at := text.find(self._recorded_port, done)) >= 0:
            window = max(at - self._longest, edits[-1].end if edits else 0), at + 2 * self._longest
            mentions = self._pattern.finditer(text, *window)
            found = next((x for x in mentions if x.start() <= at < x.end()), None)
            edits += [Edit(*found.span(), self.swaps.get(found[0], found[0]))] if found else []
            done = found.end() if found else at + 1
        return splice(text, edits)


address = lru_cache(maxsize=64)(Address)


class Relocations:
    """Remembers the origins that one scenario's answers have shown to be the replica's."""

    def __init__(self, usage: Usages) -> None:
        self._usage, self._live = usage, dict[str, str]()

    def __bool__(self) -> bool:
        return bool(self._live)

    def clear(self) -> None:
        self._live.clear()

    def move(self, old: str, new: str) -> None:
        """Let later requests name another side, where they would have named this one."""
        self._live |= {recorded: new for recorded, live in self._live.items() if live == old}

    def translated(self, text: str) -> str:
        for recorded, live in self._live.items():
            text = text.replace(recorded, live)
        return text

    def follow(
        self, origin: str, live: str, expected: dict[str, str], actual: dict[str, str]
    ) -> None:
        """Put the replica's address into the recorded parts, wherever its own have it too."""
        moved = address(origin, live)
        for name, text in expected.items():
            other = actual.get(name, "")
            if text != other and (edits := moved.edits(text, other)):
                for edit in edits:
                    self._usage.note(OWN_ADDRESS, text[edit.start : edit.end], edit.new)
                self._live[origin] = live
                expected[name] = splice(text, edits)
            for old, new in (
                moved.in_base64(text, other) if text != other and origin != live else ()
            ):
                self._usage.note(OWN_ADDRESS, origin, live)
                self._live[old] = new
                expected[name] = expected[name].replace(old, new)

    def follow_cookie_domain(
        self, origin: str, live: str, expected: dict[str, str], actual: dict[str, str]
    ) -> None:
        """Let a cookie's Domain be the replica's host, where it was the oracle's."""
        a, b = expected.get("set-cookie", ""), actual.get("set-cookie", "")
        if a != b and (moved := with_own_domain(a, origin, like=b, new=live)) != a:
            self._usage.note(OWN_ADDRESS, origin, live)
            expected["set-cookie"] = moved
