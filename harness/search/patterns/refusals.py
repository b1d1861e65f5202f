"""Questions about a refusal that chance seldom asks: what lifts it, and which check comes first.

Each starts from a *way*: the shortest known scenario that ends in one kind of refusal.
"""

import string
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import permutations
from typing import Any

from harness.search import values
from harness.search.features import MALFORMED_STATUSES
from harness.search.fields import Key, text_of
from harness.search.steps import Observation, StepTemplate
from harness.search.vocabulary import Vocabulary

SuccessPath = Sequence[Observation]

_NINES = str.maketrans(string.digits, "9" * 10)
_UNKNOWN_NUMBER = 999_999


def follow_ups(words: Vocabulary, scenarios: Iterable[SuccessPath]) -> Iterator[list[StepTemplate]]:
    for way in _shortest_ways(words, scenarios):
        yield _about_unknown_things(words, way)
        if way[-1].outcome[0] not in MALFORMED_STATUSES:
            yield from _relieved(words, way)
            yield from _on_near_twins(words, way)


def _shortest_ways(words: Vocabulary, scenarios: Iterable[SuccessPath]) -> list[SuccessPath]:
    ways: dict[object, SuccessPath] = {}
    for steps in scenarios:
        writes: list[Observation] = []
        for step in steps:
            kind = step.operation, step.outcome
            is_wanted = not step.ok and step.move.refs and step.operation in words.templates
            if is_wanted and (kind not in ways or len(writes) + 1 < len(ways[kind])):
                ways[kind] = [*writes, step]
            is_read = step.operation in words.readers and not step.exchange.issued
            if not (is_read or step.outcome[0] in MALFORMED_STATUSES):
                writes.append(step)
    return list(ways.values())


def _moves(way: SuccessPath) -> list[StepTemplate]:
    return [step.move for step in way]


def _unknown(value: Any) -> Any:
    is_number = values.number_in(value) is not None
    return values.like(value, _UNKNOWN_NUMBER) if is_number else text_of(value).translate(_NINES)


def _about_unknown_things(words: Vocabulary, way: SuccessPath) -> list[StepTemplate]:
    """Two faults at once show which is checked first."""
    last, moves = way[-1], _moves(way)
    keys = [key for key, _ in last.move.refs if key in last.values]
    for lost in dict.fromkeys([*((key,) for key in keys), tuple(keys)]):
        fields = {key: _unknown(last.values[key]) for key in lost}
        template = replace(
            last.exchange, request=words.grammar.with_fields(last.exchange.request, fields)
        )
        moves.append(
            StepTemplate(template, tuple(pair for pair in last.move.refs if pair[0] not in lost))
        )
    return moves


def _relieved(words: Vocabulary, way: SuccessPath) -> Iterator[list[StepTemplate]]:
    """Each other write to its things, and then the refusals again: does it clear a counter?"""
    last = way[-1]
    refusals = [step.move for step in way if not step.ok and step.operation == last.operation]
    for write in _writes_to(words, last):
        yield [*_moves(way), write, *(move.again() for move in refusals)]


def _writes_to(words: Vocabulary, step: Observation) -> Iterator[StepTemplate]:
    """As recorded, and with each number at its least."""
    things = [(words.ids.get((step.operation, key)), ref) for key, ref in step.move.refs]
    for operation, (example, *_) in words.templates.items():
        keys = [key for key in example.values if (operation, key) in words.ids]
        if not keys or operation in words.readers or operation == step.operation:
            continue
        request = example.exchange.request
        least = {
            key: values.like(value, 1)
            for key, value in example.values.items()
            if key not in keys and values.number_in(value) is not None
        }
        smallest = words.grammar.with_fields(request, least)
        for chosen in permutations(things, len(keys)):
            if [about for about, _ in chosen] == [words.ids[operation, key] for key in keys]:
                refs = tuple(zip(keys, (ref for _, ref in chosen), strict=True))
                for each in dict.fromkeys((request, smallest)):
                    yield StepTemplate(replace(example.exchange, request=each), refs)


def _near_twins(text: str) -> list[tuple[str, str]]:
    accented = f"{text}é"
    return [
        (text, text),
        (text, text.swapcase()),
        (text, f"{text} "),
        (accented, unicodedata.normalize("NFD", accented)),
    ]


def _on_near_twins(words: Vocabulary, way: SuccessPath) -> Iterator[list[StepTemplate]]:
    """With its two things made under one name, or nearly: how loosely are names compared?"""
    used = {ref.move for _, ref in way[-1].move.refs}
    makers = [step for step in way if step.move.id in used]
    if len(makers) != 2 or makers[0].operation != makers[1].operation:
        return

    def named(maker: Observation, key: Key, name: str) -> StepTemplate:
        return maker.move.sending(words.grammar.with_field(maker.move.request, key, name))

    for key in makers[0].values:
        usual = words.usual((makers[0].operation, key))
        if isinstance(usual, str) and values.number_in(usual) is None and "${" not in usual:
            for names in _near_twins(usual):
                twins = {m.move.id: named(m, key, n) for m, n in zip(makers, names, strict=True)}
                yield [twins.get(move.id, move) for move in _moves(way)]
