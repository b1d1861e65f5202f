"""Escape recorded text for display, so that no character is invisible or controls a terminal."""

import re
import unicodedata

_NAMED = {"\n": r"⟨\n⟩", "\r": r"⟨\r⟩", "\t": r"⟨\t⟩"}
_UNUSUAL = re.compile(r"[^ -~]")
_BLANK_LETTERS = "\u115f\u1160\u2800\u3164\uffa0⟨⟩"


def printable(text: str, *, exact: bool = False) -> str:
    """Escape text. `exact` also shows blanks, and the code point of each look-alike letter."""

    def show(found: re.Match[str]) -> str:
        char = found[0]
        if char in _NAMED:
            return _NAMED[char]
        if "\udc80" <= char <= "\udcff":
            return f"⟨0x{ord(char) - 0xDC00:02X}⟩"
        point = f"⟨U+{ord(char):04X}⟩"
        if unicodedata.category(char)[0] in "CZM" or char in _BLANK_LETTERS:
            return point
        return char + point if exact and not (char <= "\xff" and char.isalpha()) else char

    shown = _UNUSUAL.sub(show, text)
    return shown.replace(" ", "␣") if exact else shown


def visible(wire: str, *, exact: bool = False) -> str:
    return printable(wire.encode("latin-1").decode("utf-8", "surrogateescape"), exact=exact)


def brief(wire: str, limit: int = 80) -> str:
    """Show the start of a text. No character of UTF-8 is cut in two."""
    end = next(
        (n for n in range(limit, limit - 4, -1) if not "\x80" <= wire[n : n + 1] < "\xc0"), limit
    )
    return visible(wire[:end]) + ("…" if len(wire) > limit else "")


def code(shown: str) -> str:
    """Put recorded text between backticks, for use in a title."""
    return "`" + (shown.replace("`", "⟨U+0060⟩") or "⟨empty⟩") + "`"


def printable_lines(text: str) -> str:
    """Escape a message of several lines that quotes a file or a service."""
    return "\n".join(line if line.isprintable() else printable(line) for line in text.split("\n"))
