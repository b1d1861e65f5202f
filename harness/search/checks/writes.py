"""Plan checks of validation and storage. Changes that the replica accepts share one request."""

from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import combinations, zip_longest
from typing import Any

from harness.search.checks import field_values
from harness.search.checks.check import ABSENT, Check, Rank, Templates, Topic, Variation
from harness.search.checks.context import CheckContext
from harness.search.checks.field_values import EMPTYING, NUMBERS, TIMES, ValueKind, kind_of
from harness.search.checks.forms import Form, most_of
from harness.search.fields import Fields, Key, name_in
from harness.search.patterns.editing import copies_of
from harness.search.steps import Observation
from harness.search.values import stretched

_LONGEST, _LARGEST = 5_000, 10**7  # up to which a limit of the replica is looked for
_COLUMN = 256  # characters: one more than the usual VARCHAR
_MANY = 4  # fields
_UNUSED = 999  # by any fresh value
_TWIN = "as another's"


def write_checks(context: CheckContext) -> Iterator[Check]:
    for _, examples in context.migrated():
        covered, checks = set[Key](), list[Check]()
        for example in sorted(examples, key=lambda each: -len(each.step.values)):
            if context.is_read(example):
                continue
            form = Form(context, example)
            if keys := [key for key in form.fields if key not in covered]:
                covered.update(keys)
                checks += _grouped(form, [x for key in keys for x in _variations(form, key)])
                checks += _grouped(form, list(_between_fields(form, keys)))
                checks += _of_twins(form, keys)
        yield from _mixed(checks)


def _mixed(checks: Sequence[Check]) -> Iterator[Check]:
    """Yield one check of each kind in turn, those that vary the most fields first."""
    kinds: dict[object, list[Check]] = {}
    for check in sorted(checks, key=lambda each: -len(each.variations)):
        what = check.variations[0].what if check.variations else _TWIN
        kind = "empty" if what in EMPTYING else "twin" if what.startswith(_TWIN) else "value"
        kinds.setdefault((check.rank, kind), []).append(check)
    return (check for turn in zip_longest(*kinds.values()) for check in turn if check)


def _variations(form: Form, key: Key) -> Iterator[Variation]:
    value, is_id = form.fields[key], form.is_id(key)
    is_text = kind_of(value) is ValueKind.TEXT and value != "" and not is_id
    is_choice = is_text and key not in form.free_texts
    for change in field_values.changes_for(value, is_choice=is_choice, is_id=is_id):
        yield Variation(key, *change)
    if is_choice:
        for other in [each for each in form.choices(key) if each != value][:3]:
            yield Variation(key, "as another choice", partial(_instead, other))
    elif is_text:
        yield from _lengths(form, key)
    elif kind_of(value) in NUMBERS and not is_id:
        yield from _bounds(form, key)


def _instead(new: Any, _value: Any) -> Any:
    return new


def _limit(form: Form, key: Key, spell: Callable[[int], Any], least: int, most: int) -> int | None:
    """Return the largest number that the replica accepts, if it has a limit in this range."""

    def is_refused(number: int) -> bool:
        return not form.accepts({key: spell(number)})

    if not form.context.can_try or least >= most or not is_refused(most):
        return None
    return least + bisect_left(range(least + 1, most), True, key=is_refused)


def _lengths(form: Form, key: Key) -> Iterator[Variation]:
    def of(length: int, letter: str = "") -> Callable[[Any], str]:
        return lambda v: letter * length or stretched(v.replace(" ", "")[::-1], length)

    value = form.fields[key]
    if (limit := _limit(form, key, lambda n: of(n)(value), len(value), _LONGEST)) is None:
        yield Variation(key, "very long", of(_COLUMN))
        yield Variation(key, "very long", of(_LONGEST), Rank.POSSIBLE)
        return
    yield Variation(key, "at its longest", of(limit), Rank.POSSIBLE)
    yield Variation(key, "just too long", of(limit + 1))
    yield Variation(key, "at its longest, in accented letters", of(limit, "é"), Rank.POSSIBLE)
    yield Variation(key, "at its longest, in emoji", of(limit, "😀"))
    yield Variation(key, "of one letter", of(1), Rank.POSSIBLE)


def _bounds(form: Form, key: Key) -> Iterator[Variation]:
    value = form.fields[key]

    def spell(number: int) -> Any:
        return field_values.number_like(value, str(number))

    if (limit := _limit(form, key, spell, int(float(value)), _LARGEST)) is not None:
        yield Variation(key, "at its largest", partial(_instead, spell(limit)))
        yield Variation(key, "just too large", partial(_instead, spell(limit + 1)))


def _between_fields(form: Form, keys: Sequence[Key]) -> Iterator[Variation]:
    """Yield changes of one time relative to another, such as an end that is the start."""
    times = [key for key in keys if kind_of(form.fields[key]) in TIMES]
    for first, second in list(combinations(times, 2))[:2]:
        start, end = form.fields[first], form.fields[second]
        if kind_of(start) is kind_of(end):
            apart = next((n for n in range(400) if field_values.days_later(start, n) >= end), 0)
            for what, days in (
                ("on the day of", -apart),
                ("before", -apart - 1),
                ("a week after", 7 - apart),
            ):
                moved = partial(field_values.days_later, days=days)
                yield Variation(second, f"{what} `{name_in(first)}`", moved)


def _fields(form: Form, variations: Sequence[Variation]) -> Fields:
    fresh = form.fresh()
    # An update keeps to its recorded fields, so that it also shows what becomes of the others.
    base = {key: fresh[key] for key in form.recorded} if form.is_update else fresh
    return base | {each.key: each.change(fresh[each.key]) for each in variations}


def _filled(form: Form, variations: Sequence[Variation]) -> Fields:
    """Return a value for every field. A flag is on, unless the replica would set it on anyway."""
    fields = form.fresh()
    flags = [key for key, value in fields.items() if isinstance(value, bool)]
    steps = [
        form.request(fields | dict.fromkeys(flags, False)),
        form.request(_fields(form, variations)),
    ]
    tried = form.context.tried(form.setup, steps) if flags else None
    turned_on = (
        {name_in(key) for key, value in tried.leaves.items() if value is True} if tried else ()
    )
    return fields | {key: name_in(key) not in turned_on for key in flags}


def _check(form: Form, rank: Rank, before: Templates, variations: Sequence[Variation]) -> Check:
    context, example = form.context, form.example
    steps = copies_of(before)
    if form.is_update and any(each.what in EMPTYING for each in variations):
        steps.append(form.request(form.accepted(_filled(form, variations), {})))
    steps.append(form.request(_fields(form, variations)))
    tried = context.tried(form.setup, steps)
    shown = set(map(name_in, tried.leaves)) if tried else set()
    # An answer may echo what was not stored. One read for several fields is enough to see that.
    is_shown = len(variations) < _MANY and all(each.name in shown for each in variations)
    if tried is None or (tried.ok and not is_shown):
        steps += context.read_of(steps[-1], example)
    return Check(
        Topic.WRITES,
        example.step.operation,
        ", ".join(f"`{each.name}` {each.what}" for each in variations),
        rank,
        logins=(),
        setup=form.setup,
        steps=steps,
        variations=variations,
        with_only=partial(_check, form, rank, before),
    )


def _rank(form: Form, variation: Variation, tried: Observation | None) -> Rank:
    """Rank a change by the replica's answer. Most refusals are right, and each takes a request."""
    if tried and tried.exchange.answer.status >= 500:
        return Rank.FIRST
    surprises = field_values.USUALLY_INVALID if tried and tried.ok else field_values.USUALLY_VALID
    if tried and variation.what in surprises:
        return Rank.FIRST
    is_telling = variation.what in EMPTYING or variation.what.startswith(_TWIN)
    is_refused = tried is not None and not tried.ok
    # What a value becomes is mostly decided by the same code for a new thing and for an edit.
    makers = form.context.on("POST", form.example.path.removesuffix("/*")) * form.is_update
    is_repeat = any(variation.key in maker.step.values for maker in makers)
    may_be_valid = variation.what.startswith(("at its", "zero", "false"))
    later = (is_repeat and not is_telling) + (is_refused and not may_be_valid)
    return Rank(min(variation.rank + later, Rank.RARE))


def _grouped(
    form: Form, variations: Sequence[Variation], before: Templates = ()
) -> Iterator[Check]:
    accepted: dict[tuple[Rank, bool], dict[Key, list[Variation]]] = {}
    for variation in variations:
        request = form.request(_fields(form, [variation]))
        if not form.context.grammar.allows(request.request):
            continue
        tried = form.context.tried(form.setup, before, [request])
        rank = _rank(form, variation, tried)
        if tried and tried.ok:
            kind = rank, variation.what in EMPTYING
            accepted.setdefault(kind, {}).setdefault(variation.key, []).append(variation)
        elif (
            variation.change(form.fields[variation.key]) is not ABSENT
            or variation.key in form.recorded
        ):
            yield _check(form, rank, before, [variation])
    for (rank, _), by_field in accepted.items():
        for row in zip_longest(*by_field.values()):
            left = [each for each in row if each]
            while left:
                group = most_of(left, lambda x: form.accepts(_fields(form, x), before)) or left[:1]
                yield _check(form, rank, before, group)
                left = [each for each in left if each not in group]


def _of_twins(form: Form, keys: Sequence[Key]) -> Iterator[Check]:
    """Yield checks of uniqueness: a value that another thing has, exactly or nearly."""
    makers = form.context.on("POST", form.example.path.removesuffix("/*"))
    fullest = max(makers, key=lambda each: len(each.step.values), default=None)
    maker = Form(form.context, fullest) if form.is_update and fullest else form
    if maker.is_update:
        return
    needed = [x for x in maker.setup if x not in form.setup]
    first = maker.fresh()
    first |= {key: field_values.distinct(first[key], _UNUSED) for key in maker.free_texts}
    texts = [key for key in keys if key in form.free_texts and key in first]
    spellings: dict[str, Callable[[str], str]] = {
        _TWIN: str,
        f"{_TWIN}, {field_values.OTHER_CASE}": field_values.other_case,
        f"{_TWIN}, with a blank after it": "{} ".format,
    }
    before = [*needed, maker.request(first)]
    # Where the replica takes the very same text, that one request tells whether it must be unique.
    free = [key for key in texts if form.accepts(_fields(form, []) | {key: first[key]}, before)]
    variations = [
        Variation(
            key,
            what,
            partial(_instead, spell(first[key])),
            Rank.RARE if key in free and what != _TWIN else Rank.LIKELY,
        )
        for what, spell in spellings.items()
        for key in texts
    ]
    yield from _grouped(form, variations, before)
