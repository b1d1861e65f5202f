"""Find a rule's fields in JSON without parsing it, where an earlier answer had the same layout.

A *layout* is all of a JSON text but its strings and numbers: the keys, brackets and blanks. The
answers of one route mostly share one, so a selector's place among their values is worked out once.
"""

import re
from functools import lru_cache
from itertools import accumulate
from typing import NamedTuple

from harness.formats import selector
from harness.formats.field import Field, Kind, Path
from harness.formats.message import Part
from harness.formats.selector import Wild

_LONGEST, _REMEMBERED = 8192, 4096  # characters of a text; and layouts
_STRING = r'"(?:[^"\\\0-\x1f]++|\\["\\/bfnrt]|\\u[0-9a-fA-F]{4})*+"'
_NUMBER = r"-?(?:0|[1-9]\d*+)(?:\.\d++)?(?:[eE][-+]?\d++)?"
# It splits a text into pieces of its layout and the values between them, by turns.
_PIECES = re.compile(rf'((?:[^"\d-]++|{_STRING}[ \t\r\n]*+:)*+)({_STRING}|{_NUMBER}|\Z)', re.ASCII)


class _Split(NamedTuple):
    layout: tuple[str, ...]
    ends: list[int]  # of each piece and each value, by turns


Places = list[tuple[int, Field, Path]]  # the number of a value, and its field in the first answer
_known: dict[tuple[str, tuple[str, ...]], Places | None] = {}


@lru_cache(maxsize=4)  # each rule asks about the same two texts
def _split(text: str) -> _Split | None:
    pieces = [piece for pair in _PIECES.findall(text) for piece in pair]
    ends = list(accumulate(map(len, pieces)))
    return _Split(tuple(pieces[::2]), ends) if ends[-1] == len(text) else None


def _places(path: str, part: Part, split: _Split) -> Places | None:
    """Return None unless the layout alone decides what the selector finds."""
    terms, root = selector.parse(path), part.root
    is_plain = all(isinstance(term, str | int) or term is Wild.EACH for term in terms)
    if not (root.traits.is_json and is_plain):
        return None
    above = (x for n in range(len(terms)) for x in selector.select(root, selector.show(terms[:n])))
    found = selector.select(root, path)
    if not all(x.is_container for x in above) or any(x.is_container or not x.alone for x in found):
        return None
    numbers = {end: at for at, end in enumerate(split.ends) if at % 2}
    ends = [field.end + (field.kind is Kind.STRING) for field in found]
    if any(field.kind not in (Kind.STRING, Kind.NUMBER) for field in found):
        return None
    return [(numbers[end], field, field.path) for end, field in zip(ends, found, strict=True)]


def _field(like: Field, text: str, split: _Split, at: int) -> Field | None:
    start, end, is_string = split.ends[at - 1], split.ends[at], like.kind is Kind.STRING
    if (text[start] == '"') != is_string:
        return None
    field = Field(
        like.kind, text, start + is_string, end - is_string, like.step, like.escaping, like.name
    )
    field.parent, field.format, field.depth = like.parent, like.format, like.depth
    return field


def paired(path: str, recorded: Part, live: Part) -> list[tuple[Field, Field, Path]] | None:
    """Return the fields that a selector names on both sides; None if they must be parsed.

    Their parents are those of the first answer with this layout, so only their names are of use.
    """
    if recorded.is_header or len(recorded.text) > _LONGEST or recorded.text[:1] not in ("{", "["):
        return None
    ours, theirs = _split(recorded.text), len(live.text) <= _LONGEST and _split(live.text)
    if not (ours and theirs and ours.layout == theirs.layout):
        return None
    if (key := (path, ours.layout)) not in _known:
        if len(_known) >= _REMEMBERED:
            _known.clear()
        _known[key] = _places(path, recorded, ours)
    if (places := _known[key]) is None:
        return None
    pairs = []
    for at, like, own in places:
        a, b = _field(like, recorded.text, ours, at), _field(like, live.text, theirs, at)
        if a is None or b is None:
            return None
        pairs.append((a, b, own))
    return pairs
