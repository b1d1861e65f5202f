"""Track when each step of a scenario happened, in the recording and in the replay."""

from bisect import bisect_left, bisect_right
from dataclasses import dataclass, field
from email.utils import parsedate_to_datetime
from functools import lru_cache

from harness.model.cassette import Exchange
from harness.model.http import SAFE_METHODS, header

_MANY = 4096  # steps
_SKEWED = 3.0  # seconds by which the oracle's Date must differ from our clock to count


@dataclass(frozen=True, slots=True)
class Interval:
    start: float
    end: float

    def meets(self, other: "Interval", slack: float = 0) -> bool:
        return self.start - slack <= other.end and other.start <= self.end + slack


@lru_cache(maxsize=64)
def _seconds(date: str) -> float | None:
    try:
        return parsedate_to_datetime(date).timestamp()
    except ValueError:
        return None


def recorded_times(exchange: Exchange) -> list[Interval]:
    """Return when an exchange happened by the recorder's clock; and the oracle's, if it differs."""
    found = [Interval(exchange.at, exchange.at + exchange.took)] if exchange.at else []
    date = _seconds(header(exchange.answer.headers, "date"))
    if date is not None and not (found and found[0].meets(Interval(date, date + 1), _SKEWED)):
        found.append(Interval(date - exchange.took, date + 1))
    return found


@dataclass
class _Steps:
    """Holds when each step began and ended, in the recording and in the replay."""

    starts: list[float] = field(default_factory=list)
    ends: list[float] = field(default_factory=list)
    live: list[Interval] = field(default_factory=list)

    def add(self, recorded: Interval, live: Interval) -> None:
        # Concurrent exchanges are recorded out of order, and the search needs one.
        self.starts.append(max([recorded.start, *self.starts[-1:]]))
        self.ends.append(max([recorded.end, *self.ends[-1:]]))
        self.live.append(live)

    def thin_out(self) -> None:
        """Join the older steps in pairs, once there are many."""
        old = len(self.live) // 4 * 2 if len(self.live) > _MANY else 0
        pairs = zip(self.live[:old:2], self.live[1:old:2], strict=True)
        self.live[:old] = [Interval(first.start, second.end) for first, second in pairs]
        self.starts[:old], self.ends[:old] = self.starts[:old:2], self.ends[1:old:2]

    def replayed(self, recorded: Interval, slack: float) -> Interval | None:
        if not (self.live and recorded.meets(Interval(self.starts[0], self.ends[-1]), slack)):
            return None
        first = bisect_left(self.ends, recorded.start - slack)
        last = bisect_right(self.starts, recorded.end + slack) - 1
        first, last = sorted((first, last))  # between two steps, these have passed each other
        return Interval(self.live[first].start, self.live[last].end)


class Timeline:
    """Maps recorded times to those of the replay, and keeps the times that answers have shown."""

    def __init__(self) -> None:
        self.by_clock = (_Steps(), _Steps())  # the recorder's, and the oracle's
        self.writes = _Steps()
        self.recorded: list[Interval] = []
        self.began = 0.0
        self.now = Interval(0, 0)
        self.shown: dict[tuple[str, float], set[float]] = {}  # by name and recorded time
        self.showing: list[tuple[tuple[str, float], float]] = []

    def step(self, exchange: Exchange, live: Interval) -> None:
        for key, seconds in self.showing:
            self.shown.setdefault(key, set()).add(seconds)
        self.showing, self.now, self.began = [], live, self.began or live.start
        self.recorded = recorded_times(exchange)
        if self.recorded:
            self.by_clock[0].add(self.recorded[0], live)
            self.by_clock[1].add(self.recorded[-1], live)
            if exchange.request.method not in SAFE_METHODS:
                self.writes.add(self.recorded[-1], live)

    def thin_out(self) -> None:
        """Bound the memory of an endless run. Older times are then predicted less exactly."""
        for steps in (*self.by_clock, self.writes):
            steps.thin_out()
        if len(self.shown) > _MANY:
            self.shown.clear()
