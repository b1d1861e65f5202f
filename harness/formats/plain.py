"""What can be said of wire text that is in no format."""


def first_difference(a: str, b: str, start: int = 0) -> int | None:
    """The first offset from `start` on where the two differ."""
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
