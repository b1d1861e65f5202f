"""Read a JSON Web Token: `$.header.alg`, `$.claims.exp` and `$.signature`. Nothing is verified."""

import re

from harness.formats.escaping import BASE64URL
from harness.formats.field import Field, Format, Kind, Traits, group, opener

_REST = r"[\w-]{8,}+)\.(e[\w-]{2,}+)\.([\w-]*+)"
# `ey` is how `{"` and `{ ` begin in base64.
PATTERN = re.compile(f"(ey{_REST}", re.ASCII)
# For a search: not in the middle of a word, unless that is an escape. It looks behind only after
# `ey`, since a pattern that starts with plain letters is searched many times faster.
ANYWHERE = re.compile(
    rf"(ey(?:(?<![\w-]ey)|(?<=%[0-9A-Fa-f]{{2}}ey)|(?<=\\[nrt]ey)){_REST}", re.ASCII
)


class Jwt(Format):
    name = "jwt"
    traits = Traits(unique_names=True)

    def claims(self, text: str, declared: Format) -> float:
        return 0.2 if opener(text) == "ey" else 0

    def read(self, text: str) -> Field | None:
        found = PATTERN.fullmatch(text)
        if found is None:
            return None
        parts = [
            Field(Kind.TEXT, text, *found.span(number), step, BASE64URL, media="json")
            for number, step in ((1, "header"), (2, "claims"))
        ]
        if not all(p.value.startswith("{") and p.value.rstrip().endswith("}") for p in parts):
            return None
        return group(text, [*parts, Field(Kind.TEXT, text, *found.span(3), "signature", parts=[])])


def is_jwt(text: str) -> bool:
    return Jwt().read(text) is not None
