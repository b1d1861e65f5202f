"""Compare and classify raw text, whatever its format."""

from collections.abc import Sequence


def first_difference(a: str, b: str, start: int = 0) -> int | None:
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
    shortest = min(len(a), len(b))
    head = next((i for i in range(shortest) if a[i] != b[i]), shortest)
    return head, next((i for i in range(shortest - head) if a[~i] != b[~i]), shortest - head)


def is_reordered_list(a: str, b: str) -> bool:
    """Tell whether two comma-separated lists are the same but for the order of their items."""
    items = [sorted(item.strip() for item in text.split(",")) for text in (a, b)]
    return items[0] == items[1] and len(a) == len(b)
