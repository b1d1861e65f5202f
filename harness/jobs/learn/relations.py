"""From the samples of one field to the strictest rule that explains them all.

Candidates come strictest first. Each is tried on the samples with the gate's own code.
"""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from harness.compare import clocks, numbers, resources
from harness.compare.links import is_distinctive
from harness.compare.shapes import keeps_shape
from harness.formats import times, tree
from harness.formats.field import Kind
from harness.formats.finder import Finder
from harness.formats.message import parts_of
from harness.formats.times import DAY, HOUR, MINUTE
from harness.jobs.learn import value_shapes
from harness.jobs.learn.sampling import Sample, SampleRun, is_named_id
from harness.model.http import SAFE_METHODS
from harness.model.rules import Rule
from harness.secrets.names import snake

_ROUND = (DAY, HOUR, 15 * MINUTE, MINUTE, 10, 1)
# A date that did not tick is taken for a clock only if it lies this many days from today.
_USUAL_DAYS = (0, 1, 7, 14, 30, 60, 90, 365, -1, -7, -30)
_ZONES = range(-12, 15)
_UNIQUE = 19  # bits; with fewer, two values are the same by chance too often
_SLOW_GROWTH = 1000  # a counter moves less than this between passes, or less than a hundredth
_JITTER = 10  # between the moves of a counter that was seen to move only a few times


def _rule(kind: str, **keys: object) -> Rule:
    return Rule(kind, "", **keys)  # type: ignore[arg-type]


def _by_pass(samples: Iterable[Sample]) -> dict[SampleRun, list[Sample]]:
    passes: dict[SampleRun, list[Sample]] = {}
    for sample in samples:
        passes.setdefault(sample.run, []).append(sample)
    for each in passes.values():
        each.sort(key=lambda sample: (sample.turn, sample.part, sample.field.start))
    return passes


def _lives(samples: Iterable[Sample]) -> list[list[str]]:
    """For each occurrence, the recorded value and then each pass's."""
    lives: dict[object, list[str]] = {}
    for sample in samples:
        lives.setdefault(sample.occurrence, [sample.recorded]).append(sample.live)
    return list(lives.values())


def _values(samples: Iterable[Sample]) -> list[str]:
    return sorted({value for sample in samples for value in (sample.recorded, sample.live)})


def has_changed(samples: Sequence[Sample], passes: int) -> bool:
    """The same new value in every pass is a change since the recording, and no noise."""
    return all(len(seen) > passes and len(set(seen[1:])) == 1 for seen in _lives(samples))


def was_sent(sample: Sample, *, later: bool) -> bool:
    exchanges, at = sample.site.cassette.exchanges, sample.site.index + 1
    finder = Finder(sample.recorded)
    return any(
        not part.text[hit.end : hit.end + 1].isalnum()
        for exchange in (exchanges[at:] if later else exchanges[:at])
        for part in parts_of(exchange.request)
        if part.name not in ("content-length", "host", "user-agent")
        for hit in finder.find(part.text)
    )


def _timed(samples: Iterable[Sample]) -> Iterator[tuple[clocks.Clocks, Sample]]:
    """Each sample, with the clocks as the gate would have them at its step."""
    for run, each in _by_pass(samples).items():
        state, done = clocks.Clocks(), 0
        for sample in each:
            for exchange, when in run.steps[done : sample.turn + 1]:
                state.step(exchange, when)
            done = sample.turn + 1
            yield state, sample


def _predicts(rule: Rule, samples: Iterable[Sample]) -> bool:
    return all(
        None in [state.miss(rule, s.field.name, *pair) for pair in clocks.alike(s.recorded, s.live)]
        for state, s in _timed(samples)
    )


def _offsets(sample: Sample) -> Iterator[int]:
    """The roundest first: from this step, and then from any before it."""
    yield 0
    now = sample.run.steps[sample.turn][1]
    for moment in (each.near(now.start) for each in times.readings(sample.live)):
        for start in (now.start, sample.run.steps[0][1].start):
            low, high = moment.seconds - now.end - 1, moment.seconds + moment.precision - start + 1
            for unit in _ROUND:
                if (offset := round((low + high) / 2 / unit) * unit) and low <= offset <= high:
                    yield offset


def repeats_a_time(samples: Iterable[Sample], rule: Rule) -> Iterator[tuple[Sample, bool]]:
    """The reads that show a time again, each with whether the clock had moved on by then."""
    for state, sample in _timed(samples):
        for reading in clocks.alike(sample.recorded, sample.live)[:1]:
            expected, actual = state.dated(rule, *reading)
            again = state.was_shown(sample.field.name, expected)
            state.miss(rule, sample.field.name, expected, actual)
            if (
                again
                and expected.precision <= 1
                and sample.site.exchange.request.method in SAFE_METHODS
            ):
                over = actual.seconds + actual.precision - (rule.offset or 0)
                yield sample, expected.precision < 1 or state.now.start > over


def clock(samples: Sequence[Sample]) -> Rule | None:
    offsets = list(dict.fromkeys(_offsets(samples[0])))
    candidates = [_rule("clock", offset=offset) for offset in offsets[: 1 + len(_ROUND)]]
    candidates += [
        _rule("clock", offset=0, early=True),
        _rule("clock"),
        _rule("clock", stored=True),
    ]
    rule = next((rule for rule in candidates if _predicts(rule, samples)), None)
    if rule and any(moved for _, moved in repeats_a_time(samples, rule)):
        stored = replace(rule, stored=True)
        return stored if _predicts(stored, samples) else rule
    return rule


def stopped_clock(sample: Sample, zone: float) -> Rule | None:
    """For a time that is too coarse to have ticked. `zone` is that of the service's other times."""
    is_date = times.readings(sample.recorded)[0].precision >= DAY
    offsets = (
        [zone + days * DAY for days in _USUAL_DAYS] if is_date else [0, *(n * HOUR for n in _ZONES)]
    )
    rules = (_rule("clock", offset=offset) for offset in offsets)
    rule = next((rule for rule in rules if _predicts(rule, [sample])), None)
    return rule if rule and not was_sent(sample, later=False) else None


def moves_steadily(samples: Sequence[Sample]) -> bool:
    """Whether it is a whole number that goes one way from pass to pass, a little each time."""
    if not all(map(numbers.is_whole, _values(samples))):
        return False
    runs = [[int(value) for value in seen] for seen in _lives(samples)]
    # The recording may be long ago, and the oracle restarted since.
    moves = [b - a for run in runs for a, b in pairwise(run[1:])]
    slow = max(_SLOW_GROWTH, max(abs(run[0]) for run in runs) // 100)
    regular = len(moves) > 4 or max(moves, default=0) - min(moves, default=0) <= _JITTER
    return (
        bool(moves) and regular and any(all(0 < m * way <= slow for m in moves) for way in (1, -1))
    )


def counter(samples: Sequence[Sample]) -> Rule | None:
    if not moves_steadily(samples):
        return None
    for rule in (_rule("counter", same_steps=True), _rule("counter")):
        if all(_counts(rule, each) for each in _by_pass(samples).values()):
            return rule
    return None


def _counts(rule: Rule, samples: list[Sample]) -> bool:
    state = numbers.Counters()
    return all(state.miss(rule, "", int(s.recorded), int(s.live)) is None for s in samples)


def measure(samples: Sequence[Sample]) -> Rule | None:
    values = _values(samples)
    found = [numbers.measurement(value) for value in values]
    if not any(value_shapes.is_measurement(value, samples[0].field.name) for value in values):
        return None
    wholes = {each and each.whole for each in found}
    # Some languages write 3.0 as 3, which a value with few decimals will soon be.
    # Most values decide, not all: one in ten loses a last zero by chance.
    is_fine = 2 * sum(bool(re.search(r"\.\d{3}", v)) for v in values) > len(values)
    keeps_fraction = is_fine or any(re.search(r"\.\d*0(?!\d)", v) for v in values)
    whole = True if wholes == {True} else False if wholes == {False} and keeps_fraction else None
    rule = _rule("measure", whole=whole)
    return rule if all(numbers.measures_alike(rule, s.recorded, s.live) for s in samples) else None


def _is_one_to_one(samples: Sequence[Sample]) -> bool:
    for each in _by_pass(samples).values():
        pairs = {(sample.recorded, sample.live) for sample in each}
        if not len(pairs) == len({a for a, _ in pairs}) == len({b for _, b in pairs}):
            return False
    return not any(sample.contradicts for sample in samples)


def _shaped(kind: str, samples: Sequence[Sample]) -> Rule | None:
    values = _values(samples)
    if not all(map(value_shapes.is_opaque, values)):
        return None
    rules = [_rule(kind, matches=value_shapes.pattern_of(values))]
    if kind == "ids" and all(map(numbers.is_whole, values)):
        rules = [_rule(kind, shape="integer")]
    elif rules[0].matches.endswith(("+", ",}")):  # each may still keep a length of its own
        rules[:0] = [_rule(kind, shape="hex"), _rule(kind, shape="token")]
    fitting = (r for r in rules if all(keeps_shape(r, s.recorded, s.live) for s in samples))
    return next(fitting, None)


def ids(samples: Sequence[Sample], copies: Sequence[Sample]) -> Rule | None:
    """For those that are too short to be told from any other value."""
    values = _values(samples)
    short = all(map(str.isdigit, values)) or not all(map(is_distinctive, values))
    short = short or value_shapes.bits(values) < _UNIQUE
    if not (short and all(is_named_id(s) or s.field.is_key for s in samples)):
        return None
    rule = _shaped("ids", samples)
    recorded = {sample.recorded for sample in samples}
    names = {snake(copy.field.name) for copy in copies if copy.recorded in recorded}
    names |= {name for sample in _first_of_each(samples) for name in _own_name_in_requests(sample)}
    return rule and replace(rule, used_as=tuple(sorted(names)))


def _first_of_each(samples: Sequence[Sample]) -> Iterable[Sample]:
    return list({sample.occurrence: sample for sample in samples}.values())[:3]


def _own_name_in_requests(sample: Sample) -> set[str]:
    """`"order": 7` may well hold the id of an order."""
    thing = resources.thing_of(sample.field, sample.site.exchange.request)
    later = sample.site.cassette.exchanges[sample.site.index + 1 :]
    parts = (part for exchange in later for part in parts_of(exchange.request))
    leaves = (
        leaf for p in parts if thing and thing in p.text.lower() for leaf in tree.leaves(p.root)
    )
    return {thing for leaf in leaves if (snake(leaf.name), leaf.value) == (thing, sample.recorded)}


def token(samples: Sequence[Sample]) -> Rule | None:
    values = _values(samples)
    if not all(map(value_shapes.is_opaque, values)) or value_shapes.are_words(values):
        return None
    if samples[0].field.kind in (Kind.BOOLEAN, Kind.NULL):
        return None
    # However short it is, later requests need the live one.
    is_used = all(map(is_distinctive, values)) and was_sent(samples[0], later=True)
    unique = (is_used or value_shapes.bits(values) >= _UNIQUE) and _is_one_to_one(samples)
    return _shaped("fresh" if unique else "noise", samples)


def any_time(samples: Sequence[Sample]) -> Rule | None:
    """The last resort for a time that follows no clock."""
    rule = _rule("noise", shape="timestamp")
    return rule if all(keeps_shape(rule, s.recorded, s.live) for s in samples) else None


def could_free(rule: Rule, value: str) -> bool:
    if rule.kind == "clock":
        return value_shapes.is_time(value)
    if rule.kind in ("counter", "measure"):
        return numbers.measurement(value) is not None
    return keeps_shape(rule, value, value)


def may_repeat(samples: Sequence[Sample]) -> Callable[[str], bool]:
    """Which values of a field with few of them may have stayed the same by chance."""
    few = any(len(set(seen)) < len(seen) for seen in _lives(samples))
    sizes = [size for size in map(_size, _values(samples)) if size is not None]
    few = few or (bool(sizes) and max(sizes) <= _JITTER and all(map(float.is_integer, sizes)))

    def is_near(value: str) -> bool:
        size = _size(value)
        return bool(few and sizes and size is not None and min(sizes) - 1 <= size <= max(sizes) + 1)

    return is_near


def _size(value: str) -> float | None:
    found = re.match(r"-?\d{1,15}(?:\.\d+)?", value) if numbers.measurement(value) else None
    return float(found[0]) if found else None
