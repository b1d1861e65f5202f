"""Plan checks of counts, sums and averages: after several writes, and after some are taken back."""

from collections.abc import Iterator

from harness.search.checks.check import Check, Rank, Templates, Topic
from harness.search.checks.context import CheckContext, Example
from harness.search.checks.sample_data import SampleData, rows_of
from harness.search.checks.things import accepted_on, id_fields, made_by, named_by
from harness.search.steps import StepTemplate

_MOST_READS = 5


def total_checks(context: CheckContext, samples: SampleData) -> Iterator[Check]:
    for maker in context.makers() if context.can_try else ():
        form, data = samples.of(maker)
        changes = _changes(context, maker, form.setup, data)
        reads = _reads_that_follow(context, maker, form.setup, [*data, *changes]) if data else {}
        for example, read in reads.items():
            # A list has that check among its own.
            states = {"": data} if not rows_of(example.step) else {}
            states |= {", and actions on them": [*data, *changes]} if changes else {}
            for what, state in states.items():
                yield Check(
                    Topic.READS,
                    example.step.operation,
                    f"after several of `{maker.step.operation}`{what}",
                    Rank.LIKELY,
                    context.users.logins_for([*state, read]),
                    form.setup,
                    [read.again()],
                    state,
                )


def _reads_that_follow(
    context: CheckContext, maker: Example, setup: Templates, data: Templates
) -> dict[Example, StepTemplate]:
    """Return the reads whose numbers the new things change, on the replica."""
    found: dict[Example, StepTemplate] = {}
    for _, examples in context.migrated():
        example = min(examples, key=lambda each: len(each.step.values))
        if context.is_read(example) and (
            read := accepted_on(context, example, named_by(maker), setup)
        ):
            before, logins = read.again(), context.users.logins_for([*data, read])
            tried = context.all_tried(logins, setup, [before], data, [read])
            if read.id in tried and tried[before.id].amounts != tried[read.id].amounts:
                found[example] = read
    return dict(list(found.items())[:_MOST_READS])


def _changes(
    context: CheckContext, maker: Example, setup: Templates, data: Templates
) -> list[StepTemplate]:
    """Return a delete and each action such as cancelling, each on another of the new things."""
    changes: list[StepTemplate] = []
    actions = (examples[0] for examples in context.examples.values() if examples[0].is_action)
    for action in actions:
        for write in data[len(changes) :]:
            made = made_by(write, maker)
            if made and made.keys() <= id_fields(action).keys():
                before = [*setup, *data, *changes]
                if step := accepted_on(context, action, named_by(maker) | made, before):
                    changes.append(step)
                    break
    return changes
