"""Make answers with one thing wrong in them, to ask the gate whether it would notice."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from harness.compare.answer_parts import AnswerParts, read
from harness.compare.field_diff import place_of
from harness.formats import editing, times, tree
from harness.formats.coding import pack
from harness.formats.field import Field, Kind
from harness.formats.message import BODY
from harness.model.http import Answer, without

STATUS = "the status"
_NEXT = str.maketrans("0123456789abcdefABCDEF", "1234567891bcdefaBCDEFA")
_FLIPPED = {"true": "false", "false": "true", "null": "0"}


def another(value: str) -> str:
    """Return another value, of the same shape if it has a letter or a digit to change."""
    at = max((n for n, char in enumerate(value) if char.isascii() and char.isalnum()), default=None)
    if at is None:
        return f"{value}x"
    char = value[at].translate(_NEXT)
    char = char if char != value[at] else "x" if char != "x" and char.islower() else "Y"
    return value[:at] + (char if char != value[at] else "Z") + value[at + 1 :]


def with_value(answer: Answer, part: str, field: Field, value: str) -> Answer:
    reading = read(answer)
    text = editing.splice(reading.parts[part], [editing.write(field, value)])
    if part == BODY:
        coding = "" if reading.undecodable else reading.parts.get("content-encoding", "")
        return replace(answer, body=pack(text.encode("latin-1"), coding))
    lines = tuple((part, line) for line in text.split("\n"))
    return replace(answer, headers=(*without(answer.headers, part), *lines))


@dataclass(frozen=True)
class Damage:
    answer: Answer
    part: str
    field: Field | None  # None for the status

    @property
    def place(self) -> str:
        if self.field is None:
            return STATUS
        if self.part != BODY:
            return f"the header `{self.part}`".replace("the header `:path`", "the address")
        place = place_of(self.field) if self.field.kind is not Kind.TOKEN else ""
        return f"`{place}`" if place else "the body"

    @property
    def _time(self) -> times.Moment | None:
        return next(iter(times.readings(self.field.value)), None) if self.field else None

    @property
    def how(self) -> str:
        return "an hour later" if self._time else "another value"

    def slight(self) -> Answer:
        if self.field is None:
            return replace(self.answer, status=self.answer.status ^ 1)
        value = self.field.value
        if moment := self._time:
            later = moment.seconds + max(times.HOUR, moment.precision)
            other = times.rewritten(value, moment, later)
        else:
            is_literal = self.field.kind in (Kind.BOOLEAN, Kind.NULL)
            other = _FLIPPED[value] if is_literal else another(value)
        return with_value(self.answer, self.part, self.field, other)

    def gross(self) -> Answer:
        """Return the answer with a value of another shape in the field."""
        assert self.field
        other = "-0.5" if self.field.kind is Kind.NUMBER else ""
        return with_value(self.answer, self.part, self.field, other)


def damages(answer: Answer, recorded: AnswerParts) -> Iterator[Damage]:
    """Yield each damage, first where the answer is not as recorded, since a rule is there."""
    reading, found = read(answer), list[Damage]()
    for name in filter(reading.parts.get, reading.parts):
        root = reading.part(name).root
        leaves = [leaf for leaf in tree.leaves(root) if not leaf.is_key]
        found += [Damage(answer, name, leaf) for leaf in leaves or [root] * (not root.is_container)]
    yield from [Damage(answer, "", None)] if answer.status else []

    def is_as_recorded(damage: Damage) -> bool:
        return damage.field is not None and damage.field.raw in recorded.parts.get(damage.part, "")

    yield from sorted(found, key=is_as_recorded)
