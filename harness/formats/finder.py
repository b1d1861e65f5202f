"""Find any of many values in a text, however escaped, in a time that their number leaves flat.

A few values are simply searched for. Beyond that, the text is sampled at a stride, and each sample
is looked up among the pieces of the values: whatever a value's position, one sample falls on one
of its first pieces.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache, reduce

from harness.formats.escaping import FORM, JSON, MARKUP, PERCENT, Escaping, Offsets

_FEW = 48
# For values of at least a length: the length of a piece, and the stride.
_SAMPLING = ((15, 8, 8), (8, 6, 3), (4, 4, 1), (1, 1, 1))
_LAYERS = 2  # of escaping, such as a URL in JSON
_UNRESERVED = frozenset("ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_.~-")

_Places = tuple[tuple[int, int], ...]  # a piece's offset in a value, and that value's length
Spelling = tuple[Escaping, ...]  # innermost first


def needs_no_escape(value: str) -> bool:
    return _UNRESERVED.issuperset(value)


def spell(value: str, spelling: Spelling) -> str:
    for escaping in spelling:
        value = escaping.encode(value)
    return value


def unspell(text: str, spelling: Spelling) -> str:
    return reduce(lambda spelt, escaping: escaping.decode(spelt), reversed(spelling), text)


@dataclass(frozen=True, slots=True)
class Hit:
    start: int
    end: int
    value: str
    spelling: Spelling = ()


@lru_cache(maxsize=1024)
def _sampling(length: int) -> tuple[int, int, tuple[_Places, ...]]:
    """Return a piece's size, the stride, and each first piece's place; shared, to save memory."""
    size, stride = next(rest for least, *rest in _SAMPLING if length >= least)
    return size, stride, tuple(((offset, length),) for offset in range(stride))


class _Index:
    def __init__(self) -> None:
        self.values: dict[str, None] = {}
        # By the length of a piece and the stride: each piece, and how values lie around it.
        self._pieces: dict[tuple[int, int], dict[str, _Places]] = {}

    def add(self, value: str) -> None:
        if value not in self.values:
            self.values[value] = None
            if len(self.values) > _FEW:
                for each in [value] if self._pieces else self.values:
                    self._index(each)

    def _index(self, value: str) -> None:
        size, stride, places = _sampling(len(value))
        pieces = self._pieces.setdefault((size, stride), {})
        for offset, place in enumerate(places):
            known = pieces.setdefault(piece := value[offset : offset + size], place)
            if known is not place and place[0] not in known:
                pieces[piece] = known + place

    def find(self, text: str) -> Iterator[Hit]:
        for value in () if self._pieces else self.values:
            at = text.find(value)
            while at >= 0:
                yield Hit(at, at + len(value), value)
                at = text.find(value, at + len(value))
        for (size, stride), pieces in self._pieces.items():
            for at in [n for n in range(0, len(text), stride) if text[n : n + size] in pieces]:
                for offset, length in pieces[text[at : at + size]]:
                    value = text[max(at - offset, 0) : at - offset + length]
                    if len(value) == length and value in self.values:
                        yield Hit(at - offset, at - offset + length, value)


class Finder:
    def __init__(self, *values: str) -> None:
        self._all, self._escapable = _Index(), _Index()
        for value in values:
            self.add(value)

    def __bool__(self) -> bool:
        return bool(self._all.values)

    def add(self, value: str) -> None:
        if value:
            self._all.add(value)
            if not needs_no_escape(value):
                self._escapable.add(value)

    def find(self, text: str) -> list[Hit]:
        """Return the hits from left to right; at one place, the longest and least escaped first."""
        hits = list(self._all.find(text))
        if self._escapable.values:
            hits += self._escaped(text, _LAYERS)
        if len(hits) > 1:
            hits.sort(key=lambda hit: (hit.start, -hit.end, len(hit.spelling)))
        return hits

    def _escaped(self, text: str, layers: int) -> Iterator[Hit]:
        for escaping in _escapings_in(text):
            decoded = escaping.decode(text)
            if decoded == text:
                continue
            hits = list(self._escapable.find(decoded))
            hits += self._escaped(decoded, layers - 1) if layers > 1 else ()
            if not hits:
                continue
            offsets = Offsets(escaping, text)
            for hit in hits:
                start, end = offsets.raw(hit.start), offsets.raw(hit.end)
                if text[start:end] != decoded[hit.start : hit.end]:
                    yield Hit(start, end, hit.value, (*hit.spelling, escaping))


def _escapings_in(text: str) -> list[Escaping]:
    marks = {PERCENT: "%", FORM: "+", JSON: "\\", MARKUP: "&"}
    return [escaping for escaping, mark in marks.items() if mark in text]


def spelling_in(text: str, value: str, spelling: Spelling) -> str:
    """Return the value as `text` escapes it, since services do that in several ways."""
    usual = spell(value, spelling)
    if usual in text or needs_no_escape(value):
        return usual
    hits = (hit for hit in Finder(value).find(text) if hit.spelling[:1] == spelling[:1])
    return next((text[hit.start : hit.end] for hit in hits), usual)
