"""Make a scenario smaller while a test of the caller's still holds."""

from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from typing import Any, TypeVar

from harness.search import values
from harness.search.fields import Length

Item = TypeVar("Item")


def drop_steps(
    steps: Sequence[Item], holds: Callable[[list[Item]], bool], *, singly: bool = False
) -> list[Item]:
    """Drop steps by delta debugging, until none but the last can be dropped.

    `singly` is for a scenario that is likely to be as short as it gets.
    """
    kept = list(steps)
    size = 1 if singly else max((len(kept) - 1) // 2, 1)
    while True:
        end, dropped = len(kept) - 1, False
        while end > 0:
            start = max(end - size, 0)
            if holds(fewer := kept[:start] + kept[end:]):
                kept, dropped = fewer, True
            end = start
        if size == 1 and not dropped:
            return kept
        size = max(size // 2, 1)


def simplify(value: Any, usual: Any, holds: Callable[[Any], bool]) -> Any:
    """Return the usual value if that will do, else the least round number or length that does."""
    if usual is not None and (repr(value) == repr(usual) or holds(usual)):
        return usual
    steps = list(_smaller(value, usual))
    least = bisect_left(steps, True, key=holds)
    return steps[least] if least < len(steps) else value


def _smaller(value: Any, usual: Any) -> Iterator[Any]:
    if (number := values.number_in(value)) is not None:
        floor = values.number_in(usual) or 0
        yield from (values.like(value, bound) for bound in values.LADDER if floor < bound < number)
    elif isinstance(value, str) and len(value) > values.LENGTHS[4]:
        floor = len(usual) if isinstance(usual, str) else 0
        yield from (value[:length] for length in values.LENGTHS if floor < length < len(value))
    elif isinstance(value, Length):
        yield from map(Length, range(1, value.items))
