"""`[clock]`: a time follows the service's clock, so the replica's can be predicted.

Take the rule's offset off a recorded time, and it falls on some steps of the recording, or between
two. The replica's must fall on the same steps of the replay. So a time that an earlier step
stored is predicted as well as one that is made now, however long the client paused, and however old
the cassette is. A recorded time that falls on no step is no clock, and stays compared.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from harness.compare.clocks import Interval, Timeline, recorded_times
from harness.compare.fractions import restored
from harness.compare.links import Link
from harness.compare.masking import RuleMatch
from harness.compare.rule_kind import StagedKind, with_options
from harness.formats import times
from harness.formats.times import DAY, HOUR, MINUTE, Moment
from harness.model.cassette import Exchange
from harness.model.http import SAFE_METHODS, shown_route
from harness.model.options import SECONDS, Check, is_number, option
from harness.model.rules import Rule
from harness.rules import countdown, value_shapes
from harness.rules.samples import Sample, by_pass, was_sent
from harness.secrets.names import snake

_WITHIN = 2.0  # seconds, unless a rule says otherwise
_EARLIEST = 50 * MINUTE  # before the scenario, for `early`; an hour's error must still show
_NO_CLOCK = 0.0
_RECORDED_SLACK = 1.0
_ROUND = (DAY, HOUR, 15 * MINUTE, MINUTE, 10, 1)
# A date that did not tick is taken for a clock only if it lies this many days from today.
_USUAL_DAYS = (0, 1, 7, 14, 30, 60, 90, 365, -1, -7, -30)
_ZONES = range(-12, 15)
_BACKDATED = ("nbf", "iat", "not_before", "valid_from")  # on purpose, for clocks that disagree
_UNITS = {"day": DAY, "hour": HOUR, "minute": MINUTE, "second": 1}
_OFFSET: Check = (lambda v: type(v) in (int, float) and is_number(abs(v)), "a number of seconds")


@dataclass(frozen=True)
class ClockOptions:
    offset: float | None = option(None, _OFFSET)  # seconds from the request to the time
    within: float | None = option(None, SECONDS)
    stored: bool = False
    early: bool = False
    countdown: bool = False  # the value is the seconds that are left


class Clock(StagedKind):
    name, Options, affects_requests, reads_clock = "clock", ClockOptions, True, True
    reads_one_value = True

    def predict(self, match: RuleMatch) -> str | None:
        name, a, b = match.pair.recorded.name, match.expected, match.actual
        if match.options.countdown:
            within = _WITHIN if match.options.within is None else match.options.within
            return b if countdown.fits(match.scenario.timeline, a, b, within) else None
        scenario, request = match.scenario, match.request
        place = match.rule.label, shown_route(request.method, request.path)
        readings = _alike(*scenario.fractions.padded(place, a, b))
        misses = [_miss(scenario.timeline, match.options, name, *each) for each in readings]
        if scenario.in_accepted and misses[:1] == [_NO_CLOCK] and a != b:
            # Its distance from the request is what was accepted.
            anchorless = replace(match.options, offset=None)
            misses = [_miss(scenario.timeline, anchorless, name, *each) for each in readings]
        if None in misses:
            if readings[0][0].is_instant:  # as in If-Modified-Since, or a signed address
                scenario.links.add(Link(a, b, snake(name), "", anywhere=True, for_requests=True))
            return b
        # A time that the client gave is only echoed, however near the present it was.
        if not misses or misses[0] == _NO_CLOCK or (a == b and scenario.was_sent(a)):
            return None
        due = times.rewritten(a, readings[0][0], misses[0] or 0)
        return due if due != b else "(another time)"

    def describe(self, options: ClockOptions) -> str:
        return "may be any time shortly before the scenario" if options.early else ""

    def explain(self, options: ClockOptions) -> str:
        if options.countdown:
            return "seconds that count down with the clock"
        if (offset := options.offset) is None:
            return "as far from the time of the request as it was when recorded"
        unit = next((unit for unit, size in _UNITS.items() if offset % size == 0), "second")
        number = int(abs(offset) // _UNITS[unit])
        shift = f" {'plus' if offset > 0 else 'less'} {number:,} {unit}{'s' * (number != 1)}"
        again = ", and the same when read again" if options.stored else ""
        return f"the time of a request{shift if offset else ''}{again}"

    def could_free(self, options: ClockOptions, value: str, exchange: Exchange) -> bool:
        if options.countdown:
            return False  # one that stood still has merely not ticked
        # With an offset, it leaves alone a time that follows no clock.
        is_anchored = options.offset is not None and not options.early and recorded_times(exchange)
        return not is_anchored and value_shapes.is_time(value)


CLOCK = Clock()


def _covered(moment: Moment, offset: float) -> Interval:
    """Return the interval that a written time stands for, given its precision."""
    return Interval(moment.seconds - offset, moment.seconds + moment.precision - offset)


def _due(timeline: Timeline, options: ClockOptions, recorded: Moment) -> Interval | None:
    """Return where the replica's time must be, or None if the recorded one follows no clock."""
    if options.offset is None:
        if not timeline.recorded:
            return None
        then = timeline.recorded[-1]
        return Interval(
            timeline.now.start + recorded.seconds - then.end,
            timeline.now.end + recorded.seconds + recorded.precision - then.start,
        )
    covered, steps = _covered(recorded, options.offset), timeline.by_clock[1]
    by_each_clock = (each.replayed(covered, _RECORDED_SLACK) for each in timeline.by_clock)
    found = next(filter(None, by_each_clock), None)
    if not steps.live:  # a cassette that knows no times
        found = Interval(timeline.began, timeline.now.end)
    elif found is None and options.early and covered.end < steps.starts[0]:
        found = Interval(timeline.began - _EARLIEST, timeline.began)
    return found and Interval(found.start + options.offset, found.end + options.offset)


def _dated(
    timeline: Timeline, options: ClockOptions, recorded: Moment, live: Moment
) -> tuple[Moment, Moment]:
    offset, then = options.offset or 0, timeline.recorded[-1] if timeline.recorded else timeline.now
    return recorded.near(then.start + offset), live.near(timeline.now.start + offset)


def _miss(
    timeline: Timeline, options: ClockOptions, name: str, recorded: Moment, live: Moment
) -> float | None:
    """Return None if the live time is right; else the right one, or _NO_CLOCK for the recorded."""
    recorded, live = _dated(timeline, options, recorded, live)
    key, due = (name, recorded.seconds), _due(timeline, options, recorded)
    earlier = timeline.shown.get(key) if options.stored else None
    if earlier:
        right = live.seconds in earlier or _another_write(timeline, options, recorded, live)
        instead = max(earlier)
    elif due:
        right = due.meets(_covered(live, 0), _WITHIN if options.within is None else options.within)
        instead = due.end
    else:
        return _NO_CLOCK
    if right:
        timeline.showing.append((key, live.seconds))
    return None if right else instead


def _another_write(
    timeline: Timeline, options: ClockOptions, recorded: Moment, live: Moment
) -> bool:
    """Tell whether the time fits another write of the same recorded second."""
    offset = options.offset or 0
    written = timeline.writes.replayed(_covered(recorded, offset), 0)
    return recorded.precision >= 1 and bool(written and written.meets(_covered(live, offset)))


def _alike(recorded: str, live: str) -> list[tuple[Moment, Moment]]:
    """Return the readings in which both have the same format, zone and precision."""
    actual = {moment.layout: moment for moment in times.readings(live)}
    return [(m, actual[m.layout]) for m in times.readings(recorded) if m.layout in actual]


def _sampled(sample: Sample) -> list[tuple[Moment, Moment]]:
    return _alike(sample.recorded, restored(sample.recorded, sample.live))


def _timed(samples: Iterable[Sample]) -> Iterator[tuple[Timeline, Sample]]:
    """Yield each sample, with the timeline as the gate would have it at its step."""
    for run, each in by_pass(samples).items():
        timeline, done = Timeline(), 0
        for sample in each:
            for exchange, when in run.steps[done : sample.turn + 1]:
                timeline.step(exchange, when)
            done = sample.turn + 1
            yield timeline, sample


def _predicts(rule: Rule, samples: Iterable[Sample]) -> bool:
    for timeline, sample in _timed(samples):
        name, readings = sample.field.name, _sampled(sample)
        if None not in [_miss(timeline, rule.options, name, *each) for each in readings]:
            return False
    return True


def _offsets(sample: Sample) -> Iterator[int]:
    """Yield candidate offsets, the roundest first: from this step, and then from any before it."""
    yield 0
    now = sample.run.steps[sample.turn][1]
    for moment in (each.near(now.start) for each in times.readings(sample.live)):
        for start in (now.start, sample.run.steps[0][1].start):
            low, high = moment.seconds - now.end - 1, moment.seconds + moment.precision - start + 1
            for unit in _ROUND:
                if (offset := round((low + high) / 2 / unit) * unit) and low <= offset <= high:
                    yield offset


def repeats_a_time(samples: Iterable[Sample], rule: Rule) -> Iterator[tuple[Sample, bool]]:
    """Yield the reads that show a time again, each with whether the clock had moved on by then."""
    for timeline, sample in _timed(samples):
        for reading in _sampled(sample)[:1]:
            expected, actual = _dated(timeline, rule.options, *reading)
            again = (sample.field.name, expected.seconds) in timeline.shown
            _miss(timeline, rule.options, sample.field.name, expected, actual)
            is_read = sample.site.exchange.request.method in SAFE_METHODS
            if again and is_read and expected.precision <= 1:
                over = actual.seconds + actual.precision - (rule.options.offset or 0)
                yield sample, expected.precision < 1 or timeline.now.start > over


def infer(samples: Sequence[Sample]) -> Rule | None:
    offsets = list(dict.fromkeys(_offsets(samples[0])))[: 1 + len(_ROUND)]
    # What was made some seconds before, as the service started, is older at the next replay.
    is_backdated = snake(samples[0].field.name) in _BACKDATED
    by_chance = [x for x in offsets if -_EARLIEST < x < 0 and x % MINUTE and not is_backdated]
    candidates = [CLOCK.rule(offset=offset) for offset in offsets if offset not in by_chance]
    candidates += [CLOCK.rule(offset=0, early=True), *(CLOCK.rule(offset=x) for x in by_chance)]
    candidates += [CLOCK.rule(), CLOCK.rule(stored=True)]
    rule = next((rule for rule in candidates if _predicts(rule, samples)), None)
    if rule and any(moved for _, moved in repeats_a_time(samples, rule)):
        stored = with_options(rule, stored=True)
        return stored if _predicts(stored, samples) else rule
    return rule


def infer_countdown(samples: Sequence[Sample]) -> Rule | None:
    """Return a rule for seconds that are left. Without such a name, they must have moved far."""
    fits = all(
        countdown.fits(timeline, s.recorded, s.live, _WITHIN) for timeline, s in _timed(samples)
    )
    if not fits:
        return None
    has_moved = any(abs(float(each.recorded) - float(each.live)) > 2 * _WITHIN for each in samples)
    is_named = countdown.is_named(samples[0].field.name)
    return CLOCK.rule(countdown=True) if is_named or has_moved else None


def infer_coarse(sample: Sample, zone: float) -> Rule | None:
    """Return a rule for a time too coarse to have ticked. `zone` is that of the other times."""
    is_date = times.readings(sample.recorded)[0].precision >= DAY
    dates, hours = [zone + days * DAY for days in _USUAL_DAYS], [0, *(n * HOUR for n in _ZONES)]
    rules = (CLOCK.rule(offset=offset) for offset in (dates if is_date else hours))
    rule = next((rule for rule in rules if _predicts(rule, [sample])), None)
    return rule if rule and not was_sent(sample, later=False) else None
