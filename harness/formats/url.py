"""Read a URL, or a target: `$.host`, `$.path[0]`, `$.query.name` and `$.fragment`."""

import re

from harness.formats import form
from harness.formats.escaping import PERCENT
from harness.formats.field import Field, Format, Kind, Role, Span, Traits, group, pieces
from harness.model.http import from_wire

# `urlsplit` gives no positions, and drops some characters.
_URL = re.compile(
    r"(?:(?P<scheme>[A-Za-z][A-Za-z0-9+.-]{0,30})://"
    r"(?:(?P<user>[^/?#:@]*+)(?::(?P<password>[^/?#@]*+))?@)?(?P<host>[^/?#]*+))?"
    r"(?P<path>[^?#]*+)(?:\?(?P<query>[^#]*+))?(?:#(?P<fragment>.*))?",
    re.DOTALL,
)
_WITH_EXTENSION = re.compile(r"(\d+|[0-9a-fA-F-]{8,})\.([a-z][a-z0-9]{1,4})")  # `7.json`
# Absolute, or relative with an id or a query. Nothing declares a URL in a string.
EVIDENT = re.compile(
    r"(?:[A-Za-z][\w+.-]{0,30}://|/|[a-z_]++/\d|[\w./-]*+\?[\w.%\[\]-]++=)\S*+", re.ASCII
)


class Url(Format):
    name, headers = "url", ("location", "content-location", "referer")
    traits = Traits(trust=0.5, fixed_order=True, diff_whole=True, diff_whole_if_nested=True)

    def claims(self, text: str, declared: Format) -> float:
        return 0.15 if EVIDENT.fullmatch(text) else 0

    def read(self, text: str) -> Field | None:
        found = _URL.fullmatch(text)
        if found is None:
            return None
        parts = [
            Field(Kind.TEXT, text, *found.span(step), step, PERCENT)
            for step in ("scheme", "user", "password", "host")
            if found[step] is not None
        ]
        if found["path"]:
            path = Span(*found.span("path"))
            parts.append(group(text, _segments(text, path), "path", path))
        for step in ("query", "fragment"):
            span = Span(*found.span(step))
            if found[step] and (step == "query" or "=" in found[step]):
                parts.append(group(text, form.parameters(text, span), step, span))
            elif found[step]:
                parts.append(Field(Kind.TEXT, text, span.start, span.end, step, PERCENT))
        return group(text, parts)


def _segments(text: str, path: Span) -> list[Field]:
    """Return a path's segments, each named by the last: the `7` of `/orders/7` is `orders`."""
    segments: list[Field] = []
    start = path.start + (text[path.start] == "/")
    for number, span in enumerate(pieces(text, "/", start, path.end)):
        name = from_wire(segments[-1].value) if segments else ""
        segments.append(Field(Kind.TEXT, text, span.start, span.end, number, PERCENT, name))
        segments[-1].role = Role.SEGMENT
        if found := _WITH_EXTENSION.fullmatch(text, span.start, span.end):
            stem = Field(Kind.TEXT, text, *found.span(1), "stem", PERCENT, name, role=Role.SEGMENT)
            segments[-1].parts = [stem, Field(Kind.TEXT, text, *found.span(2), "extension")]
    return segments
