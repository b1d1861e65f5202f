"""Plan checks of what a delete takes with it, and of what it leaves behind."""

from collections.abc import Iterator, Sequence

from harness.compare.links import Ref
from harness.compare.resources import subject
from harness.search.checks.check import Check, Rank, Templates, Topic, once_each
from harness.search.checks.context import CheckContext, Example
from harness.search.fields import Key, text_of
from harness.search.steps import Observation, StepTemplate, slot_noun

Thing = tuple[str, Ref | None]  # an id as it was recorded, and the answer that gave it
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
            yield Check(Topic.WRITES, maker.operation, what, rank, (), setup, steps)


def _thing_in(example: Example, key: Key) -> Thing:
    return text_of(example.step.values[key]), dict(example.step.template.refs).get(key)


def _naming(context: CheckContext, template: StepTemplate, key: Key, thing: Thing) -> StepTemplate:
    text, ref = thing
    refs = [pair for pair in template.refs if pair[0] != key] + ([(key, ref)] if ref else [])
    request = context.grammar.with_field(template.request, key, text)
    return StepTemplate(template.exchange, tuple(refs)).sending(request)


def _key_for(example: Example, noun: str) -> Key | None:
    request = example.step.request
    return next((key for key in example.step.values if slot_noun(request, key) == noun), None)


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

    setup, thing = context.setup_of(delete), _thing_in(delete, key)
    own = delete.step.template
    reads = _reads(context, firsts, noun, thing)
    yield check("reads after it", setup, own.again(), [*reads, own.again()])
    for maker in context.on("POST", delete.path.removesuffix("/*"))[:1]:
        if made := context.new_id(maker.step):
            new = maker.step.template
            step = _naming(context, own, key, (made[1], Ref(new.id, made[0])))
            before = [*context.setup_of(maker), new]
            yield check(
                "the same thing made anew",
                before,
                context.users.sent_by(maker.user, step),
                [new.again()],
            )
    for child in firsts:
        place = _key_for(child, noun)
        if place is None or child.method != "POST" or context.is_read(child):
            continue
        thing, before = _thing_in(child, place), [*context.setup_of(child), child.step.template]
        tries = [
            context.users.sent_by(user, _naming(context, own, key, thing))
            for user in context.users.everyone
        ]
        allowed = (each for each in tries if context.accepts(logins, before, [each]))
        step = next(allowed, context.users.sent_by(delete.user, tries[0]))
        after = [
            *context.read_of(child.step.template, child),
            *_reads(context, firsts, noun, thing),
        ]
        yield check(f"what `{child.step.operation}` made", before, step, once_each(after))


def _reads(
    context: CheckContext, examples: list[Example], noun: str, thing: Thing
) -> list[StepTemplate]:
    """Return the reads of this thing, and those that name none, such as lists and totals."""
    reads = []
    for example in filter(context.is_read, examples):
        read = context.users.sent_by(example.user, example.step.template)
        if key := _key_for(example, noun):
            reads.append(_naming(context, read, key, thing))
        elif not any(key[0] == "path" for key in example.step.values):
            reads.append(read)
    return reads[:_MOST_READS]
