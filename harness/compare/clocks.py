"""A time that follows the clock: where the recording has it, and so where the replica's must be.

Take the rule's offset off a recorded time, and it falls on some steps of the recording, or between
two. The replica's must fall on the same steps of the replay. So a time that an earlier step
stored is predicted as well as one that is made now, however long the client paused, and however old
the cassette is. A recorded time that falls on no step is no clock, and stays compared.
"""

import contextlib
from bisect import bisect_left, bisect_right
from dataclasses import dataclass, field
from email.utils import parsedate_to_datetime

from harness.formats import times
from harness.formats.times import MINUTE, Moment
from harness.model.cassette import Exchange
from harness.model.http import SAFE_METHODS, header
from harness.model.rules import Rule

WITHIN = 2.0  # seconds, unless a rule says otherwise
EARLIEST = 50 * MINUTE  # before the scenario, for `early`; an hour's error must still show
NO_CLOCK = 0.0
_MANY = 4096  # steps
_RECORDED_SLACK = 1.0
_SKEWED = 3.0  # seconds by which the oracle's Date must differ from our clock to count


@dataclass(frozen=True, slots=True)
class Interval:
    start: float
    end: float

    def meets(self, other: "Interval", slack: float = 0) -> bool:
        return self.start - slack <= other.end and other.start <= self.end + slack


def _covered(moment: Moment, offset: float) -> Interval:
    """A written time stands for all that its precision cuts off."""
    return Interval(moment.seconds - offset, moment.seconds + moment.precision - offset)


def recorded_times(exchange: Exchange) -> list[Interval]:
    """When it happened by the recorder's clock; and by the oracle's, if that is another."""
    found = [Interval(exchange.at, exchange.at + exchange.took)] if exchange.at else []
    with contextlib.suppress(ValueError):
        date = parsedate_to_datetime(header(exchange.answer.headers, "date")).timestamp()
        if not (found and found[0].meets(Interval(date, date + 1), _SKEWED)):
            found.append(Interval(date - exchange.took, date + 1))
    return found


@dataclass
class _Steps:
    """When each step began and ended, in the recording and in the replay."""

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


class Clocks:
    """Follows one scenario."""

    def __init__(self) -> None:
        self._by_clock = (_Steps(), _Steps())  # the recorder's, and the oracle's
        self._writes = _Steps()
        self._recorded: list[Interval] = []
        self._began = 0.0
        self.now = Interval(0, 0)
        self._shown: dict[tuple[str, float], set[float]] = {}  # by name and recorded time
        self._showing: list[tuple[tuple[str, float], float]] = []

    def step(self, exchange: Exchange, live: Interval) -> None:
        for key, seconds in self._showing:
            self._shown.setdefault(key, set()).add(seconds)
        self._showing, self.now, self._began = [], live, self._began or live.start
        self._recorded = recorded_times(exchange)
        if self._recorded:
            self._by_clock[0].add(self._recorded[0], live)
            self._by_clock[1].add(self._recorded[-1], live)
            if exchange.request.method not in SAFE_METHODS:
                self._writes.add(self._recorded[-1], live)

    def thin_out(self) -> None:
        """For a run with no end. The older a time is, the less exactly it is then predicted."""
        for steps in (*self._by_clock, self._writes):
            steps.thin_out()
        if len(self._shown) > _MANY:
            self._shown.clear()

    def due(self, rule: Rule, recorded: Moment) -> Interval | None:
        """Where the replica's time must be, with its offset; None if this one is no clock."""
        if rule.offset is None:
            if not self._recorded:
                return None
            then = self._recorded[-1]
            return Interval(
                self.now.start + recorded.seconds - then.end,
                self.now.end + recorded.seconds + recorded.precision - then.start,
            )
        covered, steps = _covered(recorded, rule.offset), self._by_clock[1]
        found = next(
            filter(None, (s.replayed(covered, _RECORDED_SLACK) for s in self._by_clock)), None
        )
        if not steps.live:  # a cassette that knows no times
            found = Interval(self._began, self.now.end)
        elif found is None and rule.early and covered.end < steps.starts[0]:
            found = Interval(self._began - EARLIEST, self._began)
        return found and Interval(found.start + rule.offset, found.end + rule.offset)

    def dated(self, rule: Rule, recorded: Moment, live: Moment) -> tuple[Moment, Moment]:
        offset, then = rule.offset or 0, self._recorded[-1] if self._recorded else self.now
        return recorded.near(then.start + offset), live.near(self.now.start + offset)

    def was_shown(self, name: str, recorded: Moment) -> bool:
        return (name, recorded.seconds) in self._shown

    def miss(self, rule: Rule, name: str, recorded: Moment, live: Moment) -> float | None:
        """None if the live time is as predicted; else the time that it should have been, which is
        NO_CLOCK for one that stays as recorded.
        """
        recorded, live = self.dated(rule, recorded, live)
        key, due = (name, recorded.seconds), self.due(rule, recorded)
        earlier = self._shown.get(key) if rule.stored else None
        if earlier:
            right = live.seconds in earlier or self._another_write(rule, recorded, live)
            instead = max(earlier)
        elif due:
            right = due.meets(_covered(live, 0), WITHIN if rule.within is None else rule.within)
            instead = due.end
        else:
            return NO_CLOCK
        if right:
            self._showing.append((key, live.seconds))
        return None if right else instead

    def _another_write(self, rule: Rule, recorded: Moment, live: Moment) -> bool:
        """Two things that were made in one second of the recording may be a second apart now."""
        offset = rule.offset or 0
        written = self._writes.replayed(_covered(recorded, offset), 0)
        return recorded.precision >= 1 and bool(written and written.meets(_covered(live, offset)))


def alike(recorded: str, live: str) -> list[tuple[Moment, Moment]]:
    """The readings in which both have the same format, zone and precision."""
    actual = {moment.layout: moment for moment in times.readings(live)}
    return [
        (expected, actual[expected.layout])
        for expected in times.readings(recorded)
        if expected.layout in actual
    ]
