"""Explain what differs between two answers, so that like differences can be counted as one."""

import gc
import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import lru_cache
from itertools import islice
from typing import Any

from harness.compare import field_diff
from harness.compare.answer_parts import AnswerParts, Divergence
from harness.compare.narrowing import narrowed
from harness.compare.resources import names_id
from harness.formats import editing, selector, tree
from harness.formats.field import Field, Kind, Span
from harness.formats.json import JSON
from harness.formats.json_values import EXACT, Members, parse
from harness.formats.message import BODY, TARGET, Part
from harness.formats.patching import Patch
from harness.formats.plain import first_difference
from harness.model.cassette import CALL, MAIL, ROWS, VERBS, EffectId
from harness.model.differences import OUTCOME, Difference, DifferenceKind, Form, Value
from harness.model.http import Request, from_wire
from harness.model.streams import CLOSE, LEAVE, is_grpc, is_plain, outcome_of
from harness.secrets.mail_links import LINK_TOKEN

_DETAILS = 25  # of one body
_LOOKED_AT = 5000  # differences in one body
_CACHED = 2000  # bytes: one wrong line repeats the same small mismatch many times
_LARGE = 200_000  # bytes; beyond this, how equal JSON is written is not looked at
_ITEM = 20_000  # bytes of a field that is read on its own, in a large body
_EXCERPT = 80
_STRING = re.compile(r'"(?:[^"\\]|\\.)*"', re.DOTALL)
_BLANKS = re.compile(r"[:,\[\]{}]\s+|\s+")


@dataclass(frozen=True)
class Explanation:
    causes: list[Difference]  # one for each kind and place
    details: list[Difference]  # the first few of all
    # By a difference's identity: how often it stands in the body, and how to make it there.
    counts: Mapping[object, int] = field(default_factory=dict)
    patches: Mapping[object, Patch] = field(default_factory=dict)
    values: Mapping[object, list[str]] = field(default_factory=dict)  # the replica's, uncut


def is_cosmetic(difference: Difference, ids_bound: bool) -> bool:
    expected, actual = difference.expected, difference.actual
    is_retyped_id = difference.kind is DifferenceKind.TYPE and names_id(difference.place)
    if is_retyped_id and expected and actual:
        return ids_bound or expected.text.strip('"') == actual.text.strip('"')
    return difference.says_nothing_of_state


def explain(request: Request, divergence: Divergence, about: EffectId | None = None) -> Explanation:
    if about is None:
        return _of_answers(request, divergence)
    route = from_wire(request.route) if about.kind == CALL else ""
    whole = [Difference(divergence.whole, "")] if divergence.whole else []
    found = Explanation(whole, whole) if whole else _of_answers(request, divergence)
    rows = divergence.oracle.content_type == ROWS

    def placed(each: Difference) -> Difference:
        if rows and each.kind is DifferenceKind.LENGTH and each.place.endswith(VERBS):
            each = replace(each, kind=DifferenceKind.ROWS)
        subject = _subject(each, divergence) if rows or request.method == MAIL else ""
        return replace(each, about=about, route=route, subject=subject)

    causes, details = map(placed, found.causes), map(placed, found.details)
    return replace(found, causes=list(causes), details=list(details))


def _subject(difference: Difference, divergence: Divergence) -> str:
    """Return a mail's recipients, or the file or the key that a row is about."""
    selectors, field = ["$.to"], difference.detail or difference
    if divergence.oracle.content_type == ROWS:
        row = selector.show(selector.parse(field.path)[:3]) if field.path else "$"
        selectors = [f"{row}.path", f"{row}.key"]
    sides = [divergence.oracle, divergence.replica][:: 1 if field.expected else -1]
    found = (
        x for side in sides for s in selectors for x in selector.select(side.part(BODY).root, s)
    )
    return next((each.value for each in found if each.kind is Kind.STRING), "")


def _of_answers(request: Request, divergence: Divergence) -> Explanation:
    oracle, replica = divergence.oracle, divergence.replica
    route = from_wire(request.route)
    body = _body(route, oracle.part(BODY), replica.part(BODY))
    others = _headers(oracle, replica)
    if replica.undecodable:
        others.insert(0, Difference(DifferenceKind.CODING, ""))
    details = [*body.details, *others]
    outcomes = [outcome_of(side.answer) for side in (oracle, replica)]
    if outcomes[0] != outcomes[1] and not is_plain(request):
        expected, actual = (
            Value(OUTCOME, said or _without_outcome(request, side.status), side.status)
            for said, side in zip(outcomes, (oracle, replica), strict=True)
        )
        name = route.rpartition("/")[2] if is_grpc(request) else route.partition(" ")[2]
        outcome = Difference(DifferenceKind.STATUS, name, expected, actual)
        return Explanation([outcome], [outcome, *details])
    if oracle.status != replica.status:
        # Another status is another answer altogether: its body and headers are only details.
        same_body = oracle.parts[BODY] == replica.parts[BODY]
        status = Difference(
            DifferenceKind.STATUS,
            "" if same_body else route,
            Value("status", "" if same_body else _gist(oracle), oracle.status),
            Value("status", "" if same_body else _gist(replica), replica.status),
            detail=details[0] if len(details) == 1 and details[0].path else None,
            subject="the link in the mail" if "${" + LINK_TOKEN in request.target else "",
        )
        return Explanation([status], [status, *details])
    secret = [] if details else [Difference(DifferenceKind.SECRET, "")]
    firsts = reversed({each.identity: each for each in reversed(others)}.values())
    return replace(body, causes=[*body.causes, *firsts, *secret], details=details + secret)


def _without_outcome(request: Request, status: int) -> str:
    return "nothing more" if request.method in (CLOSE, LEAVE) else f"HTTP's {status}"


def _gist(reading: AnswerParts) -> str:
    """Return the words in which an error's body says what went wrong."""
    root = tree.read_json(reading.parts[BODY][:_CACHED]) if reading.status >= 400 else None
    members = tree.children(root) if root and root.kind is Kind.OBJECT else []
    return " ".join([member.value for member in members if member.kind is Kind.STRING][:2])


def header_name(part: str, *sides: AnswerParts) -> str:
    names = (name for side in sides for name, _ in side.answer.headers)
    return next((name for name in names if name.lower() == part), part)


def _headers(oracle: AnswerParts, replica: AnswerParts) -> list[Difference]:
    found = []
    for part in oracle.parts | replica.parts:
        a, b = oracle.parts.get(part), replica.parts.get(part)
        if part == TARGET and a != b:
            found += _in_target(oracle.part(part), replica.part(part))
        elif part != BODY and a != b:
            old, new = (None if text is None else Value(Kind.TEXT, text) for text in (a, b))
            name = header_name(part, oracle, replica)
            found.append(Difference(DifferenceKind.HEADER, name, old, new))
    return found


def _in_target(expected: Part, actual: Part) -> list[Difference]:
    old, new = Value(Kind.TEXT, expected.text), Value(Kind.TEXT, actual.text)
    whole = Difference(DifferenceKind.VALUE, "path", old, new, in_target=True)
    found = islice(field_diff.differences(expected.root, actual.root), _DETAILS)
    return [replace(each.difference, in_target=True) for each in found] or [whole]


def _body(route: str, oracle: Part, replica: Part) -> Explanation:
    a, b = oracle.text, replica.text
    if a == b:
        return Explanation([], [])
    if a and b and ("<" in a) != ("<" in b) and oracle.root.traits.is_page:
        # Frameworks call any text HTML, but one without a tag shares no field with a page.
        sides = (
            x if "<" in x.text else Part(BODY, x.text, "text/plain") for x in (oracle, replica)
        )
        whole = [_as_text(route, *sides)]
        return Explanation(whole, whole)
    collecting = gc.isenabled()
    gc.disable()  # in a large body, it would take longer than the comparison
    try:
        by_fields = _by_fields_cached if len(a) + len(b) < _CACHED else _by_fields
        found = by_fields(a, b, oracle.content_type)
    finally:
        if collecting:
            gc.enable()
    as_text = [] if found.causes else [_as_text(route, oracle, replica)]
    return Explanation(as_text, as_text) if as_text else found


def _by_fields(oracle: str, replica: str, content_type: str) -> Explanation:
    expected = _root(Part(BODY, oracle, content_type))
    pair = narrowed(expected, replica, _ITEM) if len(oracle) > _LARGE else None
    expected, actual = pair or (expected, _root(Part(BODY, replica, content_type)))
    if expected.format.name != actual.format.name or expected.traits.diff_whole:
        return Explanation([], [])
    alike: dict[object, list[Difference]] = {}
    patches: dict[object, Patch] = {}
    for each in islice(field_diff.differences(expected, actual), _LOOKED_AT):
        alike.setdefault(each.difference.identity, []).append(each.difference)
        patches.setdefault(each.difference.identity, Patch()).add(each.patch)
    if not alike and expected.traits.is_json and max(len(oracle), len(replica)) <= _LARGE:
        forms = _spelling(oracle, replica)
        return Explanation(forms, forms)
    causes = [found[0] for found in alike.values()]
    details = [*causes, *(each for found in alike.values() for each in found[1:])][:_DETAILS]
    counts = {key: len(found) for key, found in alike.items()}
    values = {key: _wrong_values(found, patches[key]) for key, found in alike.items()}
    return Explanation(causes, details, counts, patches, values)


def _wrong_values(alike: list[Difference], patch: Patch) -> list[str]:
    """Return what the replica has in their place, and a word for each item too many or too few."""
    values = [edit.new for edit in patch.edits]
    for each in alike:
        if each.kind is DifferenceKind.LENGTH and each.expected and each.actual:
            more = each.actual.number - each.expected.number
            values += ["(one more)" if more > 0 else "(one less)"] * abs(more)
    return values


_by_fields_cached = lru_cache(maxsize=1024)(_by_fields)


def _root(part: Part) -> Field:
    """Return a body's root. A bare `1` or `"a"` is JSON too, unless it is declared otherwise."""
    is_bare = part.root.traits.diff_whole and "text/" not in part.content_type
    return (tree.read_json(part.text) if is_bare else None) or part.root


def _as_text(route: str, oracle: Part, replica: Part) -> Difference:
    a, b = oracle.text, replica.text
    if a.rstrip("\r\n") == b.rstrip("\r\n"):
        return Difference(DifferenceKind.FORMAT, Form.FINAL_NEWLINE)
    if a.replace("\r\n", "\n") == b.replace("\r\n", "\n"):
        return Difference(DifferenceKind.FORMAT, Form.LINE_ENDS)
    at, roots = first_difference(a, b) or 0, [_root(part) for part in (oracle, replica)]
    formats, traits = [root.format.name for root in roots], roots[0].traits
    start = a.rfind("\n", max(at - _EXCERPT // 4, 0), at) + 1 or max(at - _EXCERPT // 4, 0)
    start = start if formats[0] == formats[1] else 0
    expected, actual = (
        Value(name, text[start : start + _EXCERPT]) if text else None
        for name, text in zip(formats, (a, b), strict=True)
    )
    if a and b and formats[0] == formats[1] and not (traits.diff_whole or traits.is_json):
        near = field_diff.place_of(editing.around(oracle.root, Span(at, at))[-1])
        return Difference(DifferenceKind.FORMAT, Form.MARKUP, expected, actual, near)
    lost = bool(b) and traits.is_json and not roots[1].traits.is_json
    return Difference(DifferenceKind.BODY, route, expected, actual, lost_its_json=lost)


def _spelling(oracle: str, replica: str) -> list[Difference]:
    """Return the differences in how two equal JSON values are written."""
    bodies = oracle, replica
    try:
        keys = [_keys(parse(body.encode("latin-1"), EXACT)) for body in bodies]
    except RecursionError:
        return []
    strings = [sorted(_STRING.findall(body)) for body in bodies]
    blanks = [sorted(_BLANKS.findall(_STRING.sub("", body).rstrip())) for body in bodies]
    ends = [body[len(body.rstrip()) :] for body in bodies]
    same_keys = sorted(keys[0]) == sorted(keys[1])
    differs = {
        Form.DUPLICATE_KEYS: not same_keys,
        Form.KEY_ORDER: same_keys and keys[0] != keys[1],
        Form.ESCAPING: same_keys and strings[0] != strings[1],
        Form.FINAL_NEWLINE: ends[0] != ends[1] and "\n" in ends[0] + ends[1],
        Form.SPACING: blanks[0] != blanks[1],
    }
    forms = [form for form, found in differs.items() if found] or [Form.SPACING]
    value = Value(JSON.name)
    return [Difference(DifferenceKind.FORMAT, form, value, value) for form in forms]


def _keys(value: Any) -> list[str]:
    if isinstance(value, Members):
        return [name for key, item in value for name in (key, *_keys(item))]
    return [name for item in value for name in _keys(item)] if isinstance(value, list) else []
