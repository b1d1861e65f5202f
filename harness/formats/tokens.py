"""Read plain text, the last resort: its words, times, addresses and quoted values.

A token's step is the word before it, so the `12.4ms` of `took 12.4ms` is `$.took`. Only after `=`
or `:` is that word also its name.
"""

import re

from harness.formats import times
from harness.formats.field import Field, Format, Kind, Traits, group

_TOKEN = re.compile(
    r"""(?<=[:=])[ ]{0,3}+(?:"(?P<double>(?:[^"\\\n]|\\.)++)"|'(?P<single>[^'\n]++)')"""
    rf"|(?P<time>{times.WRITTEN})(?![\w-])"
    r"""|(?P<url>[A-Za-z]{2,12}://[^\s"'<>]*[^\s"'<>.,;:)])"""
    r"|(?P<word>[\w+~%/\x80-\xff-]++(?:\.[\w+~%/\x80-\xff-]++)*+(?:={1,2}(?![\w\"'/+-]))?)",
    re.ASCII,
)
_NAME = re.compile(r"[A-Za-z][A-Za-z_.-]{0,63}")
_ASSIGNS = re.compile(r"""["']?[ ]{0,3}[:=][ ]{0,3}["']?""")
_UNNAMED = "word"


class Tokens(Format):
    name = "tokens"
    traits = Traits(is_prose=True, diff_whole=True, diff_whole_if_nested=True)

    def claims(self, text: str, declared: Format) -> float:
        return 0.01

    def read(self, text: str) -> Field | None:
        if "\0" in text:
            return None
        parts: list[Field] = []
        step, step_end = _UNNAMED, -1
        for found in _TOKEN.finditer(text):
            start, end = found.span(found.lastgroup or 0)
            named = step_end >= 0 and _ASSIGNS.fullmatch(text, step_end, start)
            name = step if named else _UNNAMED
            parts.append(Field(Kind.TOKEN, text, start, end, step, name=name))
            if _NAME.fullmatch(text, start, end):
                step, step_end = text[start:end], end
            else:
                step, step_end = _UNNAMED, -1
        return group(text, parts) if parts else None
