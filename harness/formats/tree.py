"""Formats inside one another, as one tree that is read only as far as somebody looks.

A field that holds text is the *host* of whatever that text turns out to be: a URL in a JSON string,
JSON in an event. The inner fields have their positions in the host's decoded value. Text that no
reader takes has no fields, and is compared by its bytes alone.
"""

import re
from collections.abc import Iterator

from harness.formats import (
    cookies,
    csv,
    events,
    form,
    graphql,
    html,
    json,
    jwt,
    multipart,
    ndjson,
    parameters,
    tokens,
    url,
    xml,
)
from harness.formats.field import MAX_DEPTH, Field, Kind, Path, Reader, Span, Step, group, pieces
from harness.formats.media import media_of_header

READERS: dict[str, Reader] = {
    "json": json.read,
    "ndjson": ndjson.read,
    "events": events.read,
    "xml": xml.read,
    "html": html.read,
    "form": form.read,
    "multipart": multipart.read,
    "csv": csv.read,
    "graphql": graphql.read,
    "url": url.read,
    "cookie": cookies.read_cookie,
    "set-cookie": cookies.read_set_cookie,
    "parameters": parameters.read,
    "jwt": jwt.read,
    "tokens": tokens.read,
}
MAX_NESTING = 6
HEADER = "header"
# Frameworks call any text HTML, unless they are told otherwise.
_XML_AS_HTML = re.compile(r"\s*+(?:<\?xml[^>]*+>\s*+)?<(?:[A-Z]+[a-z]|\w+:|[a-z]+[A-Z_])")


def _likely_formats(text: str, media: str) -> Iterator[str]:
    """JSON and XML go by their looks: clients send them under any Content-Type."""
    opener = text[:1000].lstrip("\xef\xbb\xbf \t\r\n")[:2]
    if opener[:1] in ("{", "[") and media not in ("csv", "ndjson"):
        yield from ("json", "ndjson")
    if opener[:1] == "<" and media in ("", "xml", "form"):
        yield from ("html",) if not media and "html" in text[:100].lower() else ("xml", "html")
    if media == "html" and _XML_AS_HTML.match(text):
        yield "xml"
    if media:
        yield media
    if opener == "--":
        yield "multipart"
    if opener == "ey":
        yield "jwt"
    if url.EVIDENT.fullmatch(text):
        yield "url"
    if graphql.EVIDENT.match(text):
        yield "graphql"
    yield "tokens"


def _read(text: str, media: str) -> Field | None:
    for name in _likely_formats(text, media):
        if (root := READERS[name](text)) is not None:
            root.format = name
            return root
    return None


def read(text: str, media: str = "") -> Field:
    """The root of a body or a target."""
    return _read(text, media) or Field(Kind.TEXT, text, 0, len(text), parts=[])


def read_json(text: str) -> Field | None:
    if (root := json.read(text)) is not None:
        root.format = "json"
    return root


def read_header(name: str, text: str) -> Field:
    """`text` holds a line for each time that the header came."""
    lines = [
        Field(Kind.TEXT, text, span.start, span.end, number, name=name, media=media_of_header(name))
        for number, span in enumerate(pieces(text, "\n"))
    ]
    root = group(text, lines)
    root.format, root.name = HEADER, name
    return root


def children(field: Field) -> list[Field]:
    if not field.is_open:
        field.parts, field.is_open = _adopt(field), True
    assert isinstance(field.parts, list)
    return field.parts


def child(field: Field, identity: Path) -> Field | None:
    if field.index is None:
        field.index = {part.identity: part for part in children(field)}
    return field.index.get(identity)


def _adopt(parent: Field) -> list[Field]:
    source, nesting = parent, parent.nesting
    if parent.depth >= MAX_DEPTH:
        return []
    if parent.parts is None:
        inner = _inside(parent) if nesting < MAX_NESTING else None
        if inner is None:
            return []
        source, nesting = inner, nesting + 1
    parts = source.parts(source) if callable(source.parts) else source.parts or []
    # The rows of NDJSON are JSON.
    inherited = "json" if source.format == "ndjson" else source.format
    seen: dict[Step, int] = {}
    for position, part in enumerate(parts):
        part.parent, part.format, part.depth = parent, inherited, parent.depth + 1
        part.nesting = nesting
        before = seen.get(part.step, 0)
        seen[part.step] = before + 1
        part.nth = position if part.kind is Kind.TOKEN else before
        part.name = part.name or (part.step if isinstance(part.step, str) else parent.name)
        if key := part.key:
            key.parent, key.format, key.depth, key.nesting = part, inherited, part.depth, nesting
            key.name = parent.name
    for part in parts if len(seen) < len(parts) else ():
        part.alone = seen[part.step] == 1
    return parts


def _inside(host: Field) -> Field | None:
    value = host.value
    if value.isalnum() and not host.media:
        return None
    inner = _read(value, host.media)
    if inner is not None and inner.format == "tokens" and isinstance(inner.parts, list):
        only = inner.parts[0]
        if only.end - only.start == len(value):
            return None
    return inner


def walk(field: Field) -> Iterator[Field]:
    """Every field beneath, parents first and keys before their values."""
    for part in children(field):
        if part.key:
            yield part.key
            yield from walk(part.key)
        yield part
        yield from walk(part)


def leaves(field: Field) -> Iterator[Field]:
    return (part for part in walk(field) if not part.is_container and not children(part))


def within(field: Field, span: Span) -> Field:
    """A stretch of a field's value, as a field of its own."""
    part = Field(Kind.TEXT, field.value, span.start, span.end, name=field.name, parts=[])
    part.parent, part.depth, part.nesting = field, field.depth + 1, field.nesting + 1
    return part
