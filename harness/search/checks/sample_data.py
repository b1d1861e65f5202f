"""Make things that a list's filters and sorts can tell apart, and read a list's rows."""

from collections.abc import Sequence
from itertools import cycle
from typing import Any

from harness.formats.message import body_of
from harness.search.checks.check import ABSENT, Templates
from harness.search.checks.context import CheckContext, Example
from harness.search.checks.field_values import (
    NUMBERS,
    TIMES,
    ValueKind,
    days_later,
    kind_of,
    number_like,
)
from harness.search.checks.forms import Form
from harness.search.fields import Key, Length, locate, name_in, value_of
from harness.search.steps import Observation, StepTemplate

Row = dict[str, list[Any]]  # by the name of a column; a list's items are all under its name
_ROWS, _DEPTH = 30, 5
# Letter case, an accent and LIKE's wildcards; the first and the fourth tie where they may.
TEXTS = (
    "apple pie",
    "Banana 100% mix",
    "Éclair_cream",
    "apple pie",
    "Zebra cake",
    "cherry 1000 mix",
)
_NUMBERS = ("9", "10", "100", "9", "0", "2")  # which sort otherwise as text
_DAYS = (2, -3, 0, 2, 40, 1)
_HOURS = ("23:30", "00:15", "12:00", "23:30", "18:45", "00:00")
_SPARSE = 4  # this one leaves out all that it may


def rows_of(step: Observation) -> list[Row]:
    """Return the items of the answer's outermost list of objects."""
    fields = list(locate(body_of(step.exchange.answer).root, (), _ROWS, _DEPTH))
    lists: dict[Key, dict[int, Row]] = {}
    for key, field in fields:
        at = next((n for n, part in enumerate(key[:-1]) if isinstance(part, int)), None)
        if at is not None and not isinstance(value := value_of(field), Length):
            inner = [part for part in key[at + 1 :] if isinstance(part, str)]
            row = lists.setdefault(key[:at], {}).setdefault(key[at], {})
            row.setdefault("_".join(inner), []).append(value)
    return list(lists[min(lists, key=len)].values()) if lists else []


def _value(form: Form, key: Key, usual: Any, number: int) -> Any:
    kind = kind_of(usual)
    if form.is_id(key):
        return usual
    if kind is ValueKind.BOOLEAN:
        return bool(number % 2)
    if kind in NUMBERS:
        return number_like(
            usual, _NUMBERS[number] + ".50" * (kind is ValueKind.DECIMAL and number != 4)
        )
    if kind in TIMES:
        moved = days_later(usual, _DAYS[number])
        return moved[:11] + _HOURS[number] + moved[16:] if kind is ValueKind.TIMESTAMP else moved
    if kind is ValueKind.LIST and usual and isinstance(usual[0], str):
        return [usual, [f"{usual[0]}s"], [usual[0], "extra"]][number % 3]
    if kind is not ValueKind.TEXT:
        return usual
    if key not in form.free_texts:
        choices = form.choices(key) or [usual]
        return choices[number % len(choices)]
    # Each text field has other words in a row, so that a search shows which fields it covers.
    return TEXTS[(number + form.free_texts.index(key)) % len(TEXTS)]


def _authors(form: Form) -> list[Form]:
    """Return the form for each user who may add to the same parent, as with reviews."""
    context, example = form.context, form.example
    if "*" not in example.path or not context.can_try:
        return [form]
    others = (form.sent_by(user) for user in context.users.everyone if user is not example.user)
    return [form, *(each for each in others if each.accepts(each.recorded))]


def _make_some(own: Form) -> list[StepTemplate]:
    """Return steps that make a few things, as far apart as the replica lets them be."""
    made: list[StepTemplate] = []
    for number, form in zip(range(len(TEXTS)), cycle(_authors(own))):
        base = own.fresh()
        wanted = {key: _value(own, key, usual, number) for key, usual in base.items()}
        if form.context.can_try:
            base |= form.accepted(wanted, base, made)
            optional = {
                k: ABSENT for k in base if number == _SPARSE and name_in(k) and not form.is_id(k)
            }
            base |= form.accepted(optional, base, made)
            made += [form.request(base)] if form.accepts(base, made) else []
        else:
            made.append(form.request({key: wanted[key] for key in form.free_texts}))
    return made


class SampleData:
    """Plans the things of each operation once, so that all checks on them can share a scenario."""

    def __init__(self, context: CheckContext) -> None:
        self._context = context
        self._made: dict[str, tuple[Form, Templates]] = {}

    def of(self, maker: Example) -> tuple[Form, Templates]:
        if maker.step.operation not in self._made:
            form = Form(self._context, maker)
            self._made[maker.step.operation] = form, _make_some(form)
        return self._made[maker.step.operation]


def column(rows: Sequence[Row], name: str) -> list[Any]:
    """Return a column's values, once each."""
    values = (value for row in rows for value in row.get(name, ()) if value is not None)
    return [value for value in dict.fromkeys(values) if "${" not in str(value)]
