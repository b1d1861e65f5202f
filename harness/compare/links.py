"""Map the ids that the oracle made to those that the replica made.

A *distinctive* value (a UUID, a long cursor) can only be itself, so it is replaced wherever it
stands. A short one is replaced only in a field that is about the thing which it was made for.
Neither way looks through the table: one asks a Finder, and the other looks each field up.
"""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Final

from harness.compare import resources
from harness.formats import editing, tree
from harness.formats.editing import Edit
from harness.formats.field import Field, Kind, Path, Span
from harness.formats.finder import Finder, Hit, needs_no_escape, spell
from harness.formats.message import Part
from harness.model.http import SAFE_METHODS, Request
from harness.secrets.names import snake

_WORD = re.compile(r"[A-Za-z0-9]+")
_ESCAPE = re.compile(r"%[0-9A-Fa-f]{2}|\\u[0-9A-Fa-f]{4}")
_WORD_BEFORE = re.compile(r"(?<=[A-Za-z0-9])(?<!%[0-9A-Fa-f]{2})(?<!\\[nrt])(?<!\\u00[0-9a-f]{2})")
_START_OF_JWT = "eyJ"
# The lengths from which any value, and one with both letters and digits, is distinctive.
_LONG, _MIXED = 8, 4


def is_distinctive(value: str) -> bool:
    mixed = re.search(r"\d", value) and re.search(r"[A-Za-z]", value)
    return len(value) >= _LONG or (len(value) >= _MIXED and bool(mixed))


def fits_bare(value: str) -> bool:
    """Tell whether a value can stand where a JSON number did. `0123` cannot."""
    return re.fullmatch(r"-?(?:0|[1-9][0-9]*)(?:\.[0-9]+)?", value) is not None


def _needs_a_thing(value: str) -> bool:
    """Tell whether a value is ambiguous. Two sequences can give the same number, however long."""
    return value.isdigit() or not is_distinctive(value)


@dataclass(frozen=True, slots=True)
class Ref:
    """Names a field in the answer to an earlier step."""

    template: int
    path: Path


@dataclass(frozen=True, slots=True)
class Use:
    """Describes a field that may hold an id."""

    name: str
    thing: str
    by_position: bool  # a segment of a path, or a key


@dataclass(frozen=True, slots=True)
class Link:
    recorded: str
    live: str
    field: str  # the name of the one that made it
    thing: str  # what it is the id of
    used_as: tuple[str, ...] = ()  # further names of fields that hold it
    anywhere: bool = False  # it is known to be unique, however short
    for_requests: bool = False  # in answers, a rule of its own predicts it
    source: Ref | None = None  # for scenarios that are edited, whose values come and go


LinkObserver = Callable[[Link], object] | None


class Links:
    def __init__(
        self, known: Iterable[Link] = (), on_add: LinkObserver = None, on_use: LinkObserver = None
    ) -> None:
        """`on_add` is told of each link beyond the `known` ones, and `on_use` of each use."""
        self._by_value: dict[str, dict[str, Link]] = {}  # by recorded value, and then by thing
        self._taken: set[tuple[str, str]] = set()  # thing and live value
        self._distinctive = Finder()
        self._first_words: set[str] = set()  # of the values that need a thing
        for link in known:
            self._keep(link)
        self.on_add: Final = on_add
        self.on_use: Final = on_use

    def __bool__(self) -> bool:
        return bool(self._by_value)

    def __iter__(self) -> Iterator[Link]:
        return (link for links in self._by_value.values() for link in links.values())

    def bind(
        self,
        field: Field,
        live: str,
        request: Request,
        used_as: tuple[str, ...] = (),
        *,
        anywhere: bool = False,
    ) -> str | None:
        """Link a field, and return the value the replica must show; None if it is another's."""
        recorded = field.value
        has_thing = _needs_a_thing(recorded) and not anywhere
        thing = resources.thing_of(field, request) if has_thing else resources.UNKNOWN
        known = {k: v for k, v in self._by_value.get(recorded, {}).items() if not v.for_requests}
        if thing in known and thing != resources.CURSOR:
            return known[thing].live
        if known and request.method in SAFE_METHODS and thing != resources.CURSOR:
            # A read makes nothing: it shows a thing that was made here, or one that was there.
            if link := self.link_for(field, request):
                return link.live
            if live == recorded or any(live == link.live for link in known.values()):
                return live
        if (thing, live) in self._taken and thing != resources.CURSOR:
            return None
        self.add(Link(recorded, live, snake(resources.name_of(field)), thing, used_as, anywhere))
        return live

    def add(self, link: Link) -> None:
        if self.on_add:
            self.on_add(link)
        self._keep(link)

    def _keep(self, link: Link) -> None:
        self._by_value.setdefault(link.recorded, {})[link.thing] = link
        if not link.for_requests:
            self._taken.add((link.thing, link.live))
        if link.anywhere or is_distinctive(link.recorded):
            self._distinctive.add(link.recorded)
        if _needs_a_thing(link.recorded) and not link.anywhere:
            self._first_words.update(_WORD.findall(link.recorded)[:1])

    def is_settled(self, recorded: str) -> bool:
        """Tell whether a value is linked for good: it can be the id of no second thing."""
        link = (
            None
            if _needs_a_thing(recorded)
            else self._by_value.get(recorded, {}).get(resources.UNKNOWN)
        )
        return link is not None and not link.for_requests

    def link_for(self, field: Field, request: Request) -> Link | None:
        """Return the link whose recorded value this field holds."""
        if field.value not in self._by_value:
            return None
        name, thing = resources.name_of(field), resources.thing_of(field, request)
        use = Use(name, thing, field.is_segment or field.is_key)
        return self.look_up(field.value, use, request)

    def look_up(self, value: str, use: Use, request: Request) -> Link | None:
        links = list(reversed(self._by_value.get(value, {}).values()))  # the newest first
        if not links or links[0].anywhere or not _needs_a_thing(value):
            return links[0] if links else None
        name = snake(use.name)
        found = [link for link in links if name in link.used_as]
        if use.by_position or resources.names_id(name) or use.thing == resources.CURSOR:
            subject = resources.subject(request)
            alike = [link for link in links if resources.may_be(use.thing, link.thing)]
            found += [link for link in links if use.thing in link.used_as and link not in alike]
            alike.sort(key=lambda link: (link.thing != use.thing, link.thing != subject))
            # `/pages/1` is not about the 1 that `/checkout` made, though `order_id` may be.
            found += [link for link in alike if link.thing or not use.by_position]
            # A word, unlike a number, is seldom the id of two things.
            if not value.isdigit():
                found += [link for link in links if link.thing != resources.CURSOR]
        if not use.by_position:
            found += [link for link in links if link.field == name and resources.noun(name)]
        found += links if is_distinctive(value) else []
        return found[0] if found else None

    def edits(self, part: Part, request: Request, *, sending: bool = False) -> list[Edit]:
        """Return the edits that replace the linked values in a recorded part with the live ones.

        Where a JSON number's place is taken by a word, a request gets the word as a string. An
        answer keeps its number, so that the change of type shows.
        """
        edits: list[Edit] = []
        for field in self._fields_to_look_up(part):
            link = self.link_for(field, request)
            if link is None or (link.for_requests and not sending):
                continue
            if self.on_use:
                self.on_use(link)
            if field.kind is not Kind.NUMBER or fits_bare(link.live):
                edits.append(editing.write(field, link.live))
            else:
                edits.append(editing.edit(field, f'"{link.live}"' if sending else field.raw))
        for hit in self._whole_words(part.text):
            link = next(reversed(self._by_value[hit.value].values()))
            if sending or not link.for_requests:
                edits.append(_in_place_of(hit, part, link.live))
                if self.on_use:
                    self.on_use(link)
        return edits

    def _fields_to_look_up(self, part: Part) -> Iterator[Field]:
        text = part.text
        words = _WORD.findall(_ESCAPE.sub(" ", text)) if self._first_words else ()
        if _START_OF_JWT in text or not self._first_words.isdisjoint(words):
            fields = (field for field in tree.walk(part.root) if not field.is_container)
            yield from (field for field in fields if field.value in self._by_value)

    def _whole_words(self, text: str) -> Iterator[Hit]:
        for hit in self._distinctive.find(text):
            if not (_WORD_BEFORE.match(text, hit.start) or _WORD.match(text, hit.end)):
                yield hit


def _in_place_of(hit: Hit, part: Part, live: str) -> Edit:
    if live == hit.value:
        return Edit(hit.start, hit.end, part.text[hit.start : hit.end])
    writer = editing.writer_of(part.root) if len(live) != hit.end - hit.start else None
    if not needs_no_escape(live):
        field = editing.around(part.root, Span(hit.start, hit.end))[-1]
        if not field.is_container and field.escaping.positional:
            return Edit(hit.start, hit.end, editing.write(field, live).new, writer=writer)
    return Edit(hit.start, hit.end, spell(live, hit.spelling), writer=writer)
