"""Decide in which order the replica gets the requests that many clients sent at once.

A request that began after another had ended may depend on it, and so comes after it. Writes go one
at a time, in the order in which the oracle finished them. A read goes at the moment when it began,
and together with the reads that it overlapped. Each waits a little first, for slower ones to
arrive.
"""

import heapq
import itertools

from harness.model.cassette import Exchange
from harness.model.http import SAFE_METHODS

_TOGETHER = 16  # reads


def is_read(exchange: Exchange) -> bool:
    return exchange.request.method in SAFE_METHODS


def end_of(exchange: Exchange) -> float:
    return exchange.at + exchange.took


def size_of(exchange: Exchange) -> int:
    return len(exchange.request.body) + len(exchange.answer.body)


class Schedule:
    def __init__(self, delay: float, *, one_at_a_time: bool) -> None:
        self._delay, self._together = delay, 1 if one_at_a_time else _TOGETHER
        self._heap: list[tuple[float, int, Exchange]] = []
        self._numbers = itertools.count()
        self._writes: dict[int, float] = {}  # when each that is waiting began
        self._unmirrored: set[int] = set()
        self.bytes = 0

    def __len__(self) -> int:
        return len(self._heap)

    def add(self, exchange: Exchange, *, mirrored: bool = True) -> None:
        number, moment = next(self._numbers), exchange.at if is_read(exchange) else end_of(exchange)
        heapq.heappush(self._heap, (moment, number, exchange))
        self.bytes += size_of(exchange)
        if not mirrored:
            self._unmirrored.add(number)
        elif not is_read(exchange):
            self._writes[number] = exchange.at

    def due(self, now: float) -> tuple[list[Exchange], bool]:
        """Return the exchanges that may be sent together now, and whether they are mirrored."""
        if not self._heap or self._heap[0][0] + self._delay > now:
            return [], True
        mirrored = self._heap[0][1] not in self._unmirrored
        group = [self._pop()]
        first_end = end_of(group[0])
        while is_read(group[0]) and self._heap and len(group) < self._together:
            following = self._heap[0][2]
            if not is_read(following) or following.at >= first_end:
                break
            group.append(self._pop())
            first_end = min(first_end, end_of(following))
        return group, mirrored

    def _pop(self) -> Exchange:
        _, number, exchange = heapq.heappop(self._heap)
        self._writes.pop(number, None)
        self._unmirrored.discard(number)
        self.bytes -= size_of(exchange)
        return exchange

    def has_write_during(self, read: Exchange) -> bool:
        """Tell whether this read may have seen a write that the replica has not yet got."""
        return any(start < end_of(read) for start in self._writes.values())
