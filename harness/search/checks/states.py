"""Plan checks of what follows an action such as closing: what reads show, and what it forbids."""

from collections.abc import Iterator
from dataclasses import replace

from harness.search.checks.check import Check, Rank, Templates, Topic
from harness.search.checks.context import CheckContext, Example
from harness.search.checks.later_reads import reads_after
from harness.search.checks.things import Things, accepted_on, id_fields, made_before, named_by
from harness.search.steps import Observation

_WEIGHT = 2
_NAMES_A_STATE = ("status", "state")


def state_checks(context: CheckContext) -> Iterator[Check]:
    for action in _actions(context) if context.can_try else ():
        setup = [*context.setup_of(action), action.step.template]
        things = made_before(action, setup) | named_by(action)
        if action.method != "DELETE":  # which has checks of its own
            yield from _reads(context, action, setup, things)
        yield from _writes(context, action, setup, things)


def _reads(
    context: CheckContext, action: Example, setup: Templates, things: Things
) -> Iterator[Check]:
    if reads := reads_after(context, setup[:-1], setup[-1], things):
        logins, operation = context.users.logins_for(reads), action.step.operation
        check = Check(Topic.WRITES, operation, "reads after it", Rank.LIKELY, logins, setup, reads)
        yield replace(check, weight=min(len(reads), _WEIGHT))


def _writes(
    context: CheckContext, action: Example, setup: Templates, things: Things
) -> Iterator[Check]:
    """Yield each write on the action's thing that the replica still accepts."""
    *_, noun = (noun for noun, key in id_fields(action).items() if key[0] == "path")
    is_gone = action.method == "DELETE" and action.path.endswith("*")
    what, rank = f"after `{action.step.operation}`", Rank.FIRST if is_gone else Rank.LIKELY
    for operation, (write, *_) in context.migrated():
        is_other = write is not action and noun in id_fields(write) and not context.is_read(write)
        if is_other and (step := accepted_on(context, write, things, setup)):
            logins, weight = context.users.logins_for([step]), _WEIGHT * (1 + write.is_action)
            check = Check(Topic.WRITES, operation, what, rank, logins, setup, [step])
            yield replace(check, is_final=write.is_action, weight=weight)


def state_set_by(step: Observation) -> list[str]:
    """Return the status that an edit gives its thing, if it gives one."""
    values = step.values.items() if step.request.method in ("PUT", "PATCH") else ()
    return [str(value) for key, value in values if key[-1] in _NAMES_A_STATE]


def _actions(context: CheckContext) -> list[Example]:
    """Return a recorded step for each way in which a thing's state changes."""
    found: dict[object, Example] = {}
    for example in (each for examples in context.examples.values() for each in examples):
        state = state_set_by(example.step)
        has_id = any(key[0] == "path" for key in id_fields(example).values())
        if has_id and (example.is_action or state):
            found.setdefault((example.step.operation, *state), example)
    return list(found.values())
