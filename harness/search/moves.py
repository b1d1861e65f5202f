"""Scenarios that survive editing: a step names an id by the step whose answer gave it."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from itertools import count
from typing import Any

from harness.compare.links import Link, Links, Ref, Use, is_distinctive
from harness.compare.resources import names_id, noun, subject
from harness.formats.coding import content_of
from harness.formats.json_values import NOT_JSON, parse
from harness.model.cassette import Exchange
from harness.model.http import Answer, Request, header
from harness.search.grammar import REMEMBERED, Fields, Grammar, Key, text_of

_serial = count()
_ITEMS, _DEPTH = 5, 4  # how far into an answer we look
_SMALL = 5_000  # bytes of an answer that is worth remembering
_HEADERS_READ = ("content-encoding", "location")
_AMOUNT = re.compile(r"-?\d{1,18}(?:\.\d{1,4})?", re.ASCII)


@dataclass(frozen=True, slots=True)
class StepTemplate:
    template: Exchange  # its request is the one to send; the rest says which secrets it uses
    refs: tuple[tuple[Key, Ref], ...] = ()
    id: int = field(default_factory=_serial.__next__)

    @property
    def request(self) -> Request:
        return self.template.request

    def sending(self, request: Request) -> "StepTemplate":
        return replace(self, template=replace(self.template, request=request))

    def again(self, instead: Mapping[int, int] | None = None) -> "StepTemplate":
        """`instead` maps moves whose things it uses to others, whose things it is to use."""
        if not instead:
            return StepTemplate(self.template, self.refs)
        refs = ((key, Ref(instead.get(ref.move, ref.move), ref.path)) for key, ref in self.refs)
        return StepTemplate(self.template, tuple(refs))

    def between(self, first: Ref, second: Ref) -> "StepTemplate":
        """A step on two things, again on these."""
        (one, _), (other, _) = self.refs
        return StepTemplate(self.template, ((one, first), (other, second)))


@dataclass(frozen=True, slots=True)
class Observation:
    """A move as it went."""

    move: StepTemplate
    exchange: Exchange
    operation: str
    values: Fields  # of the request
    leaves: Fields  # of the answer
    outcome: tuple[object, ...]
    amounts: Sequence[tuple[object, int]]  # the numbers in the answer, by name
    named: Sequence[tuple[str, Key, str]]  # see `invented`

    @property
    def ok(self) -> bool:
        return self.exchange.answer.status < 400


def _leaves(value: Any, path: Key) -> Iterator[tuple[Key, Any]]:
    if not isinstance(value, dict | list):
        yield path, value
    elif len(path) < _DEPTH:
        for key, item in value.items() if isinstance(value, dict) else enumerate(value[:_ITEMS]):
            yield from _leaves(item, (*path, key))


def observe(grammar: Grammar, move: StepTemplate, exchange: Exchange) -> Observation:
    answer = exchange.answer
    read = tuple([pair for pair in answer.headers if pair[0].lower() in _HEADERS_READ])
    gist = _remembered if len(answer.body) < _SMALL else _gist
    return Observation(
        move, exchange, *gist(grammar, exchange.request, Answer(answer.status, read, answer.body))
    )


def _gist(grammar: Grammar, request: Request, answer: Answer) -> tuple[Any, ...]:
    """The fields of an Observation that follow from the request and the answer."""
    fields = grammar.fields(request)
    values = grammar.values(request, fields)
    document = parse(content_of(answer.headers, answer.body))
    leaves = {} if document is NOT_JSON else dict(_leaves(document, ()))
    if location := header(answer.headers, "location"):
        leaves["Location", "id"] = location.rpartition("/")[2]
    sent = [text_of(value) for value in values.values()]
    named = list(_named(request, leaves, sent)) if answer.status < 400 else []
    outcome = _outcome(answer, document, sent)
    return grammar.operation(request, fields), values, leaves, outcome, _amounts(leaves), named


_remembered = lru_cache(8 * REMEMBERED)(_gist)


def _amounts(leaves: Fields) -> list[tuple[object, int]]:
    """`"12.50"` counts in its smallest unit."""
    return [
        (path[-1:], int(str(value).replace(".", "")))
        for path, value in leaves.items()
        if _AMOUNT.fullmatch(str(value))
    ]


def _outcome(answer: Answer, document: Any, sent: list[str]) -> tuple[object, ...]:
    """The kind of an answer, without its data."""
    if not isinstance(document, dict):
        return answer.status, min(len(document), 2) if isinstance(document, list) else bool(
            answer.body
        )
    if answer.status < 400:
        flags = [value for value in document.values() if isinstance(value, bool)]
        return answer.status, *list(document)[:12], *flags[:2]
    words = [v for v in document.values() if isinstance(v, str) and len(v) <= 60]
    return (
        answer.status,
        len(document),
        *[w for w in words if not any(len(s) > 4 and s in w for s in sent)][:1],
    )


def resolve(grammar: Grammar, move: StepTemplate, earlier: Mapping[int, Observation]) -> Request:
    """An id whose step is gone keeps the value that it last had."""
    live = {
        key: earlier[ref.move].leaves[ref.path]
        for key, ref in move.refs
        if ref.move in earlier and ref.path in earlier[ref.move].leaves
    }
    if not live:
        return move.request
    fields = grammar.fields(move.request)
    live = {k: v if k[0] == "json" else text_of(v) for k, v in live.items() if k in fields}
    return grammar.build(move.request, fields | live)


def invented(step: Observation) -> list[tuple[str, Ref, str]]:
    """What an answer may have named for later use: what it names, where, and the value."""
    return [(about, Ref(step.move.id, path), text) for about, path, text in step.named]


def _named(request: Request, leaves: Fields, sent: list[str]) -> Iterator[tuple[str, Key, str]]:
    for path, value in leaves.items():
        name = next((part for part in reversed(path) if isinstance(part, str)), "")
        text = text_of(value)
        opaque = is_distinctive(text) and " " not in text and any(map(str.isdigit, text))
        if type(value) in (str, int) and (names_id(name) or (opaque and isinstance(value, str))):
            created = request.method == "POST" and name == "id"
            if text not in sent or created:
                yield noun(name) or subject(request), path, text


def slot_noun(request: Request, key: Key) -> str | None:
    """What a field names, if it looks like the place of an id."""
    if key[0] == "path":
        return noun(request.path.split("/")[key[1] - 1])
    return (
        (noun(key[-1]) or subject(request))
        if isinstance(key[-1], str) and names_id(key[-1])
        else None
    )


def lift(grammar: Grammar, exchanges: Sequence[Exchange]) -> list[Observation]:
    """A recorded scenario as moves, without the steps that must never be sent."""
    steps: list[Observation] = []
    links, made = Links(), set[tuple[str, str]]()
    for exchange in exchanges:
        if not grammar.allows(exchange.request):
            break  # what follows shows that step's effects
        step = observe(grammar, StepTemplate(exchange), exchange)
        refs = []
        for key, value in step.values.items():
            about = slot_noun(exchange.request, key) or ""
            use = Use(str(key[-1]), about, by_position=key[0] == "path")
            link = links.look_up(text_of(value), use, exchange.request)
            refs += [(key, link.source)] if link and link.source else []
        step = replace(step, move=replace(step.move, refs=tuple(refs)))
        for about, ref, text in invented(step):
            if (text, about) not in made:
                made.add((text, about))
                links.add(Link(text, text, "", about, source=ref))
        steps.append(step)
    return steps
