"""Show two bodies side by side, with the differing bytes marked. It takes linear time."""

from difflib import SequenceMatcher

from harness.formats.plain import common_ends, first_difference
from harness.model.results import Piece, Window
from harness.model.visible import visible
from harness.report.line_diff import TOKEN

_WHOLE = 600  # bytes; difflib is quadratic, so longer bodies are shown as windows
_CONTEXT, _MARKED, _MOST = 60, 160, 4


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
    a, b = TOKEN.findall(oracle), TOKEN.findall(replica)
    # The shared start stays unmarked, so that the first mark is at the reported offset.
    lead = common_ends(a, b)[0]
    start, a, b = (visible("".join(a[:lead])), False), a[lead:], b[lead:]
    window = Window(offset=0, oracle=[start], replica=[start])
    for tag, a0, a1, b0, b1 in SequenceMatcher(None, a, b, autojunk=False).get_opcodes():
        marked = tag != "equal"
        window["oracle"].append((visible("".join(a[a0:a1]), exact=marked), marked))
        window["replica"].append((visible("".join(b[b0:b1]), exact=marked), marked))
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
    rows = []
    for row in range(start, min(start + 64, len(text)), 8):
        places = range(row, min(row + 8, len(text)))
        cells = ((f"{ord(text[at]):02x}", text[at] != other[at : at + 1]) for at in places)
        rows.append([(f"{row:08x}", False), *cells])
    return rows
