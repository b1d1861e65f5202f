"""Read a text into one tree of fields, lazily, through the formats nested in it.

A field that holds text is the *host* of whatever that text turns out to be: a URL in a JSON string,
JSON in an event. The inner fields have their positions in the host's decoded value. Text that no
reader takes has no fields, and is compared by its bytes alone.
"""

from collections.abc import Iterator

from harness.formats.field import MAX_DEPTH, NO_FORMAT, Field, Kind, Path, Role, Span, Step, pieces
from harness.formats.json import JSON
from harness.formats.media import FORMATS, media_of_header
from harness.model.errors import PluginError

MAX_NESTING = 6


def _read(text: str, media: str) -> Field | None:
    """Offer the text to the formats that bid for it, the highest bid first."""
    formats = FORMATS.all
    declared = formats.get(media, NO_FORMAT)
    bids = [(bid, each) for each in formats.values() if (bid := each.claims(text, declared))]
    bids.append((declared.traits.trust, declared))
    for each in {f.name: f for _, f in sorted(bids, key=lambda bid: -bid[0])}.values():
        if (root := each.read(text)) is not None:
            if not isinstance(root, Field):
                raise PluginError(f"the format `{each.name}` must read text into a Field or None.")
            root.format = each
            return root
    return None


def read(text: str, media: str = "") -> Field:
    """Return the root field of a body or a target. `media` names its declared format."""
    return _read(text, media) or Field(Kind.TEXT, text, 0, len(text), parts=[])


read_json = JSON.read


def read_header(name: str, text: str) -> Field:
    """Return a header's root field. `text` has a line for each time that the header came."""
    media, role = media_of_header(name), Role.HEADER_LINE
    lines = [
        Field(Kind.TEXT, text, span.start, span.end, number, name=name, media=media, role=role)
        for number, span in enumerate(pieces(text, "\n"))
    ]
    return Field(Kind.GROUP, text, 0, len(text), name=name, parts=lines, role=Role.HEADER)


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
    seen: dict[Step, int] = {}
    for position, part in enumerate(parts):
        part.parent, part.depth, part.nesting = parent, parent.depth + 1, nesting
        part.format = source.format if part.format is NO_FORMAT else part.format
        before = seen.get(part.step, 0)
        seen[part.step] = before + 1
        part.nth = position if part.kind is Kind.TOKEN else before
        part.name = part.name or (part.step if isinstance(part.step, str) else parent.name)
        if key := part.key:
            key.parent, key.format, key.depth, key.nesting = part, part.format, part.depth, nesting
            key.name = parent.name
    for part in parts if len(seen) < len(parts) else ():
        part.alone = seen[part.step] == 1
    return parts


def _inside(host: Field) -> Field | None:
    value = host.value
    if value.isalnum() and not host.media:
        return None
    inner = _read(value, host.media)
    if inner is not None and inner.traits.is_prose and isinstance(inner.parts, list):
        only = inner.parts[0]
        if only.end - only.start == len(value):
            return None
    return inner


def walk(field: Field) -> Iterator[Field]:
    """Yield every field beneath, parents first and keys before their values."""
    for part in children(field):
        if part.key:
            yield part.key
            yield from walk(part.key)
        yield part
        yield from walk(part)


def leaves(field: Field) -> Iterator[Field]:
    return (part for part in walk(field) if not part.is_container and not children(part))


def within(field: Field, span: Span) -> Field:
    """Return a stretch of a field's value, as a field of its own."""
    part = Field(Kind.TEXT, field.value, span.start, span.end, name=field.name, parts=[])
    part.parent, part.depth, part.nesting = field, field.depth + 1, field.nesting + 1
    return part
