"""Plan checks of what a thing's state forbids, such as an edit after it was closed."""

from collections.abc import Iterator

from harness.search.checks.check import Check, Rank, Topic
from harness.search.checks.context import CheckContext, Example
from harness.search.checks.things import accepted_on, id_fields, named_by

_NAMES_A_STATE = ("status", "state")


def state_checks(context: CheckContext) -> Iterator[Check]:
    """Yield each write that the replica still accepts on a thing, after an action on that."""
    writes = [found[0] for _, found in context.migrated() if not context.is_read(found[0])]
    for action in _actions(context) if context.can_try else ():
        *_, noun = (n for n, key in id_fields(action).items() if key[0] == "path")
        setup = [*context.setup_of(action), action.step.template]
        for write in (each for each in writes if noun in id_fields(each)):
            if write is not action and (
                step := accepted_on(context, write, named_by(action), setup)
            ):
                # What is gone should take no write at all.
                is_gone = action.method == "DELETE" and action.path.endswith("*")
                yield Check(
                    Topic.WRITES,
                    write.step.operation,
                    f"after `{action.step.operation}`",
                    Rank.FIRST if is_gone else Rank.LIKELY,
                    context.users.logins_for([step]),
                    setup,
                    [step],
                    is_final=write.is_action,
                )


def _actions(context: CheckContext) -> list[Example]:
    """Return a recorded step for each way in which a thing's state changes."""
    found: dict[object, Example] = {}
    for example in (each for examples in context.examples.values() for each in examples):
        values = example.step.values
        state = [str(value) for key, value in values.items() if key[-1] in _NAMES_A_STATE]
        sets_state = bool(state) and not context.new_id(example.step) and example.method != "GET"
        has_id = any(key[0] == "path" for key in id_fields(example).values())
        if has_id and (example.is_action or sets_state):
            found.setdefault((example.step.operation, *state), example)
    return list(found.values())
