"""Recognise secrets: by a field's name in any format, and by their shape wherever they stand.

A value that an answer hands out is no longer compared byte for byte, so in answers a name is not
enough where the value is plainly a word or a sentence.
"""

import base64
import re
from collections.abc import Hashable, Iterator, Sequence
from copy import copy
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain

from harness.formats import jwt, markup, times, tree, url
from harness.formats.csv import as_table
from harness.formats.field import Field, Kind, Role, Span
from harness.formats.message import TARGET, Part, body_of
from harness.formats.parameters import Parameters
from harness.formats.selector import value_field
from harness.model.cassette import VERBS
from harness.model.http import Answer, Headers, Request, from_wire
from harness.model.settings import Settings
from harness.secrets.labels import LabelledValue, labelled_children
from harness.secrets.names import (
    has_common_word,
    has_secret_word,
    looks_secret,
    may_hold_a_common_name,
    may_hold_a_secret_name,
    names_password,
    snake,
)
from harness.secrets.placeholders import PLACEHOLDER
from harness.secrets.randomness import SHORTEST, UUID, is_random, may_hold_a_random_value
from harness.secrets.redaction_templates import RedactionTemplate, mould_of

_NO_VALUE = ("", "true", "false", "null", "none", "undefined", "deleted")
_NOT_SET = (*_NO_VALUE, "nil", "nan", "<nil>", "(null)", "[object object]")
_OPAQUE = 8  # characters; `lang=en` is no secret, and is worth comparing
_LONGEST = 16_384
_REMEMBERED = 128  # parts
_LONG_LIST, _ITEMS_REMEMBERED = 100, 200_000
_MARKER = re.compile(r"(?i)[<\[*_]*(?:redacted|filtered|hidden|masked|scrubbed)[>\]*_]*|\*{3,}")
_SCHEME_OF_HEADER = re.compile(r"[A-Za-z][\w-]{0,30} +(?=.)")
_SCHEME_ECHOED = re.compile(r"(?i)(?:bearer|basic|token) +(?=\S+\Z)")
_HASH_NAMES = ("pbkdf2", "scrypt", "argon2", "$2a$", "$2b$", "$2y$")
# How a row holds the start of such a hash that is stored as bytes.
_HASH_IN_HEX = re.compile(rf"\\x(?:24)?(?:{'|'.join(x.encode().hex() for x in _HASH_NAMES)})")
_SHAPES = {
    "jwt": jwt.ANYWHERE,
    "password_hash": re.compile(
        r"(?<![\w$])(?:pbkdf2[\w:]*|scrypt[\w:]*|argon2|\$argon2\w+|\$2[aby])\$[\w$+/=.,-]{20,}"
        rf"|{_HASH_IN_HEX.pattern}[0-9a-f]{{40,}}"
    ),
    "private_key": re.compile(
        r"-----BEGIN [A-Z ]{0,30}PRIVATE KEY[A-Z ]{0,10}-----(?:[^-]|-(?!----))++"
        r"(?:-----END [A-Z ]{1,60}-----)?"
    ),
}
# Text is parsed only if it holds a hint: a piece of a secret's name, or the start of a JWT or hash.
_SHAPE_HINTS = ("eyj", "eya", *_HASH_NAMES)
# A password in a URL, and a letter that needed no escape; each by a character that it must hold.
_PATTERN_HINTS = {
    "@": re.compile(r"://[^/@\s]{1,300}@"),
    "%": re.compile(r"%[4-7][0-9a-f]"),
    "\\": re.compile(rf"\\u00[4-7][0-9a-f]|{_HASH_IN_HEX.pattern}"),
}
# In Authorization, these are made anew for each request. The key's id beside them is public.
_REQUEST_SIGNATURES = ("signature", "oauth_signature", "response", "mac")
_NAME_TESTS = (looks_secret, has_secret_word, has_common_word, names_password)
_UUID_OR_FILE = re.compile(rf"(?i){UUID}|.*\.[a-z]{{2,4}}")
_KEY_ID, _AWS_KEY_ID, _AWS_SIGNATURE = "credential", "x_amz_credential", "x_amz_signature"


@dataclass(frozen=True, slots=True)
class SecretMatch:
    name: str  # of the field
    field: Field  # the secret, and no more
    per_request: bool = False  # a signature that is of no use for another request

    @property
    def value(self) -> str:
        """Return the secret. Another tool's marker stands for another one under each name."""
        value = self.field.value
        return f"{value} in {snake(self.name)}" if _MARKER.fullmatch(value) else value


class Detector:
    def __init__(self, settings: Settings) -> None:
        self._always = {snake(name) for name in settings.secrets}
        self._never = {snake(name) for name in settings.not_secrets}
        self._hints = (*_SHAPE_HINTS, *(name.partition("_")[0] for name in self._always))
        self._moulds: dict[object, tuple[RedactionTemplate, SecretMatch]] = {}
        self._without_secret: set[int] = set()  # two answers of one list share most items
        # Headers repeat, and a part is looked at once to name its secrets and once to hide them.
        self._remembered = lru_cache(_REMEMBERED)(self._sightings)
        self._suspect_headers = lru_cache(_REMEMBERED)(self._headers_with_one)

    def _has_hint(self, text: str) -> bool:
        text = text.lower()
        return (
            (may_hold_a_common_name(text) and may_hold_a_random_value(text))
            or self._may_name_one(text)
            or any(mark in text and found.search(text) for mark, found in _PATTERN_HINTS.items())
        )

    def _may_name_one(self, lowered: str) -> bool:
        return may_hold_a_secret_name(lowered) or any(map(lowered.__contains__, self._hints))

    def is_secret(self, name: str) -> bool:
        key = snake(name)
        return key not in self._never and (key in self._always or looks_secret(name))

    def find(self, part: Part, *, in_answer: bool) -> Sequence[SecretMatch]:
        look = self._remembered if len(part.text) <= _LONGEST else self._sightings
        return look(part.name, part.text, part.content_type, in_answer)

    def suspects(self, message: Request | Answer) -> list[Part]:
        """Return the parts that may hold a secret."""
        parts = [*self._suspect_headers(message.headers, isinstance(message, Answer))]
        parts += [body_of(message)] if message.body else []
        targets = [Part(TARGET, message.target)] if isinstance(message, Request) else []
        return parts + [part for part in targets if self.find(part, in_answer=False)]

    def _headers_with_one(self, headers: Headers, in_answer: bool) -> list[Part]:
        parts = (Part(name.lower(), value) for name, value in headers)
        return [part for part in parts if self.find(part, in_answer=in_answer)]

    def _sightings(
        self, name: str, text: str, content_type: str, in_answer: bool
    ) -> list[SecretMatch]:
        kind = name, content_type, in_answer, len(text)
        if (known := self._moulds.get(kind)) and (secret := known[0].secret_in(text)):
            return [SecretMatch(known[1].name, secret, known[1].per_request)]
        found = list(self._look(Part(name, text, content_type), in_answer))
        if len(found) == 1 and len(text) <= _LONGEST and (mould := mould_of(text, found[0].field)):
            if len(self._moulds) >= _REMEMBERED:
                self._moulds.clear()
            self._moulds[kind] = mould, found[0]
        return found

    def _look(self, part: Part, in_answer: bool) -> Iterator[SecretMatch]:
        if part.is_header and self.is_secret(part.name):
            found = self._in_credentials(part)
        elif part.name.endswith("cookie") or self._has_hint(part.text):
            found = chain(self._beneath(part.root, in_answer), self._in_table(part, in_answer))
        elif part.is_header and any(has(part.name) for has in _NAME_TESTS):
            found = self._beneath(part.root, in_answer)
        else:
            return
        for sighting in found:
            value = sighting.value
            if value.lower() not in _NO_VALUE and not PLACEHOLDER.search(value):
                yield sighting

    def _in_table(self, part: Part, in_answer: bool) -> Iterator[SecretMatch]:
        """Look in the columns of a table that nothing declares, such as a command's output."""
        if not part.is_header and part.root.traits.is_prose and (table := as_table(part.text)):
            yield from self._beneath(table, in_answer)

    def _in_credentials(self, part: Part) -> Iterator[SecretMatch]:
        for line in tree.children(part.root):
            parameters = tree.children(line) if part.name in Parameters.headers else []
            if any(each.step in _REQUEST_SIGNATURES for each in parameters):
                for each in parameters:
                    if each.step in _REQUEST_SIGNATURES:
                        yield SecretMatch("request_signature", each, per_request=True)
                    elif self.is_secret(each.name) and each.step != _KEY_ID:
                        yield SecretMatch(each.name, each)
            else:
                yield SecretMatch(part.name, _past(_SCHEME_OF_HEADER, line))

    def _beneath(self, parent: Field, in_answer: bool) -> Iterator[SecretMatch]:
        if parent.parent is None and parent.traits.is_prose and parent.role is not Role.HEADER:
            whole = Field(Kind.TEXT, parent.text, 0, len(parent.text), parts=[])
            yield from self._by_shape(whole, *_SHAPES)
        fields = tree.children(parent)
        is_long_list = len(fields) > _LONG_LIST and parent.kind in (Kind.ARRAY, Kind.ELEMENT)
        place = (parent.path, in_answer) if is_long_list else None
        has_label = parent.is_container and self._may_name_one(
            f"{parent.name} {parent.raw}".lower()
        )
        labelled = labelled_children(parent) if has_label else {}
        for field in fields:
            if field.key and len(field.key.raw) > _OPAQUE:
                yield from self._by_shape(field.key, "jwt")
            name = _name_of(field)
            if not field.is_container and (secret := self._by_name(field, name, in_answer)):
                yield SecretMatch(name, secret, snake(name) == _AWS_SIGNATURE and not in_answer)
            elif field in labelled and self._is_secret_by_label(labelled[field]):
                yield SecretMatch(
                    labelled[field].label, _past(_SCHEME_ECHOED, labelled[field].value)
                )
            elif place and field.is_container:
                yield from self._in_item(field, place, in_answer)
            elif self._may_hold_one(field):
                yield from self._within(field, in_answer)

    def _is_secret_by_label(self, found: LabelledValue) -> bool:
        """Tell whether a labelled value is a secret. A label says less than a name does."""
        value = _past(_SCHEME_ECHOED, found.value).value
        if not self.is_secret(found.label) or len(value) > _LONGEST:
            return False
        is_password = names_password(found.label) and _is_opaque(value)
        return _passes_for_a_key(value, found.label) or (is_password and not _is_url_or_time(value))

    def _in_item(self, item: Field, place: Hashable, in_answer: bool) -> list[SecretMatch]:
        """Look in an item of a long list, unless the same one has stood there with no secret."""
        if (key := hash((place, item.raw))) in self._without_secret:
            return []
        # Of a copy, so that the whole list is never held open at once.
        found = list(self._within(copy(item), in_answer)) if self._may_hold_one(item) else []
        if len(self._without_secret) >= _ITEMS_REMEMBERED:
            self._without_secret.clear()
        if not found:
            self._without_secret.add(key)
        return found

    def _may_hold_one(self, field: Field) -> bool:
        """Tell whether to look inside. The names in a row or a list stand outside its own text."""
        is_named_list = field.kind is Kind.ARRAY and isinstance(field.step, str)
        is_named_value = field.kind is Kind.OBJECT and (
            has_secret_word(field.name) or _is_session_row(field)
        )
        is_named_outside = is_named_list or is_named_value or field.kind is Kind.GROUP
        return is_named_outside or field.role is Role.HEADER_LINE or self._has_hint(field.raw)

    def _within(self, field: Field, in_answer: bool) -> Iterator[SecretMatch]:
        if not field.is_container:
            yield from self._by_shape(field, "private_key", "password_hash")
            if not tree.children(field) or jwt.is_jwt(field.value):
                yield from self._by_shape(field, "jwt")
                return
        yield from self._beneath(field, in_answer)

    def _by_shape(self, field: Field, *shapes: str) -> Iterator[SecretMatch]:
        if snake(field.name) in self._never:
            return
        for shape in shapes:
            if shape == "password_hash" and not _may_hold_a_hash(field.value):
                continue  # its pattern is slow on long text
            for found in _SHAPES[shape].finditer(field.value):
                if shape != "jwt" or jwt.is_jwt(found[0]):
                    named = field.kind is not Kind.TOKEN and len(found[0]) == len(field.value)
                    name = field.name if named and field.name else shape
                    yield SecretMatch(name, tree.within(field, Span(*found.span())))

    def _by_name(self, field: Field, name: str, in_answer: bool) -> Field | None:
        key = snake(name)
        if key in self._never or key == _AWS_KEY_ID or len(field.raw) > _LONGEST:
            return None
        if key in self._always:
            return _past(_SCHEME_ECHOED, field)
        if field.role is Role.COOKIE and len(field.raw) >= _OPAQUE:
            return field
        if not any(has(name) for has in _NAME_TESTS):
            return None
        secret = _past(_SCHEME_ECHOED, field)
        return secret if _looks_the_part(field, secret.value, name, in_answer) else None


def _may_hold_a_hash(text: str) -> bool:
    return any(map(text.__contains__, _HASH_NAMES)) or bool(_HASH_IN_HEX.match(text))


def is_marker(secret: str) -> bool:
    """Tell whether another tool has hidden this secret, so that nothing is known of its shape."""
    return _MARKER.fullmatch(secret.partition(" in ")[0]) is not None


def is_password_hash(value: str) -> bool:
    return _SHAPES["password_hash"].fullmatch(value) is not None


def _is_opaque(value: str) -> bool:
    return len(value) >= _OPAQUE and " " not in value and any(map(str.isdigit, value))


def _is_url_or_time(value: str) -> bool:
    return bool(url.EVIDENT.fullmatch(value) or times.readings(value))


def _looks_the_part(field: Field, value: str, name: str, in_answer: bool) -> bool:
    if field.kind is Kind.NUMBER:
        return "passw" in snake(name) and not in_answer
    if field.is_segment or not (looks_secret(name) or (names_password(name) and not in_answer)):
        return _passes_for_a_key(value, name)  # unlike the `refresh` of /token/refresh
    if field.kind is Kind.TOKEN:  # prose, unless it is written as an assignment
        return _is_opaque(value) or (not in_answer and field.text[field.start - 1] in "=\"'")
    if in_answer and not value.startswith("-----BEGIN "):
        return " " not in value and not (value.isalpha() and len(value) < _OPAQUE)
    return True


def _passes_for_a_key(value: str, name: str) -> bool:
    """Tell whether a value is a secret under a name that leaves it open."""
    if _is_url_or_time(value):
        return False
    if looks_secret(name) or has_secret_word(name):
        return is_random(value) or (_is_opaque(value) and len(value) >= 2 * _OPAQUE)
    return is_random(value) and not _UUID_OR_FILE.fullmatch(value)


def _is_session_row(field: Field) -> bool:
    rows = field.parent
    table = rows.parent if rows and rows.step in VERBS else None
    return table is not None and table.name.lower().endswith(("session", "sessions"))


def _name_of(field: Field) -> str:
    """Return a field's name; in a pair such as {"name": "password", "value": …}, the pair's."""
    holder = field.parent if field.step == markup.TEXT and field.parent else field
    if field.name == "id" and field.parent and _is_session_row(field.parent):
        return "session_id" if len(field.raw) > SHORTEST else field.name
    if field.name.lower() == "value" and field.traits.has_records and holder.parent:
        for sibling in tree.children(holder.parent)[:4]:
            if sibling.name.lower() in ("name", "key") and sibling is not holder:
                return from_wire(value_field(sibling).value[:100])
        # The `value` of a row in the table `tokens`.
        outer = (each.name for each in holder.lineage() if each.name not in VERBS)
        return next(filter(has_secret_word, list(outer)[-2:]), field.name)
    return field.name


def _past(scheme: re.Pattern[str], field: Field) -> Field:
    """Return the field without a leading scheme such as `Bearer`, which is no secret."""
    found = scheme.match(field.value)
    return tree.within(field, Span(found.end(), len(field.value))) if found else field


def is_no_credential(value: str) -> bool:
    """Tell whether this is what a program sends when its credential is not set."""
    parts = _basic_credentials(value).split(":")
    # Of `Basic …`, the password alone may be empty: some providers take the key as the name.
    named = [part for part in parts if part] if len(parts) == 2 else [value]
    return not named or any(part.strip().lower() in _NOT_SET for part in named)


def password_in_basic(credentials: str) -> str:
    """Return the password behind `Basic …`, which a service may echo on its own."""
    return _basic_credentials(credentials).partition(":")[2]


def _basic_credentials(encoded: str) -> str:
    try:
        return base64.b64decode(encoded, validate=True).decode("ascii")
    except ValueError:
        return ""
