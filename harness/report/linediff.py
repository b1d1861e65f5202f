"""Two texts as the lines that differ, with the changed characters marked and the rest folded.

What would be invisible is drawn only inside a mark. Control characters are always drawn, since
they could act.
"""

import re
from collections.abc import Iterator
from difflib import SequenceMatcher

from harness.formats.plain import first_difference
from harness.model.results import Piece, Row
from harness.model.visible import visible

SAME, GONE, NEW, FOLD = " ", "-", "+", "…"
_ALIGNED = 1500  # lines; difflib takes their square, so a longer stretch is compared line by line
_WIDTH, _MARGIN = 240, 60  # characters shown of a piece, and around a mark in a long line
_AGREEING = 8  # equal characters that end a change in a long line
_ALIKE = 0.35  # below this, two lines are not one changed line
_LINE = re.compile(r"[^\n]*\n|[^\n]+")
_TOKEN = re.compile(r"[A-Za-z0-9]+|[\xc0-\xff][\x80-\xbf]{0,3}|.", re.DOTALL)


def _plain(wire: str) -> str:
    cut = wire[:_WIDTH] if len(wire) > _WIDTH else wire.removesuffix("\n").removesuffix("\r")
    return visible(cut.replace("\t", "    ")) + "…" * (len(wire) > _WIDTH)


def _marked(wire: str) -> str:
    """A blank between two changed words is no news."""
    shown = visible(wire[:_WIDTH], exact=True) + "…" * (len(wire) > _WIDTH)
    return re.sub("(?<=[^␣])␣(?=[^␣])", " ", shown)


def _changed(a: str, b: str) -> tuple[list[Piece], list[Piece]]:
    if max(len(a), len(b)) > _WIDTH:
        return _first_change(a, b)
    ours, theirs = _TOKEN.findall(a), _TOKEN.findall(b)
    matcher = SequenceMatcher(None, ours, theirs, autojunk=False)
    if matcher.ratio() < _ALIKE and a.strip() and b.strip() and min(len(ours), len(theirs)) > 3:
        return [(_plain(a), False)], [(_plain(b), False)]
    old: list[Piece] = []
    new: list[Piece] = []
    for tag, a0, a1, b0, b1 in matcher.get_opcodes():
        for side, text in ((old, "".join(ours[a0:a1])), (new, "".join(theirs[b0:b1]))):
            side += (
                [(_plain(text), False) if tag == "equal" else (_marked(text), True)] if text else []
            )
    return old, new


def _first_change(a: str, b: str) -> tuple[list[Piece], list[Piece]]:
    """Of two long lines: from where they part to where they next agree for a while."""
    head = first_difference(a, b) or 0
    tail = first_difference(a[head:][::-1], b[head:][::-1]) or 0
    ends = len(a) - tail, len(b) - tail
    ours, theirs = a[head : ends[0]][:_WIDTH], b[head : ends[1]][:_WIDTH]
    near = SequenceMatcher(None, ours, theirs, autojunk=False)
    if again := next((m for m in near.get_matching_blocks() if m.size >= _AGREEING), None):
        ends = head + again.a, head + again.b
    lead = "…" * (head > _MARGIN) + _plain(a[max(head - _MARGIN, 0) : head])
    old, new = (
        [
            (lead, False),
            (_marked(text[head:end]), True),
            (_plain(text[end : end + _MARGIN]) + "…" * (len(text) > end + _MARGIN), False),
        ]
        for text, end in zip((a, b), ends, strict=True)
    )
    return old, new


def _blocks(a: list[str], b: list[str]) -> Iterator[tuple[list[str], list[str]]]:
    """Stretches of lines that are equal, and that are not, by turns."""
    shortest = min(len(a), len(b))
    head = next((i for i in range(shortest) if a[i] != b[i]), shortest)
    tail = next((i for i in range(shortest - head) if a[~i] != b[~i]), shortest - head)
    yield a[:head], b[:head]
    ours, theirs = a[head : len(a) - tail], b[head : len(b) - tail]
    if max(len(ours), len(theirs)) > _ALIGNED:
        yield ours, theirs
    else:
        for _, a0, a1, b0, b1 in SequenceMatcher(None, ours, theirs).get_opcodes():
            yield ours[a0:a1], theirs[b0:b1]
    yield a[len(a) - tail :], b[len(b) - tail :]


def _unequal(ours: list[str], theirs: list[str], room: int) -> list[Row]:
    """Where there are more than fit, each side gets half of the room."""
    each = max(room - min(len(ours), len(theirs), room // 2), 1)
    pairs = [_changed(a, b) for a, b in zip(ours[:each], theirs[:each], strict=False)]
    rows: list[Row] = []
    for side, (sign, lines) in enumerate(((GONE, ours), (NEW, theirs))):
        rows += [(sign, pair[side]) for pair in pairs]
        rest = lines[len(pairs) : each]
        only_blanks = not "".join(rest).strip()
        rows += [(sign, [(_marked(x), True) if only_blanks else (_plain(x), False)]) for x in rest]
        rows += [(FOLD, [(f"{len(lines) - each:,} more lines", False)])] * (len(lines) > each)
    return rows


def line_diff(oracle: str, replica: str, *, context: int, most: int) -> list[Row]:
    blocks = [pair for pair in _blocks(_LINE.findall(oracle), _LINE.findall(replica)) if any(pair)]
    rows: list[Row] = []
    for index, (ours, theirs) in enumerate(blocks):
        if ours != theirs and len(rows) + 2 > most:
            while rows and rows[-1][0] in (SAME, FOLD):
                rows.pop()
            return [*rows, (FOLD, [("more differences", False)])]
        if ours != theirs:
            rows += _unequal(ours, theirs, most - len(rows))
            continue
        before, after = context * (index > 0), context * (index < len(blocks) - 1)
        folded = len(ours) - before - after
        shown: list[Row] = [(SAME, [(_plain(line), False)]) for line in ours[: before + 1 + after]]
        if folded > 1:
            last: list[Row] = [(SAME, [(_plain(x), False)]) for x in ours[len(ours) - after :]]
            shown = [*shown[:before], (FOLD, [(f"{folded:,} equal lines", False)]), *last]
        rows += shown
    return rows
