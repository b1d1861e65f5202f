"""One difference by itself, with a little context: the recorded text, with just that one made."""

from collections.abc import Sequence

from harness.compare.explain import Explanation, header_name
from harness.compare.reading import Divergence, Reading
from harness.formats.indenting import indented
from harness.formats.message import BODY, TARGET
from harness.formats.patching import patched
from harness.formats.plain import is_text
from harness.model.differences import Difference, What
from harness.model.results import Card, Named, Row
from harness.model.visible import brief
from harness.report import judgement, titles
from harness.report.linediff import GONE, NEW, line_diff
from harness.report.titles import Voice

_CONTEXT, _ROWS = 2, 12
_WHOLE_CONTEXT, _WHOLE_ROWS = 3, 120
_GIST_READ, _GIST_SHOWN = 4000, 200  # characters of a body, beside a status


def assessed(difference: Difference, explanation: Explanation, voice: Voice, status: int) -> Named:
    named = titles.named(difference, voice)
    other_half = judgement.renamed(difference, explanation.causes)
    named["harm"] = int(judgement.harm(difference))
    named["count"] = explanation.counts.get(difference.identity, 1)
    named["hint"] = judgement.hint(difference, other_half)
    named["root"] = judgement.root(difference, status)
    if other_half:
        gone = difference if difference.kind is What.MISSING else other_half
        named["root"] = f"renamed {titles.key(gone)}"
    return named


def _rows(a: str, b: str, context: int, most: int) -> list[Row]:
    """Indented, if it is JSON or XML on one line and that still shows the difference."""
    if not (is_text(a) and is_text(b)):
        return []
    ours, theirs = indented(a) or a, indented(b) or b
    fits = (ours != a or not a) == (theirs != b or not b) and ours != theirs
    return line_diff(*((ours, theirs) if fits else (a, b)), context=context, most=most)


def _head(reading: Reading, parts: list[str], other: Reading) -> str:
    lines = (
        f"{header_name(part, other, reading)}: {line}\n"
        for part in parts
        for line in (reading.parts[part].split("\n") if part in reading.parts else ())
    )
    return "".join(lines)


def _gist(reading: Reading, sign: str) -> list[Row]:
    """The status, where it leads, and how the body begins."""
    body = reading.parts[BODY][:_GIST_READ]
    lines = [f"Location: {reading.parts['location']}"] if "location" in reading.parts else []
    lines += [" ".join(body.split())] if body.strip() and is_text(reading.parts[BODY]) else []
    rows: list[Row] = [(sign, [(brief(line, _GIST_SHOWN), False)]) for line in lines]
    return [(sign, [(str(reading.status), True)]), *rows]


def _with_its_other_parts(
    difference: Difference, others: Sequence[Difference], status: int
) -> list[Difference]:
    root = judgement.root(difference, status)
    if root.startswith(judgement.REFUSAL):
        return [other for other in others if judgement.root(other, status) == root]
    return [difference, *filter(None, [judgement.renamed(difference, others)])]


def card(difference: Difference, explanation: Explanation, shown: Divergence) -> Card:
    oracle, replica = shown.oracle, shown.replica
    a, b = oracle.parts[BODY], replica.parts[BODY]
    if difference.kind is What.HEADER or (difference.about and a == b):
        parts = [difference.place.lower()] if difference.kind is What.HEADER else [TARGET]
        a, b = _head(oracle, parts, oracle), _head(replica, parts, oracle)
    elif difference.kind is What.STATUS:
        return Card(rows=[*_gist(oracle, GONE), *_gist(replica, NEW)], bytes=[])
    elif difference.identity in explanation.patches:
        together = _with_its_other_parts(difference, explanation.causes, oracle.status)
        b = patched(a, filter(None, (explanation.patches.get(x.identity) for x in together)))
    rows = _rows(a, b, _CONTEXT, _ROWS)
    is_indented = indented(a) is not None and rows != (exact := line_diff(a, b, context=0, most=2))
    return Card(rows=rows, bytes=exact if is_indented else [])


def whole(shown: Divergence) -> list[Row]:
    a, b = shown.oracle.parts[BODY], shown.replica.parts[BODY]
    return _rows(a, b, _WHOLE_CONTEXT, _WHOLE_ROWS) if a != b else []
