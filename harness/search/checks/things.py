"""Send a recorded step on other things: those that another step names, or has made."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace

from harness.compare.links import Ref
from harness.compare.resources import subject
from harness.search.checks.check import Templates
from harness.search.checks.context import CheckContext, Example
from harness.search.checks.field_values import NUMBERS, kind_of, number_like
from harness.search.checks.users import credential_names
from harness.search.fields import Key, Length, text_of
from harness.search.steps import StepTemplate, slot_noun

_OTHERS = 10  # ids


@dataclass(frozen=True)
class Thing:
    id: str  # as it was recorded
    source: Ref | None = None  # the answer that gave it


Things = Mapping[str, Thing]  # by their nouns


def id_fields(example: Example) -> dict[str, Key]:
    """Return the first field that holds an id, for each noun."""
    found: dict[str, Key] = {}
    for key, value in example.step.values.items():
        noun = slot_noun(example.step.request, key)
        if noun is not None and not isinstance(value, Length):
            found.setdefault(noun, key)
    return found


def named_by(example: Example) -> dict[str, Thing]:
    values, refs = example.step.values, dict(example.step.template.refs)
    return {n: Thing(text_of(values[key]), refs.get(key)) for n, key in id_fields(example).items()}


def made_before(example: Example, setup: Templates) -> dict[str, Thing]:
    """Return the latest thing of each kind that these earlier steps of the example have made."""
    steps = (step for step in example.before if step.template in setup)
    made = (made_by(step.template, replace(example, step=step)) for step in steps)
    return {noun: thing for each in made for noun, thing in each.items()}


def made_by(write: StepTemplate, example: Example) -> dict[str, Thing]:
    """Return what a write like the example makes, if it makes anything."""
    made = CheckContext.new_id(example.step)
    return {subject(write.request): Thing(made[1], Ref(write.id, made[0]))} if made else {}


def other_ids(context: CheckContext, example: Example, key: Key) -> list[str]:
    """Return the ids that the cassettes show for other things of the kind that a field names."""
    noun, found = slot_noun(example.step.request, key), dict[str, None]()
    for step in (step for seed in context.vocabulary.seeds for step in seed if step.ok):
        sent = (v for k, v in step.values.items() if slot_noun(step.request, k) == noun)
        found |= dict.fromkeys(map(text_of, sent))
        found |= {text: None for about, _, text in step.named if about == noun}
    found.pop(text_of(example.step.values[key]), None)
    return list(found)[:_OTHERS]


def with_id(context: CheckContext, template: StepTemplate, key: Key, thing: Thing) -> StepTemplate:
    old = context.grammar.fields(template.request)[key]
    new = number_like(old, thing.id) if kind_of(thing.id) in NUMBERS else thing.id
    refs = [pair for pair in template.refs if pair[0] != key]
    refs += [(key, thing.source)] if thing.source else []
    request = context.grammar.with_field(template.request, key, new)
    return StepTemplate(template.exchange, tuple(refs)).sending(request)


def on_things(context: CheckContext, example: Example, things: Things) -> StepTemplate:
    """Return the example's step, with these things in place of its own of the same kinds."""
    step = example.step.template.again()
    for noun, key in id_fields(example).items():
        step = with_id(context, step, key, things[noun]) if noun in things else step
    return step


def as_anybody(
    context: CheckContext, example: Example, step: StepTemplate
) -> Iterator[StepTemplate]:
    """Yield the step as each user, the example's own first."""
    for user in dict.fromkeys([example.user, *context.users.everyone]):
        yield context.users.sent_by(user, step)


def accepted_on(
    context: CheckContext, example: Example, things: Things, before: Templates
) -> StepTemplate | None:
    """Return the example's step on these things, from a user whom the replica lets do it."""
    in_path = {noun for noun, key in id_fields(example).items() if key[0] == "path"}
    if not in_path <= things.keys() and (in_path & things.keys() or not context.is_read(example)):
        return None  # it would be under another parent
    steps = list(as_anybody(context, example, on_things(context, example, things)))
    if context.is_read(example):  # each further user takes a login
        present = {name for step in before for name in credential_names(step.request)}
        steps.sort(key=lambda step: present.isdisjoint(credential_names(step.request)))
    allowed = (step for step in steps if context.grammar.allows(step.request))
    logins = context.users.logins_for
    return next((x for x in allowed if context.accepts(logins([*before, x]), before, [x])), None)
