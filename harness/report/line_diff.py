"""Diff two texts by line, with the changed characters marked and equal lines folded.

What would be invisible is drawn only inside a mark. Control characters are always drawn, since
they could act.
"""

import re
from difflib import SequenceMatcher

from harness.formats.plain import common_ends, first_difference
from harness.model.results import Piece, Row
from harness.model.visible import visible

SAME, GONE, NEW, FOLD = " ", "-", "+", "…"
_ALIGNED = 1500  # lines; difflib takes their square, so a longer stretch is compared line by line
_WIDTH, _MARGIN = 240, 60  # characters shown of a piece, and around a mark in a long line
_AGREEING = 8  # equal characters that end a change in a long line
_ALIKE = 0.35  # below this, two lines are not one changed line
_LINE = re.compile(r"[^\n]*\n|[^\n]+")
TOKEN = re.compile(r"[A-Za-z0-9]+|[\xc0-\xff][\x80-\xbf]{0,3}|.", re.DOTALL)
_Block = tuple[list[str], list[str]]  # lines of each side


def _plain(wire: str) -> str:
    cut = wire[:_WIDTH] if len(wire) > _WIDTH else wire.removesuffix("\n").removesuffix("\r")
    return visible(cut.replace("\t", "    ")) + "…" * (len(wire) > _WIDTH)


def _same(lines: list[str]) -> list[Row]:
    return [(SAME, [(_plain(line), False)]) for line in lines]


def _fold(text: str) -> Row:
    return FOLD, [(text, False)]


def _marked(wire: str) -> str:
    """Draw a changed piece with its blanks visible, except single ones between words."""
    shown = visible(wire[:_WIDTH], exact=True) + "…" * (len(wire) > _WIDTH)
    return re.sub("(?<=[^␣])␣(?=[^␣])", " ", shown)


def _changed(a: str, b: str) -> tuple[list[Piece], list[Piece]]:
    if max(len(a), len(b)) > _WIDTH:
        return _first_change(a, b)
    expected, actual = TOKEN.findall(a), TOKEN.findall(b)
    matcher = SequenceMatcher(None, expected, actual, autojunk=False)
    if matcher.ratio() < _ALIKE and a.strip() and b.strip() and min(len(expected), len(actual)) > 3:
        return [(_plain(a), False)], [(_plain(b), False)]
    old: list[Piece] = []
    new: list[Piece] = []
    for tag, a0, a1, b0, b1 in matcher.get_opcodes():
        for side, text in ((old, "".join(expected[a0:a1])), (new, "".join(actual[b0:b1]))):
            if text:
                side.append((_plain(text), False) if tag == "equal" else (_marked(text), True))
    return old, new


def _first_change(a: str, b: str) -> tuple[list[Piece], list[Piece]]:
    """Mark two long lines from where they part to where they next agree for a while."""
    head = first_difference(a, b) or 0
    tail = first_difference(a[head:][::-1], b[head:][::-1]) or 0
    ends = len(a) - tail, len(b) - tail
    expected, actual = a[head : ends[0]][:_WIDTH], b[head : ends[1]][:_WIDTH]
    near = SequenceMatcher(None, expected, actual, autojunk=False)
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


def _blocks(a: list[str], b: list[str]) -> list[_Block]:
    """Return stretches of lines that are equal, and that are not, by turns."""
    head, tail = common_ends(a, b)
    expected, actual = a[head : len(a) - tail], b[head : len(b) - tail]
    middle = [(expected, actual)]
    if max(len(expected), len(actual)) <= _ALIGNED:
        opcodes = SequenceMatcher(None, expected, actual).get_opcodes()
        middle = [(expected[a0:a1], actual[b0:b1]) for _, a0, a1, b0, b1 in opcodes]
    blocks = [(a[:head], b[:head]), *middle, (a[len(a) - tail :], b[len(b) - tail :])]
    return list(filter(any, blocks))


def _unequal(expected: list[str], actual: list[str], room: int) -> list[Row]:
    """Return rows for lines that differ. If they do not all fit, each side gets half the room."""
    each = max(room - min(len(expected), len(actual), room // 2), 1)
    pairs = [_changed(a, b) for a, b in zip(expected[:each], actual[:each], strict=False)]
    rows: list[Row] = []
    for side, (sign, lines) in enumerate(((GONE, expected), (NEW, actual))):
        rows += [(sign, pair[side]) for pair in pairs]
        rest = lines[len(pairs) : each]
        only_blanks = not "".join(rest).strip()
        rows += [(sign, [(_marked(x), True) if only_blanks else (_plain(x), False)]) for x in rest]
        rows += [_fold(f"{len(lines) - each:,} more lines")] * (len(lines) > each)
    return rows


def line_diff(oracle: str, replica: str, *, context: int, most: int) -> list[Row]:
    blocks = _blocks(_LINE.findall(oracle), _LINE.findall(replica))
    rows: list[Row] = []
    for index, (expected, actual) in enumerate(blocks):
        if expected != actual and len(rows) + 2 > most:
            while rows and rows[-1][0] in (SAME, FOLD):
                rows.pop()
            return [*rows, _fold("more differences")]
        if expected != actual:
            rows += _unequal(expected, actual, most - len(rows))
            continue
        before, after = context * (index > 0), context * (index < len(blocks) - 1)
        folded = len(expected) - before - after
        if folded > 1:
            first, last = expected[:before], expected[len(expected) - after :]
            rows += [*_same(first), _fold(f"{folded:,} equal lines"), *_same(last)]
        else:
            rows += _same(expected)
    return rows


def diff_around(
    oracle: str, replica: str, places: tuple[int, int], *, context: int, most: int
) -> list[Row]:
    """Return the lines that differ at a place of each text, with no other differences."""
    expected, actual = _LINE.findall(oracle), _LINE.findall(replica)
    if max(len(expected), len(actual)) <= 1:
        return _line_from(oracle, replica, places)
    line, other_line = oracle.count("\n", 0, places[0]), replica.count("\n", 0, places[1])
    blocks = _blocks(expected, actual)
    starts = [(0, 0)]
    for old, new in blocks:
        starts.append((starts[-1][0] + len(old), starts[-1][1] + len(new)))

    def distance(index: int) -> int:
        return max(starts[index][0] - line, line - starts[index + 1][0] + bool(blocks[index][0]), 0)

    unequal = [index for index, (old, new) in enumerate(blocks) if old != new]
    if not unequal:
        return []
    index = min(unequal, key=distance)
    old, new = blocks[index]
    room = most - 2 * context
    if len(old) == len(new) == 1 and max(len(old[0]), len(new[0])) > _WIDTH:
        column = places[0] - len("".join(expected[: starts[index][0]]))
        other_column = places[1] - len("".join(actual[: starts[index][1]]))
        own = _line_from(old[0], new[0], (column, other_column))
    elif len(old) + len(new) > room:
        # Of a long stretch, begin each side at the place itself.
        skips = max(line - starts[index][0], 0), max(other_line - starts[index][1], 0)
        own = [_fold("more differences")] * any(skips)
        own += _unequal(old[skips[0] :], new[skips[1] :], room)
    else:
        own = _unequal(old, new, room)
    before = _context(blocks[:index], context, is_before=True)
    return [*before, *own, *_context(blocks[index + 1 :], context, is_before=False)]


def _context(blocks: list[_Block], lines: int, *, is_before: bool) -> list[Row]:
    """Return the equal lines next to a difference, and a fold for what lies beyond them."""
    if not blocks:
        return []
    expected, actual = blocks[-1 if is_before else 0]
    equal = expected if expected == actual else []
    shown = len(equal) if len(equal) <= lines + 1 else lines
    rows = _same(equal[len(equal) - shown :] if is_before else equal[:shown])
    is_last = len(blocks) == 1 and bool(equal)
    rest = f"{len(equal) - shown:,} equal lines" if is_last else "other differences"
    fold = [] if is_last and shown == len(equal) else [_fold(rest)]
    return [*fold, *rows] if is_before else [*rows, *fold]


def _line_from(oracle: str, replica: str, places: tuple[int, int]) -> list[Row]:
    """Return one line of each side; of long lines, from just before these places."""
    starts = [0, 0]
    if max(len(oracle), len(replica)) > _WIDTH and min(places) > 0:
        sides = zip((oracle, replica), places, strict=True)
        leads = [text[max(at - _MARGIN, 0) : at][::-1] for text, at in sides]
        shared = first_difference(leads[0], leads[1])
        starts = [at - (len(leads[0]) if shared is None else shared) for at in places]
    rows = line_diff(oracle[starts[0] :], replica[starts[1] :], context=0, most=2)
    return [(sign, [("…", False)] * any(starts) + pieces) for sign, pieces in rows]
