"""Finding secrets in traffic, and turning them into `${NAME}` before anything is written."""

import re
from collections.abc import Container, Iterator, Mapping
from dataclasses import replace
from urllib.parse import unquote, unquote_plus

from harness.compare.placeholders import PLACEHOLDER, Message, conceal, rewrite, spell
from harness.compare.spans import splice
from harness.formats.coding import content_of
from harness.formats.json_values import parse
from harness.model.cassette import Cassette, Exchange
from harness.model.http import Answer, Request, to_wire
from harness.model.settings import Settings

_SECRET_NAME = re.compile(
    r"(?:^|_)(?:authorization|auth|authtoken|accesstoken|token|secret|password|passwd|pwd|passphrase"
    r"|api_?key|(?:access|secret|private|subscription)_key|credentials?|jwt|signature"
    r"|session|session_?id|\w*sessid|jsessionid|sid|[cx]srf\w*)$"
)
# Each of those names holds one of these.
_STEMS = {"auth", "token", "secret", "passw", "passph", "pwd", "credential", "jwt", "signature"}
_STEMS |= {"api", "access", "private", "subscription", "sess", "sid", "srf"}
# Paging tokens carry no authority, and hiding them would hide real differences.
_HARMLESS_NAME = re.compile(r"(?:page|next|continuation|sync)_token$|^access_control_")
_NO_VALUE = ("true", "false", "null", "none", "undefined", "deleted")
_PLAINLY_FAKE = re.compile(
    r"(?:wrong|bad|invalid|fake|nope|incorrect)(?:[-_]?(?:token|key))?", re.I
)
_JSON_FIELD = re.compile(r'"([\w.-]{1,64})"\s*:\s*"((?:[^"\\]|\\.){1,8192})"')
_PARAMETER = re.compile(r"(?:^|(?<=[?&#]))([\w.%\[\]-]{1,64})=([^&#\s\"'<>]+)")
_MULTIPART = re.compile(r'; name="([\w.-]{1,64})"\r\n\r\n([^\r\n]+)\r\n--')
_HIDDEN_INPUT = re.compile(r'name="([\w.-]{1,64})"[^<>]{0,100}? (?:value|content)="([^"]+)"')
_COOKIE = re.compile(r'(?:^|;)\s*([^=;\s]+)="?([^;"]+)')
_CREDENTIALS = re.compile(r"(?:[A-Za-z][\w-]{0,30} +)?(.+)")
_OPAQUE = 8  # characters; `lang=en` is no secret, and is worth comparing

Found = tuple[str, str, int, int]  # field name, spelling, start, end


def snake(name: str) -> str:
    return re.sub(r"[^a-z0-9]+", "_", re.sub(r"(?<=[a-z])(?=[A-Z])", "_", name).lower()).strip("_")


def looks_secret(name: str) -> bool:
    return bool(_SECRET_NAME.search(snake(name))) and not _HARMLESS_NAME.search(snake(name))


class Redactor:
    """Gives each distinct secret one name, across all the exchanges that it sees."""

    def __init__(self, settings: Settings, known: Mapping[str, str] | None = None) -> None:
        self._always = {snake(name) for name in settings.secrets}
        self._never = {snake(name) for name in settings.not_secrets}
        self._stems = {*_STEMS, *(name.partition("_")[0] for name in self._always)}
        self._known = {to_wire(value): name for name, value in (known or {}).items() if value}
        self._verdicts: dict[str, bool] = {}
        self.values: dict[str, str] = {}
        self._names: dict[str, str] = {}
        self._accepted: set[str] = set()
        self._needed: set[str] = set()

    @property
    def to_set(self) -> list[str]:
        """The variables that a replay needs."""
        return sorted(self._needed & self._accepted)

    def redact(
        self, exchange: Exchange, issued: set[str], *, placeholders: bool = False
    ) -> Exchange:
        """`issued` holds what this scenario's answers have handed out, and is added to.

        With `placeholders`, a `${NAME}` in a request header already stands for a secret.
        """
        request, answer = exchange.request, exchange.answer
        refused = answer.status in (401, 403)
        texts = _texts(request) + _texts(answer)
        present = {found[1] for text in texts for found in PLACEHOLDER.finditer(text)}
        in_headers = {found[1] for _, v in request.headers for found in PLACEHOLDER.finditer(v)}
        for message in (request, answer):
            for field, value in self._discover(message):
                if not (answer.status >= 400 and _PLAINLY_FAKE.fullmatch(value)):
                    self._register(field, value, refused and message is request, present)
        if not placeholders:
            exchange = replace(exchange, literal=tuple(sorted(in_headers)))
        if not self.values:
            return exchange
        request, answer = self.hide(request), self.hide(answer)
        asked, told = (self._used(message) - present for message in (request, answer))
        fresh = told - asked - issued - self._needed
        issued |= fresh
        self._needed |= asked - issued
        if not refused:
            self._accepted |= asked
        return replace(
            exchange,
            request=request,
            answer=answer,
            secrets=tuple(sorted({*exchange.secrets, *asked, *told})),
            issued=tuple(sorted({*exchange.issued, *fresh})),
            refused=tuple(sorted({*exchange.refused, *(asked - issued - self._accepted)})),
        )

    def redact_answer(self, exchange: Exchange) -> Exchange:
        """For a request of our own making, whose secrets are placeholders already."""
        known, asked = set(self.values), "\n".join(_texts(exchange.request))
        for field, value in self._discover(exchange.answer):
            if value not in asked:
                self._register(field, value, False, set())
        if not self.values:
            return exchange
        answer = self.hide(exchange.answer)
        told = self._used(answer) - self._used(exchange.answer)
        return replace(
            exchange,
            answer=answer,
            secrets=tuple(sorted({*exchange.secrets, *told})),
            issued=tuple(sorted({*exchange.issued, *(told - known)})),
        )

    def sweep(self, cassette: Cassette) -> Cassette:
        """Hide secrets that showed before anything told that they were secrets."""
        exchanges: list[Exchange] = []
        issued: set[str] = set()
        for exchange in cassette.exchanges if self.values else ():
            request, answer = (
                rewrite(exchange.request, lambda text: conceal(text, self.values)),
                rewrite(exchange.answer, lambda text: conceal(text, self.values)),
            )
            asked, told = set[str](), set[str]()
            if (request, answer) != (exchange.request, exchange.answer):
                asked = self._used(request) - self._used(exchange.request)
                told = self._used(answer) - self._used(exchange.answer)
            earlier = {name for e in exchanges for name in e.secrets} if told else set()
            fresh = {*exchange.issued, *(told - asked - earlier - set(exchange.secrets))} - issued
            issued |= fresh
            secrets = tuple(sorted({*exchange.secrets, *asked, *told}))
            exchanges.append(
                replace(
                    exchange,
                    request=request,
                    answer=answer,
                    secrets=secrets,
                    issued=tuple(sorted(fresh)),
                )
            )
        return replace(cassette, exchanges=tuple(exchanges)) if exchanges else cassette

    def learn_from(self, message: Request | Answer) -> None:
        """Note the secrets in a message, so that `values` can hide them from a report."""
        for field, value in self._discover(message):
            if not _PLAINLY_FAKE.fullmatch(value):
                self._register(field, value, False, set())

    def adopt(self, values: Mapping[str, str], wrong: Container[str] = ()) -> None:
        """Take over secrets that already have a name."""
        for name, value in values.items():
            self.values[name] = value
            self._names[value] = name
            self._needed.add(name)
            if name not in wrong:
                self._accepted.add(name)

    def _used(self, message: Request | Answer) -> set[str]:
        names = {found[1] for text in _texts(message) for found in PLACEHOLDER.finditer(text)}
        return names & self.values.keys()

    def _register(self, field: str, value: str, refused: bool, taken: set[str]) -> None:
        if value in self._names:
            return
        name = self._known.get(value, "")
        if not name or name in taken or name in self.values:
            base = snake(field).removeprefix("x_").upper() or "SECRET"
            base = {"AUTHORIZATION": "AUTH_TOKEN", "PWD": "PASSWORD"}.get(base, base)
            # A cookie called `path` must not read the shell's PATH.
            base = base if looks_secret(base) and base[0].isalpha() else f"SECRET_{base}"
            reserved = {*taken, *self.values, *self._known.values()}
            number = 2 if refused else 1
            while (name := base if number == 1 else f"{base}_{number}") in reserved:
                number += 1
        self.values[name] = value
        self._names[value] = name

    def _is_secret(self, name: str) -> bool:
        if name not in self._verdicts:
            key = snake(name)
            secret = key not in self._never and (key in self._always or looks_secret(name))
            self._verdicts[name] = secret
        return self._verdicts[name]

    def _in_text(self, text: str) -> Iterator[Found]:
        if "\0" in text[:4096] and not text.startswith("--"):  # binary, and no multipart form
            return
        lower = text.lower()
        if not any(stem in lower for stem in self._stems):  # far quicker than the patterns
            return
        for pattern, form in (
            (_JSON_FIELD, "json"),
            (_PARAMETER, "url"),
            (_MULTIPART, ""),
            (_HIDDEN_INPUT, ""),
        ):
            for found in pattern.finditer(text):
                if self._is_secret(found[1]):
                    start, end = found.span(2)
                    # An echoed header: the scheme is no part of the secret.
                    if scheme := re.match(r"(?i)(?:bearer|basic|token) +", found[2]):
                        start += scheme.end()
                    yield found[1], form, start, end

    def _in_header(self, name: str, value: str) -> Iterator[Found]:
        if name.lower() in ("cookie", "set-cookie"):
            for found in _COOKIE.finditer(
                value if name.lower() == "cookie" else value.partition(";")[0]
            ):
                opaque = len(found[2]) >= _OPAQUE and snake(found[1]) not in self._never
                if opaque or self._is_secret(found[1]):
                    yield found[1], "", *found.span(2)
        elif self._is_secret(name):
            if credentials := _CREDENTIALS.fullmatch(value):
                yield name, "", *credentials.span(1)
        elif "?" in value or "#" in value:
            yield from self._in_text(value)

    def _discover(self, message: Request | Answer) -> Iterator[tuple[str, str]]:
        places = [(value, self._in_header(name, value)) for name, value in message.headers]
        places += [(text, self._in_text(text)) for text in _texts(message, headers=False)]
        for text, spans in places:
            for field, form, start, end in spans:
                value = text[start:end]
                if value.lower() in _NO_VALUE or PLACEHOLDER.search(value):
                    continue
                # What an answer issues may vary freely, so a short word there stays compared.
                is_word = isinstance(message, Answer) and value.isalpha() and len(value) < _OPAQUE
                if value and (not is_word or snake(field) in self._always):
                    yield field, _plain(value, form)[0]

    def hide(self, message: Message) -> Message:
        """The message with a placeholder for each secret known so far."""

        def in_place(text: str, spans: Iterator[Found]) -> str:
            # By place first: a value too short to search for is still a secret in its field.
            edits = []
            for _, form, start, end in spans:
                plain, spelling = _plain(text[start:end], form)
                if name := self._names.get(plain):
                    suffix = f":{spelling}" if spelling else ""
                    edits.append((start, end, f"${{{name}{suffix}}}"))
            return splice(text, edits)

        headers = tuple((k, in_place(v, self._in_header(k, v))) for k, v in message.headers)
        return rewrite(
            replace(message, headers=headers),
            lambda text: conceal(in_place(text, self._in_text(text)), self.values),
        )


def _plain(value: str, form: str) -> tuple[str, str]:
    """The secret behind a spelling, and its form, if that spelling can be made again from them."""
    readings = []
    if form == "url":
        readings = [(unquote(value, "latin-1"), "url"), (unquote_plus(value, "latin-1"), "form")]
    elif form == "json" and isinstance(text := parse(f'"{value}"'.encode("latin-1")), str):
        readings = [(to_wire(text), "json")]
    exact = (pair for pair in readings if pair[0] != value and spell(*pair) == value)
    return next(exact, (value, ""))


def _texts(message: Request | Answer, *, headers: bool = True) -> list[str]:
    texts = [content_of(message.headers, message.body).decode("latin-1")]
    if isinstance(message, Request):
        texts.append(message.target)
    return texts + [value for _, value in message.headers if headers]
