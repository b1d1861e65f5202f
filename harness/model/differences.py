"""Describe what differs between two answers, as data. `report.titles` has the words for it."""

from dataclasses import dataclass
from enum import StrEnum

from harness.model.cassette import EffectId


class DifferenceKind(StrEnum):
    STATUS = "status"
    HEADER = "header"
    CODING = "coding"  # the body is not packed as it says
    VALUE = "value"
    NOTATION = "notation"  # the same value, written otherwise
    TYPE = "type"
    MISSING = "missing"
    EXTRA = "extra"
    LENGTH = "length"  # of a list
    ORDER = "order"  # of a list
    FORMAT = "format"  # the fields are equal, and `place` says what is not
    BODY = "body"  # no field can be named
    NO_CALL = "missing call"
    EXTRA_CALL = "extra call"
    REPEATED_CALL = "repeated call"
    CALL_ORDER = "call out of order"
    ROWS = "rows"  # another number of them was inserted, changed or deleted
    SECRET = "secret"  # nothing differs that may be shown


class Form(StrEnum):
    """Names the places of a difference of FORMAT."""

    DUPLICATE_KEYS = "duplicate keys"
    KEY_ORDER = "key order"
    ESCAPING = "escaping"
    SPACING = "spacing"
    FINAL_NEWLINE = "final newline"
    LINE_ENDS = "line ends"
    MARKUP = "markup"


OUTCOME = "outcome"  # the type of a Value that says how a gRPC call or a stream's step ended


@dataclass(frozen=True, slots=True)
class Value:
    type: str  # a kind of field, or the format of a whole body
    text: str = ""  # wire text, cut short; empty for a large container
    number: int = 0  # a container's items, or a status


@dataclass(frozen=True, slots=True)
class Difference:
    kind: DifferenceKind
    place: str  # the same for like differences: a field with no index, a header, or a route
    expected: Value | None = None  # None is absent
    actual: Value | None = None
    path: str = ""  # the selector of this very field
    detail: "Difference | None" = None  # the item that makes a length; all that a status brings
    about: EffectId | None = None  # a call or a state, where it is not the answer
    route: str = ""  # of that call
    subject: str = ""  # whom that mail is for, the path or key of a row, or what was followed
    in_target: bool = False  # of that call
    selector: str = ""  # of all the fields at this place
    presentational: bool = False  # in HTML, nothing that a reader sees as text
    lost_its_json: bool = False  # the expected body is JSON, and the actual one is something else

    @property
    def identity(self) -> tuple[object, ...]:
        """Return a key that is equal for like differences in one answer."""
        types = [value and value.type for value in (self.expected, self.actual)]
        kind = DifferenceKind.LENGTH if self.kind is DifferenceKind.ROWS else self.kind
        return kind, self.place, self.in_target, *(types if kind is DifferenceKind.TYPE else ())

    @property
    def says_nothing_of_state(self) -> bool:
        """Tell whether the later steps of a scenario stand on their own after this difference."""
        return self.kind in ("header", "coding", "format", "notation", "type", "extra", "missing")
