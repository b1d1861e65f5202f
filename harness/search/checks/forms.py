"""Describe what one write takes: all its known fields, and which of them the replica accepts."""

from collections.abc import Callable, Sequence
from copy import copy
from dataclasses import replace
from functools import cached_property
from itertools import count
from typing import Any, TypeVar

from harness.compare.resources import names_id, noun
from harness.search.checks.check import ABSENT, Templates
from harness.search.checks.context import CheckContext, Example
from harness.search.checks.field_values import (
    TIMES,
    ValueKind,
    days_later,
    distinct,
    kind_of,
    number_like,
)
from harness.search.checks.things import id_fields, other_ids
from harness.search.checks.users import User
from harness.search.fields import Fields, Key, Length, name_in
from harness.search.steps import Observation, StepTemplate

Item = TypeVar("Item")
_MOST_FIELDS = 20
_NEAR = 10  # ids to each side of a recorded one
_APART = 28  # days between two made-up things: whole weeks, and longer than most bookings


def body_fields(step: Observation) -> Fields:
    """Return the body's values that hold no secret. A list of plain values counts as one."""
    found: Fields = {}
    for key, value in step.values.items():
        if key[0] != "body" or len(key) < 2 or "${" in str(value):
            continue
        if isinstance(value, Length):
            items = [step.values.get((*key, at), ABSENT) for at in range(value.items)]
            found |= {} if ABSENT in items or "${" in str(items) else {key: items}
        elif key[:-1] not in found and not any(isinstance(x, int) and x for x in key):
            found[key] = value
    return found


def known_fields(context: CheckContext, example: Example, *, of_anybody: bool = False) -> Fields:
    """Return the fields that its user sent to this route, or to make or edit the same things."""
    collection = example.path.removesuffix("/*")
    routes = [("POST", collection), ("PUT", f"{collection}/*"), ("PATCH", f"{collection}/*")]
    is_plain = (example.method, example.path) in routes and example.step.operation.count(" ") == 1
    operations = [x.step.operation for route in routes * is_plain for x in context.on(*route)]
    found = body_fields(example.step)
    for operation in dict.fromkeys([example.step.operation, *operations]):
        for step in context.vocabulary.examples[operation]:
            is_meant = of_anybody or context.users.of(step) is example.user
            own = body_fields(step).items() if is_meant else ()
            found |= {k: v for k, v in own if k not in found or found[k] in (None, "", [])}
    return dict(list(found.items())[:_MOST_FIELDS])


def most_of(items: Sequence[Item], hold: Callable[[list[Item]], bool]) -> list[Item]:
    """Return all the items if they hold together, and else as many as do, in order."""
    if not items or hold(list(items)):
        return list(items)
    kept: list[Item] = []
    for item in items:
        kept += [item] if hold([*kept, item]) else []
    return kept


class Form:
    """Makes requests like one recorded write, with other values."""

    def __init__(self, context: CheckContext, example: Example) -> None:
        self.context, self.example = context, example
        self.setup, self.recorded = context.setup_of(example), body_fields(example.step)
        self.is_update = example.method != "POST"
        self._numbers = count(11)

    def request(self, fields: Fields) -> StepTemplate:
        grammar, template = self.context.grammar, self.example.step.template
        request = grammar.with_fields(
            template.request, {k: v for k, v in fields.items() if v is not ABSENT}
        )
        for key in (key for key, value in fields.items() if value is ABSENT):
            request = (
                grammar.without_field(request, key) if key in grammar.fields(request) else request
            )
        recorded = self.recorded
        refs = tuple(
            x for x in template.refs if x[0] not in fields or fields[x[0]] == recorded.get(x[0])
        )
        return StepTemplate(template.exchange, refs).sending(request)

    def sent_by(self, user: User) -> "Form":
        """Return the form of the same write on the same things, from another user."""
        other, step = copy(self), self.example.step
        step = replace(step, template=self.context.users.sent_by(user, step.template))
        other.example = replace(self.example, step=step, user=user)
        return other

    def accepts(self, fields: Fields, after: Templates = ()) -> bool:
        steps = [*after, self.request(fields)]
        return self.context.accepts(self.context.users.logins_for(steps), self.setup, steps)

    def accepted(self, fields: Fields, base: Fields, after: Templates = ()) -> Fields:
        """Return as many of the fields as the replica takes on top of `base`."""
        return dict(most_of(list(fields.items()), lambda x: self.accepts(base | dict(x), after)))

    def is_id(self, key: Key) -> bool:
        step = self.example.step
        is_seen = (step.operation, key) in self.context.vocabulary.ids
        return (
            is_seen
            or key in dict(step.template.refs)
            or bool(noun(name_in(key)) and names_id(name_in(key)))
        )

    @cached_property
    def fields(self) -> Fields:
        """Return a value for each field that this user may set."""
        known = known_fields(self.context, self.example).items()
        more = {k: v for k, v in known if self.recorded.get(k) in (None, "", [])}
        return self.recorded | self.accepted(more, {})

    @cached_property
    def free_texts(self) -> list[Key]:
        """Return the fields that take any text, as against a choice of words."""
        kinds = (ValueKind.TEXT, ValueKind.EMAIL)
        texts = [
            k for k, v in self.fields.items() if v and kind_of(v) in kinds and not self.is_id(k)
        ]
        if not self.context.can_try:
            return [key for key in texts if " " in self.fields[key] or "@" in self.fields[key]]
        return [key for key in texts if self.accepts({key: distinct(self.fields[key], 10)})]

    @cached_property
    def refuses_twins(self) -> bool:
        """Tell whether a second thing with the same values is refused."""
        twin = [self.request(self.fields)]
        return self.context.can_try and not self.is_update and not self.accepts(self.fields, twin)

    @cached_property
    def _moves_in_time(self) -> bool:
        return self.refuses_twins and not self.accepts(
            self._distinct(9, 0), [self.request(self.fields)]
        )

    @cached_property
    def _own_ids(self) -> dict[Key, list[Any]]:
        """Return the free values of an id that no two things can share, such as a seat's."""
        first, second = [self.request(self.fields)], self._distinct(9, _APART)
        if not self._moves_in_time or self.accepts(second, first):
            return {}
        for key in (key for key in id_fields(self.example).values() if key in self.fields):
            texts = other_ids(self.context, self.example, key)
            if str(self.fields[key]).isdigit():  # no cassette may show the free ones
                near = range(max(int(self.fields[key]) - _NEAR, 1), int(self.fields[key]) + _NEAR)
                texts = list(dict.fromkeys([*texts, *map(str, near)]))
            others = (number_like(self.fields[key], x) if x.isdigit() else x for x in texts)
            if free := [each for each in others if self.accepts(second | {key: each}, first)]:
                return {key: [self.fields[key], *free]}
        return {}

    def _distinct(self, number: int, days: int) -> Fields:
        times = {k: days_later(v, days) for k, v in self.fields.items() if kind_of(v) in TIMES}
        return self.fields | times | {k: distinct(self.fields[k], number) for k in self.free_texts}

    def fresh(self) -> Fields:
        """Return all fields, with values that clash with no earlier ones."""
        number = next(self._numbers)
        ids = {key: free[number % len(free)] for key, free in self._own_ids.items()}
        return self._distinct(number, (number % 60 + 1) * _APART * self._moves_in_time) | ids

    def choices(self, key: Key) -> list[Any]:
        """Return the values that requests or answers of any route have under this field's name."""
        steps = (step for steps in self.context.vocabulary.examples.values() for step in steps)
        pairs = (pair for step in steps for pair in (*step.values.items(), *step.leaves.items()))
        own = (v for k, v in pairs if name_in(k) == name_in(key) and "${" not in str(v))
        return list(dict.fromkeys(v for v in own if type(v) is type(self.fields[key]) and v != ""))
