"""Describe an issued secret well enough to check the replica's, with nothing that can be used."""

import hashlib
import re
from dataclasses import replace

from harness.formats import jwt
from harness.formats.escaping import BASE64URL
from harness.model.cassette import SecretShape
from harness.secrets.randomness import UUID

JWT, KEY, HASH = "jwt", "key", "hash"
_DIGEST = 4  # bytes: enough to notice another value, and too few to single one out
_PREFIX = re.compile(r"(?:[a-z]{2,8}_){1,2}(?=[A-Za-z0-9]{16,}\Z)")
# The first that fits is taken. A short token is hex by chance too often.
_ALPHABETS = {
    "uuid": re.compile(UUID),
    "hex": re.compile(r"[0-9a-f]{12,}"),
    "HEX": re.compile(r"[0-9A-F]{12,}"),
    "token": re.compile(r"[\w+/-]+=*", re.ASCII),
    KEY: re.compile(r"(?s)-----BEGIN .+"),
    "text": re.compile(r"(?s).+"),
}
# How a password hash begins: `pbkdf2_sha256$`, `$2b$`, `scrypt:32768:8:1$` or `{SSHA}`.
_SCHEME = re.compile(r"\$?([A-Za-z0-9][\w:-]{0,40})\$(?=.{8})|\{([\w-]{1,20})\}(?=.{8})", re.ASCII)
_COST, _BCRYPT = re.compile(r"(?::\d+)+\Z"), re.compile(r"2[abxy]")
_BYTES = re.compile(r"\\x((?:[0-9a-f]{2})+)")  # as a row holds them
_MARK = re.compile(r"hidden-(\d+)-(\w+)")
# Packed or signed content is longer or shorter from one time to the next.
_VARYING, _LEEWAY, _LOOSE_LEEWAY = ("text", KEY), 0.25, 0.5


def digest(value: str) -> str:
    return hashlib.blake2b(value.encode("latin-1"), digest_size=_DIGEST).hexdigest()


def specimen(name: str, value: str) -> SecretShape:
    if (token := jwt.PATTERN.fullmatch(value)) and jwt.is_jwt(value):
        header, claims = BASE64URL.decode(token[1]), BASE64URL.decode(token[2])
        return SecretShape(name, JWT, len(token[3]), digest(value), header=header, claims=claims)
    prefix = found[0] if (found := _PREFIX.match(value)) else ""
    rest = value.removeprefix(prefix)
    alphabet = next(name for name, pattern in _ALPHABETS.items() if pattern.fullmatch(rest))
    return SecretShape(name, alphabet, len(rest), digest(value), prefix)


def scheme_of(password_hash: str) -> str:
    """Return the scheme that a password hash names, without its cost; empty if it names none."""
    if stored := _BYTES.fullmatch(password_hash):
        scheme = scheme_of(bytes.fromhex(stored[1]).decode("latin-1"))
        return scheme and f"{scheme} as bytes"
    found = _SCHEME.match(password_hash)
    scheme = _COST.sub("", found[1] or found[2]) if found else ""
    return "bcrypt" if _BCRYPT.fullmatch(scheme) else scheme


def of_password(name: str, stored: str) -> SecretShape:
    """Return a stored password's scheme, or else its shape. No digest: that could test a guess."""
    if scheme := scheme_of(stored):
        return SecretShape(name, HASH, 0, prefix=scheme)
    return replace(specimen(name, stored), digest="")


def has_shape(recorded: SecretShape, value: str, *, loosely: bool = False) -> bool:
    if recorded.alphabet == HASH:
        return scheme_of(value) == recorded.prefix
    if recorded.alphabet == JWT:
        live = specimen("", value)
        return live.alphabet == JWT and (loosely or live.length == recorded.length)
    if loosely:
        return len(value) >= _LOOSE_LEEWAY * recorded.length and " " not in value.strip()[:40]
    rest, pattern = value.removeprefix(recorded.prefix), _ALPHABETS.get(recorded.alphabet)
    leeway = _LEEWAY * recorded.length if recorded.alphabet in _VARYING else 0
    fits = value.startswith(recorded.prefix) and pattern and pattern.fullmatch(rest)
    return bool(fits) and abs(len(rest) - recorded.length) <= leeway


def with_claims(recorded: SecretShape, claims: str, signature: str) -> str:
    return f"{BASE64URL.encode(recorded.header)}.{BASE64URL.encode(claims)}.{signature}"


def variable_stem(name: str) -> str:
    """Return a variable's name without its number: `SESSION` for `SESSION_3`."""
    return re.sub(r"_\d+\Z", "", name)


def signature_mark(name: str, signature: str) -> str:
    """Stands for a JWT's signature, in a token whose claims are still to be read."""
    return f"hidden-{len(signature)}-{name}"


def from_marked(token: str) -> SecretShape | None:
    found = _MARK.fullmatch(token.rpartition(".")[2])
    return found and replace(specimen(found[2], token), length=int(found[1]))
