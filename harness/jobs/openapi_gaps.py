"""List what an OpenAPI document describes and no cassette shows, and build scenarios for it."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from harness.formats.json_values import parse
from harness.importers import openapi
from harness.importers.openapi import Operation, Parameter
from harness.model.cassette import Exchange
from harness.model.hooks import Hooks
from harness.model.http import Answer, Request, without
from harness.model.visible import printable
from harness.search.grammar import Grammar
from harness.search.request_variants import is_credential
from harness.search.steps import Observation, StepTemplate, ids_given, slot_noun
from harness.search.suite_cases import exemplars
from harness.search.vocabulary import Vocabulary

_PLAIN = Grammar(Hooks())
_FOR_AN_OPERATION = 2  # requests, beyond one for each parameter


@dataclass(frozen=True)
class Unseen:
    operation: Operation
    prefix: str
    parameters: frozenset[Parameter]
    is_whole: bool  # no cassette has the operation at all

    def __str__(self) -> str:
        names = ", ".join(sorted(name for _, name in self.parameters))
        line = f"{self.operation.method} {self.prefix}{self.operation.path}"
        line += f", with {names}" if names and not self.is_whole else ""
        if self.operation.unread:
            line += f" (could not read {'; '.join(self.operation.unread)})"
        return printable(line[:400])


def _given(request: Request) -> set[Parameter]:
    document = parse(request.body)
    members = {("body", name) for name in document} if isinstance(document, dict) else set()
    return members | {key[:2] for key in _PLAIN.fields(request)}


def _value(request: Request, parameter: Parameter) -> Any:
    document = parse(request.body) if parameter[0] == "body" else None
    if isinstance(document, dict):  # its member is taken whole
        return document.get(parameter[1])
    return _PLAIN.fields(request).get(parameter)


def unseen_in(document: Path, recorded: Iterable[Request]) -> list[Unseen]:
    """Return what no request shows. The requests, not `servers`, tell the paths' prefix."""
    operations = openapi.load(document)
    requests = {(r.method, r.path, frozenset(_given(r))): r for r in recorded}.values()
    prefixes = Counter(p for r in requests for p in {o.prefix_in(r) for o in operations} - {None})
    prefix = min(prefixes, key=lambda p: (-prefixes[p], len(p or "")), default="") or ""
    shown: dict[Operation, set[Parameter]] = {}
    for request in requests:
        # `/users/me` is not a call of `/users/{id}`, where the document has both.
        fitting = [each for each in operations if each.prefix_in(request) == prefix]
        if best := min(fitting, key=lambda each: each.path.count("{"), default=None):
            shown.setdefault(best, set()).update(_given(request))
    found = (
        Unseen(each, prefix, each.parameters - shown.get(each, set()), each not in shown)
        for each in operations
    )
    return [each for each in found if each.is_whole or each.parameters or each.operation.unread]


def scenarios_for(
    document: Path, vocabulary: Vocabulary, recorded: Iterable[Request]
) -> list[list[StepTemplate]]:
    """Return scenarios that log in, make the resources they need, and ask something unseen."""
    examples = exemplars(vocabulary)
    scenarios = (
        _scenario(request, unseen, examples)
        for unseen in unseen_in(document, recorded)
        if unseen.operation.source
        for request in _requests(unseen, examples)
    )
    return [each for each in scenarios if vocabulary.grammar.allows(each[-1].request)]


Examples = Sequence[tuple[tuple[StepTemplate, ...], Observation]]


def _requests(unseen: Unseen, examples: Examples) -> Iterator[Request]:
    samples = openapi.samples(unseen.operation, unseen.prefix)
    known = (step.exchange.request for _, step in examples)
    usual = next((r for r in known if unseen.operation.prefix_in(r) == unseen.prefix), None)
    chosen = samples[:_FOR_AN_OPERATION] if unseen.is_whole else []
    for parameter in sorted(unseen.parameters):
        having = [each for each in samples if parameter in _given(each)]
        # Many services take an empty value or a zero for none at all.
        having.sort(key=lambda each: _value(each, parameter) in ("", 0, "0", None, "false"))
        if having and usual:  # a request that is known to succeed, with this one thing more
            chosen.append(_PLAIN.with_field(usual, parameter, _value(having[0], parameter)))
        else:
            chosen += having[:1]
    return iter(dict.fromkeys(chosen))


def _scenario(request: Request, unseen: Unseen, examples: Examples) -> list[StepTemplate]:
    setup: dict[int, StepTemplate] = {}
    exchange = Exchange(request, Answer(200))
    guarded = [(before, step) for before, step in examples if _credentials(step.exchange.request)]
    if guarded:
        before, step = guarded[0]
        held = _credentials(step.exchange.request)
        headers = (*without(request.headers, *(name.lower() for name, _ in held)), *held)
        request = replace(request, headers=headers)
        exchange = replace(step.exchange, issued=(), state=())
        setup |= {template.id: template for template in before if template.exchange.issued}
    wild, refs = (unseen.prefix + unseen.operation.path).split("/"), []
    for key in _PLAIN.fields(request):
        is_data = key[0] != "path" or wild[min(key[1], len(wild) - 1)].startswith("{")
        about = slot_noun(request, key) if is_data else None
        made = ((b, s, ref) for b, s in examples for noun, ref, _ in ids_given(s) if noun == about)
        if about and (maker := next(made, None)):
            before, step, ref = maker
            setup |= {template.id: template for template in (*before, step.template)}
            request = _PLAIN.with_field(request, key, step.leaves[ref.path])
            refs.append((key, ref))
    return [*setup.values(), StepTemplate(replace(exchange, request=request), tuple(refs))]


def _credentials(request: Request) -> tuple[tuple[str, str], ...]:
    return tuple((name, value) for name, value in request.headers if is_credential(name))
