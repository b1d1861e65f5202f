"""Compare and classify raw text, whatever its format."""

from collections.abc import Sequence


def first_difference(a: Sequence[object], b: Sequence[object], start: int = 0) -> int | None:
    """Return the first offset from `start` on where the two differ."""
    at, end, stride = start, min(len(a), len(b)), 65536
    while stride:
        while at + stride <= end and a[at : at + stride] == b[at : at + stride]:
            at += stride
        stride //= 16
    return None if at >= len(a) == len(b) else at


def is_text(wire: str) -> bool:
    try:
        wire.encode("latin-1").decode()
    except UnicodeDecodeError:
        return False
    return "\0" not in wire


def common_ends(a: Sequence[object], b: Sequence[object]) -> tuple[int, int]:
    """Count the items that two sequences share at their start, and then at their end."""
    if (head := first_difference(a, b)) is None:
        return len(a), 0
    return head, first_difference(a[head:][::-1], b[head:][::-1]) or 0


def is_reordered_list(a: str, b: str) -> bool:
    """Tell whether two comma-separated lists are the same but for the order of their items."""
    items = [sorted(item.strip() for item in text.split(",")) for text in (a, b)]
    return items[0] == items[1] and len(a) == len(b)
