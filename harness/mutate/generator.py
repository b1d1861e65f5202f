"""New scenarios, grown step by step against something that answers."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import partial
from random import Random
from string import ascii_lowercase
from typing import Any

from harness.model.http import SAFE_METHODS
from harness.mutate import families, values
from harness.mutate.behaviour import amounts
from harness.mutate.grammar import COMMAND, Grammar, Key, text_of
from harness.mutate.moves import Move, Observation, Ref, invented, slot_noun

Slot = tuple[str, Key]
Perform = Callable[[Move], Observation]

_REPEATS = (1, 1, 2, 2, 3, 4, 5, 6, 8, 10, 12, 16, 21)
_LISTING = ("limit", "offset", "page", "sort", "order", "q")


def kinds_of(slot: Slot, value: Any) -> list[object]:
    found = values.classes(value)
    highest = [kind for kind in found if kind[0] == "above"][-1:]
    return [(slot, kind) for kind in [*highest, *(k for k in found if k[0] in ("form", "band"))]]


class Vocabulary:
    """What the cassettes show of a service: its operations, ids, words and numbers."""

    def __init__(self, grammar: Grammar, seeds: Sequence[Sequence[Observation]]) -> None:
        self.grammar, self.seeds = grammar, [list(seed) for seed in seeds if seed]
        self.templates: dict[str, list[Observation]] = {}
        self.refused: list[Observation] = []
        self.ids: dict[Slot, str] = {}  # what the id in a field names
        self.creators: dict[str, str] = {}  # what is named -> the operation that makes one
        self.seen: dict[Slot, list[Any]] = {}
        for seed in self.seeds:
            named = {ref: about for step in seed for about, ref, _ in invented(step)}
            for step in seed:
                if step.ok:
                    self._learn(step, named)
                else:
                    self.refused.append(step)
        for operation, steps in self.templates.items():
            for key in steps[0].values:
                if (about := slot_noun(steps[0].exchange.request, key)) in self.creators:
                    self.ids.setdefault((operation, key), str(about))
        everything = [
            value for seed in self.seeds for step in seed for value in step.values.values()
        ]
        numbers = map(values.number_in, everything)
        self.numbers = sorted({int(number) for number in numbers if number is not None})
        self.words = sorted(
            {v for seen in self.seen.values() for v in seen if isinstance(v, str)}
            - {*map(str, self.numbers)}
        )
        self.readers = [op for op, steps in self.templates.items() if self._reads(steps)]

    def _learn(self, step: Observation, named: dict[Ref, str]) -> None:
        self.templates.setdefault(step.operation, []).append(step)
        refs = dict(step.move.refs)
        for key, value in step.values.items():
            if refs.get(key) in named:
                self.ids[step.operation, key] = named[refs[key]]
            else:
                self.seen.setdefault((step.operation, key), []).append(value)
        for about, ref, _ in invented(step):
            if step.exchange.request.method not in SAFE_METHODS and (len(ref.path) <= 2):
                self.creators.setdefault(about, step.operation)

    def _reads(self, steps: list[Observation]) -> bool:
        """With one method for everything, a read is what takes only ids and reports a number."""
        step = steps[0]
        if COMMAND not in self.grammar.fields(step.exchange.request):
            return step.exchange.request.method == "GET"
        only_ids = step.values and all((step.operation, key) in self.ids for key in step.values)
        return bool(only_ids) and any(amounts(step)) and not any(invented(step))

    def usual(self, slot: Slot) -> Any:
        seen = self.seen.get(slot, [])
        common = Counter(map(repr, seen)).most_common(1)
        return next((value for value in seen if repr(value) == common[0][0]), None)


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
        self._tried = tried
        self._words, self._rng, self._perform = vocabulary, rng, perform
        self._grammar = vocabulary.grammar
        self._numbers = [hint for hint in hints if isinstance(hint, int)]
        self._texts = [hint for hint in hints if isinstance(hint, str)]
        self.steps: list[Observation] = []
        self._things: dict[str, list[tuple[Ref, str]]] = {}
        self._recent: list[int] = []
        self._making: set[str] = set()
        self._unique = rng.random() < 0.6

    def do(self, move: Move) -> None:
        if not self._grammar.allows(move.request):
            return
        step = self._perform(move)
        self.steps.append(step)
        for about, ref, text in invented(step):
            if all(text != other for _, other in self._things.setdefault(about, [])):
                self._things[about].append((ref, text))
        refs = dict(move.refs)
        sent = [values.number_in(value) for key, value in step.values.items() if key not in refs]
        self._recent += [int(number) for number in sent if number is not None and step.ok]
        self._recent += [number for _, number in amounts(step)][:3]

    def follow(self, moves: Iterable[Move]) -> None:
        for move in moves:
            self.do(move)

    def grow(self, length: int) -> None:
        rng, operations = self._rng, list(self._words.templates)
        # Leaning on a few operations reaches deeper states than using all alike.
        bias = [
            rng.choice((0.2, 1, 1, 4)) * (1 + len(self._words.templates[op][0].values))
            for op in operations
        ]
        for _ in range(3 * length):
            if len(self.steps) >= length:
                return
            roll = rng.random()
            if roll < 0.07 and self.steps:
                self._repeat()
            elif roll > 0.93:
                self.read_back(2)
            elif roll < 0.14:
                seed = rng.choice(self._words.seeds)
                start = rng.randrange(len(seed))
                for step in seed[start : start + rng.randint(1, 4)]:
                    self._new(step, 0.1)
            elif roll < 0.22 or not operations:
                self._bend(
                    rng.choice(rng.choice([*self._words.templates.values()] or self._words.seeds))
                )
            else:
                self._new(rng.choice(self._words.templates[rng.choices(operations, bias)[0]]), 0.6)

    def _repeat(self) -> None:
        rng = self._rng
        block = self.steps[-rng.choice((1, 1, 1, 2)) :]
        times = rng.choice([*_REPEATS, *(n for n in self._numbers if 1 < n < 30)])
        exactly, change = rng.random() < 0.5, rng.choice((0.2, 0.9))
        for _ in range(times):
            # A step that used what the block itself made uses this round's.
            renamed: dict[int, int] = {}
            for step in block:
                if not exactly and len(block) == 1:
                    self._new(step, change)
                    continue
                refs = tuple(
                    (key, Ref(renamed.get(ref.move, ref.move), ref.path))
                    for key, ref in step.move.refs
                )
                move = Move(step.move.template, refs)
                renamed[step.move.id] = move.id
                self.do(move)

    def _thing(self, about: str, taken: list[Ref]) -> tuple[Ref, str] | None:
        rng = self._rng

        def free() -> list[tuple[Ref, str]]:
            return [thing for thing in self._things.get(about, []) if thing[0] not in taken]

        creator = self._words.creators.get(about)
        if creator and about not in self._making and (not free() or rng.random() < 0.04):
            self._making.add(about)
            self._new(rng.choice(self._words.templates[creator]), 0.3)
            self._making.discard(about)
        things = (free() if rng.random() < 0.97 else None) or self._things.get(about)
        if not things:
            return None
        return rng.choice((things[0], things[-1], rng.choice(things)))

    def _draft(self, step: Observation, change: float) -> Move:
        """The step, about things that exist now, and with the chance `change` of a new value."""
        rng, request = self._rng, step.exchange.request
        fields = self._grammar.fields(request)
        refs: dict[Key, Ref] = {}
        for key in step.values:
            about = self._words.ids.get((step.operation, key))
            if about and rng.random() < 0.97 and (thing := self._thing(about, list(refs.values()))):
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
            options = [self._vary(fields[key]) for _ in range(rng.choice((1, 1, 3, 8)))]
            fields[key] = max(options, key=partial(self._novelty, (step.operation, key)))
        return Move(
            replace(step.exchange, request=self._grammar.build(request, fields)),
            tuple(refs.items()),
        )

    def _new(self, step: Observation, change: float) -> None:
        self.do(self._draft(step, change))

    def _novelty(self, slot: Slot, value: Any) -> float:
        return max(1 / (1 + self._tried[kind]) for kind in kinds_of(slot, value))

    def _vary(self, value: Any) -> Any:
        rng = self._rng
        if values.number_in(value) is not None:
            seen = self._numbers if self._numbers and rng.random() < 0.6 else self._words.numbers
            return values.vary_number(rng, value, self._recent, seen)
        if isinstance(value, str):
            return values.vary_text(rng, value, self._words.words + self._texts)
        if isinstance(value, list):
            items = (value or ["x"]) * rng.choice((0, 2, 3, 6, 11, 30))
            return [self._vary(item) if rng.random() < 0.5 else item for item in items]
        return not value if isinstance(value, bool) else rng.choice(values.WRONG_TYPES)

    def _bend(self, step: Observation) -> None:
        """Something that the cassettes never asked: another command, parameter, method or shape."""
        rng, grammar = self._rng, self._grammar
        move = self._draft(step, 0.2)
        request, roll = move.request, rng.random()
        fields = grammar.fields(request)
        if roll < 0.3 and COMMAND in fields and self._texts:
            request = grammar.with_field(request, COMMAND, rng.choice(self._texts))
        elif roll < 0.45 and COMMAND not in fields and self._words.seen:
            (_, key), seen = rng.choice(list(self._words.seen.items()))
            name, value = str(key[-1]), rng.choice(seen)
            if request.method == "GET" and rng.random() < 0.5:
                name, value = (
                    rng.choice(("", "_")) + rng.choice(_LISTING),
                    rng.choice(("1", "2", name)),
                )
            kind = "json" if any(k[0] == "json" for k in fields) else "query"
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
        self.do(Move(replace(move.template, request=request), kept))

    def read_back(self, most: int = 4) -> None:
        """Look at what was written to, so that silent damage shows."""
        stale: dict[int, None] = {}
        parents = {step.move.id: [ref.move for _, ref in step.move.refs] for step in self.steps}
        for step in self.steps:
            direct = parents[step.move.id]
            if step.operation in self._words.readers:
                for move in direct:
                    stale.pop(move, None)
            else:
                for move in [
                    *(p for d in direct for p in parents.get(d, [])),
                    step.move.id,
                    *direct,
                ]:
                    stale.pop(move, None)
                    stale[move] = None
        reads = []
        for operation in self._words.readers:
            step = self._words.templates[operation][0]
            slots = [key for key in step.values if (operation, key) in self._words.ids]
            if (
                not slots
                and any(self._words.creators.values())
                and any(isinstance(p, int) for path in step.leaves for p in path)
            ):
                reads.append((len(stale), Move(step.exchange)))
            for key in slots[:1]:
                for ref, text in self._things.get(self._words.ids[operation, key], []):
                    if ref.move in stale:
                        request = self._grammar.with_field(step.exchange.request, key, text)
                        read = Move(replace(step.exchange, request=request), ((key, ref),))
                        reads.append((list(stale).index(ref.move), read))
        self.follow(move for _, move in sorted(reads, key=lambda read: -read[0])[:most])
