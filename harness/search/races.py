"""Plan pairs of recorded steps that may get in each other's way when they are sent together."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations, product

from harness.model.http import SAFE_METHODS
from harness.model.streams import is_plain
from harness.search.checks.check import ABSENT, Templates, once_each
from harness.search.checks.context import CheckContext, Example
from harness.search.checks.field_values import NUMBERS, kind_of, number_like
from harness.search.checks.forms import Form
from harness.search.checks.users import NOBODY
from harness.search.fields import Key, name_in
from harness.search.steps import StepTemplate, slot_noun

_REPEATS, _LARGEST = (
    12,
    10**7,
)  # up to which a write is repeated, or its amount raised, to use all up
_READS, _USERS = 5, 2  # after a race; and besides the recorded one


@dataclass(frozen=True, eq=False)
class Race:
    setup: Templates
    together: Templates
    reads: Templates  # afterwards, one at a time

    @property
    def templates(self) -> list[StepTemplate]:
        return [*self.setup, *self.together, *self.reads]

    @property
    def is_of_writes(self) -> bool:
        return all(step.request.method not in SAFE_METHODS for step in self.together)


@dataclass(frozen=True)
class _Write:
    example: Example
    setup: Templates
    shown_by: Templates  # the reads whose answers it changes

    @property
    def step(self) -> StepTemplate:
        return self.example.step.template


class RacePlanner:
    def __init__(self, context: CheckContext, *, has_state: bool) -> None:
        """With `has_state`, stored rows are compared, so a write needs no read to show."""
        self._context, self._users, self._has_state = context, context.users, has_state
        every = [each for examples in context.examples.values() for each in examples]
        self._reads = [each for each in every if context.is_read(each)]
        self._examples = [each for each in every if not context.is_read(each)]

    def races(self) -> list[Race]:
        """Return the pairs, those of one write with itself first."""
        found = [race for write in self._writes for race in self._with_itself(write)]
        found += [race for pair in combinations(self._writes, 2) for race in self._of_two(*pair)]
        found += self._of_users()
        found += [race for write in self._writes for race in self._with_reads(write)]
        grammar, distinct = self._context.grammar, dict[object, Race]()
        for race in found:
            is_ours = any(grammar.is_migrated(step.request) for step in race.together)
            is_ours &= all(is_plain(step.request) for step in race.together)
            if is_ours and all(grammar.allows(step.request) for step in race.templates):
                requests = frozenset(step.request for step in race.together)
                distinct.setdefault((requests, *(x.request for x in race.setup)), race)
        return list(distinct.values())

    @cached_property
    def _writes(self) -> list[_Write]:
        migrated = (x for x in self._examples if self._context.grammar.is_migrated(x.step.request))
        return [self._write(example) for example in migrated]

    def _write(self, example: Example) -> _Write:
        context, write = self._context, example.step.template
        setup, reads = context.setup_of(example), context.read_of(write, example)
        reads += [
            self._aimed(self._users.sent_by(x.user, x.step.template), x, example)
            for x in self._reads
        ]
        reads = list({read.request: read for read in reads}.values())
        if not context.can_try:
            return _Write(example, setup, reads[:_READS])
        logins, again = self._users.logins_for(reads), [read.again() for read in reads]
        seen = context.all_tried(logins, setup, reads, [write], again)
        changed = [
            before
            for before, after in zip(reads, again, strict=True)
            if after.id in seen
            and seen[before.id].exchange.answer.body != seen[after.id].exchange.answer.body
        ]
        by_route = {(read.request.route, read.request.headers): read for read in reversed(changed)}
        return _Write(example, setup, list(reversed(by_route.values())))

    def _aimed(self, step: StepTemplate, own: Example, at: Example) -> StepTemplate:
        """Return a copy of the step that names the same things as another example."""

        def ids(example: Example) -> dict[str | None, Key]:
            return {slot_noun(example.step.request, key): key for key in example.step.values}

        theirs, their_refs = ids(at), dict(at.step.template.refs)
        shared = {key: theirs[noun] for noun, key in ids(own).items() if noun and noun in theirs}
        fields = {key: at.step.values[other] for key, other in shared.items()}
        refs = [pair for pair in step.refs if pair[0] not in shared]
        refs += [(key, their_refs[other]) for key, other in shared.items() if other in their_refs]
        request = self._context.grammar.with_fields(step.request, fields)
        return StepTemplate(step.exchange, tuple(refs)).sending(request)

    def _race(self, setup: Templates, together: Templates, reads: Templates) -> Race:
        most = 1 if self._has_state else _READS  # the rows show what the others would
        together, reads = [x.again() for x in together], [x.again() for x in reads[:most]]
        logins = self._users.logins_for([*setup, *together, *reads])
        return Race(once_each([*logins, *setup]), together, reads)

    def _with_itself(self, write: _Write) -> Iterator[Race]:
        step, setup, reads, form = (
            write.step,
            write.setup,
            write.shown_by,
            Form(self._context, write.example),
        )
        yield self._race(setup, [step, step], reads)
        others = [x for x in self._users.everyone if x not in (write.example.user, NOBODY)]
        copies = (self._users.sent_by(user, step) for user in others)
        for other in [x for x in copies if self._may_succeed(setup, x)][:_USERS]:
            yield self._race(setup, [step, other], reads)
        if form.free_texts:
            yield self._race(setup, [form.request(form.fresh()), form.request(form.fresh())], reads)
        if form.is_update and len(keys := list(form.recorded)) > 1:
            halves = (form.request(dict.fromkeys(x, ABSENT)) for x in (keys[::2], keys[1::2]))
            yield self._race(setup, list(halves), reads)
        if opposite := self._opposite(write, form):
            yield self._race(setup, [step, opposite], reads)
        if self._context.can_try and self._context.accepts(setup, [step, step.again()]):
            yield from self._at_the_limit(write, form)

    def _may_succeed(self, setup: Templates, step: StepTemplate) -> bool:
        logins = self._users.logins_for([step])
        return not self._context.can_try or self._context.accepts(logins, setup, [step])

    def _opposite(self, write: _Write, form: Form) -> StepTemplate | None:
        """Return a step on two things with these swapped, which may lock in the other order."""
        if len(write.step.refs) == 2 and write.step.refs[0][0][0] != "path":
            (_, first), (_, second) = write.step.refs
            return write.step.between(second, first)
        by_word = {name_in(key).partition("_")[0].lower(): key for key in form.recorded}
        for one, other in (("from", "to"), ("source", "target"), ("src", "dst")):
            if one in by_word and other in by_word:
                a, b = by_word[one], by_word[other]
                return form.request({a: form.recorded[b], b: form.recorded[a]})
        return next(self._with_path_swapped(write, form), None)

    def _with_path_swapped(self, write: _Write, form: Form) -> Iterator[StepTemplate]:
        """Yield the step with a segment of its path and a field of its body swapped."""
        grammar, request = self._context.grammar, write.step.request
        segments = [(k, v) for k, v in grammar.fields(request).items() if k[0] == "path"][1:]
        for (place, segment), (key, value) in product(segments, form.recorded.items()):
            if isinstance(value, int | str) and str(value).isalnum() and str(value) != segment:
                own = number_like(value, segment) if segment.isdigit() else segment
                swapped = grammar.with_fields(request, {place: str(value), key: own})
                step = StepTemplate(write.step.exchange).sending(swapped)
                if self._context.accepts(write.setup, [step]):
                    yield step

    def _at_the_limit(self, write: _Write, form: Form) -> Iterator[Race]:
        """Yield a write of which only one more can succeed: the last of many, or the largest."""
        repeats = [write.step.again() for _ in range(_REPEATS)]
        seen = self._context.all_tried(write.setup, repeats)
        done = next((n for n, x in enumerate(repeats) if x.id in seen and not seen[x.id].ok), 0)
        if done:
            yield self._race([*write.setup, *repeats[: done - 1]], repeats[:2], write.shown_by)
            return
        for key, value in form.recorded.items():
            if kind_of(value) in NUMBERS and not (form.is_id(key) or form.is_update):

                def of(amount: int, key: Key = key, value: object = value) -> StepTemplate:
                    return form.request({key: number_like(value, str(amount))})

                def is_refused(amount: int) -> bool:
                    return not self._context.accepts(write.setup, [of(amount)])

                if is_refused(_LARGEST):
                    step = of(bisect_left(range(1, _LARGEST), True, key=is_refused))
                    yield self._race(write.setup, [step, step], write.shown_by)

    def _of_two(self, one: _Write, other: _Write) -> Iterator[Race]:
        """Yield two writes that one read shows both of; on the same thing, where they name one."""
        in_common = {x.request.route for x in one.shown_by} & {
            x.request.route for x in other.shown_by
        }
        if not (in_common or self._has_state):
            return
        first, second = sorted((one, other), key=lambda write: -len(write.step.refs))
        aimed = self._aimed(second.step, second.example, first.example)
        reads = [*first.shown_by, *second.shown_by]
        reads.sort(key=lambda read: read.request.route not in in_common)
        reads = list({read.request: read for read in reads}.values())
        setup = once_each([*first.setup, *second.setup])
        is_aimed = self._may_succeed(first.setup, aimed)
        yield self._race(
            first.setup if is_aimed else setup,
            [first.step, aimed if is_aimed else second.step],
            reads,
        )

    def _with_reads(self, write: _Write) -> Iterator[Race]:
        """Yield the write with each read of it; and that read again, which a cache may spoil."""
        for read in write.shown_by[: 2 * _READS]:
            if all(ref.template != write.step.id for _, ref in read.refs):
                yield self._race(write.setup, [write.step, read], [read])

    def _of_users(self) -> Iterator[Race]:
        """Yield one read as two users, whose answers may get mixed up."""
        firsts: Sequence[Example] = list(
            {x.step.operation: x for x in reversed(self._reads)}.values()
        )
        for example in firsts:
            others = [x for x in self._users.everyone if x is not example.user][:_USERS]
            step, setup = example.step.template, self._context.setup_of(example)
            for other in (self._users.sent_by(user, step) for user in others):
                seen = self._context.all_tried(
                    self._users.logins_for([other]), setup, [step, other]
                )
                answers = {seen[x.id].exchange.answer.body for x in (step, other) if x.id in seen}
                if len(answers) != 1:
                    yield self._race(setup, [step, other], ())
