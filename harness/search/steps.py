"""Define steps that survive editing: each names an id by the step whose answer gave it."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from itertools import count, islice
from typing import Any

from harness.compare.links import Link, Links, Ref, Use, is_distinctive
from harness.compare.resources import names_id, noun, subject
from harness.formats import tree
from harness.formats.field import Field, Kind
from harness.formats.message import body_of
from harness.model.cassette import Exchange
from harness.model.http import SAFE_METHODS, Answer, Request, header
from harness.search.fields import Fields, Key, locate, name_in, text_of, value_of
from harness.search.grammar import REMEMBERED, Grammar
from harness.search.values import number_in

_serial = count()
_ITEMS, _DEPTH = 5, 5  # how far into an answer we look
_SMALL = 5_000  # bytes of an answer that is worth remembering
_HEADERS_READ = ("content-encoding", "content-type", "location")
_RPC = ("POST", 200)
_DATE = re.compile(r"\d{4}-\d\d-\d\d(?:T|$)")
_AMOUNT = re.compile(r"-?\d{1,18}(?:\.\d{1,4})?", re.ASCII)


@dataclass(frozen=True, slots=True)
class StepTemplate:
    exchange: Exchange  # its request is the one to send; the rest says which secrets it uses
    refs: tuple[tuple[Key, Ref], ...] = ()
    id: int = field(default_factory=_serial.__next__)

    @property
    def request(self) -> Request:
        return self.exchange.request

    def sending(self, request: Request) -> "StepTemplate":
        return replace(self, exchange=replace(self.exchange, request=request))

    def again(self, instead: Mapping[int, int] | None = None) -> "StepTemplate":
        """Return a copy. `instead` maps the steps whose resources it uses to other steps."""
        if not instead:
            return StepTemplate(self.exchange, self.refs)
        refs = ((key, Ref(instead.get(r.template, r.template), r.path)) for key, r in self.refs)
        return StepTemplate(self.exchange, tuple(refs))

    def between(self, first: Ref, second: Ref) -> "StepTemplate":
        """Return a copy of a step on two resources, on these two."""
        (one, _), (other, _) = self.refs
        return StepTemplate(self.exchange, ((one, first), (other, second)))


@dataclass(frozen=True, slots=True)
class Observation:
    """Holds a step that was sent, with what its request and its answer held."""

    template: StepTemplate
    exchange: Exchange
    operation: str
    values: Fields  # of the request
    leaves: Fields  # of the answer
    ok: bool
    outcome: tuple[object, ...]
    amounts: Sequence[tuple[object, int]]  # the numbers in the answer, by name
    named: Sequence[tuple[str, Key, str]]  # see `ids_given`

    @property
    def request(self) -> Request:
        return self.exchange.request

    @property
    def is_malformed(self) -> bool:
        """Tell whether it was refused for its form, so that it changed nothing."""
        return self.outcome[0] in (400, 401, 404, 405, 413, 414, 415)

    @property
    def sent(self) -> list[str]:
        """Return the request's values in any order, so that swapped ids count as the same."""
        return sorted(map(text_of, self.values.values()))


def observe(grammar: Grammar, template: StepTemplate, exchange: Exchange) -> Observation:
    answer = exchange.answer
    read = tuple([pair for pair in answer.headers if pair[0].lower() in _HEADERS_READ])
    summary = _remembered if len(answer.body) < _SMALL else _summary
    answer = Answer(answer.status, read, answer.body)
    return Observation(template, exchange, *summary(grammar, exchange.request, answer))


def _summary(grammar: Grammar, request: Request, answer: Answer) -> tuple[Any, ...]:
    """Return the fields of an Observation that follow from the request and the answer."""
    values, body = grammar.values(request), body_of(answer)
    # A web page is slow to read, and its `id` attributes name no resource.
    root = body.holding("").root if "<html" in body.text[:1000].lower() else body.root
    found = locate(root, (), _ITEMS, _DEPTH)
    leaves = {key: value_of(field) for key, field in found if field.kind is not Kind.ARRAY}
    if location := header(answer.headers, "location"):
        leaves["Location", "id"] = location.rpartition("/")[2]
    # GraphQL and JSON-RPC refuse with a 200.
    errors = (value for key, value in leaves.items() if key[0] in ("error", "errors"))
    ok = answer.status < 400 and not ((request.method, answer.status) == _RPC and any(errors))
    sent = [text_of(value) for value in values.values()]
    named = list(_named(request, leaves, sent)) if ok else []
    outcome = answer.status, *_shape(root, leaves, sent, ok=ok)
    return grammar.operation(request), values, leaves, ok, outcome, _amounts(leaves), named


_remembered = lru_cache(8 * REMEMBERED)(_summary)


def _amounts(leaves: Fields) -> list[tuple[object, int]]:
    """Return the numbers among the leaves. `"12.50"` counts in its smallest unit."""
    return [
        (path[-1:], int(str(value).replace(".", "")))
        for path, value in leaves.items()
        if _AMOUNT.fullmatch(str(value))
    ]


def _shape(root: Field, leaves: Fields, sent: list[str], *, ok: bool) -> list[object]:
    """Return what kind of body an answer has: a success's keys, or a refusal's first words."""
    parts = tree.children(root)
    if root.kind is Kind.ARRAY or (ok and root.kind is not Kind.OBJECT):
        return [min(len(parts), 2 if root.kind is Kind.ARRAY else 1)]
    if ok:
        flags = [part.raw for part in parts if part.kind is Kind.BOOLEAN]
        return [*(part.step for part in parts[:12]), *flags[:2]]
    texts = ((key, text) for key, text in leaves.items() if isinstance(text, str))
    is_code = root.kind is Kind.OBJECT  # which may hold digits, at the top of the answer
    words = (
        text
        for key, text in texts
        if len(text) <= 60
        and ((is_code and len(key) == 1) or not any(map(str.isdigit, text)))
        and not any(len(value) > 4 and value in text for value in sent)
    )
    return [len(parts) * is_code, *islice(words, 1)]


def resolve(
    grammar: Grammar, template: StepTemplate, earlier: Mapping[int, Observation]
) -> Request:
    """Fill in the ids that earlier steps were given. One whose step is gone keeps its value."""
    fields, live = grammar.fields(template.request) if template.refs else {}, {}
    for key, ref in template.refs:
        if key in fields and ref.template in earlier and ref.path in earlier[ref.template].leaves:
            text = text_of(earlier[ref.template].leaves[ref.path])
            number = None if isinstance(fields[key], str) else number_in(text)
            live[key] = text if number is None else number
    return grammar.with_fields(template.request, live) if live else template.request


def ids_given(step: Observation) -> list[tuple[str, Ref, str]]:
    """Return each id that the answer gave: its noun, its place, and its value."""
    return [(about, Ref(step.template.id, path), text) for about, path, text in step.named]


def _named(request: Request, leaves: Fields, sent: list[str]) -> Iterator[tuple[str, Key, str]]:
    for path, value in leaves.items():
        name, text = name_in(path), text_of(value)
        opaque = is_distinctive(text) and " " not in text and any(map(str.isdigit, text))
        opaque = opaque and not _DATE.match(text)
        if type(value) in (str, int) and (names_id(name) or (opaque and isinstance(value, str))):
            created = request.method == "POST" and name == "id"
            if text not in sent or created:
                yield noun(name) or subject(request), path, text


def slot_noun(request: Request, key: Key) -> str | None:
    """Return the noun of the resource that a field names, if it looks like an id's place."""
    if key[0] == "path":
        return noun(request.path.split("/")[key[1] - 1])
    return (noun(name_in(key)) or subject(request)) if names_id(name_in(key)) else None


def as_templates(grammar: Grammar, exchanges: Sequence[Exchange]) -> list[Observation]:
    """Turn a recorded scenario into steps, up to the first that must never be sent."""
    steps: list[Observation] = []
    links, made = Links(), set[tuple[str, str]]()
    for exchange in exchanges:
        if not grammar.allows(exchange.request):
            is_read = exchange.request.method in SAFE_METHODS and not exchange.issued
            if is_read and not grammar.is_migrated(exchange.request):
                continue
            break  # what follows shows that step's effects
        step = observe(grammar, StepTemplate(exchange), exchange)
        refs = []
        for key, value in step.values.items():
            about = slot_noun(exchange.request, key) or ""
            use = Use(name_in(key), about, by_position=key[0] == "path")
            link = links.look_up(text_of(value), use, exchange.request)
            refs += [(key, link.source)] if link and link.source else []
        step = replace(step, template=replace(step.template, refs=tuple(refs)))
        for about, ref, text in ids_given(step):
            if (text, about) not in made:
                made.add((text, about))
                links.add(Link(text, text, "", about, source=ref))
        steps.append(step)
    return steps
