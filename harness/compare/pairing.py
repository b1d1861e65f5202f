"""Find the fields that a rule selects, and the counterpart of each in the other answer."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from harness.compare.alignment import LiveKey, Pairing
from harness.formats import editing, selector, tree
from harness.formats.field import Field, Kind, Path, Span, pieces
from harness.formats.message import Part
from harness.model.http import to_wire
from harness.model.rules import Rule


@dataclass(frozen=True, slots=True)
class Pair:
    recorded: Field
    live: Field
    path: Path


def selected(rule: Rule, part: Part) -> list[Field]:
    """Return the fields that `json`, `field` or `header` selects, before any `pattern`."""
    if rule.json:
        root = part.root if part.text.lstrip(" \t\r\n")[:1] in "[{" else None
        root = root if root and root.traits.is_json else tree.read_json(part.text)
        return selector.select(root, rule.json, nested=False) if root else []
    if rule.field:
        return selector.select(part.root, rule.field)
    lines = pieces(part.text, "\n") if rule.header else [Span(0, len(part.text))]
    return [
        Field(Kind.TEXT, part.text, line.start, line.end, number, name=rule.part, parts=[])
        for number, line in enumerate(lines)
    ]


def _matches(rule: Rule, field: Field) -> list[Field]:
    """Return a pattern's matches. `json` and `header` search raw text, and `field` the value."""
    if not rule.pattern:
        return [field]
    pattern = re.compile(to_wire(rule.pattern), re.ASCII)
    group = min(pattern.groups, 1)
    found = pattern.finditer(field.value if rule.field else field.raw)
    spans = [Span(*match.span(group)) for match in found if match.start(group) >= 0]
    if rule.field:
        return [tree.within(field, span) for span in spans]
    text, at = field.text, field.start
    return [
        Field(Kind.TEXT, text, at + s.start, at + s.end, "", field.escaping, field.name, parts=[])
        for s in spans
    ]


def locate(rule: Rule, part: Part) -> dict[Path, Field]:
    """Return the values that a rule selects, by a path that is the same on both sides."""
    return {
        (*_path(field), number): match
        for field in selected(rule, part)
        for number, match in enumerate(_matches(rule, selector.value_field(field)))
    }


def _path(field: Field) -> Path:
    return field.path if field.parent else (field.step,)


def pairs(rule: Rule, recorded: Part, live: Part, live_key: LiveKey) -> Iterator[Pair]:
    for expected, actual in counterparts(rule, recorded, live, live_key):
        a, b = (_matches(rule, selector.value_field(field)) for field in (expected, actual))
        for number, (left, right) in enumerate(zip(a, b, strict=False)):
            yield Pair(left, right, (*_path(expected), number))


def counterparts(
    rule: Rule, recorded: Part, live: Part, live_key: LiveKey
) -> Iterator[tuple[Field, Field]]:
    if not (rule.json or rule.field):
        yield from zip(selected(rule, recorded), selected(rule, live), strict=False)
        return
    fields = selected(rule, recorded)
    root = live.root if fields else None
    if root and rule.json and not root.traits.is_json:
        root = tree.read_json(live.text)
    pairing = Pairing(root, live_key)
    for field in fields:
        if (other := pairing.counterpart(field)) is not None:
            yield field, other


def as_parsed(field: Field, part: Part) -> Field:
    """Return the field of the part's own format that a `pattern` or a whole header hit exactly."""
    if field.parent or field.kind is not Kind.TEXT:
        return field
    inner = editing.around(part.root, Span(field.start, field.end))[-1]
    return inner if inner.value == field.value and not inner.is_container else field
