"""Replace personal data by pseudonyms: one value, one pseudonym, of the same length and form.

The key lives only in this process, so a pseudonym cannot be traced back by trying names.
"""

import hashlib
import re
import secrets
import string
from collections.abc import Iterable, Iterator
from dataclasses import replace

from harness.formats import editing, tree
from harness.formats.editing import Edit
from harness.formats.field import Field, Kind, Role
from harness.formats.finder import Finder, spell, unspell
from harness.formats.message import Part, parts_of, rewrite
from harness.model.cassette import Exchange
from harness.model.http import Request, from_wire, to_wire
from harness.secrets.names import snake
from harness.secrets.placeholders import ANY_PLACEHOLDER

_SEARCHED = 4  # characters; a shorter value is replaced only in a field of its name
_HIDING = ("%", "\\u", "eyj")
_NESTING = re.compile(r"[\[\].]+")
_SHORT = 8  # characters; a shorter value is often the end of another word
_ACCENTED = "áéíóúñçüàèö"  # a letter beyond ASCII stays one, since faults often turn on that


class Pseudonyms:
    def __init__(self, names: Iterable[str], key: bytes = b"") -> None:
        self._names, self._key = {snake(name) for name in names}, key or secrets.token_bytes(32)
        self._finder = Finder()  # of values in lower case
        self._hints = {name.partition("_")[0] for name in self._names} | set(_HIDING)

    def __bool__(self) -> bool:
        return bool(self._names)

    def anew(self) -> "Pseudonyms":
        """Return a copy with the same pseudonyms, and none of the values seen so far."""
        return Pseudonyms(self._names, self._key)

    def _pseudonym(self, value: str) -> str:
        text = from_wire(value)
        noise = hashlib.shake_256(self._key + text.strip().lower().encode()).digest(len(text))
        lead = len(text) - len(text.lstrip())
        other = [_stand_in(char, noise[at - lead]) for at, char in enumerate(text)]
        return to_wire("".join(other))

    def _fields(self, part: Part) -> Iterator[Field]:
        """Yield all that a field of one of the names holds, however deep."""

        def within(field: Field, is_personal: bool) -> Iterator[Field]:
            if is_personal and field.key and field.parent and _is_data(field.key, field.parent):
                yield field.key
            if field.role is Role.LABEL:  # the `name` of a form's field is no person's
                return
            is_personal = is_personal or self._is_named(field)
            is_personal = is_personal and field.role is not Role.PART_HEADER
            if is_personal and not field.is_container:
                yield from [field] if field.kind not in (Kind.BOOLEAN, Kind.NULL) else []
            else:
                for child in tree.children(field):
                    yield from within(child, is_personal)

        found = within(part.root, False) if self._may_name_one(part) else ()
        return (field for field in found if not ANY_PLACEHOLDER.search(field.value))

    def _is_named(self, field: Field) -> bool:
        """Tell whether it has one of the names, also as in `user[email]` or `user.email`."""
        names = (field.name, *_NESTING.split(field.name))
        return not self._names.isdisjoint(map(snake, names))

    def _may_name_one(self, part: Part) -> bool:
        """Tell without parsing. An escape or a JWT may hide a name."""
        text = f"{part.name} {part.text}".lower()
        return bool(self) and any(hint in text for hint in self._hints)

    def values_in(self, exchange: Exchange) -> Iterator[str]:
        """Yield the personal values that are long enough to be searched for."""
        for each in (exchange, *exchange.calls):
            for part in (*parts_of(each.request), *parts_of(each.answer)):
                yield from (x.value for x in self._fields(part) if len(x.value) >= _SEARCHED)

    def add(self, values: Iterable[str]) -> None:
        """Replace these values from now on, also where no name tells of them."""
        for text in map(from_wire, values):
            for spelling in {text, text.lower(), text.upper(), text.title()}:
                self._finder.add(_ascii_lower(to_wire(spelling)))

    def learn_from(self, exchange: Exchange) -> None:
        self.add(self.values_in(exchange))

    def part(self, part: Part) -> str:
        text, edits = part.text, list[Edit]()
        for field in self._fields(part):
            other = self._pseudonym(field.value)
            if field.kind is Kind.NUMBER:
                other = _as_number(field.raw, other)
            edits.append(editing.write(field, other))
        for hit in self._finder.find(_ascii_lower(text)):
            value = unspell(text[hit.start : hit.end], hit.spelling)
            goes_on = text[hit.end : hit.end + 1].isalnum() and value[-1].isalnum()
            if not (goes_on or _ends_a_word(text, hit.start, value)):
                edits.append(Edit(hit.start, hit.end, spell(self._pseudonym(value), hit.spelling)))
        return editing.splice(text, edits)

    def request(self, request: Request) -> Request:
        return rewrite(request, self.part) if self else request

    def exchange(self, exchange: Exchange) -> Exchange:
        if not self:
            return exchange
        request, answer = self.request(exchange.request), rewrite(exchange.answer, self.part)
        calls = tuple(map(self.exchange, exchange.calls))
        return replace(exchange, request=request, answer=answer, calls=calls)


def _ascii_lower(wire: str) -> str:
    return wire.encode("latin-1").lower().decode("latin-1")


def _ends_a_word(text: str, start: int, value: str) -> bool:
    """Tell `anna` in `Savanna` from `anna` after an escape."""
    before = text[max(start - 3, 0) : start]
    is_short_word = len(value) < _SHORT and value.isalpha() and value.islower()
    return is_short_word and before.isascii() and before.isalpha() and len(before) == 3


def _is_data(key: Field, holder: Field) -> bool:
    """Tell a key that is a value, such as an address, from a name like its holder's."""
    name = from_wire(key.value)
    is_name = name.isascii() and name.replace("-", "_").isidentifier()
    return not is_name or (name[0].isupper() and not holder.name[:1].isupper())


def _as_number(number: str, pseudonym: str) -> str:
    pairs = zip(number, pseudonym, strict=True)
    return "".join(new if old.isdigit() else old for old, new in pairs)


def _stand_in(char: str, noise: int) -> str:
    if char.isdigit():
        return "123456789"[noise % 9]  # a number may not start with 0
    if not char.isalpha():
        return char
    letters = string.ascii_lowercase if char.isascii() else _ACCENTED
    letter = letters[noise % len(letters)]
    return letter.upper() if char.isupper() else letter
