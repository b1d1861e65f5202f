"""The two doors: `redact` for an exchange that is saved, and `shown` for text that is rendered.

Each distinct secret gets one name. Where it first appears decides what a replay does about it: one
from a request is a variable to set, and one from an answer is *issued*, so the replica's own is
used from there on.
"""

import re
from collections import Counter
from collections.abc import Callable, Collection, Container, Iterable, Mapping
from dataclasses import dataclass, replace
from functools import partial

from harness.formats import editing, tree
from harness.formats.escaping import FORM, PERCENT
from harness.formats.field import Kind, Span
from harness.formats.finder import Finder, needs_no_escape
from harness.formats.message import BODY, TARGET, Message, Part, parts_of, rewrite
from harness.model.cassette import CALL, Cassette, Exchange, Specimen
from harness.model.http import Answer, Request
from harness.model.settings import Settings
from harness.secrets.detector import Detector, Sighting, password_in_basic
from harness.secrets.names import names_signature, variable_for
from harness.secrets.placeholders import mark, names_in, names_in_headers, names_used
from harness.secrets.specimens import specimen
from harness.secrets.vault import Vault

_PLAINLY_FAKE = re.compile(
    r"(?:wrong|bad|invalid|fake|nope|incorrect)(?:[-_]?(?:token|key))?", re.I
)
_REFUSALS = (401, 403)
_SEARCHABLE = 8  # characters; a shorter value that no name gives away is too like a word


@dataclass(frozen=True, slots=True)
class Origin:
    """Where a secret was first seen."""

    field: str
    part: str
    request: Request | None
    per_request: bool


class Redactor:
    def __init__(
        self,
        settings: Settings,
        known: Mapping[str, str] | None = None,
        taken: Iterable[str] = (),
        recall: Callable[[str], str] = lambda _: "",
    ) -> None:
        """`known` values keep their names, and so do those that `recall` names. `taken` are the
        names of other values.
        """
        self.vault, self.origins = Vault(), dict[str, Origin]()
        self.news: list[str] = []  # values as they are recognised, for a caller to take out
        self._detector, self._recall = Detector(settings), recall
        self._known = {value: name for name, value in (known or {}).items() if value}
        self._taken = {*taken, *self._known.values()}
        self._numbers: dict[str, int] = {}  # the last one given to each name
        self._accepted: set[str] = set()
        self._uses: Counter[str] = Counter()  # in requests, of those that the service did not issue
        self._issuing: dict[str, set[str]] = {}  # by route: fields whose values proved secret
        self._signatures: Counter[str] = Counter()  # distinct values, by field

    @property
    def needed(self) -> list[str]:
        """The variables that a replay reads, if they are set."""
        return sorted(filter(self.is_needed, self._uses))

    def is_needed(self, name: str) -> bool:
        return name in self._uses and name in self._accepted

    @property
    def to_set(self) -> list[str]:
        """The variables that it cannot do without."""
        return [name for name in self.needed if not self.is_signature(name)]

    def is_signature(self, name: str) -> bool:
        """Whether it is one of the signatures that differ for each request."""
        origin = self.origins.get(name)
        if origin is None or name not in self._uses:
            return False
        return origin.per_request or (self._uses[name] == 1 and self._signatures[origin.field] > 1)

    def adopt(self, values: Mapping[str, str], wrong: Container[str] = ()) -> None:
        """Take over secrets that already have a name."""
        for name, value in values.items():
            self.vault.add(name, value)
            self._uses.setdefault(name, 0)
            if name not in wrong:
                self._accepted.add(name)

    def learn_from(self, message: Request | Answer) -> None:
        """Note the secrets in a message, so that they are hidden from then on."""
        self._discover(message, lambda value: not _PLAINLY_FAKE.fullmatch(value))

    def redact(
        self, exchange: Exchange, issued: set[str], *, placeholders: bool = False
    ) -> Exchange:
        """`issued` holds what this scenario's answers have handed out, and is added to.

        With `placeholders`, a `${NAME}` in a request header already stands for a secret.
        """
        request, answer = exchange.request, exchange.answer
        refused, present = answer.status in _REFUSALS, names_used(request) | names_used(answer)
        self._taken |= present

        def is_real(value: str) -> bool:
            return answer.status < 400 or not _PLAINLY_FAKE.fullmatch(value)

        self._discover(request, is_real, request, refused=refused, present=present)
        if exchange.calls:
            given = self._used(self.hide(request))
            calls = tuple(self.redact_effect(call, issued, given) for call in exchange.calls)
            exchange = replace(exchange, calls=calls)
        self._discover(answer, is_real, request, present=present)
        self._discover_in(answer, self._issuing.get(request.route, ()) if self._issuing else ())
        if not placeholders:
            exchange = replace(exchange, literal=tuple(sorted(names_in_headers(request))))
        if not self.vault.values:
            return exchange
        request, answer = self.hide(request, issued), self.hide(answer)
        asked, told = (self._used(message) - present for message in (request, answer))
        fresh = {name for name in told - asked if name not in issued and name not in self._uses}
        kept = self._specimens(fresh)
        inside = {name for each in kept for name in names_in(each.claims)}
        told |= inside
        fresh |= {name for name in inside - asked if name not in issued and name not in self._uses}
        issued |= fresh
        given = {name for name in asked if name not in issued}
        self._uses.update(given)
        if not refused:
            self._accepted |= asked
        return replace(
            exchange,
            request=request,
            answer=answer,
            secrets=_union(exchange.secrets, asked | told),
            issued=_union(exchange.issued, fresh),
            specimens=(*exchange.specimens, *kept),
            refused=_union(exchange.refused, (n for n in given if n not in self._accepted)),
            signed=_union(exchange.signed, filter(self.is_signature, given)),
        )

    def redact_effect(
        self, effect: Exchange, issued: set[str], given: Container[str] = ()
    ) -> Exchange:
        """A call or a state, neither of which needs a variable.

        What the service sends or stores is its own. The stand-in makes up what a provider gave.
        """

        def first_seen(names: set[str]) -> set[str]:
            new = {n for n in names if n not in issued and n not in self._uses and n not in given}
            issued.update(new)
            return new

        self.learn_from(effect.request)
        self.learn_from(effect.answer)
        request, answer = self.hide(effect.request, issued), self.hide(effect.answer, issued)
        sent = self._used(request) - self._used(effect.request)
        got = self._used(answer) - self._used(effect.answer)
        is_call = effect.about is not None and effect.about.kind == CALL
        return replace(
            effect,
            request=request,
            answer=answer,
            secrets=_union(sent, got),
            issued=_union((), first_seen(sent if is_call else got)),
            signed=_union((), first_seen(got)),
        )

    def redact_answer(self, exchange: Exchange) -> Exchange:
        """For a request of our own making, whose secrets are placeholders already."""
        if exchange.calls:
            known = set(self.vault.values)
            calls = tuple(self.redact_effect(call, known) for call in exchange.calls)
            exchange = replace(exchange, calls=calls)
        asked, self.news = [part.text for part in parts_of(exchange.request)], []
        self._discover(exchange.answer, lambda value: not any(value in text for text in asked))
        if not self.vault.values:
            return exchange
        answer = self.hide(exchange.answer)
        told = self._used(answer) - self._used(exchange.answer)
        kept = self._specimens({*exchange.issued, *told.intersection(self._new_names())})
        told |= {name for each in kept for name in names_in(each.claims)}
        return replace(
            exchange,
            answer=answer,
            secrets=_union(exchange.secrets, told),
            issued=_union(exchange.issued, told.intersection(self._new_names())),
            specimens=kept,
        )

    def _new_names(self) -> list[str]:
        return [self.vault.names[value] for value in self.news]

    def _specimens(self, names: set[str]) -> tuple[Specimen, ...]:
        kept = [specimen(name, self.vault.values[name]) for name in sorted(names)]
        claims = [Answer(200, (), each.claims.encode("latin-1")) for each in kept]
        for each in claims:
            self.learn_from(each)
        hidden = (self.hide(each).body.decode("latin-1") for each in claims)
        return tuple(replace(each, claims=text) for each, text in zip(kept, hidden, strict=True))

    def sweep(self, cassette: Cassette, issued: set[str] | None = None) -> Cassette:
        """Hide secrets that showed before anything told that they were secrets.

        One that an answer showed first turns out to be issued, and is added to `issued`.
        """
        exchanges: list[Exchange] = []
        seen: set[str] = set()
        for exchange in cassette.exchanges if self.vault.values else ():
            request = rewrite(exchange.request, lambda part: self.vault.hide(part.text))
            answer = rewrite(exchange.answer, lambda part: self.vault.hide(part.text))
            asked, told = set[str](), set[str]()
            if (request, answer) != (exchange.request, exchange.answer):
                asked = self._used(request) - self._used(exchange.request)
                told = self._used(answer) - self._used(exchange.answer)
            late = told.difference(asked, exchange.secrets, seen)
            self._note_issued(late, exchange)
            fresh = late.union(exchange.issued)
            if issued is not None:
                issued |= late
            secrets = _union(exchange.secrets, asked | told)
            exchanges.append(
                replace(
                    exchange,
                    request=request,
                    answer=answer,
                    secrets=secrets,
                    issued=tuple(sorted(name for name in fresh if name not in seen)),
                    signed=_union(exchange.signed, filter(self.is_signature, secrets)),
                    specimens=(*exchange.specimens, *self._specimens(late)),
                    calls=tuple(map(self._swept_effect, exchange.calls)),
                    state=tuple(map(self._swept_effect, exchange.state)),
                )
            )
            seen.update(secrets)
        return replace(cassette, exchanges=tuple(exchanges)) if exchanges else cassette

    def _swept_effect(self, effect: Exchange) -> Exchange:
        request = rewrite(effect.request, lambda part: self.vault.hide(part.text))
        answer = rewrite(effect.answer, lambda part: self.vault.hide(part.text))
        sent = self._used(request) - self._used(effect.request)
        got = self._used(answer) - self._used(effect.answer)
        is_call = effect.about is not None and effect.about.kind == CALL
        return replace(
            effect,
            request=request,
            answer=answer,
            secrets=_union(effect.secrets, sent | got),
            issued=_union(effect.issued, sent if is_call else got),
            signed=_union(effect.signed, got if is_call else ()),
        )

    def _note_issued(self, names: set[str], exchange: Exchange) -> None:
        """The field that handed it out will hand out more, which need not wait to be found."""
        for part in parts_of(exchange.answer) if names else ():
            for hit in Finder(*(self.vault.values[name] for name in names)).find(part.text):
                field = editing.around(part.root, Span(hit.start, hit.end))[-1]
                if field.value == hit.value and field.kind is not Kind.TOKEN:
                    self._issuing.setdefault(exchange.request.route, set()).add(field.name)
        for name in names:
            # Unless it was given elsewhere too, before this scenario showed it.
            if self._uses[name] <= 1:
                self._uses.pop(name, None)

    def hide(self, message: Message, issued: Container[str] = ()) -> Message:
        """The message with a placeholder for each secret known so far."""
        return rewrite(message, partial(self._hidden, isinstance(message, Answer), issued))

    def shown(self, part: Part) -> str:
        """A part of an answer, fit to be rendered."""
        for sighting in self._detector.find(part, in_answer=True):
            self._register(sighting, part)
        return self.vault.scrub(part.text)

    def _hidden(self, in_answer: bool, issued: Container[str], part: Part) -> str:
        # By place first: a value too short to search for is still a secret in its field.
        edits = []
        for sighting in self._detector.find(part, in_answer=in_answer):
            place, value = editing.place(sighting.field), sighting.value
            if (name := self.vault.names.get(value)) and place.layer is None:
                spelling = editing.spelling_of(sighting.field)
                if place.new == value:
                    # The replica's own may need the escapes that this one did without.
                    unknown = name in issued and needs_no_escape(value)
                    spelling = tuple(e for e in spelling if unknown and e in (FORM, PERCENT))
                elif " " not in value or "+" not in place.new:
                    spelling = tuple(PERCENT if each is FORM else each for each in spelling)
                edits.append(replace(place, new=mark(name, spelling)))
        return editing.splice(part.text, [*edits, *self.vault.edits(part.text)])

    def _used(self, message: Request | Answer) -> set[str]:
        return {name for name in names_used(message) if name in self.vault.values}

    def _discover(
        self,
        message: Request | Answer,
        counts: Callable[[str], bool],
        request: Request | None = None,
        *,
        refused: bool = False,
        present: Container[str] = (),
    ) -> None:
        for part in parts_of(message):
            for sighting in self._detector.find(part, in_answer=isinstance(message, Answer)):
                if counts(sighting.value):
                    self._register(sighting, part, request, refused, present)

    def _discover_in(self, answer: Answer, names: Collection[str]) -> None:
        for part in parts_of(answer) if names else ():
            for field in tree.leaves(part.root):
                if field.name in names and len(field.value) >= _SEARCHABLE:
                    self._register(Sighting(field.name, field), part)

    def _register(
        self,
        sighting: Sighting,
        part: Part,
        request: Request | None = None,
        refused: bool = False,
        present: Container[str] = (),
    ) -> None:
        value = sighting.value
        if value in self.vault.names:
            return
        origin = Origin(sighting.name, part.name, request, sighting.per_request)
        self._add(value, origin, refused, present)
        self._signatures[sighting.name] += names_signature(sighting.name)
        if part.name not in (BODY, TARGET) and part.text.lower().startswith("basic "):
            password = password_in_basic(value)
            if len(password) >= _SEARCHABLE and password not in self.vault.names:
                self._add(password, replace(origin, field="basic_password"), refused, present)

    def _add(self, value: str, origin: Origin, refused: bool, present: Container[str]) -> None:
        name = self._known.get(value) or self._recall(value)
        if not name or name in present or name in self.vault.values:
            name = self._free_name(variable_for(origin.field), refused)
        self.vault.add(name, value)
        self.origins[name] = origin
        self.news.append(value)

    def _free_name(self, base: str, refused: bool) -> str:
        """The plain name is kept for a value that the oracle accepts."""
        name = "" if refused else base
        while not name or name in self._taken or name in self.vault.values:
            self._numbers[base] = self._numbers.get(base, 1) + 1
            name = f"{base}_{self._numbers[base]}"
        return name


def _union(names: Iterable[str], more: Iterable[str]) -> tuple[str, ...]:
    return tuple(sorted({*names, *more}))
