"""Plan checks of two things that may clash: with the same values, or at nearly the same time."""

from bisect import bisect_left
from collections.abc import Iterator
from datetime import datetime, timedelta
from itertools import islice

from harness.search.checks.check import Check, Rank, Templates, Topic
from harness.search.checks.context import CheckContext
from harness.search.checks.field_values import TIMES, ValueKind, days_later, kind_of
from harness.search.checks.forms import Form
from harness.search.checks.things import Thing, as_anybody, id_fields, other_ids, with_id
from harness.search.fields import Fields
from harness.search.steps import StepTemplate

_MINUTES = range(24 * 60)  # that two things may have to lie apart
_TO_THE_MINUTE = len("2026-01-31T23:59")


def twin_checks(context: CheckContext) -> Iterator[Check]:
    for _, examples in context.migrated():
        example = max(examples, key=lambda each: len(each.step.values))
        if not context.is_read(example) and (form := Form(context, example)).recorded:
            first = form.fresh()
            # Each text has a check of its own, which makes two things too.
            is_covered = form.is_update or bool(form.free_texts)
            rank = Rank.POSSIBLE if is_covered else Rank.LIKELY
            if (
                form.is_update
                and context.can_try
                and not form.accepts(first, [form.request(first)])
            ):
                rank = Rank.FIRST  # it clashes with itself
            yield _check(form, "sent twice", rank, first, form.request(first))
            if form.refuses_twins and not example.is_action:
                yield from _elsewhere(form, first)
            if not form.is_update:
                yield from _side_by_side(form, first)


def _check(form: Form, what: str, rank: Rank, first: Fields, second: StepTemplate) -> Check:
    context, operation = form.context, form.example.step.operation
    steps: Templates = [form.request(first), second]
    steps = [*steps, *context.read_of(second, form.example) * form.is_update]
    logins = context.users.logins_for(steps)
    return Check(Topic.WRITES, operation, what, rank, logins, form.setup, steps)


def _elsewhere(form: Form, first: Fields) -> Iterator[Check]:
    """Yield the twin from another user and under another parent, where it may be no clash."""
    context, example, twin = form.context, form.example, form.request(first)
    parents = [key for key in id_fields(example).values() if key[0] == "path"]
    ways = {
        "by another user": islice(as_anybody(context, example, twin), 1, None),
        "under another parent": (
            with_id(context, twin, key, Thing(text))
            for key in parents
            for text in other_ids(context, example, key)
        ),
    }
    for how, steps in ways.items():
        able = (x for x in steps if context.accepts(context.users.logins_for([x]), form.setup, [x]))
        for step in islice(able, 1):
            yield _check(form, f"sent again {how}", Rank.LIKELY, first, step)


def _side_by_side(form: Form, first: Fields) -> Iterator[Check]:
    """Yield a thing that begins as another ends."""
    times = [key for key in first if kind_of(first[key]) in TIMES]
    before = [form.request(first)]
    if len(times) >= 2:
        start, end = sorted(times[:2], key=first.__getitem__)
        for what, fields in (
            ("starting where another ends", {start: first[end], end: days_later(first[end], 2)}),
            (
                "ending where another starts",
                {start: days_later(first[start], -2), end: first[start]},
            ),
        ):
            second = form.fresh() | fields
            is_odd = form.context.can_try and not form.accepts(second, before)
            rank = Rank.FIRST if is_odd else Rank.LIKELY
            yield _check(form, what, rank, first, form.request(second))
    elif times and kind_of(first[times[0]]) is ValueKind.TIMESTAMP and form.refuses_twins:
        # Its end follows from another field, so the replica is asked where that is.
        other = form.fresh()

        def later(minutes: int) -> Fields:
            return other | {times[0]: _minutes_later(first[times[0]], minutes)}

        free = bisect_left(_MINUTES, True, key=lambda n: form.accepts(later(n), before))
        edges = {"just before another ends": free - 1, "just after another ends": free}
        for what, minutes in edges.items() if 0 < free < len(_MINUTES) else ():
            yield _check(form, what, Rank.LIKELY, first, form.request(later(minutes)))


def _minutes_later(time: str, minutes: int) -> str:
    try:
        moved = datetime.fromisoformat(time[:_TO_THE_MINUTE]) + timedelta(minutes=minutes)
    except ValueError:
        return time
    return moved.isoformat(time[10], "minutes") + time[_TO_THE_MINUTE:]
