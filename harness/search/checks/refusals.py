"""Plan checks of refusals: of what is missing, that one changes nothing, and which comes first."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

from harness.search.checks.check import Check, Rank, Templates, Topic
from harness.search.checks.context import CheckContext, Example
from harness.search.checks.field_values import distinct
from harness.search.checks.forms import Form
from harness.search.checks.things import Thing, as_anybody, id_fields, named_by, with_id
from harness.search.fields import Key, Length, name_in
from harness.search.steps import StepTemplate

_FIELDS = 6  # the last of a body, which come after others have been taken
_NO_ID = 999
_INVALID = {"not": ["valid"]}  # for any field


def refusal_checks(context: CheckContext) -> Iterator[Check]:
    for _, examples in context.migrated() if context.can_try else ():
        example = max(examples, key=lambda each: len(each.step.values))
        yield from _on_nothing(context, example)
        if not context.is_read(example):
            form = Form(context, example)
            invalid = dict(_with_one_invalid(form))
            yield from islice(_that_change_something(form, invalid), 1)
            for step in list(invalid.values())[:1]:
                yield from _from_others(form, step)
                yield _with_an_unknown_field(form)


def _on_nothing(context: CheckContext, example: Example) -> Iterator[Check]:
    """Yield the step with an id in its path that nothing has."""
    setup, operation = context.setup_of(example), example.step.operation
    for noun, key in id_fields(example).items():
        if key[0] == "path" and "${" not in (old := named_by(example)[noun].id):
            step = with_id(context, example.step.template, key, Thing(distinct(old, _NO_ID)))
            if tried := context.tried(setup, [step]):
                status, what = tried.exchange.answer.status, f"with no such {noun}"
                rank = Rank.LIKELY if 400 <= status < 500 else Rank.FIRST
                check = Check(Topic.PERMISSIONS, operation, what, rank, (), setup, [step])
                yield replace(check, shares_code=(what, status) if status == 404 else None)


def _with_an_unknown_field(form: Form) -> Check:
    steps, what = [form.request(form.fresh() | {("body", "unheard"): "x"})], "with an unknown field"
    operation = form.example.step.operation
    return Check(
        Topic.WRITES, operation, what, Rank.LIKELY, (), form.setup, steps, shares_code=what
    )


def _with_one_invalid(form: Form) -> Iterator[tuple[Key, StepTemplate]]:
    """Yield requests that the replica refuses for one field, while the others have new values."""
    values = form.example.step.values
    keys = [k for k, v in values.items() if k[0] == "body" and not isinstance(v, Length)]
    for key in reversed(keys[-_FIELDS:]):
        step = form.request(form.fresh() | {key: _INVALID})
        tried = form.context.tried(form.setup, [step])
        if tried and 400 <= tried.exchange.answer.status < 500:
            yield key, step


def _that_change_something(form: Form, invalid: dict[Key, StepTemplate]) -> Iterator[Check]:
    """Yield the refused requests after which the replica's read gives another answer."""
    context, example, own = form.context, form.example, form.request(form.fresh())
    refused = {f"refused for `{name_in(key)}`": step for key, step in invalid.items()}
    for number, step in enumerate(islice(as_anybody(context, example, own), 1, None), 1):
        refused[f"refused to user {number}"] = step
    for read in _read_after(context, example):
        for what, step in refused.items():
            logins, before, after = context.users.logins_for([step]), read.again(), read.again()
            tried = context.all_tried(logins, form.setup, [before, step, after])
            if after.id not in tried or tried[step.id].ok:
                continue
            if tried[before.id].exchange.answer.body != tried[after.id].exchange.answer.body:
                operation, steps = example.step.operation, [step, after]
                yield Check(Topic.WRITES, operation, what, Rank.FIRST, logins, form.setup, steps)


def _read_after(context: CheckContext, example: Example) -> Templates:
    """Return a read of the thing that a write changes, or of the list that it adds to."""
    nothing_made = replace(example, step=replace(example.step, named=()))
    return context.read_of(example.step.template, nothing_made)


def _from_others(form: Form, invalid: StepTemplate) -> Iterator[Check]:
    """Yield an invalid request from a user who may not send a valid one either."""
    context, example, said = form.context, form.example, set[int]()
    for user in context.users.everyone:
        steps = [context.users.sent_by(user, x) for x in (example.step.template, invalid)]
        valid, wrong = (context.tried(user.login, form.setup, [step]) for step in steps)
        if valid and wrong and not valid.ok and valid.exchange.answer.status not in said:
            said.add(status := valid.exchange.answer.status)
            # Most services ask who it is before they read what is sent.
            rank = Rank.POSSIBLE if wrong.exchange.answer.status == status else Rank.LIKELY
            what = f"as {context.users.name_of(user)}, with an invalid field"
            operation = example.step.operation
            yield Check(Topic.PERMISSIONS, operation, what, rank, user.login, form.setup, steps[1:])
