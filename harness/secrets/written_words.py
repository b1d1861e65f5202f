"""Tell whether a value may be in the cassettes written so far, without reading them again."""

import re
from dataclasses import replace

from harness.formats.addresses import is_binary
from harness.formats.message import text_of
from harness.model.cassette import Exchange

_WORD = re.compile(r"%[0-9A-Fa-f]{2}|\\u[0-9A-Fa-f]{4}|\\[nrt]|([A-Za-z0-9]+)")
_BITS = 24  # of each of two probes
_MASK = 2**_BITS - 1
_UNREAD, _RECENT = 8192, 20_000  # characters, and words


class WrittenWords:
    """Keeps a Bloom filter of words: its size is fixed, and it errs only towards "maybe"."""

    def __init__(self) -> None:
        self._seen = bytearray(2**_BITS // 8)
        # Most texts and words come again and again, so they wait in sets before the filter.
        self._unread, self._recent, self._unread_size = set[str](), set[str](), 0

    def add(self, exchange: Exchange) -> None:
        for each in (exchange, *exchange.calls):
            for side in (each.request, each.answer):
                text = text_of(side)
                self._unread.add(text_of(replace(side, body=b"")) if is_binary(text) else text)
                self._unread_size += len(text)
        if self._unread_size > _UNREAD:
            self._read()

    def _read(self) -> None:
        self._recent.update(_WORD.findall("\n".join(self._unread)))
        self._unread, self._unread_size = set(), 0
        if len(self._recent) > _RECENT:
            for bit in (bit for word in self._recent for bit in _probes(word)):
                self._seen[bit >> 3] |= 1 << (bit & 7)
            self._recent.clear()

    def may_hold(self, value: str) -> bool:
        unread = "\n".join(self._unread)
        words = (w for w in _WORD.findall(value) if w not in self._recent and w not in unread)
        return all(self._seen[bit >> 3] >> (bit & 7) & 1 for word in words for bit in _probes(word))


def _probes(word: str) -> tuple[int, int]:
    code = hash(word)
    return code & _MASK, code >> _BITS & _MASK
