"""Word a difference as a title. Recorded text stands between backticks, and nothing parses it."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace

from harness.formats.field import Kind
from harness.formats.plain import first_difference
from harness.model.cassette import CALL, MAIL, EffectId
from harness.model.differences import OUTCOME, Difference, DifferenceKind, Form, Value
from harness.model.results import Named
from harness.model.visible import brief, code, printable
from harness.report.sentences import count

_KINDS_OF_MESSAGE = {"text": "a text message", "binary": "a binary message"}


@dataclass(frozen=True)
class Wording:
    """Holds the phrases that refer to the recorded side."""

    sends: str
    holds: str
    missing: str
    extra: str
    empty: str
    had_one: str
    no_call: str
    does: Mapping[str, str]  # of a call, of a state, and to rows


AGAINST_ORACLE = Wording(
    "the oracle sends",
    "the oracle sends",
    "is missing, the oracle sends",
    "is extra, the oracle does not send it",
    "the oracle's is empty",
    "the oracle sends one",
    "the oracle does not make it",
    {
        "call": "the oracle makes",
        "mail": "the oracle sends",
        "state": "the oracle has",
        "inserted": "the oracle adds",
        "changed": "the oracle changes",
        "deleted": "the oracle deletes",
    },
)
# Where a service is compared with itself, a difference is a change.
AS_CHANGE = Wording(
    "it was",
    "it had",
    "is gone, it was",
    "is new",
    "it had none",
    "it had one",
    "it made none",
    dict.fromkeys(AGAINST_ORACLE.does, "it had") | {"call": "it made", "mail": "it sent"},
)
AS_ACCEPTED = replace(
    AS_CHANGE,
    sends="the accepted answer has",
    holds="the accepted answer has",
    missing="is missing, the accepted answer has",
    extra="is extra, the accepted answer does not have it",
)

_TYPES = {Kind.OBJECT: "an object", Kind.ARRAY: "an array", Kind.NULL: "null"}
_TYPES |= {Kind.ELEMENT: "an element", Kind.TEXT: "text"}
_FORMS = {
    Form.DUPLICATE_KEYS: "a key is repeated",
    Form.KEY_ORDER: "the key order differs",
    Form.ESCAPING: "the escaping differs",
    Form.SPACING: "the spacing differs",
    Form.FINAL_NEWLINE: "the final newline differs",
    Form.LINE_ENDS: "the line ends differ (CRLF against LF)",
}
_LONGEST_PLACE, _LONGEST_VALUE = 120, 60
_LEAD = 24  # characters shown before the first that differs


def _type(value: Value | None) -> str:
    return "absent" if value is None else _TYPES.get(Kind(value.type), f"a {value.type}")


def _shown(value: Value | None) -> str:
    if value is None:
        return "(absent)"
    if not value.text and (value.number or value.type == Kind.ARRAY):
        return f"({_type(value)} of {value.number})"
    return brief(value.text, _LONGEST_VALUE)


def _place(difference: Difference) -> str:
    return printable(difference.place[:_LONGEST_PLACE])


def key(difference: Difference) -> str:
    """Return a difference's key in report.json. Baselines hold these, so they never change."""
    if about := difference.about:
        own = key(replace(difference, about=None)).rstrip()
        return printable(f"{about.kind} {about.name} {difference.route[:_LONGEST_PLACE]}: ") + own
    kind, place = difference.kind, _place(difference)
    expected, actual = difference.expected, difference.actual
    if expected and actual and expected.type == OUTCOME:
        return f"status {printable(expected.text[:40])}/{printable(actual.text[:40])} {place}"
    if kind is DifferenceKind.STATUS and expected and actual:
        return f"status {expected.number}/{actual.number} {place}".rstrip()
    if kind is DifferenceKind.HEADER:
        how = "missing" if actual is None else "extra" if expected is None else "value"
        return f"header {place.lower()} {how}"
    if kind is DifferenceKind.TYPE:
        return f"type {place} {_type(expected)}/{_type(actual)}"
    if difference.lost_its_json:
        return "body not JSON"
    has_place = kind not in (DifferenceKind.CODING, DifferenceKind.SECRET)
    return f"{kind} {place}" if has_place else str(kind)


def title(difference: Difference, voice: Wording = AGAINST_ORACLE) -> str:
    if difference.route.startswith(f"{MAIL} /"):
        return _of_mail(difference, voice)
    if difference.about:
        return _of_effect(difference, difference.about, voice)
    expected, actual = difference.expected, difference.actual
    name = code(_place(difference)) if difference.place else "the body"
    match difference.kind:
        case DifferenceKind.STATUS:
            return _of_status(difference, voice)
        case DifferenceKind.HEADER:
            return _of_header(difference, voice)
        case DifferenceKind.FORMAT:
            return _of_format(difference, voice)
        case DifferenceKind.BODY:
            return _of_body(difference, voice)
        case DifferenceKind.CODING:
            return "the body is not packed as its `Content-Encoding` says"
        case DifferenceKind.SECRET:
            return "the answers differ only inside a secret"
        case DifferenceKind.MISSING:
            return f"{name} {voice.missing} {code(_shown(expected))}"
        case DifferenceKind.EXTRA:
            return f"{name} {voice.extra}"
        case DifferenceKind.TYPE:
            return f"{name} is {_type(actual)}, {voice.sends} {_type(expected)}"
        case DifferenceKind.ORDER:
            return f"{name} has the same items in another order"
        case DifferenceKind.LENGTH if expected and actual:
            return f"{name} has {count(actual.number, 'item')}, {voice.holds} {expected.number:,}"
    return f"{name} is {code(_shown(actual))}, {voice.sends} {code(_shown(expected))}"


def _of_effect(difference: Difference, about: EffectId, voice: Wording) -> str:
    name, expected, actual = code(printable(about.name)), difference.expected, difference.actual
    call = f"the call {code(printable(difference.route[:_LONGEST_PLACE]))} to {name}"
    which = f" ({code(brief(difference.subject))})" if difference.subject else ""
    match difference.kind:
        case DifferenceKind.NO_CALL:
            return f"{call} is missing, {voice.does['call']} it"
        case DifferenceKind.EXTRA_CALL:
            return f"{call} is extra, {voice.no_call}"
        case DifferenceKind.REPEATED_CALL:
            return f"{call} is repeated, {voice.does['call']} it once"
        case DifferenceKind.CALL_ORDER:
            return f"{call} comes after a call that was recorded later"
        case DifferenceKind.ROWS if expected and actual:
            table, _, verb = _place(difference).rpartition(".")
            row = f"{'new' if verb == 'inserted' else verb} row"
            has = count(actual.number, row) if actual.number else f"no {row}"
            had = {0: "none", 1: "one"}.get(expected.number, f"{expected.number:,}")
            return f"{code(table)} has {has}, {voice.does[verb]} {had}{which}"
    if about.kind == CALL:
        return f"in {call}, {title(replace(difference, about=None), voice)}"
    if difference.kind is DifferenceKind.BODY:
        had = f"{voice.does['state']} {code(_shown(expected))}"
        return f"the state {name} is {code(_shown(actual))}, {had}"
    stored = replace(voice, sends=voice.does["state"], holds=voice.does["state"])
    return f"in the state {name}{which}, {title(replace(difference, about=None), stored)}"


def _of_mail(difference: Difference, voice: Wording) -> str:
    mail, sends = f"the mail to {code(brief(difference.subject))}", voice.does["mail"]
    match difference.kind, difference.expected, difference.actual:
        case DifferenceKind.NO_CALL, _, _:
            return f"{mail} is not sent, {sends} it"
        case DifferenceKind.EXTRA_CALL, _, _:
            return f"{mail} is extra, {sends} none"
        case DifferenceKind.REPEATED_CALL, _, _:
            return f"{mail} is repeated, {sends} it once"
        case DifferenceKind.CALL_ORDER, _, _:
            return f"{mail} comes after one that was recorded later"
        case _, Value(text=old), Value(text=new) if difference.path == "$.to":
            old, new = (code(brief(text.strip('"'))) for text in (old, new))
            return f"the mail goes to {new}, {sends} it to {old}"
    return f"in {mail}, {title(replace(difference, about=None, route=''), voice)}"


def _outcome(text: str) -> str:
    """Return gRPC's word for it. A service chose any other text, so that is shown as code."""
    return text if re.fullmatch(r"[\w' ]{1,40}", text, re.ASCII) else code(brief(text, 40))


def _of_status(difference: Difference, voice: Wording) -> str:
    expected, actual = difference.expected, difference.actual
    assert expected and actual
    if expected.type == OUTCOME:
        due, given = (_KINDS_OF_MESSAGE.get(x.text) or _outcome(x.text) for x in (expected, actual))
        says = voice.sends.replace("sends", "gives")
        return f"{code(_place(difference))} gives {given}, {says} {due}"

    def gist(value: Value) -> str:
        return f" ({code(brief(value.text, _LONGEST_VALUE))})" if value.text else ""

    text = f"{difference.subject} fails: " if difference.subject else ""
    text += f"the status is {actual.number}{gist(actual) if expected.number < 400 else ''}"
    text += f", {voice.sends} {expected.number}{gist(expected)}"
    text += f" on {code(_place(difference))}" if difference.place else ""
    return text + (f"; {title(difference.detail, voice)}" if difference.detail else "")


def _of_header(difference: Difference, voice: Wording) -> str:
    name, expected, actual = code(_place(difference)), difference.expected, difference.actual
    if expected is None:
        return f"header {name} {voice.extra}"
    if actual is None:
        return f"header {name} {voice.missing} {code(brief(expected.text))}"
    # Two long values would look alike for as far as they are shown.
    shared = first_difference(expected.text, actual.text) or 0
    skip = shared - _LEAD if shared > 2 * _LEAD else 0
    new, old = (code("…" * bool(skip) + brief(v.text[skip:])) for v in (actual, expected))
    return f"header {name} is {new}, {voice.sends} {old}"


def _of_format(difference: Difference, voice: Wording) -> str:
    expected, actual = difference.expected, difference.actual
    if difference.place != Form.MARKUP:
        return ("the JSON is equal, but " if expected else "") + _FORMS[Form(difference.place)]
    near = f" in {code(printable(difference.path[:_LONGEST_PLACE]))}" if difference.path else ""
    both = f"{code(_shown(actual))}, {voice.sends} {code(_shown(expected))}"
    return f"the fields are equal, but written otherwise{near}: {both}"


def _of_body(difference: Difference, voice: Wording) -> str:
    route, expected, actual = code(_place(difference)), difference.expected, difference.actual
    if actual is None:
        return f"{route} has no body, {voice.had_one}"
    if expected is None:
        return f"{route} has a body, {voice.empty}"
    if difference.lost_its_json:
        return f"the body is not JSON: it is {code(brief(actual.text, 40))}"
    text = f"the body's bytes differ on {route}"
    if expected.type and actual.type:  # neither is binary
        text += f": {code(_shown(actual))}, {voice.sends} {code(_shown(expected))}"
    return text


def named(difference: Difference, voice: Wording = AGAINST_ORACLE) -> Named:
    kind = DifferenceKind.VALUE if difference.kind is DifferenceKind.SECRET else difference.kind
    label = difference.about.kind if difference.about else str(kind)
    shown = Named(key=key(difference), kind=label, title=title(difference, voice))
    is_count = kind in (DifferenceKind.LENGTH, DifferenceKind.ROWS)
    field = difference.detail if is_count and difference.detail else difference
    if field.path and kind is not DifferenceKind.FORMAT:
        shown["path"] = printable(field.path[:200])
        shown["oracle"], shown["replica"] = _shown(field.expected), _shown(field.actual)
    return shown
