"""Hold the values of secrets, and hide them in a text: plain, escaped, or in base64 or hex."""

import re
from collections.abc import Callable, Iterator, Mapping

from harness.formats import jwt
from harness.formats.base64_text import cores, to_base64
from harness.formats.editing import Coverage, Edit, splice
from harness.formats.escaping import BASE64URL, HEX, Offsets
from harness.formats.finder import Finder, Hit
from harness.model.http import from_wire, to_wire
from harness.secrets.placeholders import ANY_PLACEHOLDER, encoded_mark, mark

# Shorter values would match ordinary text. Below the second length, they must be a whole word.
SHORTEST, _UNMISTAKABLE = 4, 8
_WORD_BEFORE = re.compile(r"(?<=\w)(?<!%[0-9A-Fa-f]{2})(?<!\\[nrt])", re.ASCII)
_WORD_AFTER = re.compile(r"\w", re.ASCII)
_BASE64_RUNS = {False: re.compile(r"[A-Za-z0-9+/]*={0,2}"), True: re.compile(r"(?a)[\w-]*={0,2}")}
_BYTES = re.compile(
    r"\\x((?:[0-9a-f]{2}){8,}+)"
)  # as a row holds a blob, such as a pickled session
_LONGEST_RUN = 100_000  # characters of base64 that are decoded after a secret


class Vault:
    def __init__(self, values: Mapping[str, str] | None = None) -> None:
        self.values: dict[str, str] = {}
        self.names: dict[str, str] = {}  # by value
        self._finder, self._fragments = Finder(), Finder()
        self._leads: dict[str, int] = {}  # by core
        self._fragment_of: dict[str, str] = {}
        # Most vaults never search, so a value waits here until one does.
        self._unindexed: list[str] = []
        self._unfragmented: list[str] = []
        for name, value in (values or {}).items():
            self.add(name, value)

    def add(self, name: str, value: str) -> None:
        if self.values.get(name) != value:
            self.values[name], self.names[value] = value, name
            if len(value) >= SHORTEST:
                self._unindexed.append(value)
                self._unfragmented.append(value)

    def _hits(self, text: str) -> list[Hit]:
        while self._unindexed:
            value = self._unindexed.pop()
            self._finder.add(value)
            for core, lead in cores(value):
                if len(core) >= _UNMISTAKABLE:
                    self._finder.add(core)
                    self._leads[core] = lead
        hits = self._finder.find(text)
        if "\\x" in text and (in_bytes := list(self._hits_in_bytes(text))):
            return sorted([*hits, *in_bytes], key=lambda hit: (hit.start, -hit.end))
        return hits

    def _hits_in_bytes(self, text: str) -> Iterator[Hit]:
        for blob in _BYTES.finditer(text):
            at = blob.start(1)
            for hit in self._finder.find(bytes.fromhex(blob[1]).decode("latin-1")):
                if hit.value in self.names:
                    start, end = at + 2 * hit.start, at + 2 * hit.end
                    yield Hit(start, end, hit.value, (*hit.spelling, HEX))

    def is_in(self, text: str) -> bool:
        return bool(self.values and self._hits(text))

    def edits(self, text: str) -> list[Edit]:
        hits = self._hits(text)
        if not hits:
            return []
        marks = Coverage(Edit(*found.span(), "") for found in ANY_PLACEHOLDER.finditer(text))
        edits: list[Edit] = []
        for hit in hits:
            if not edits or hit.start >= edits[-1].end:
                edit = self._plain(text, hit) if hit.value in self.names else self._coded(text, hit)
                edits += [edit] if edit and not marks.touches(edit) else []
        return edits

    def _plain(self, text: str, hit: Hit) -> Edit | None:
        in_a_word = _WORD_BEFORE.match(text, hit.start) or _WORD_AFTER.match(text, hit.end)
        if len(hit.value) < _UNMISTAKABLE and in_a_word:
            return None
        return Edit(hit.start, hit.end, mark(self.names[hit.value], hit.spelling))

    def _coded(self, text: str, hit: Hit) -> Edit | None:
        """Hide a secret inside base64, from the group that it starts in to the end of the run."""
        start = max(hit.start - self._leads[hit.value], 0)
        layers = [text[start : hit.end + _LONGEST_RUN]]
        for escaping in reversed(hit.spelling):
            layers.append(escaping.decode(layers[-1]))
        runs = {safe: run.match(layers[-1]) for safe, run in _BASE64_RUNS.items()}
        url_safe, run = max(((k, v[0]) for k, v in runs.items() if v), key=lambda r: len(r[1]))
        # What follows the base64 may look like more of it. Whole groups always decode exactly.
        for encoded in (run, run[: len(run.rstrip("=")) // 4 * 4]):
            padded = len(encoded) % 4 == 0
            content = BASE64URL.decode(encoded)
            hidden = self.hide(content)
            is_exact = to_base64(content, url_safe=url_safe, padded=padded) == encoded
            if is_exact and hidden != content:
                length = len(encoded)
                for escaping, outer in zip(hit.spelling, layers[-2::-1], strict=True):
                    length = Offsets(escaping, outer).raw(length)
                new = encoded_mark(hidden, url_safe=url_safe, padded=padded, spelling=hit.spelling)
                return Edit(start, start + length, new)
        return None

    def hide(self, text: str) -> str:
        """Return wire text, with placeholders that a replay can fill again."""
        return splice(text, self.edits(text))

    def scrub(self, text: str, *, signed_by: Callable[[str], str] | None = None) -> str:
        """Hide secrets for display, even one that was cut short or mangled.

        With `signed_by`, a JWT keeps its claims, and gets that in place of its signature.
        """
        tokens = []
        for found in jwt.ANYWHERE.finditer(text):
            if jwt.is_jwt(found[0]):
                shown = f"{found[1]}.{found[2]}.{signed_by(found[3])}" if signed_by else "[a JWT]"
                tokens.append(Edit(*found.span(), shown))
        while self._unfragmented:
            value = self._unfragmented.pop()
            half = len(value) // 2
            pieces = (value[:half], value[half:], value.upper(), value.lower())
            for piece in pieces if half >= _UNMISTAKABLE else ():
                self._fragments.add(piece)
                self._fragment_of[piece] = self.names[value]
        mangled = [
            Edit(hit.start, hit.end, f"[part of {self._fragment_of[hit.value]}]")
            for hit in self._fragments.find(text)
        ]
        return splice(text, [*tokens, *self.edits(text), *mangled])

    def scrub_text(self, text: str) -> str:
        """Apply `scrub` to text that is not wire text."""
        return from_wire(self.scrub(to_wire(text)))
