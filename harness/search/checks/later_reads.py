"""Choose the reads that show what a delete, or an action such as cancelling, has done."""

from dataclasses import replace

from harness.compare.resources import subject
from harness.search.checks.check import Templates
from harness.search.checks.context import CheckContext
from harness.search.checks.sample_data import rows_of
from harness.search.checks.things import Things, accepted_on, id_fields, on_things
from harness.search.steps import StepTemplate

_MOST = 6


def reads_after(
    context: CheckContext, setup: Templates, write: StepTemplate, things: Things
) -> list[StepTemplate]:
    """Return the reads of these things, the lists that have them, and totals."""
    reads = []
    for examples in context.examples.values():
        example = min(examples, key=lambda each: len(each.step.values))
        if not context.is_read(example):
            continue
        if not context.can_try:
            is_related = id_fields(example).keys() <= things.keys()
            reads += [on_things(context, example, things)] * is_related
        elif read := accepted_on(context, example, things, setup):
            read = _unfiltered(context, setup, read)
            is_own = subject(write.request) in id_fields(example)
            is_total = not (rows_of(example.step) or example.path.endswith("*"))
            is_total = is_total and bool(example.step.amounts)
            reads += [read] * (is_own or is_total or _follows(context, setup, write, read))
    return reads[:_MOST]


def _unfiltered(context: CheckContext, setup: Templates, read: StepTemplate) -> StepTemplate:
    """Return the read without its query if it may be, since a filter might hide the thing."""
    whole = read.sending(replace(read.request, target=read.request.path))
    return (
        whole if context.accepts(context.users.logins_for([*setup, read]), setup, [whole]) else read
    )


def _follows(
    context: CheckContext, setup: Templates, write: StepTemplate, read: StepTemplate
) -> bool:
    """Tell whether the setup or the write changes the replica's answer to a read."""
    logins, reads = (
        context.users.logins_for([*setup, write, read]),
        [read.again() for _ in range(3)],
    )
    tried = context.all_tried(logins, reads[:1], setup, reads[1:2], [write], reads[2:])
    return len({tried[x.id].exchange.answer.body for x in reads if x.id in tried}) > 1
