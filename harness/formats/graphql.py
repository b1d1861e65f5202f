"""Read a GraphQL document: `$.operation`, and each argument's value under the argument's name."""

import re

from harness.formats import escaping
from harness.formats.field import Field, Format, Kind, Traits, group

OPERATION = "operation"
_EVIDENT = re.compile(r"\s*+(?:(?:query|mutation|subscription)\b[^{]{0,2000}+)?\{\s*+[A-Za-z_.#]")

_KEYWORDS = ("query", "mutation", "subscription")
_TOKEN = re.compile(
    r"#[^\n]*+"
    r'|"""(?P<block>(?:[^"]|"(?!""))*+)(?:""")?'
    r'|"(?P<string>(?:[^"\\\n]|\\.)*+)"?'
    r"|\$?(?P<label>[A-Za-z_]\w*+)\s*+:"
    r"|(?P<word>[$A-Za-z_]\w*+|-?\d[\w.+-]*+)"
    r"|(?P<bracket>[()])",
    re.ASCII,
)


class GraphQl(Format):
    name, media_types = "graphql", ("graphql",)
    traits = Traits(trust=0.5, diff_whole=True, diff_whole_if_nested=True)

    def claims(self, text: str, declared: Format) -> float:
        return 0.1 if _EVIDENT.match(text) else 0

    def read(self, text: str) -> Field | None:
        """Read the arguments, and the operation: its name, or else its first field."""
        parts: list[Field] = []
        label, depth, named = "", 0, False
        for found in _TOKEN.finditer(text):
            which = found.lastgroup
            if which == "bracket":
                depth, label = max(depth + (1 if found[0] == "(" else -1), 0), ""
            elif which == "label":
                label = found["label"]
            elif which and depth and label:
                spelling = escaping.JSON if which == "string" else escaping.VERBATIM
                # A bare word is a type, an enum or a variable, and no value of the argument's own.
                name = "word" if which == "word" and not found[0][-1].isdigit() else label
                parts.append(Field(Kind.TEXT, text, *found.span(which), label, spelling, name))
                parts[-1].is_data = name == label
            elif which == "word" and not (depth or named or found[0] in _KEYWORDS):
                parts.append(Field(Kind.TEXT, text, *found.span(), OPERATION))
                named = True
        return group(text, parts) if parts else None
