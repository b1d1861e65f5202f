"""Rank a difference by its harm, relate it to others, and hint at what it probably means."""

from collections.abc import Sequence
from decimal import Decimal, InvalidOperation
from enum import IntEnum

from harness.formats import times
from harness.formats.field import Kind
from harness.model.differences import Difference, DifferenceKind
from harness.model.visible import code, printable


class Severity(IntEnum):
    ERROR = 0
    STATUS = 1
    DATA = 2
    EFFECTS = 3
    TYPE = 4
    ADDITION = 5
    HEADER = 6
    FORM = 7


SEVERITIES = {
    Severity.ERROR: "server error",
    Severity.STATUS: "status",
    Severity.DATA: "lost or wrong data",
    Severity.EFFECTS: "calls and state",
    Severity.TYPE: "type",
    Severity.ADDITION: "addition",
    Severity.HEADER: "header",
    Severity.FORM: "form",
}
_BY_KIND = {
    DifferenceKind.STATUS: Severity.STATUS,
    DifferenceKind.TYPE: Severity.TYPE,
    DifferenceKind.NOTATION: Severity.TYPE,
    DifferenceKind.EXTRA: Severity.ADDITION,
    DifferenceKind.HEADER: Severity.HEADER,
    DifferenceKind.FORMAT: Severity.FORM,
}
REFUSAL = "refusal"  # the root of an error's code and its message
_HALVES = (DifferenceKind.MISSING, DifferenceKind.EXTRA)  # of a renaming
_POWERS = {10: "10", 100: "100", 1000: "1,000"}


def harm(difference: Difference) -> Severity:
    actual = difference.actual
    if difference.about:
        return Severity.EFFECTS
    if difference.kind is DifferenceKind.STATUS and actual and actual.number >= 500:
        return Severity.ERROR
    if difference.kind is DifferenceKind.TYPE and actual and actual.type == Kind.NULL:
        return Severity.DATA
    if difference.presentational:
        return Severity.FORM
    detail = difference.detail
    if difference.kind is DifferenceKind.LENGTH and detail and _adds_markup(detail):
        return Severity.ADDITION
    return _BY_KIND.get(difference.kind, Severity.DATA)


def _adds_markup(item: Difference) -> bool:
    """Tell whether an extra item is only markup. One more row of a table or a list is data."""
    is_element = item.actual is not None and item.actual.type in (Kind.ELEMENT, Kind.TEXT)
    tag = item.place.rpartition(" ")[2].partition(".")[0]
    is_markup = is_element and " " in item.place and tag not in ("tr", "li")
    return item.kind is DifferenceKind.EXTRA and is_markup


def _parent(difference: Difference) -> str:
    return difference.place.rpartition(".")[0]


def root(difference: Difference, status: int) -> str:
    """Return a key shared by differences that may be one change, or "" if it stands alone."""
    kind, expected, actual = difference.kind, difference.expected, difference.actual
    if difference.about:
        return f"rows {difference.about.name}" if kind is DifferenceKind.ROWS else ""
    if kind is DifferenceKind.VALUE and status >= 400:
        return f"{REFUSAL} {_parent(difference)}"
    if kind is DifferenceKind.TYPE and expected and actual:
        return f"type {_parent(difference)} {expected.type}/{actual.type}"
    if kind is DifferenceKind.HEADER and not (expected and actual):
        return f"header {'missing' if expected else 'extra'}"
    is_member = kind in _HALVES and not difference.presentational
    return f"{kind} {_parent(difference)}" if is_member else ""


def renamed(difference: Difference, others: Sequence[Difference]) -> Difference | None:
    """Return the other half, where a field is gone and one with its value has come beside it."""

    def signature(each: Difference) -> tuple[object, ...]:
        return _parent(each), each.expected or each.actual

    if difference.kind not in _HALVES:
        return None
    alike = [x for x in others if x.kind in _HALVES and signature(x) == signature(difference)]
    opposite = (each for each in alike if each.kind is not difference.kind)
    return next(opposite, None) if len(alike) == 2 else None


def _number(text: str) -> Decimal | None:
    try:
        number = Decimal(text)
    except InvalidOperation:
        return None
    return number if number.is_finite() and abs(number.adjusted()) < 100 else None


def hint(difference: Difference, other_half: Difference | None) -> str:
    expected, actual = difference.expected, difference.actual
    if other_half:
        new = other_half if difference.kind is DifferenceKind.MISSING else difference
        return f"Probably renamed: {code(printable(new.place[:120]))} has the same value."
    if difference.kind is DifferenceKind.ORDER:
        return "Only the order differs. If no client relies on it, add an `unordered` rule."
    if difference.kind in (DifferenceKind.STATUS, DifferenceKind.FORMAT):
        return ""
    a, b = (value.text.strip('"') if value else "" for value in (expected, actual))
    return (_of_times(a, b) or _of_numbers(difference, a, b) or _of_texts(a, b)) if a and b else ""


def _of_times(a: str, b: str) -> str:
    for ours, theirs in zip(times.readings(a), times.readings(b), strict=False):
        apart = abs(ours.seconds - theirs.seconds)
        if apart < max(ours.precision, theirs.precision):
            return "The same instant, in another zone or format."
        hours = round(apart / times.HOUR)
        if 0 < hours < 15 and abs(apart - hours * times.HOUR) < 5:
            return f"{hours} h apart: one side may use another time zone."
    return ""


def _of_numbers(difference: Difference, a: str, b: str) -> str:
    ours, theirs = _number(a), _number(b)
    if ours is None or theirs is None:
        return ""
    if ours == theirs:
        types = [value.type for value in (difference.expected, difference.actual) if value]
        if types[0] == types[1]:
            return "The same number, written otherwise."
        how = "as a string" if types[1] == Kind.STRING else "without its quotes"
        return f"The same number, {how}."
    for factor, written in _POWERS.items():
        if theirs == ours * factor or ours == theirs * factor:
            size = "as large" if abs(theirs) > abs(ours) else "smaller"
            return f"{written} times {size}: the unit may differ."
    return ""


def _of_texts(a: str, b: str) -> str:
    if b in (f'["{a}"]', f"[{a}]"):
        return "The same value, inside an array."
    if a != b and a.lower() == b.lower():
        return "Only the letter case differs."
    return "Only blanks differ." if a != b and a.split() == b.split() else ""


def dropped_headers_hint(names: Sequence[str]) -> str:
    return (
        f"The app never saw `{names[0][:60]}`: gunicorn drops a header with an underscore in its "
        "name. Serve it with --replica-command='gunicorn --header-map dangerous …', as you must "
        "in production."
    )


def pause_hint(seconds: float) -> str:
    return (
        f"The recorded client waited {seconds:.1f} s before this step, and the gate does not. If "
        "the old service needs that time too, add a `pause` rule."
    )


def half_there_hint(label: str) -> str:
    return f"{code(label)} was accepted for every item of this answer, and some now lack it."
