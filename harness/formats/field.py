"""Define `Field`, a value with its position in a text, and `Format`, which reads text into fields.

All text is wire text: one character for each byte, as latin-1 decodes it.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from enum import Enum, StrEnum, auto
from typing import Protocol

from harness.formats.escaping import VERBATIM, Escaping, Offsets

Step = str | int
Path = tuple[Step, ...]

MAX_DEPTH = 100  # what lies deeper is one field, compared by its bytes


class Kind(StrEnum):
    # JSON's types
    OBJECT = "object"
    ARRAY = "array"
    STRING = "string"
    NUMBER = "number"
    BOOLEAN = "boolean"
    NULL = "null"
    # All other formats
    GROUP = "group"  # holds fields, whose names may repeat
    ELEMENT = "element"  # a group in XML or HTML
    TEXT = "text"
    TOKEN = "token"  # a word of plain text, which goes by the word before it


CONTAINERS = frozenset({Kind.OBJECT, Kind.ARRAY, Kind.GROUP, Kind.ELEMENT})
JSON_KINDS = frozenset({Kind.OBJECT, Kind.ARRAY, Kind.STRING, Kind.NUMBER, Kind.BOOLEAN, Kind.NULL})


@dataclass(frozen=True, slots=True, order=True)
class Span:
    start: int
    end: int


class Role(Enum):
    """Marks a field that has a special meaning in its format."""

    HEADER = auto()  # all the lines of one header
    HEADER_LINE = auto()
    PART_HEADER = auto()  # a header of a part of a body
    COOKIE = auto()  # a cookie's value
    SEGMENT = auto()  # of a URL's path
    LABEL = auto()  # the name of a form's field
    HEADING = auto()  # the row that names a table's columns


@dataclass(frozen=True, slots=True)
class Traits:
    """Holds what the rest of the harness must know of a format. The defaults suit most."""

    trust: float = 1.0  # its bid for a text that is declared to have it
    separator: str = ""  # to write beside a field that is added and brings none along
    unique_names: bool = False  # siblings never share a name
    fixed_order: bool = False  # `learn` never takes its items for shuffled
    has_records: bool = False  # a container is named for the resource that it describes
    diff_whole: bool = False  # a difference is shown in the text, and not by its field
    diff_whole_if_nested: bool = False  # the same, only inside another format's value
    is_binary: bool = False  # it has fields even where its bytes are not UTF-8
    is_prose: bool = False  # it has words at most, and no structure
    is_json: bool = False
    is_markup: bool = False  # it has elements and attributes
    is_page: bool = False  # markup for display, where a field goes by the elements nearest to it


# For `Format.write`: a text and its replacements, in order and never overlapping.
Writer = Callable[[str, Sequence[tuple[Span, str]]], str]


class Format(Protocol):
    """Reads one kind of text into fields. Subclass it, give it a `name`, and write `read`.

    An edit replaces a field's bytes and no others. A format in which that is not enough, as with
    length prefixes, also defines `write(text, replacements)`, which returns the new text.
    """

    name: str
    media_types: tuple[str, ...] = ()  # a Content-Type that holds one of these declares it
    headers: tuple[str, ...] = ()  # the headers that are written in it, in lower case
    traits: Traits = Traits()

    def claims(self, text: str, declared: "Format") -> float:
        """Bid from 0 to 1 for a text by its looks. The built-in formats never bid over 0.9."""
        return 0

    def read(self, text: str) -> "Field | None":
        """Return the root field, or None if the text is not in this format.

        Siblings come in the order of the text, lie inside their parent, and never overlap.
        """


class _NoFormat(Format):
    name = ""
    traits = Traits(trust=0, is_prose=True, diff_whole=True, diff_whole_if_nested=True)

    def read(self, text: str) -> None:
        return None


NO_FORMAT: Format = _NoFormat()


@dataclass(slots=True, eq=False)
class Field:
    kind: Kind
    text: str = field(repr=False)  # what its reader was given: a message, or its host's value
    start: int
    end: int
    step: Step = ""  # how its parent addresses it
    escaping: Escaping = field(default=VERBATIM, repr=False)
    name: str = ""  # what people call it; by default its step, or else its parent's name
    media: str = ""  # the name of the format that its value is declared to have
    extent: Span | None = None  # with its key, quotes or tags
    key: "Field | None" = field(default=None, repr=False)  # a JSON key is a field too
    parts: "list[Field] | Callable[[Field], list[Field]] | None" = field(default=None, repr=False)
    is_data: bool = True  # as against a part of the format itself, such as the names of columns
    role: Role | None = None
    # `tree` sets the rest, when it first hands the field out.
    parent: "Field | None" = field(default=None, repr=False)
    format: Format = field(default=NO_FORMAT, repr=False)
    depth: int = 0
    nesting: int = 0  # the formats around its own
    nth: int = 0  # among its siblings with the same step; of a token, among all of them
    alone: bool = True  # no sibling has its step
    is_open: bool = False  # `parts` are read, and know their parent
    index: "dict[Path, Field] | None" = field(default=None, repr=False)
    offsets: Offsets | None = field(default=None, repr=False)

    @property
    def traits(self) -> Traits:
        return self.format.traits

    @property
    def raw(self) -> str:
        return self.text[self.start : self.end]

    @property
    def value(self) -> str:
        return self.raw if self.escaping is VERBATIM else self.escaping.decode(self.raw)

    @property
    def literal(self) -> str:
        """Return the field as it is written; a JSON string with its quotes."""
        return f'"{self.raw}"' if self.kind is Kind.STRING else self.raw

    @property
    def whole(self) -> Span:
        return self.extent or Span(self.start, self.end)

    @property
    def is_container(self) -> bool:
        return self.kind in CONTAINERS

    @property
    def is_key(self) -> bool:
        return self.parent is not None and self.parent.key is self

    @property
    def is_segment(self) -> bool:
        return self.role is Role.SEGMENT

    @property
    def repeatable(self) -> bool:
        """Tell whether its format lets siblings share a name, as XML and forms do."""
        return isinstance(self.step, str) and not self.format.traits.unique_names

    @property
    def identity(self) -> Path:
        """Return what tells the field from its siblings, and is the same in another text."""
        if self.kind is Kind.TOKEN:
            return (self.nth,)
        return (self.step, self.nth) if self.nth or self.repeatable else (self.step,)

    @property
    def path(self) -> Path:
        return tuple(step for link in self.lineage()[1:] for step in link.identity)

    def ancestors(self) -> "Iterator[Field]":
        above = self.parent
        while above is not None:
            yield above
            above = above.parent

    def lineage(self) -> "list[Field]":
        """Return the fields from the root down to this one."""
        return [self, *self.ancestors()][::-1]


def opener(text: str) -> str:
    """Return the first two characters after any byte order mark and blanks."""
    return text[:1000].lstrip("\xef\xbb\xbf \t\r\n")[:2]


def group(text: str, parts: list[Field], step: Step = "", span: Span | None = None) -> Field:
    span = span or Span(0, len(text))
    return Field(Kind.GROUP, text, span.start, span.end, step, parts=parts)


def spanning(parts: list[Field], step: Step) -> Field:
    """Return a group that reaches from the first of these fields to the last."""
    return group(parts[0].text, parts, step, Span(parts[0].whole.start, parts[-1].whole.end))


def pieces(text: str, separator: str, start: int = 0, end: int | None = None) -> Iterator[Span]:
    """Yield the span of each piece that `str.split` would give."""
    for piece in text[start:end].split(separator):
        yield Span(start, start + len(piece))
        start += len(piece) + len(separator)


def trimmed(text: str, span: Span, blanks: str = " \t\r\n") -> Span:
    piece = text[span.start : span.end]
    start = span.end - len(piece.lstrip(blanks))
    return Span(start, max(start, span.start + len(piece.rstrip(blanks))))
