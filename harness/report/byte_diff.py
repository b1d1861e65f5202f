"""Show two bodies side by side, with the differing bytes marked. It takes linear time."""

import re
from difflib import SequenceMatcher

from harness.formats.plain import first_difference
from harness.model.results import Piece, Window
from harness.model.visible import visible

_WHOLE = 600  # bytes; difflib is quadratic, so longer bodies are shown as windows
_CONTEXT, _MARKED, _MOST = 60, 160, 4
_TOKEN = re.compile(r"[A-Za-z0-9]+|[\xc0-\xff][\x80-\xbf]{0,3}|.", re.DOTALL)


def windows(oracle: str, replica: str) -> list[Window]:
    if oracle.endswith("\n") and replica.endswith("\n"):
        oracle, replica = oracle[:-1], replica[:-1]  # it is no part of the difference
    if max(len(oracle), len(replica)) <= _WHOLE:
        return [_whole(oracle, replica)]
    at = first_difference(oracle, replica)
    if at is None:
        same = [(visible(oracle[:_MARKED]) + "…", False)]
        return [Window(offset=0, oracle=same, replica=same)]
    shared = first_difference(oracle[at:][::-1], replica[at:][::-1]) or 0
    if len(oracle) != len(replica):
        return [_window(oracle, replica, at, len(oracle) - shared, len(replica) - shared)]
    found: list[Window] = []
    while at is not None and len(found) < _MOST:
        stop = min(at + _MARKED, len(oracle))
        end = max(index for index in range(at, stop) if oracle[index] != replica[index]) + 1
        found.append(_window(oracle, replica, at, end, end))
        at = first_difference(oracle, replica, min(stop + _CONTEXT, len(oracle)))
    return found


def _whole(oracle: str, replica: str) -> Window:
    a, b = _TOKEN.findall(oracle), _TOKEN.findall(replica)
    window = Window(offset=0, oracle=[], replica=[])
    at = first_difference(oracle, replica)
    # The shared start stays unmarked, so that the first mark is at the reported offset.
    lead = next(
        (i for i, (x, y) in enumerate(zip(a, b, strict=False)) if x != y), min(len(a), len(b))
    )
    opcodes = [("equal", -lead, 0, -lead, 0)]
    if at is not None:
        opcodes += SequenceMatcher(None, a[lead:], b[lead:], autojunk=False).get_opcodes()
    for tag, a0, a1, b0, b1 in opcodes:
        marked = tag != "equal"
        for side, tokens in (
            (window["oracle"], a[lead + a0 : lead + a1]),
            (window["replica"], b[lead + b0 : lead + b1]),
        ):
            side.append((visible("".join(tokens), exact=marked), marked))
    return window


def _window(oracle: str, replica: str, at: int, oracle_end: int, replica_end: int) -> Window:
    at = _character_start(oracle, at)
    start = _character_start(oracle, max(at - _CONTEXT, 0))

    def cut(text: str, end: int) -> list[Piece]:
        stop = _character_end(text, min(end, at + _MARKED))
        tail = stop if stop < end else _character_end(text, stop + _CONTEXT)
        return [
            (("…" if start else "") + visible(text[start:at]), False),
            (visible(text[at:stop], exact=True), True),
            (visible(text[stop:tail]) + ("…" if tail < len(text) else ""), False),
        ]

    return Window(offset=start, oracle=cut(oracle, oracle_end), replica=cut(replica, replica_end))


def _continues(text: str, at: int) -> bool:
    return "\x80" <= text[at : at + 1] <= "\xbf"


def _character_start(text: str, at: int) -> int:
    return next((at - n for n in range(min(at, 3) + 1) if not _continues(text, at - n)), at)


def _character_end(text: str, at: int) -> int:
    return next((at + n for n in range(4) if not _continues(text, at + n)), at)


def hex_rows(text: str, other: str, around: int) -> list[list[Piece]]:
    start = max(around // 8 - 2, 0) * 8
    return [
        [(f"{row:08x}", False)]
        + [
            (f"{ord(text[i]):02x}", text[i] != other[i : i + 1])
            for i in range(row, min(row + 8, len(text)))
        ]
        for row in range(start, min(start + 64, len(text)), 8)
    ]
