"""Find a secret without parsing, in a text that was seen before with another in its place.

A token's answer or a Set-Cookie is the same each time but for the token.
"""

import re
from dataclasses import dataclass

from harness.formats import editing
from harness.formats.escaping import VERBATIM, Escaping
from harness.formats.field import Field, Kind

# It means the same in every format, and passes for a secret under any name that can hold one.
_OPAQUE = re.compile(r"(?=.*\d)[\w-]{16,}", re.ASCII)


@dataclass(frozen=True, slots=True)
class RedactionTemplate:
    before: str
    after: str
    size: int  # of the whole text
    escaping: Escaping

    def secret_in(self, text: str) -> Field | None:
        start, end = len(self.before), self.size - len(self.after)
        fits = len(text) == self.size and text.startswith(self.before) and text.endswith(self.after)
        if not (fits and _OPAQUE.fullmatch(text, start, end)):
            return None
        return Field(Kind.TEXT, text, start, end, escaping=self.escaping, parts=[])


def mould_of(text: str, secret: Field) -> RedactionTemplate | None:
    if not _OPAQUE.fullmatch(secret.raw):
        return None
    place, (escaping, *outer) = editing.place(secret), editing.spelling_of(secret) or [VERBATIM]
    if outer or place.layer or place.new != secret.value:
        return None
    return RedactionTemplate(text[: place.start], text[place.end :], len(text), escaping)
