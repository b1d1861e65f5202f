"""Build a report's card for one difference: the lines of both answers around it."""

from collections.abc import Sequence

from harness.compare.answer_parts import AnswerParts, Divergence
from harness.compare.explain import Explanation, header_name
from harness.formats.indenting import indent, indented
from harness.formats.message import BODY, TARGET
from harness.formats.patching import patched
from harness.formats.plain import first_difference, is_text
from harness.model.differences import Difference, DifferenceKind
from harness.model.results import Card, Named, Row
from harness.model.visible import brief
from harness.report import severity, titles
from harness.report.line_diff import GONE, NEW, diff_around, line_diff
from harness.report.titles import Wording

_CONTEXT, _ROWS = 2, 12
_WHOLE_CONTEXT, _WHOLE_ROWS = 3, 120
_ANCHORS = ((40, 20), (16, 8), (6, 4), (0, 12), (24, 0), (8, 0))  # characters before and after
_GIST_READ, _GIST_SHOWN = 4000, 200  # characters of a body, beside a status


def assessed(
    difference: Difference, explanation: Explanation, voice: Wording, status: int
) -> Named:
    named = titles.named(difference, voice)
    other_half = severity.renamed(difference, explanation.causes)
    named["harm"] = int(severity.harm(difference))
    named["count"] = explanation.counts.get(difference.identity, 1)
    named["hint"] = severity.hint(difference, other_half)
    named["root"] = severity.root(difference, status)
    if other_half:
        gone = difference if difference.kind is DifferenceKind.MISSING else other_half
        named["root"] = f"renamed {titles.key(gone)}"
    return named


def _readable(a: str, b: str) -> tuple[str, str]:
    """Return both indented, if they are JSON or XML on one line and that keeps the difference."""
    ours, theirs = indented(a) or a, indented(b) or b
    fits = (ours != a or not a) == (theirs != b or not b) and ours != theirs
    return (ours, theirs) if fits else (a, b)


def _place_in_both(expected: str, changed: str, actual: str) -> tuple[int, int]:
    """Return where a difference begins in each text. `changed` has only that one made in it."""
    at = first_difference(expected, changed) or 0
    if expected[:at] == actual[:at]:
        return at, at
    for before, after in _ANCHORS:
        start = max(at - before, 0)
        anchor = changed[start : at + after]
        found = (actual.find(anchor, start), actual.rfind(anchor, 0, start + len(anchor)))
        if anchor and (places := [each for each in found if each >= 0]):
            return at, min(places, key=lambda each: abs(each - start)) + at - start
    return at, min(at, len(actual))


def _head(reading: AnswerParts, parts: list[str], other: AnswerParts) -> str:
    lines = (
        f"{header_name(part, other, reading)}: {line}\n"
        for part in parts
        for line in (reading.parts[part].split("\n") if part in reading.parts else ())
    )
    return "".join(lines)


def _gist(reading: AnswerParts, sign: str) -> list[Row]:
    """Return rows for the status, the Location, and the start of the body."""
    body = reading.parts[BODY][:_GIST_READ]
    lines = [f"Location: {reading.parts['location']}"] if "location" in reading.parts else []
    lines += [" ".join(body.split())] if body.strip() and is_text(reading.parts[BODY]) else []
    rows: list[Row] = [(sign, [(brief(line, _GIST_SHOWN), False)]) for line in lines]
    return [(sign, [(str(reading.status), True)]), *rows]


def _with_its_other_parts(
    difference: Difference, others: Sequence[Difference], status: int
) -> list[Difference]:
    root = severity.root(difference, status)
    if root.startswith(severity.REFUSAL):
        return [other for other in others if severity.root(other, status) == root]
    return [difference, *filter(None, [severity.renamed(difference, others)])]


def card(difference: Difference, explanation: Explanation, shown: Divergence) -> Card:
    oracle, replica = shown.oracle, shown.replica
    a, b = oracle.parts[BODY], replica.parts[BODY]
    changed = b
    if difference.kind is DifferenceKind.HEADER or (difference.about and a == b):
        parts = [difference.place.lower()] if difference.kind is DifferenceKind.HEADER else [TARGET]
        a, b = _head(oracle, parts, oracle), _head(replica, parts, oracle)
        changed = b
    elif difference.kind is DifferenceKind.STATUS:
        return Card(rows=[*_gist(oracle, GONE), *_gist(replica, NEW)], bytes=[])
    elif difference.identity in explanation.patches:
        together = _with_its_other_parts(difference, explanation.causes, oracle.status)
        changed = patched(a, filter(None, (explanation.patches.get(x.identity) for x in together)))
    if not (is_text(a) and is_text(b)):
        return Card(rows=[], bytes=[])
    ours, theirs = _readable(a, b)
    exact = diff_around(a, b, _place_in_both(a, changed, b), context=_CONTEXT, most=_ROWS)
    if ours == a and theirs == b:
        return Card(rows=exact, bytes=[])
    places = _place_in_both(ours, indent(changed) or changed, theirs)
    return Card(rows=diff_around(ours, theirs, places, context=_CONTEXT, most=_ROWS), bytes=exact)


def whole(shown: Divergence) -> list[Row]:
    a, b = shown.oracle.parts[BODY], shown.replica.parts[BODY]
    if a == b or not (is_text(a) and is_text(b)):
        return []
    return line_diff(*_readable(a, b), context=_WHOLE_CONTEXT, most=_WHOLE_ROWS)
