"""Whether a value may stand in what has been written so far, without reading it all again."""

import re

from harness.formats.message import parts_of
from harness.model.cassette import Exchange

_WORD = re.compile(r"%[0-9A-Fa-f]{2}|\\u[0-9A-Fa-f]{4}|\\[nrt]|([A-Za-z0-9]+)")
_BITS = 24  # of each of two probes
_MASK = 2**_BITS - 1
_BINARY = 4096  # characters in which a NUL marks a body as no text


class WrittenWords:
    """A Bloom filter of words: its size is fixed, and it errs only towards "maybe"."""

    def __init__(self) -> None:
        self._seen = bytearray(2**_BITS // 8)

    def add(self, exchange: Exchange) -> None:
        each = (exchange, *exchange.calls)
        parts = [part for x in each for side in (x.request, x.answer) for part in parts_of(side)]
        text = "\n".join(part.text for part in parts if "\0" not in part.text[:_BINARY])
        for word in set(_WORD.findall(text)):
            for bit in _probes(word):
                self._seen[bit >> 3] |= 1 << (bit & 7)

    def may_hold(self, value: str) -> bool:
        bits = (bit for word in _WORD.findall(value) if word for bit in _probes(word))
        return all(self._seen[bit >> 3] >> (bit & 7) & 1 for bit in bits)


def _probes(word: str) -> tuple[int, int]:
    code = hash(word)
    return code & _MASK, code >> _BITS & _MASK
