"""Plan checks of what a delete takes with it, and of what it leaves behind."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice

from harness.compare.resources import subject
from harness.search.checks.check import Check, Rank, Templates, Topic, once_each
from harness.search.checks.context import CheckContext, Example
from harness.search.checks.things import Thing, accepted_on, id_fields, made_by, named_by, with_id
from harness.search.fields import Key, text_of
from harness.search.steps import Observation, StepTemplate

_MOST_READS = 8


def delete_checks(context: CheckContext) -> Iterator[Check]:
    for _, examples in context.migrated():
        delete = examples[0]
        keys = [key for key in delete.step.values if key[0] == "path"]
        if delete.method == "DELETE" and keys:
            yield from _of_one(context, delete, keys[-1])
    for seed in context.vocabulary.seeds:
        yield from _made_anew(context, [x for x in seed if x.ok and x.request.method != "GET"])


def _made_anew(context: CheckContext, writes: Sequence[Observation]) -> Iterator[Check]:
    """Yield a thing made again after its last edit, such as a booking after it was cancelled."""
    for maker in (
        x for x in writes if context.new_id(x) and context.grammar.is_migrated(x.request)
    ):
        named = ((at, [ref.template for _, ref in x.template.refs]) for at, x in enumerate(writes))
        edits = [at for at, makers in named if makers[-1:] == [maker.template.id]]
        if edits and writes[edits[-1]].request.method != "DELETE":
            setup = [step.template for step in writes[: edits[-1] + 1]]
            what, steps = f"again after `{writes[edits[-1]].operation}`", [maker.template.again()]
            is_refused = context.can_try and not context.accepts(setup, steps)
            rank = Rank.LIKELY if is_refused else Rank.POSSIBLE
            rank = Rank.FIRST if is_refused and not writes[edits[-1]].request.body else rank
            yield Check(Topic.WRITES, maker.operation, what, rank, (), setup, steps)


def _of_one(context: CheckContext, delete: Example, key: Key) -> Iterator[Check]:
    noun, operation = subject(delete.step.request), delete.step.operation
    firsts = [examples[0] for examples in context.examples.values()]
    logins = [step for user in context.users.everyone for step in user.login]

    def check(what: str, setup: Templates, step: StepTemplate, after: Templates) -> Check:
        steps = [step, *after]
        needed = context.users.logins_for(steps)
        return Check(
            Topic.WRITES, operation, what, Rank.LIKELY, needed, setup, steps, is_final=True
        )

    setup, own = context.setup_of(delete), delete.step.template
    thing = Thing(text_of(delete.step.values[key]), dict(own.refs).get(key))
    reads = _reads(context, firsts, noun, thing)
    yield check("reads after it", setup, own.again(), [*reads, own.again()])
    for maker in context.on("POST", delete.path.removesuffix("/*"))[:1]:
        for made in made_by(new := maker.step.template, maker).values():
            step = with_id(context, own, key, made)
            before = [*context.setup_of(maker), new]
            yield check(
                "the same thing made anew",
                before,
                context.users.sent_by(maker.user, step),
                [new.again()],
            )
    for child in firsts:
        if noun not in id_fields(child) or child.method != "POST" or context.is_read(child):
            continue
        thing, before = named_by(child)[noun], [*context.setup_of(child), child.step.template]
        tries = [
            context.users.sent_by(user, with_id(context, own, key, thing))
            for user in context.users.everyone
        ]
        allowed = (each for each in tries if context.accepts(logins, before, [each]))
        step = next(allowed, context.users.sent_by(delete.user, tries[0]))
        after = [
            *context.read_of(child.step.template, child),
            *_reads(context, firsts, noun, thing),
        ]
        yield check(f"what `{child.step.operation}` made", before, step, once_each(after))
        if context.can_try and not context.accepts(logins, before, [step]):
            for what, settled, last, shown in islice(_once_settled(context, delete, child), 1):
                yield check(
                    f"what `{child.step.operation}` made, after `{what}`", settled, last, shown
                )


def _once_settled(
    context: CheckContext, delete: Example, child: Example
) -> Iterator[tuple[str, Templates, StepTemplate, Templates]]:
    """Yield the delete of a new thing, after an action such as cancelling has freed its child."""
    for maker in context.on("POST", delete.path.removesuffix("/*"))[:1]:
        setup = [*context.setup_of(maker), maker.step.template]
        things = named_by(child) | named_by(maker) | made_by(maker.step.template, maker)
        if (write := accepted_on(context, child, things, setup)) is None:
            continue
        things |= (made := made_by(write, child))
        for action in (found[0] for found in context.examples.values() if found[0].is_action):
            is_on_child = made and made.keys() <= id_fields(action).keys()
            if is_on_child and (act := accepted_on(context, action, things, [*setup, write])):
                before = [*context.users.logins_for([write, act]), *setup, write, act]
                if step := accepted_on(context, delete, things, before):
                    yield action.step.operation, before, step, context.read_of(write, child)


def _reads(
    context: CheckContext, examples: list[Example], noun: str, thing: Thing
) -> list[StepTemplate]:
    """Return the reads of this thing, and those that name none, such as lists and totals."""
    reads = []
    for example in filter(context.is_read, examples):
        read = context.users.sent_by(example.user, example.step.template)
        whole = read.sending(replace(read.request, target=read.request.path))
        is_taken = context.accepts(context.setup_of(example), [whole])
        read = whole if is_taken else read  # a recorded filter might hide the thing
        if key := id_fields(example).get(noun):
            reads.append(with_id(context, read, key, thing))
        elif not any(key[0] == "path" for key in example.step.values):
            reads.append(read)
    return reads[:_MOST_READS]
