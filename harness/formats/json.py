"""Read JSON, with its keys. The standard decoder finds where each value ends, level by level."""

import json
import re

from harness.formats import escaping
from harness.formats.field import Field, Format, Kind, Span, Step, Traits, opener, trimmed
from harness.model.http import from_wire

KEY = "~"  # the step from a member to its key

_SKIP = json.JSONDecoder(parse_int=len, parse_float=len, object_pairs_hook=len)
_GAP = re.compile(r"[ \t\r\n]*[,:]?[ \t\r\n]*")
_KINDS = {"{": Kind.OBJECT, "[": Kind.ARRAY, "t": Kind.BOOLEAN, "f": Kind.BOOLEAN, "n": Kind.NULL}


class Json(Format):
    name, media_types = "json", ("json",)
    traits = Traits(trust=0.5, separator=",", unique_names=True, has_records=True, is_json=True)

    def claims(self, text: str, declared: Format) -> float:
        return 0.9 if opener(text)[:1] in ("{", "[") else 0  # clients send it under any type

    def read(self, text: str) -> Field | None:
        return read_span(text, trimmed(text, Span(0, len(text))), "")


JSON = Json()


def read_span(text: str, span: Span, step: Step) -> Field | None:
    """Read the JSON value that fills the span, or return None."""
    try:
        length = _SKIP.raw_decode(text[span.start : span.end])[1]
    except (ValueError, RecursionError):
        return None
    if span.start + length != span.end:
        return None
    root = _field(text, span.start, span.end, step)
    root.format = JSON  # also as a line of NDJSON
    return root


def _field(text: str, start: int, end: int, step: Step) -> Field:
    if text[start] == '"':
        quoted = Span(start, end)
        return Field(Kind.STRING, text, start + 1, end - 1, step, escaping.JSON, extent=quoted)
    kind = _KINDS.get(text[start], Kind.NUMBER)
    return Field(kind, text, start, end, step, parts=_members if text[start] in "[{" else [])


def _members(parent: Field) -> list[Field]:
    text, members = parent.text, list[Field]()
    at = _past_gap(text, parent.start + 1)
    while at < parent.end - 1:
        if parent.kind is Kind.ARRAY:
            end = _SKIP.raw_decode(text, at)[1]
            members.append(_field(text, at, end, len(members)))
        else:
            key = _field(text, at, _SKIP.raw_decode(text, at)[1], KEY)
            start = _past_gap(text, key.end + 1)
            end = _SKIP.raw_decode(text, start)[1]
            member = _field(text, start, end, from_wire(key.value))
            member.key, member.extent = key, Span(at, end)
            members.append(member)
        at = _past_gap(text, end)
    return members


def _past_gap(text: str, at: int) -> int:
    gap = _GAP.match(text, at)
    return gap.end() if gap else at
