"""Work that can be done a slice at a time: a generator that yields between slices."""

from collections.abc import Generator
from typing import TypeVar

Value = TypeVar("Value")
Stepwise = Generator[None, None, Value]


def finish(work: Stepwise[Value]) -> Value:
    try:
        while True:
            next(work)
    except StopIteration as end:
        value: Value = end.value
        return value
