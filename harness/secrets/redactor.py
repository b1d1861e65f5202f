"""Rewrite exchanges before they are saved, with a placeholder for each secret."""

from collections.abc import Container, Iterable
from dataclasses import replace

from harness.formats import archive, editing
from harness.formats.escaping import FORM, PERCENT
from harness.formats.finder import needs_no_escape
from harness.formats.message import Message, Part, body_of, parts_of, rewrite, text_of
from harness.model.cassette import MAIL, Cassette, Exchange, SecretShape
from harness.model.http import Answer, Request
from harness.secrets.detector import is_marker, is_password_hash
from harness.secrets.mail_links import LINK_TOKEN, link_tokens
from harness.secrets.names import names_password
from harness.secrets.placeholders import mark, names_in, names_in_headers, names_used
from harness.secrets.register import PLAINLY_FAKE, Register
from harness.secrets.secret_shapes import of_password, specimen

_UNKNOWN_CREDENTIAL = 401  # a 403 may well come from a valid key, which lacks a permission


class Redactor(Register):
    def redact(
        self, exchange: Exchange, issued: set[str], *, placeholders: bool = False
    ) -> Exchange:
        """Hide an exchange's secrets, and add those that its answer hands out to `issued`.

        With `placeholders`, a `${NAME}` in a request header already stands for a secret.
        """
        request, answer = exchange.request, exchange.answer
        refused = answer.status == _UNKNOWN_CREDENTIAL
        present = names_used(request) | names_used(answer)
        self._taken |= present

        def is_real(value: str) -> bool:
            return answer.status < 400 or not PLAINLY_FAKE.fullmatch(value)

        self._discover(request, is_real, request, refused=refused, present=present)
        zipped = self._zipped_in(request) if archive.MAGIC in request.body else set()
        if exchange.calls:
            given = self._used(self.hide(request)) | zipped
            calls = tuple(self.redact_effect(call, issued, given) for call in exchange.calls)
            exchange = replace(exchange, calls=calls)
        self._discover(answer, is_real, request, present=present)
        self._discover_in(answer, self._issuing.get(request.route, ()) if self._issuing else ())
        if not placeholders and (present or exchange.literal):
            exchange = replace(exchange, literal=tuple(sorted(names_in_headers(request))))
        if not self.vault.values:
            return exchange
        request, answer = self.hide(request, issued), self.hide(answer)
        if request is exchange.request and answer is exchange.answer and not zipped:
            return exchange
        asked, told = (self._used(message) - present for message in (request, answer))
        asked |= zipped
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

    def _zipped_in(self, request: Request) -> set[str]:
        """Name the secrets in an uploaded ZIP. Where the service shows one, it did not issue it."""
        names: set[str] = set()
        for part in archive.unzipped_in(body_of(request)):
            files = Answer(200, (), part.text.encode("latin-1"))
            self.learn_from(files)
            names |= self._put_in(files, self.hide(files))
        return names

    def redact_effect(
        self, effect: Exchange, issued: set[str], given: Container[str] = ()
    ) -> Exchange:
        """Hide the secrets of a call or a state, neither of which needs a variable.

        What the service sends or stores is its own. The stand-in makes up what a provider gave.
        """

        def first_seen(names: set[str]) -> set[str]:
            new = {n for n in names if n not in issued and n not in self._uses and n not in given}
            issued.update(new)
            return new

        if effect.request.method == MAIL:
            for token in link_tokens(effect.request.body.decode("latin-1")):
                self.add(token, LINK_TOKEN)
        self.learn_from(effect.request)
        self.learn_from(effect.answer)
        request, answer = self.hide(effect.request, issued), self.hide(effect.answer, issued)
        sent, got = self._put_in(effect.request, request), self._put_in(effect.answer, answer)
        own = _union((), first_seen(sent if effect.is_call else got))
        return replace(
            effect,
            request=request,
            answer=answer,
            secrets=_union(sent, got),
            issued=own,
            signed=_union((), first_seen(got)),
            specimens=() if effect.is_call else self._password_specimens(own),
        )

    def _password_specimens(self, names: Iterable[str]) -> tuple[SecretShape, ...]:
        def is_password(name: str) -> bool:
            is_named = name in self.origins and names_password(self.origins[name].field)
            return is_named or is_password_hash(self.vault.values[name])

        return tuple(of_password(n, self.vault.values[n]) for n in filter(is_password, names))

    def redact_answer(self, exchange: Exchange) -> Exchange:
        """Hide the secrets in the answer to a generated request, which has placeholders already."""
        if exchange.calls:
            known = set(self.vault.values)
            calls = tuple(self.redact_effect(call, known) for call in exchange.calls)
            exchange = replace(exchange, calls=calls)
        asked, self.news = [part.text for part in parts_of(exchange.request)], []
        self._discover(exchange.answer, lambda value: not any(value in text for text in asked))
        if not self.vault.values:
            return exchange
        answer = self.hide(exchange.answer)
        told = self._put_in(exchange.answer, answer)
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

    def _specimens(self, names: set[str]) -> tuple[SecretShape, ...]:
        values = ((name, self.vault.values[name]) for name in sorted(names))
        kept = [specimen(name, value) for name, value in values if not is_marker(value)]
        for each in kept:
            if each.claims:
                self.learn_from(Answer(200, (), each.claims.encode("latin-1")))
        return tuple(self._with_claims_hidden(each) if each.claims else each for each in kept)

    def _with_claims_hidden(self, kept: SecretShape) -> SecretShape:
        hidden = self.hide(Answer(200, (), kept.claims.encode("latin-1")))
        return replace(kept, claims=hidden.body.decode("latin-1"))

    def sweep(self, cassette: Cassette, issued: set[str] | None = None) -> Cassette:
        """Hide secrets that showed before anything told that they were secrets.

        One that an answer showed first turns out to be issued, and is added to `issued`.
        """
        exchanges: list[Exchange] = []
        seen: set[str] = set()
        for exchange in cassette.exchanges if self.vault.values else ():
            request, answer = self._swept(exchange.request), self._swept(exchange.answer)
            asked = self._put_in(exchange.request, request)
            told = self._put_in(exchange.answer, answer)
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

    def _swept(self, message: Message) -> Message:
        if not self.vault.is_in(text_of(message)):
            return message
        return rewrite(message, lambda part: part.spliced(self.vault.edits(part.text)))

    def _swept_effect(self, effect: Exchange) -> Exchange:
        request, answer = self._swept(effect.request), self._swept(effect.answer)
        sent, got = self._put_in(effect.request, request), self._put_in(effect.answer, answer)
        return replace(
            effect,
            request=request,
            answer=answer,
            secrets=_union(effect.secrets, sent | got),
            issued=_union(effect.issued, sent if effect.is_call else got),
            signed=_union(effect.signed, got if effect.is_call else ()),
        )

    def hide(self, message: Message, issued: Container[str] = ()) -> Message:
        """Return the message with a placeholder for each secret known so far."""
        in_answer, suspects = isinstance(message, Answer), self._detector.suspects(message)
        named = {part.name for part in suspects if self._detector.find(part, in_answer=in_answer)}
        if not (named or self.vault.is_in(text_of(message))):
            return message
        others = [value for name, value in message.headers if name.lower() not in named]
        others_are_plain = not self.vault.is_in("\n".join(others))

        def hidden(part: Part) -> str:
            is_plain = others_are_plain and part.is_header and part.name not in named
            return part.text if is_plain else self._hidden(in_answer, issued, part)

        return rewrite(message, hidden)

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
                edits.append(editing.Edit(place.start, place.end, mark(name, spelling)))
        return part.spliced([*edits, *self.vault.edits(part.text)])

    def _put_in(self, before: Message, after: Message) -> set[str]:
        """Return the names whose placeholders are new."""
        return self._used(after) - self._used(before) if after != before else set()

    def _used(self, message: Request | Answer) -> set[str]:
        return {name for name in names_used(message) if name in self.vault.values}


def _union(names: Iterable[str], more: Iterable[str]) -> tuple[str, ...]:
    return tuple(sorted({*names, *more}))
