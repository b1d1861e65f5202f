"""Select fields in a body of any format, with a syntax like JSONPath's.

    $.a.b   $["odd key"]   $.*   $..id   $.items[0]   $.items[*]   $.lines.*~ (the keys)
    $.items[?name=="free_kb"]   the items that have this field with this value

Where names may repeat, as in XML, `.item` is every `item`, and `.item[1]` the second.
"""

import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from functools import cache

from harness.formats import markup, tree
from harness.formats.field import Field, Kind, Role
from harness.model.http import to_wire

_QUOTED = r'"(?:[^"\\]|\\.)*"'
_STEP = re.compile(
    r"(?P<deep>\.\.)(?=[^.])"
    rf"|\.?\[(?P<index>\d+|\*|{_QUOTED})\]"
    rf"|\[\?(?P<having>[\w@#:-]+)==(?P<equal>{_QUOTED})\]"
    r"|(?:\.|(?<=\.))(?P<keys>\*~)\Z"
    r"|(?:\.|(?<=\.))(?P<name>[^.\[\]]+)"
)
_PLAIN_STEP = re.compile(r"[\w@#:-]+")
_DATA = re.compile(
    r"[\d\W_]*\d[\d\W_]*|.*[-_:]\d{3,}|(?=.{8})(?:\D*\d+){3}.*|(?=.*\d)[0-9a-f]{8,}", re.I
)


class Wild(Enum):
    ANY = auto()  # `.*`
    EACH = auto()  # `[*]`
    DEEP = auto()  # `..`
    KEYS = auto()  # `.*~`


@dataclass(frozen=True)
class Having:
    step: str
    value: str


Term = str | int | Wild | Having


@cache
def parse(selector: str) -> tuple[Term, ...]:
    """Split a selector into its terms, or raise a ValueError with the reason."""
    if not selector.startswith("$"):
        raise ValueError("it must start with $")
    terms: list[Term] = []
    at = 1
    while at < len(selector):
        found = _STEP.match(selector, at)
        if not found:
            raise ValueError(f"it cannot be read from character {at + 1} on")
        terms.append(_term(found))
        at = found.end()
    return tuple(terms)


def is_valid(selector: object) -> bool:
    try:
        return isinstance(selector, str) and parse(selector) is not None
    except ValueError:
        return False


def _term(found: re.Match[str]) -> Term:
    if found["deep"] or found["keys"]:
        return Wild.DEEP if found["deep"] else Wild.KEYS
    if found["having"]:
        return Having(found["having"], json.loads(found["equal"]))
    if found["name"]:
        return Wild.ANY if found["name"] == "*" else found["name"]
    return Wild.EACH if found["index"] == "*" else json.loads(found["index"])


def show(terms: Sequence[Term]) -> str:
    shown = "$"
    for term in terms:
        dot = "" if shown.endswith("..") else "."
        if isinstance(term, Wild):
            marks = {Wild.ANY: f"{dot}*", Wild.KEYS: f"{dot}*~", Wild.EACH: "[*]", Wild.DEEP: ".."}
            shown += marks[term]
        elif isinstance(term, Having):
            shown += f"[?{term.step}=={json.dumps(term.value)}]"
        elif isinstance(term, str) and _PLAIN_STEP.fullmatch(term):
            shown += dot + term
        else:
            shown += f"[{json.dumps(term)}]"
    return shown


def terms_of(field: Field, *, general: bool = False) -> list[Term]:
    """Return the terms that select a field; if `general`, also its like in a list's other items."""
    terms: list[Term] = []
    steps = [link for link in field.lineage()[1:] if link.role is not Role.HEADER_LINE]
    for link, below in zip(steps, [*steps[1:], None], strict=False):
        if link.is_key:
            terms[-1] = Wild.KEYS
        elif link.parent is None or markup.lone_text(link.parent) is not link or below:
            terms.append(Wild.EACH if general and isinstance(link.step, int) else link.step)
            holds_items = below and isinstance(below.step, int)
            if link.repeatable and (holds_items or not (general or link.alone)):
                terms.append(Wild.EACH if general else _ordinal(link))
    return terms


def of_its_like(field: Field, wildcard: Wild) -> str:
    """Return the general selector of a field, with the wildcard for each key that is a value."""
    terms = terms_of(field, general=True)
    return show([wildcard if isinstance(each, str) and is_data(each) else each for each in terms])


def is_data(step: str) -> bool:
    """Tell a key or segment that is a value, such as `17` or a UUID, from a name like `sha256`."""
    return _DATA.fullmatch(step[:100]) is not None


def _ordinal(field: Field) -> int:
    if field.kind is not Kind.TOKEN or field.parent is None:
        return field.nth
    return sum(token.step == field.step for token in tree.children(field.parent)[: field.nth])


def select(root: Field, selector: str, *, nested: bool = True) -> list[Field]:
    """Return the fields that a selector names. Without `nested`, stay in the root's own format."""
    starts = tree.children(root) if root.role is Role.HEADER else [root]
    search = _Search(parse(selector), nested)
    return list(dict.fromkeys(found for start in starts for found in search.below(start, 0)))


def value_field(field: Field) -> Field:
    """Return the text of an element that holds only text, or else the field itself."""
    if field.kind is Kind.ELEMENT:
        tree.children(field)  # which ties them to it
    return markup.lone_text(field) or field


class _Search:
    def __init__(self, terms: tuple[Term, ...], nested: bool) -> None:
        self.terms, self.nested = terms, nested
        # Or `$..a..a..a` would walk the same fields again for each way of reaching them.
        self._walked: set[tuple[Field, int]] = set()

    def below(self, field: Field, at: int) -> Iterator[Field]:
        if at == len(self.terms):
            yield field
            return
        term = self.terms[at]
        parts = tree.children(field) if self.nested or field.is_container else []
        if term is Wild.DEEP:
            if (field, at) not in self._walked:
                self._walked.add((field, at))
                yield from self.below(field, at + 1)
                for part in parts:
                    yield from self.below(part, at)
        elif term is Wild.KEYS:
            yield from (part.key for part in parts if part.key)
        else:
            chosen, after = [part for part in parts if _matches(term, part)], at + 1
            following = self.terms[after] if after < len(self.terms) else None
            if isinstance(term, str) and chosen and chosen[0].repeatable and _narrows(following):
                chosen, after = _narrowed(chosen, following), after + 1
            for part in chosen:
                yield from self.below(part, after)


def _matches(term: Term, field: Field) -> bool:
    if isinstance(term, Having):
        return any(
            part.step == term.step and value_field(part).value == to_wire(term.value)
            for part in tree.children(field)
        )
    if term is Wild.EACH:
        return isinstance(field.step, int) or field.traits.is_json
    return term is Wild.ANY or term == field.step


def _narrows(term: Term | None) -> bool:
    return isinstance(term, int | Having) or term is Wild.EACH


def _narrowed(namesakes: list[Field], term: Term | None) -> list[Field]:
    if isinstance(term, int):
        return namesakes[term : term + 1]
    return [each for each in namesakes if not isinstance(term, Having) or _matches(term, each)]
