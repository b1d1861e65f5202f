"""Find the secret that a replica issues, where the recording has its placeholder."""

import re
from collections.abc import Iterator

from harness.formats import editing, tree
from harness.formats.escaping import HEX
from harness.formats.field import Field, Kind, Span, Step
from harness.formats.finder import unspell
from harness.formats.list_keys import is_item, items_like, keys_of
from harness.formats.message import Part
from harness.secrets.placeholders import ANY_PLACEHOLDER, PLACEHOLDER, spelling_named

_FILLER = "1"  # fit for a string, a number and a word alike, so the recording still parses
_KEY_BEFORE = re.compile(r"""[\w.-]+["']?\s*[:=]\s*["']?\Z""")
_BARE_VALUE = r"""([^\s"';,&<>]*)"""


class Capture:
    """Reads issued secrets from one part of the live answer, guided by the recorded part."""

    def __init__(self, recorded: Part, live: Part) -> None:
        self._text, self._live = recorded.text, live
        self._marks = {m[1]: m for m in reversed(list(PLACEHOLDER.finditer(recorded.text)))}
        filled = ANY_PLACEHOLDER.sub(lambda found: _FILLER * len(found[0]), recorded.text)
        self._recorded = recorded.holding(filled)
        self._moves: dict[tuple[Field, Step], dict[Field, Field]] = {}  # in each list

    def by_place(self, name: str) -> str | None:
        """Return the secret from the field at the same path, in the same item of a list."""
        if name not in self._marks:
            return None
        span = Span(*self._marks[name].span())
        counterpart: Field | None = self._live.root
        for field in editing.around(self._recorded.root, span)[1:]:
            if counterpart is not None:
                key = counterpart.key if field.is_key else None
                counterpart = key or self._beneath(counterpart, field)
            if counterpart is None or field.is_container or counterpart.is_container:
                continue
            if value := _between(field, counterpart, span):
                is_hex = HEX in spelling_named(self._marks[name][2])
                return HEX.decode(value) if is_hex else value
        return None

    def _beneath(self, live: Field, field: Field) -> Field | None:
        """Return a field's counterpart in its live parent, even if a list has been shuffled."""
        if not (field.parent and is_item(field)):
            return tree.child(live, field.identity)
        run = field.parent, 0 if isinstance(field.step, int) else field.step
        if run not in self._moves:
            self._moves[run] = _moves(items_like(field, field.parent), items_like(field, live))
        return self._moves[run].get(field) or tree.child(live, field.identity)

    def by_name(self, name: str) -> str | None:
        """Return the secret from a field of the same name, if the answers differ in structure."""
        if name not in self._marks:
            return None
        span = Span(*self._marks[name].span())
        field = editing.around(self._recorded.root, span)[-1]
        if not field.is_container and field.kind is not Kind.TOKEN and field.parent:
            expected, actual = (_namesakes(p.root, field) for p in (self._recorded, self._live))
            pairs = zip(expected, actual, strict=False)
            values = (_between(a, b, span) for a, b in pairs if a is field)
            if value := next(values, None):
                return value
        return self._by_lead(self._marks[name])

    def _by_lead(self, mark: re.Match[str]) -> str | None:
        before = self._text[: mark.start()]
        key = _KEY_BEFORE.search(before[-200:])
        lead = key[0] if key else before[-12:].rpartition("}")[2]
        nth = before.count(lead) - 1 if lead else before.count("\n")
        pattern = (re.escape(lead) if lead else "^") + _BARE_VALUE
        found: list[str] = re.findall(pattern, self._live.text, re.MULTILINE)
        value = found[nth] if nth < len(found) else ""
        return unspell(value, spelling_named(mark[2])) or None


def _moves(expected: list[Field], actual: list[Field]) -> dict[Field, Field]:
    """Pair two lists' items, if a key shows them to be shuffled and none that they are in order."""
    found: dict[Field, Field] = {}
    for key in keys_of(expected, actual) if len(expected) == len(actual) > 1 else ():
        if list(key.pairs.values()) == actual:
            return {}
        if not found and len(key.pairs) == len(actual):
            found = key.pairs
    return found


def _namesakes(root: Field, field: Field) -> Iterator[Field]:
    return (each for each in tree.walk(root) if each.name == field.name and not each.is_container)


def _between(recorded: Field, live: Field, span: Span) -> str | None:
    """Return the live value, without the text around the placeholder in the recorded one."""
    place = editing.place(recorded)
    before, after = place.new[: span.start - place.start], place.new[span.end - place.start :]
    if (before or after) and tree.children(recorded):
        inner = editing.around(recorded, span)[1:]
        if inner and not inner[-1].is_container:
            return None  # a field further in holds it more exactly
    before, after = (unspell(text, editing.spelling_of(recorded)) for text in (before, after))
    value = live.value
    if live.kind is not recorded.kind or not (value.startswith(before) and value.endswith(after)):
        return None
    return value[len(before) : len(value) - len(after)] or None
