"""List the differences between two trees of fields, whose bytes are known to differ.

Only fields whose text differs are opened, which keeps a large body with a small difference cheap.
"""

import re
from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass, replace
from decimal import Decimal, InvalidOperation
from itertools import islice

from harness.compare.alignment import ITEMS, Alignment, in_order, runs
from harness.formats import markup, patching, selector, tree
from harness.formats.field import JSON_KINDS, Field, Kind
from harness.formats.patching import Patch
from harness.formats.plain import first_difference
from harness.formats.selector import Wild
from harness.model.differences import Difference, DifferenceKind, Value
from harness.model.http import to_wire

_SHOWN = 200  # characters of a value that are kept
_LEAD = 24  # characters before the first that differs
_ELLIPSIS = to_wire("…")
_NARROW = 20  # a container of plain values is shown in full up to this many
_NOT_SHOWN = ("script", "style", "link", "svg")
_SHOWN_OR_SENT = (markup.TEXT, "@value", "@href", "@action", "@src")
_HTML_STEPS = 3  # the rest of the way from <html> says little


@dataclass(frozen=True)
class Found:
    difference: Difference
    patch: Patch  # makes this one difference in the recorded text


def differences(expected: Field, actual: Field) -> Iterator[Found]:
    if expected.literal == actual.literal:
        return
    if expected.kind is not actual.kind:
        yield _replaced(DifferenceKind.TYPE, expected, actual)
    elif expected.is_container:
        yield from _in_children(expected, actual)
    elif expected.value != actual.value:
        inner = list(_in_children(expected, actual)) if _opens(expected) and _opens(actual) else []
        same = expected.kind is Kind.NUMBER and _same_number(expected.raw, actual.raw)
        kind = DifferenceKind.NOTATION if same else DifferenceKind.VALUE
        yield from inner or [_replaced(kind, expected, actual)]


def _opens(field: Field) -> bool:
    return any(not part.traits.diff_whole_if_nested for part in tree.children(field)[:1])


def _same_number(a: str, b: str) -> bool:
    try:
        return Decimal(a) == Decimal(b)
    except InvalidOperation:
        return False


def _replaced(kind: DifferenceKind, expected: Field, actual: Field) -> Found:
    return Found(_difference(kind, expected, actual), patching.replacing(expected, actual))


def _in_children(expected: Field, actual: Field) -> Iterator[Found]:
    left, right = runs(expected), runs(actual)
    for step in left | right:
        a, b = left.get(step, []), right.get(step, [])
        if len(a) == len(b) == 1 or (a and b and str(step).startswith("@") and a[0].traits.is_page):
            yield from differences(a[0], b[0])  # of a repeated attribute, browsers read the first
        elif step != ITEMS and not (a and b):
            for field in a:
                yield Found(_difference(DifferenceKind.MISSING, field, None), Patch(gone=[field]))
            for field in b:
                patch = patching.inserting(field, expected, _before(field, expected))
                yield Found(_difference(DifferenceKind.EXTRA, None, field), patch)
        else:
            yield from _in_list(a, b, (expected, actual), has_items=step == ITEMS)


def _before(new: Field, parent: Field) -> Field | None:
    """Return the recorded field after which a new one stands."""
    siblings = tree.children(new.parent) if new.parent else []
    at = bisect_left(siblings, new.whole.start, key=lambda sibling: sibling.whole.start)
    earlier = (tree.child(parent, siblings[index].identity) for index in range(at - 1, -1, -1))
    return next(filter(None, islice(earlier, _NARROW)), None)


def _in_list(
    expected: list[Field], actual: list[Field], parents: tuple[Field, Field], *, has_items: bool
) -> Iterator[Found]:
    """Yield the differences of two lists: the parents' items, or else fields that repeat."""
    found = in_order(expected, actual)
    odd = [_difference(DifferenceKind.MISSING, field, None) for field in found.gone[:1]]
    odd += [_difference(DifferenceKind.EXTRA, None, field) for field in found.new[:1]]
    named = parents[0] if has_items else expected[0]
    had, has = (Value(Kind.ARRAY, number=len(side)) for side in (expected, actual))
    whole = replace(_difference(DifferenceKind.LENGTH, named, None), expected=had, actual=has)
    if len(expected) != len(actual):
        hidden = all(each.presentational for each in odd) and bool(odd)
        length = replace(whole, detail=odd[0] if odd else None, presentational=hidden)
        if len(found.pairs) == min(len(expected), len(actual)) and has_items:
            # Nothing lines up, so naming each field would bury the cause.
            yield Found(length, patching.replacing(*parents))
            return
        yield Found(length, _realigning(found, expected, actual, parents[0]))
    elif odd or len(found.pairs) > 1:
        if sorted(f.literal for f in expected) == sorted(f.literal for f in actual):
            moves = map(patching.replacing, expected, actual)
            patch = Patch([edit for move in moves for edit in move.edits])
            yield Found(replace(whole, kind=DifferenceKind.ORDER), patch)
            return
        patch = _realigning(found, expected, actual, parents[0])
        for gone, new in zip(found.gone, found.new, strict=False):
            yield Found(_difference(DifferenceKind.VALUE, gone, new), patch)
            patch = Patch()
    for a, b in found.pairs:
        yield from differences(a, b)


def _realigning(
    found: Alignment, expected: list[Field], actual: list[Field], parent: Field
) -> Patch:
    gone, new, patch = set(found.gone), set(found.new), Patch(gone=list(found.gone))
    kept, after = (field for field in expected if field not in gone), None
    for field in actual:
        if field in new:
            patch.add(patching.inserting(field, parent, after or _before_the_run(field, parent)))
        else:
            after = next(kept, after)
    return patch


def _before_the_run(new: Field, parent: Field) -> Field | None:
    other = _before(new, parent) if new.repeatable else None
    return other if other and other.step != new.step else None


def _difference(kind: DifferenceKind, expected: Field | None, actual: Field | None) -> Difference:
    field = expected or actual
    assert field
    path = selector.show(selector.terms_of(field))
    skip = 0
    if expected and actual and not (expected.is_container or actual.is_container):
        # Two long values would look alike for as far as they are shown.
        shared = first_difference(_text(expected), _text(actual)) or 0
        skip = shared - _LEAD if shared > 2 * _LEAD else 0
    return Difference(
        kind,
        place_of(field),
        _value(expected, skip),
        _value(actual, skip),
        path,
        selector=selector.show(selector.terms_of(field, general=True)),
        presentational=all(map(_shows_no_text, filter(None, (expected, actual)))),
    )


def _shows_no_text(field: Field) -> bool:
    if not field.traits.is_page:
        return False
    if any(link.name in _NOT_SHOWN for link in field.lineage() if link.kind is Kind.ELEMENT):
        return True
    if field.kind is Kind.ELEMENT:
        return all(map(_shows_no_text, tree.children(field)))
    return field.step not in _SHOWN_OR_SENT


def _text(field: Field) -> str:
    return field.literal if field.kind in JSON_KINDS else field.value


def _value(field: Field | None, skip: int) -> Value | None:
    if field is None:
        return None
    field = selector.value_field(field)
    if not field.is_container:
        return Value(field.kind, _ELLIPSIS * bool(skip) + _text(field)[skip : skip + _SHOWN])
    parts = tree.children(field)
    flat = len(parts) <= _NARROW and not any(part.is_container for part in parts)
    shown = flat or field.kind not in JSON_KINDS
    return Value(field.kind, field.raw[:_SHOWN] if shown else "", len(parts))


def place_of(field: Field) -> str:
    """Name a field without indexes, so that an item is the same in a list and fetched alone."""
    html = [link for link in field.lineage() if link.traits.is_page and link.parent]
    if html and html[-1] is field:
        steps = [_label(link) for link in html if link.step != markup.TEXT]
        inside = " ".join(steps[-_HTML_STEPS:]).replace(" @", "@")
        host = html[0].parent
        return f"{place_of(host)} {inside}" if host and host.kind is Kind.STRING else inside
    return re.sub(r"^\$(\[\*\](?=.))?\.?", "", selector.of_its_like(field, Wild.EACH))


def _label(field: Field) -> str:
    """Name an element as a style sheet would: `td.price`."""
    classes = tree.child(field, ("@class", 0)) if field.kind is Kind.ELEMENT else None
    first = classes.value.partition(" ")[0] if classes and "#" not in str(field.step) else ""
    return f"{field.step}.{first}" if first.isascii() and first else str(field.step)
