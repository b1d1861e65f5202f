"""The service's own address, which the replica cannot share with the oracle."""

import re
from functools import lru_cache

from harness.formats.editing import Edit
from harness.formats.escaping import PERCENT

_EVIDENT_PORT = 4  # digits; 80 and 443 on their own could be anything


class Address:
    def __init__(self, recorded: str, live: str) -> None:
        self.swaps: dict[str, str] = {}
        for a, b in ((recorded, live), (recorded.partition("://")[2], live.partition("://")[2])):
            for spell in (str, PERCENT.encode, lambda text: text.replace("/", "\\/")):
                self.swaps[spell(a)] = spell(b)
        ports = [origin.rpartition(":")[2] for origin in (recorded, live)]
        if all(port.isdigit() and len(port) >= _EVIDENT_PORT for port in ports):
            self.swaps[ports[0]] = ports[1]
        self._recorded_port, self._live_port = (port.lstrip("/") for port in ports)
        either = sorted({*self.swaps, *self.swaps.values()} - {""}, key=len, reverse=True)
        self._pattern = re.compile(
            rf"(?:(?<![\w.-])|(?<=%2F))(?:{'|'.join(map(re.escape, either))})(?![\w-]|[:.]\d)"
        )

    def edits(self, recorded: str, live: str) -> list[Edit]:
        """Where the recording names the oracle, and the same mention in `live` the replica."""
        if self._live_port not in live or self._recorded_port not in recorded:
            return []
        mentions = zip(self._pattern.finditer(recorded), self._pattern.finditer(live), strict=False)
        return [Edit(*a.span(), b[0]) for a, b in mentions if a[0] != b[0] == self.swaps.get(a[0])]

    def swapped(self, text: str) -> str:
        """Every mention of the first address, as the second."""
        return self._pattern.sub(lambda found: self.swaps.get(found[0], found[0]), text)


address = lru_cache(maxsize=64)(Address)
