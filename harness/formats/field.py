"""The one interface of all formats: a reader turns wire text into a tree of fields.

A reader returns None for text that is not in its format, and never raises. Siblings come in the
order of the text, lie inside their parent, and never overlap.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from enum import StrEnum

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


@dataclass(slots=True, eq=False)
class Field:
    kind: Kind
    text: str = field(repr=False)  # what its reader was given: a message, or its host's value
    start: int
    end: int
    step: Step = ""  # how its parent addresses it
    escaping: Escaping = field(default=VERBATIM, repr=False)
    name: str = ""  # what people call it; by default its step, or else its parent's name
    media: str = ""  # the format that its value is declared to have
    extent: Span | None = None  # with its key, quotes or tags
    key: "Field | None" = field(default=None, repr=False)  # a JSON key is a field too
    parts: "list[Field] | Callable[[Field], list[Field]] | None" = field(default=None, repr=False)
    is_data: bool = True  # as against a part of the format itself, such as the names of columns
    # `tree` sets the rest, when it first hands the field out.
    parent: "Field | None" = field(default=None, repr=False)
    format: str = ""
    depth: int = 0
    nesting: int = 0  # the formats around its own
    nth: int = 0  # among its siblings with the same step; of a token, among all of them
    alone: bool = True  # no sibling has its step
    is_open: bool = False  # `parts` are read, and know their parent
    index: "dict[Path, Field] | None" = field(default=None, repr=False)
    offsets: Offsets | None = field(default=None, repr=False)

    @property
    def raw(self) -> str:
        return self.text[self.start : self.end]

    @property
    def value(self) -> str:
        return self.raw if self.escaping is VERBATIM else self.escaping.decode(self.raw)

    @property
    def literal(self) -> str:
        """As it is written; a JSON string with its quotes."""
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
    def repeatable(self) -> bool:
        """Whether its format lets siblings share a name, as XML and forms do."""
        return isinstance(self.step, str) and self.format not in ("json", "jwt")

    @property
    def identity(self) -> Path:
        """What tells it from its siblings, and is the same for its counterpart in another text."""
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
        """From the root down to this field."""
        return [self, *self.ancestors()][::-1]


Reader = Callable[[str], Field | None]


def group(text: str, parts: list[Field], step: Step = "", span: Span | None = None) -> Field:
    span = span or Span(0, len(text))
    return Field(Kind.GROUP, text, span.start, span.end, step, parts=parts)


def pieces(text: str, separator: str, start: int = 0, end: int | None = None) -> Iterator[Span]:
    """Like `str.split`, with positions."""
    for piece in text[start:end].split(separator):
        yield Span(start, start + len(piece))
        start += len(piece) + len(separator)


def trimmed(text: str, span: Span, blanks: str = " \t\r\n") -> Span:
    piece = text[span.start : span.end]
    start = span.end - len(piece.lstrip(blanks))
    return Span(start, max(start, span.start + len(piece.rstrip(blanks))))
