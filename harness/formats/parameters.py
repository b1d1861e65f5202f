"""Read headers with parameters, such as Content-Type, Content-Disposition, Link and Authorization.

`$.boundary` is a parameter, `$.url` the address of a link, and `$.value` anything with no name.
"""

import re

from harness.formats.field import Field, Format, Kind, Role, Span, Traits, group
from harness.model.http import from_wire

_AUTHENTICATION = ("authorization", "proxy-authorization", "www-authenticate")
_PART = re.compile(
    r"<(?P<url>[^<>]*+)>"
    r'|(?P<name>[^\s;,="<>]++)[ \t]*+=(?![=\s;,]|\Z)'
    r'(?:"(?P<quoted>(?:[^"\\]|\\.)*+)"?|(?P<bare>[^\s;,]*+))'
    r'|(?P<value>[^\s;,<>"]++)',
    re.ASCII | re.DOTALL,
)


class Parameters(Format):
    name = "parameters"
    headers = ("content-type", "content-disposition", "link", *_AUTHENTICATION)
    traits = Traits(trust=0.5, diff_whole_if_nested=True)

    def read(self, text: str) -> Field | None:
        parts = []
        for found in _PART.finditer(text):
            which = found.lastgroup or ""
            step = from_wire(found["name"]).lower() if found["name"] else which
            media, extent = "url" if which == "url" else "", Span(*found.span())
            span, role = found.span(which), Role.LABEL if step == "name" else None
            parts.append(Field(Kind.TEXT, text, *span, step, media=media, extent=extent, role=role))
        return group(text, parts)


def parameter(text: str, name: str) -> str:
    found = (m for m in _PART.finditer(text) if m["name"] and m["name"].lower() == name)
    return next((m["quoted"] or m["bare"] or "" for m in found), "")
