"""New scenarios, grown step by step against something that answers.

A walk mostly takes an operation that the cassettes show, points its ids at things that exist now,
and varies a value. It sees each answer before it chooses again, so it can make what a step needs,
repeat a step until a limit bites, and read back what it has written.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from random import Random
from string import ascii_lowercase

from harness.compare.links import Ref
from harness.model.http import Request
from harness.search import families, values
from harness.search.fields import Key, name_in, text_of
from harness.search.grammar import COMMAND
from harness.search.odds import draw
from harness.search.reads import Things, note_things, reads_after, reads_of
from harness.search.steps import Observation, StepTemplate, invented
from harness.search.value_picker import NewValues
from harness.search.vocabulary import Vocabulary

Perform = Callable[[StepTemplate], Observation]

_REPEATS = (1, 1, 2, 2, 3, 4, 5, 6, 8, 10, 12, 16, 21)
_DRILLS, _OPTIONS = (8, 14, 22, 30), 5  # steps; and values to choose the newest from
_WITH_ITS_MAKER = 0.5
_LISTING = ("limit", "offset", "page", "sort", "order", "q")

# What a walk does next, in percent. One that cannot be done yet gives way to a plain step.
# The order is part of what a seed means, and `other` is a plain step too.
_NEXT = {"repeat": 7, "excerpt": 7, "bend": 8, "plain": 8, "build on": 10, "other": 53, "read": 7}
_BUILDING = {"sweep": 32, "both": 16, "dwell": 32, "use up": 20}
_AFTER_A_SWEPT_STEP = {"again": 20, "swap": 20, "one thing": 10, "nothing": 50}
_AFTER_A_DRILLED_STEP = {"again": 15, "swap": 10, "nothing": 75}
_BENDS = {"command": 30, "parameter": 15, "family": 55}
# The chance that a step gets a new value.
_NEW_VALUE = {"excerpt": 0.1, "bend": 0.2, "preparing": 0.3, "plain": 0.6}
_ON_A_SCANT_THING, _SCANT = 0.2, (1, 1, 2)
_COUNTABLE = 100
_UNIQUE_NAMES = 0.3  # of walks
_GIVE_UP_SWEEP = 0.7  # after a refusal
_ONE_MORE_THING = 0.04  # though one is at hand
_FITTING_ID = 0.97  # else it is a stale one, or one that the step uses twice


class Walk:
    """One new scenario. `hints` are constants worth trying, as values, sizes and counts.

    `tried` counts the kinds of value that each field has had; the walk leans to the others.
    """

    def __init__(
        self,
        vocabulary: Vocabulary,
        rng: Random,
        perform: Perform,
        hints: Sequence[int | str],
        tried: Counter[object],
    ) -> None:
        self._words, self._rng, self._perform = vocabulary, rng, perform
        self._grammar = vocabulary.grammar
        self._values = NewValues(vocabulary, rng, hints, tried)
        self.steps: list[Observation] = []
        self._things: Things = {}
        self._issued: set[str] = set()  # secrets
        self._making: set[str] = set()
        self._focus: set[Ref] = set()
        self._unique = rng.random() < _UNIQUE_NAMES

    def do(self, move: StepTemplate) -> None:
        if not self._grammar.allows(move.request):
            return
        for name in move.template.secrets:
            issuer = self._words.issuers.get(name)
            if issuer and name not in self._issued and name not in move.template.issued:
                self._issued.add(name)
                self.do(issuer.move.again())
        self._issued.update(move.template.issued)
        step = self._perform(move)
        self.steps.append(step)
        note_things(self._things, step)
        self._values.note(step)

    def follow(self, moves: Iterable[StepTemplate]) -> None:
        for move in moves:
            self.do(move)

    def grow(self, length: int, odd: float = 0) -> None:
        """`odd` is a further share of steps that the cassettes never asked."""
        rng, operations = self._rng, list(self._words.templates)
        # Leaning on a few operations reaches deeper states than using all alike.
        bias = [
            rng.choice((0.2, 1, 1, 4)) * (1 + len(self._words.templates[op][0].values))
            for op in operations
        ]
        for _ in range(3 * length):
            if len(self.steps) >= length:
                return
            move = draw(rng, _NEXT)
            done = [step for step in self.steps[-6:] if step.ok and step.values]
            if odd and rng.random() < odd:
                self._bend()
            elif move == "repeat" and self.steps:
                self._repeat()
            elif move == "build on" and done:
                self.build_on(max(reversed(done), key=lambda step: len(step.values)))
            elif move == "read":
                self.read_back(2)
            elif move in ("repeat", "excerpt"):
                seed = rng.choice(self._words.seeds)
                start = rng.randrange(len(seed))
                for step in seed[start : start + rng.randint(1, 4)]:
                    self._new(step, _NEW_VALUE["excerpt"])
            elif move == "bend" or not operations:
                self._bend()
            else:
                templates = self._words.templates[rng.choices(operations, bias)[0]]
                self._new(rng.choice(templates), _NEW_VALUE["plain"])

    def _repeat(self) -> None:
        rng = self._rng
        block = self.steps[-rng.choice((1, 1, 1, 2)) :]
        times = rng.choice([*_REPEATS, *(n for n in self._values.hinted_numbers if 1 < n < 30)])
        exactly, change = rng.random() < 0.5, rng.choice((0.2, 0.9))
        for _ in range(times):
            # A step that used what the block itself made uses this round's.
            renamed: dict[int, int] = {}
            for step in block:
                if not exactly and len(block) == 1:
                    self._new(step, change)
                    continue
                move = step.move.again(renamed)
                renamed[step.move.id] = move.id
                self.do(move)

    def build_on(self, step: Observation) -> None:
        """A success may have taken much preparing, so make the most of it."""
        if (counts := self._numbers_made_with(step)) and self._rng.random() < _ON_A_SCANT_THING:
            self._exhaust(step, *self._rng.choice(counts))
            return
        how = draw(self._rng, _BUILDING)
        if how == "use up":
            self._use_up(step)
        if how in ("sweep", "both"):
            self._sweep(step)
        if how in ("dwell", "both"):
            self._dwell(step)

    def _numbers_made_with(self, step: Observation) -> list[tuple[Observation, Key]]:
        """The steps that made its things, each with a field that usually holds a small number."""
        makers = {ref.move for _, ref in step.move.refs}
        return [
            (maker, key)
            for maker in self.steps
            if maker.move.id in makers
            for key in maker.values
            if 0 < (values.number_in(self._words.usual((maker.operation, key))) or 0) < _COUNTABLE
        ]

    def _exhaust(self, step: Observation, maker: Observation, key: Key) -> None:
        """The step on a thing made with a tiny number, as of seats, until none is left."""
        count = self._rng.choice(_SCANT)
        value = values.like(maker.values[key], count)
        made = maker.move.sending(self._grammar.with_field(maker.move.request, key, value)).again()
        self.do(made)
        for _ in range(count + 1):
            self.do(step.move.again({maker.move.id: made.id}))

    def _use_up(self, step: Observation) -> None:
        """The step again, with all that one of its things holds: a balance, or a stock."""
        tied = dict(step.move.refs)
        free = [k for k, v in step.values.items() if values.number_in(v) is not None]
        free = [key for key in free if key not in tied]
        reads = reads_of(self._words, self._things, [ref.move for ref in tied.values()])
        if not (free and reads):
            return
        read, key = self._rng.choice(reads), self._rng.choice(free)
        self.do(read)
        if held := [number for _, number in self.steps[-1].amounts if number > 0]:
            amount = values.like(step.values[key], self._rng.choice(held))
            request = self._grammar.with_field(step.move.request, key, amount)
            self.follow((step.move.sending(request).again(), read.again()))

    def drill(self) -> None:
        """The last step, or the last two, many times with values of ever other kinds.

        Each request then tests a count and a range at once, and shares one setup with the rest.
        """
        rng, block = self._rng, self.steps[-1:]
        uses = {ref.move for _, ref in block[0].move.refs}
        if (
            len(self.steps) > 1
            and self.steps[-2].move.id in uses
            and rng.random() < _WITH_ITS_MAKER
        ):
            block = self.steps[-2:]
        for _ in range(rng.choice(_DRILLS) // len(block)):
            renamed: dict[int, int] = {}
            for step in block:
                again = step.move.sending(self._with_new_values(step)).again(renamed)
                renamed[step.move.id] = again.id
                self.do(again)
            if len(block) == 1 and self.steps[-1].ok:
                self._echo(self.steps[-1].move, _AFTER_A_DRILLED_STEP)

    def _echo(self, move: StepTemplate, shares: Mapping[str, int]) -> None:
        """Maybe the same again; or with its two things swapped, or one of them for both."""
        if (then := draw(self._rng, shares)) == "again":
            self.do(move.again())
        elif then != "nothing" and len(move.refs) == 2:
            (_, first), (_, second) = move.refs
            self.do(move.between(second if then == "swap" else first, first))
            if not self.steps[-1].ok:
                self.follow(reads_of(self._words, self._things, [first.move])[:1])

    def _with_new_values(self, step: Observation) -> Request:
        request, tied = step.move.request, dict(step.move.refs)
        fields = self._grammar.fields(request)
        free = [k for k in step.values if k in fields and k not in tied]
        free = [k for k in free if "${" not in text_of(fields[k])]
        for key in self._rng.sample(free, self._rng.randint(1, len(free))) if free else ():
            usual = self._words.usual((step.operation, key))
            start = fields[key] if usual is None else usual
            fields[key] = self._values.novel(step.operation, key, start, _OPTIONS)
        return self._grammar.with_fields(request, fields)

    def start_on(self, operation: str) -> None:
        self._new(self._rng.choice(self._words.templates[operation]), 0)

    def _dwell(self, step: Observation) -> None:
        """Other operations, in some order, on the things that the step used and made."""
        words = self._words
        operations = sorted({operation for operation, _ in words.ids} - set(words.readers))
        self._focus = {ref for _, ref in step.move.refs} | {ref for _, ref, _ in invented(step)}
        for _ in range(self._rng.randint(2, 4) if operations else 0):
            self._new(
                self._rng.choice(words.templates[self._rng.choice(operations)]),
                _NEW_VALUE["preparing"],
            )
        self._focus = set()
        self.read_back(2)

    def _sweep(self, step: Observation) -> None:
        """The step with other values, twice, or with its two things swapped."""
        rng, request, refs = self._rng, step.exchange.request, step.move.refs
        fields = self._grammar.fields(request)
        free = [k for k in step.values if k not in dict(refs) and "${" not in text_of(fields[k])]
        for _ in range(rng.choice((1, 2, 4, 8)) if free else 0):
            key = rng.choice(free)
            changed = fields | {key: self._values.novel(step.operation, key, fields[key])}
            move = StepTemplate(
                replace(step.exchange, request=self._grammar.with_fields(request, changed)), refs
            )
            self.do(move)
            if not self.steps[-1].ok:
                if rng.random() < _GIVE_UP_SWEEP:
                    return
            else:
                self._echo(move, _AFTER_A_SWEPT_STEP)

    def _thing(self, about: str, taken: list[Ref]) -> tuple[Ref, str] | None:
        rng = self._rng

        def free() -> list[tuple[Ref, str]]:
            return [thing for thing in self._things.get(about, []) if thing[0] not in taken]

        creator = self._words.creators.get(about)
        if creator and about not in self._making and (not free() or rng.random() < _ONE_MORE_THING):
            self._making.add(about)
            self._new(rng.choice(self._words.templates[creator]), _NEW_VALUE["preparing"])
            self._making.discard(about)
        things = (free() if rng.random() < _FITTING_ID else None) or self._things.get(about)
        if not things:
            return None
        if near := [thing for thing in things if thing[0] in self._focus]:
            return rng.choice(near)
        return rng.choice((things[0], things[-1], rng.choice(things)))

    def _draft(self, step: Observation, change: float) -> StepTemplate:
        """The step, about things that exist now, and with the chance `change` of a new value."""
        rng, request = self._rng, step.exchange.request
        fields = self._grammar.fields(request)
        refs: dict[Key, Ref] = {}
        for key in step.values:
            about = self._words.ids.get((step.operation, key))
            if (
                about
                and rng.random() < _FITTING_ID
                and (thing := self._thing(about, list(refs.values())))
            ):
                refs[key], fields[key] = thing
        free = [key for key in step.values if key not in refs and "${" not in text_of(fields[key])]
        # A service that refuses a name twice would otherwise never let a walk get far.
        for key in free if self._unique and step.operation in self._words.creators.values() else ():
            if isinstance(fields[key], str) and values.number_in(fields[key]) is None:
                fields[key] = "".join(rng.choices(ascii_lowercase, k=2)).join(
                    (fields[key][:1], fields[key][1:])
                )
                break
        while free and rng.random() < change:
            key, change = rng.choice(free), change / 3
            fields[key] = self._values.novel(step.operation, key, fields[key])
        return StepTemplate(
            replace(step.exchange, request=self._grammar.with_fields(request, fields)),
            tuple(refs.items()),
        )

    def _new(self, step: Observation, change: float) -> None:
        self.do(self._draft(step, change))

    def _bend(self) -> None:
        """Something that the cassettes never asked: another command, parameter, method or shape."""
        rng, grammar = self._rng, self._grammar
        step = rng.choice(rng.choice([*self._words.templates.values()] or self._words.seeds))
        move = self._draft(step, _NEW_VALUE["bend"])
        request, how = move.request, draw(rng, _BENDS)
        fields = grammar.fields(request)
        if how == "command" and COMMAND in fields and self._values.hinted_texts:
            request = grammar.with_field(request, COMMAND, rng.choice(self._values.hinted_texts))
        elif how != "family" and COMMAND not in fields and self._words.seen:
            (_, key), seen = rng.choice(list(self._words.seen.items()))
            name, value = name_in(key), rng.choice(seen)
            if request.method == "GET" and rng.random() < 0.5:
                name, value = (
                    rng.choice(("", "_")) + rng.choice(_LISTING),
                    rng.choice(("1", "2", name)),
                )
            kind = "body" if any(k[0] == "body" for k in fields) else "query"
            request = grammar.with_field(
                request, (kind, rng.choice((name, name, name, "id"))), value
            )
        else:
            family = rng.choice(
                [f for name, f in families.families(grammar).items() if name != "oversized"]
            )
            request = rng.choice(families.mutants(grammar, family, request) or [request])
        after = grammar.fields(request)
        # An id stays tied to its step only if putting it back would not undo the change.
        kept = tuple((key, ref) for key, ref in move.refs if after.get(key) == fields[key])
        self.do(StepTemplate(replace(move.template, request=request), kept))

    def read_back(self, most: int = 4) -> None:
        """Look at what was written to, so that silent damage shows."""
        self.follow(reads_after(self._words, self._things, self.steps)[:most])
