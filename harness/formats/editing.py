"""Write new values into fields, so that no byte outside them changes.

An edit in a nested field is carried outwards, host by host. Most hosts say exactly where each
character of their value is spelt. Base64 does not, so its value is a *layer*: the edits in it are
made first, and it is then encoded as a whole. So is a value whose format makes its own edits.
"""

from bisect import bisect_right
from collections.abc import Iterable
from dataclasses import dataclass

from harness.formats import tree
from harness.formats.escaping import VERBATIM, Offsets
from harness.formats.field import Field, Span, Writer
from harness.formats.finder import Spelling

_SAMPLE = 2000  # characters of a field that show how it is spelt
_STARTS_AN_ESCAPE = '%&\\"'


@dataclass(frozen=True, slots=True)
class Edit:
    start: int
    end: int
    new: str
    layer: Field | None = None  # the host in whose value it lies; None for the message itself
    writer: Writer | None = None  # of the layer's format, if that makes its own edits


def host_of(field: Field) -> Field | None:
    """Return the field whose value holds this one's text."""
    return next((above for above in field.ancestors() if above.nesting < field.nesting), None)


def writer_of(field: Field) -> Writer | None:
    return getattr(field.format, "write", None)


def edit(field: Field, raw: str, span: Span | None = None) -> Edit:
    """Put `raw`, spelt as the field's own format wants it, in its place; or in a span beside it."""
    start, end = (span.start, span.end) if span else (field.start, field.end)
    host = host_of(field) if field.nesting else None
    writer = writer_of(field)
    while host is not None and host.escaping.positional and not writer:
        offsets = host.offsets = host.offsets or Offsets(host.escaping, host.raw)
        start, end = host.start + offsets.raw(start), host.start + offsets.raw(end)
        raw = _spelt_like(host, raw)
        writer = writer_of(host)
        host = host_of(host)
    return Edit(start, end, raw, host, writer)


def _spelt_like(field: Field, value: str) -> str:
    """Escape a value as the field's present one is, since services differ in what they escape."""
    if value.isalnum() and value.isascii():
        return value
    escaping = field.escaping
    if not escaping.positional or not value.isascii():
        return escaping.encode(value)
    raw, spelt = field.raw[:_SAMPLE], {}
    bare = escaping.escapes.sub("", raw)
    for escape in escaping.escapes.findall(raw):
        spelt[escaping.resolve(escape)] = escape
    spelt |= {char: char for char in set(bare) - set(_STARTS_AN_ESCAPE)}
    return "".join([spelt.get(char) or escaping.encode(char) for char in value])


def write(field: Field, value: str) -> Edit:
    return copy(field, field) if value == field.value else edit(field, _spelt_like(field, value))


def place(field: Field, span: Span | None = None) -> Edit:
    """Return where the field is, as an edit that writes the bytes which are there."""
    found = edit(field, "", span)
    outermost = field.lineage()[0] if field.nesting else field
    text = found.layer.value if found.layer else outermost.text
    return Edit(found.start, found.end, text[found.start : found.end], found.layer, found.writer)


def around(root: Field, span: Span) -> list[Field]:
    """Return the fields that hold a span of the message, from the root inwards."""
    found = [root]
    while found[-1].escaping.positional:
        parts = tree.children(found[-1])
        at = bisect_right(parts, span.start, key=lambda part: edit(part, "", part.whole).start) - 1
        inner = [each for each in (parts[at].key, parts[at]) if each] if at >= 0 else []
        places = ((each, edit(each, "")) for each in inner)
        holder = next((f for f, at in places if at.start <= span.start <= span.end <= at.end), None)
        if holder is None:
            break
        found.append(holder)
    return found


def spelling_of(field: Field) -> Spelling:
    """Return the escapings between a field's value and the message."""
    layers = [field]
    while host := host_of(layers[-1]):
        layers.append(host)
    return tuple(layer.escaping for layer in layers if layer.escaping is not VERBATIM)


def copy(field: Field, source: Field) -> Edit:
    """Give a field the very bytes that its counterpart has in another message."""
    if not (field.nesting or source.nesting):
        return Edit(field.start, field.end, source.raw, None, writer_of(field))
    here = edit(field, "")
    return Edit(here.start, here.end, place(source).new, here.layer, here.writer)


def splice(text: str, edits: Iterable[Edit]) -> str:
    """Apply edits. Of two that overlap, the earlier wins; of two alike, the first given."""
    layers: dict[Field | None, list[Edit]] = {None: []}
    for each in edits:
        layers.setdefault(each.layer, []).append(each)
    while len(layers) > 1:
        layer = max(filter(None, layers), key=lambda host: host.depth)
        outer = write(layer, _splice(layer.value, layers.pop(layer)))
        layers.setdefault(outer.layer, []).append(outer)
    return _splice(text, layers[None])


def _splice(text: str, edits: list[Edit]) -> str:
    out, at, kept, writer = [], 0, [], None
    for each in sorted(edits, key=lambda each: each.start):
        if each.start >= at:
            out += [text[at : each.start], each.new]
            at, writer = each.end, writer or each.writer
            kept.append(each)
    if writer:
        return writer(text, [(Span(each.start, each.end), each.new) for each in kept])
    return "".join([*out, text[at:]]) if out else text


class Coverage:
    """Holds the spans of some edits, to tell whether another would touch them."""

    def __init__(self, edits: Iterable[Edit]) -> None:
        self._starts: dict[Field | None, list[int]] = {}
        self._ends: dict[Field | None, list[int]] = {}
        for each in sorted(edits, key=lambda each: each.start):
            starts = self._starts.setdefault(each.layer, [])
            ends = self._ends.setdefault(each.layer, [])
            if ends and each.start < ends[-1]:
                ends[-1] = max(ends[-1], each.end)
            else:
                starts.append(each.start)
                ends.append(each.end)

    def touches(self, other: Edit) -> bool:
        ends = self._ends.get(other.layer, [])
        at = bisect_right(ends, other.start)
        return at < len(ends) and self._starts[other.layer][at] < other.end

    def holds(self, other: Edit) -> bool:
        at = bisect_right(self._starts.get(other.layer, []), other.start) - 1
        return at >= 0 and self._ends[other.layer][at] >= other.end
