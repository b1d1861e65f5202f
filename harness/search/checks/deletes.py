"""Plan checks of what a delete takes with it, and of what it leaves behind."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain, islice

from harness.compare.resources import subject
from harness.model.http import SAFE_METHODS
from harness.search.checks.check import Check, Rank, Templates, Topic
from harness.search.checks.context import CheckContext, Example, is_action
from harness.search.checks.later_reads import reads_after
from harness.search.checks.states import state_set_by
from harness.search.checks.things import (
    Things,
    accepted_on,
    id_fields,
    made_by,
    named_by,
    on_things,
)
from harness.search.steps import Observation, StepTemplate

_MAKERS = 2  # recorded ways to make one kind of thing
_WEIGHT = 4  # each read is about other code, and no other check reaches it


def delete_checks(context: CheckContext) -> Iterator[Check]:
    for _, examples in context.migrated():
        if examples[0].method == "DELETE" and examples[0].path.endswith("*"):
            yield from _Planner(context, examples[0]).checks()
    for seed in context.vocabulary.seeds:
        yield from _made_anew(context, [x for x in seed if x.ok and x.request.method != "GET"])


def _made_anew(context: CheckContext, writes: Sequence[Observation]) -> Iterator[Check]:
    """Yield a thing made again after its last edit, such as a booking after it was cancelled."""
    for maker in (
        x for x in writes if context.new_id(x) and context.grammar.is_migrated(x.request)
    ):
        named = ((at, [ref.template for _, ref in x.template.refs]) for at, x in enumerate(writes))
        edits = [at for at, makers in named if makers[-1:] == [maker.template.id]]
        if edits and (edit := writes[edits[-1]]).request.method != "DELETE":
            setup = [step.template for step in writes[: edits[-1] + 1]]
            what, steps = f"again after `{edit.operation}`", [maker.template.again()]
            is_refused = context.can_try and not context.accepts(setup, steps)
            ends_it = is_action(edit.request) or bool(state_set_by(edit))
            rank = Rank.FIRST if is_refused and ends_it else Rank.POSSIBLE
            yield Check(Topic.WRITES, maker.operation, what, rank, (), setup, steps)


class _Planner:
    """Plans the checks that start from one recorded delete."""

    def __init__(self, context: CheckContext, delete: Example) -> None:
        self._context, self._delete, self._noun = context, delete, subject(delete.step.request)
        self._makers = context.on("POST", delete.path.removesuffix("/*"))[:_MAKERS]

    def checks(self) -> Iterator[Check]:
        context, delete = self._context, self._delete
        starts = [*map(self._made_by, self._makers), (context.setup_of(delete), named_by(delete))]
        able = ((x, things, step) for x, things in starts if (step := self._step(x, things)))
        for number, (setup, things, step) in enumerate(islice(able, len(self._makers) or 1)):
            steps = [
                step,
                *reads_after(context, setup, step, things),
                *[step.again()] * (not number),
            ]
            yield self._check("reads after it", setup, steps)
        for maker in self._makers[:1]:
            yield from self._made_again(maker)
        writes = (x for x, *_ in context.examples.values() if x.method not in SAFE_METHODS)
        links = [x for x in writes if id_fields(x).get(self._noun, ("",))[0] == "body"]
        for child in {x.step.operation: x for x in (*links, *context.makers())}.values():
            if self._noun in id_fields(child):
                yield from self._with_child(child)

    def _made_by(self, maker: Example) -> tuple[Templates, Things]:
        write = maker.step.template
        return [*self._context.setup_of(maker), write], {**named_by(maker), **made_by(write, maker)}

    def _step(self, setup: Templates, things: Things) -> StepTemplate | None:
        """Return the delete of one of these things, unless the replica refuses it to all."""
        if not self._context.can_try:
            return on_things(self._context, self._delete, things)
        return accepted_on(self._context, self._delete, things, setup)

    def _check(
        self, what: str, setup: Templates, steps: Templates, rank: Rank = Rank.LIKELY
    ) -> Check:
        logins, operation = (
            self._context.users.logins_for([*setup, *steps]),
            self._delete.step.operation,
        )
        check = Check(Topic.WRITES, operation, what, rank, logins, setup, steps, is_final=True)
        return replace(check, weight=min(len(steps), _WEIGHT))

    def _made_again(self, maker: Example) -> Iterator[Check]:
        setup, things = self._made_by(maker)
        if step := self._step(setup, things):
            check = self._check("the same thing made anew", setup, [step, setup[-1].again()])
            is_odd = self._context.can_try and not self._context.accepts(check.templates)
            yield replace(check, rank=Rank.FIRST if is_odd else Rank.LIKELY, weight=1)

    def _with_child(self, child: Example) -> Iterator[Check]:
        """Yield the delete of a thing that has a child, and the first such that is not refused."""
        context, what = self._context, f"what `{child.step.operation}` made"
        setup, things = self._made_by(child)
        things = {**named_by(self._delete), **things}
        starts = chain([("", setup, things)], self._new_with(child) if context.can_try else ())
        for how, setup, things in starts:
            if step := self._step(setup, things):
                check = self._check(
                    what + how, setup, [step, *reads_after(context, setup, step, things)]
                )
                read = [] if how else context.read_of(child.step.template, child)
                is_orphan = bool(read) and context.accepts(check.logins, setup, [step], read)
                yield replace(check, rank=Rank.FIRST) if is_orphan else check
                return
            if not how:
                step = on_things(context, self._delete, things)
                check = self._check(what, setup, [context.users.sent_by(self._delete.user, step)])
                tried = context.tried(check.templates)
                is_crash = tried and tried.exchange.answer.status >= 500
                yield replace(check, rank=Rank.FIRST) if is_crash else check

    def _new_with(self, child: Example) -> Iterator[tuple[str, Templates, Things]]:
        """Yield a new thing with one child: as it was made, and after each action on it."""
        context = self._context
        actions = [x for x, *_ in context.examples.values() if x.is_action and x.method != "DELETE"]
        for setup, things in map(self._made_by, self._makers[:1]):
            if write := accepted_on(context, child, {**named_by(child), **things}, setup):
                before, made = [*setup, write], made_by(write, child)
                things = {**named_by(child), **things, **made}
                yield ", in a new one", before, things
                for action in (x for x in actions if made.keys() <= id_fields(x).keys()):
                    if act := accepted_on(context, action, things, before):
                        yield f", after `{action.step.operation}`", [*before, act], things
