"""Where a JSON path or a pattern lies in wire text, so that the bytes around it stay untouched."""

import json
import re
from collections.abc import Iterable, Iterator
from functools import cache
from typing import NamedTuple

from harness.model.http import from_wire, to_wire
from harness.model.rules import Rule

Path = tuple[str | int, ...]
Edit = tuple[int, int, str]

_SKIP = json.JSONDecoder(parse_int=len, parse_float=len, object_pairs_hook=len)
_GAP = re.compile(r"[ \t\r\n]*[,:]?[ \t\r\n]*")
_STEP = re.compile(r'(\.\.)(?=[^.])|\.?\[(\d+|\*|"(?:[^"\\]|\\.)*")\]|(?:\.|(?<=\.))([^.\[\]]+)')
_WILD, _DEEP = object(), object()
_MAX_DEPTH = 100


class Span(NamedTuple):
    start: int
    end: int
    path: Path = ()
    member: int = 0  # where its key starts

    def of(self, text: str) -> str:
        return text[self.start : self.end]


@cache
def parse_path(path: str) -> tuple[object, ...]:
    """`$.a[0].b`, `$.a[*]`, `$..id`, `$["odd key"]`. Raises ValueError for anything else."""
    if not path.startswith("$"):
        raise ValueError("it must start with $")
    steps: list[object] = []
    at = 1
    while at < len(path):
        found = _STEP.match(path, at)
        if not found:
            raise ValueError(f"it cannot be read from character {at + 1} on")
        deep, index, name = found.groups()
        if deep:
            steps.append(_DEEP)
        else:
            steps.append(_WILD if "*" in (index, name) else name or json.loads(index))
        at = found.end()
    return tuple(steps)


def show_path(path: Iterable[str | int], *, any_index: bool = False) -> str:
    out = "$"
    for step in path:
        if isinstance(step, int):
            out += "[*]" if any_index else f"[{step}]"
        else:
            out += f".{step}" if re.fullmatch(r"[\w-]+", step) else f"[{json.dumps(step)}]"
    return out


def root(text: str) -> Span | None:
    start = len(text) - len(text.lstrip(" \t\r\n"))
    try:
        end = _SKIP.raw_decode(text, start)[1]
    except (ValueError, RecursionError):
        return None
    return None if text[end:].strip(" \t\r\n") else Span(start, end)


def children(text: str, parent: Span) -> Iterator[Span]:
    opener = text[parent.start]
    if opener not in "[{" or len(parent.path) > _MAX_DEPTH:
        return
    at, index = _past_gap(text, parent.start + 1), 0
    while at < parent.end - 1:
        member = at
        key: str | int = index
        if opener == "{":
            end = _SKIP.raw_decode(text, at)[1]
            key = json.loads(from_wire(text[at:end]))
            at = _past_gap(text, end)
        end = _SKIP.raw_decode(text, at)[1]
        yield Span(at, end, (*parent.path, key), member)
        at, index = _past_gap(text, end), index + 1


def _past_gap(text: str, at: int) -> int:
    gap = _GAP.match(text, at)
    return gap.end() if gap else at


def select(text: str, path: str) -> list[Span]:
    top = root(text)
    return sorted(set(_descend(text, top, parse_path(path)))) if top else []


def _descend(text: str, node: Span, steps: tuple[object, ...]) -> Iterator[Span]:
    if not steps:
        yield node
        return
    if steps[0] is _DEEP:
        yield from _descend(text, node, steps[1:])
    for child in children(text, node):
        if steps[0] is _DEEP:
            yield from _descend(text, child, steps)
        elif steps[0] is _WILD or steps[0] == child.path[-1]:
            yield from _descend(text, child, steps[1:])


def unquoted(text: str, span: Span) -> Span:
    """A string without its quotes: they stay outside every mask, so the type is still compared."""
    if text[span.start] == '"':
        return span._replace(start=span.start + 1, end=span.end - 1)
    return span


def locate(rule: Rule, text: str) -> list[Span]:
    """The values that `rule` is about. A span's path is the same on both sides."""
    if rule.json:
        spans = [unquoted(text, span) for span in select(text, rule.json)]
    elif rule.header:
        lines = enumerate(re.finditer(r"[^\n]+", text))
        spans = [Span(*line.span(), (index,)) for index, line in lines]
    else:
        spans = [Span(0, len(text))]
    if not rule.pattern:
        return spans
    pattern = re.compile(to_wire(rule.pattern), re.ASCII)
    group = min(pattern.groups, 1)
    return [
        Span(span.start + found.start(group), span.start + found.end(group), (*span.path, index))
        for span in spans
        for index, found in enumerate(pattern.finditer(span.of(text)))
        if found.start(group) >= 0
    ]


def pair(rule: Rule, oracle: str, replica: str) -> list[tuple[Span, Span]]:
    if rule.header and not rule.pattern and "\n" not in oracle + replica:  # the usual case, quickly
        return [(Span(0, len(oracle), (0,)), Span(0, len(replica), (0,)))]
    theirs = {span.path: span for span in locate(rule, replica)}
    return [(span, theirs[span.path]) for span in locate(rule, oracle) if span.path in theirs]


def splice(text: str, edits: Iterable[Edit]) -> str:
    """Apply the edits. Of two that overlap, the first wins."""
    pieces, at = [], 0
    for start, end, new in sorted(edits, key=lambda edit: edit[0]):
        if start >= at:
            pieces += [text[at:start], new]
            at = end
    return "".join([*pieces, text[at:]])
