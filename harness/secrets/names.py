"""Recognise the field names that secrets have, and name their environment variables."""

import re
from functools import lru_cache

_SECRET = re.compile(
    r"(?:^|_)(?:authorization|auth|pwd|(?:access|secret|private|subscription)_key|credentials?|jwt"
    r"|signature|sig|session|session_?id|session_(?:key|data)|\w*sessid|jsessionid|sid|[cx]srf\w*"
    r"|secretaccesskey|secretkey|privatekey)$"
    r"|(?:token|secret|passwords?|passwd|passphrase|api_?key)$"  # also glued, as in `lgpassword`
    r"|password_?(?:\d|confirm|confirmation|hash|digest)$"
)
# With a credential's word elsewhere in the name, the value must look the part.
_SECRET_IF_OPAQUE = re.compile(
    r"(?:^|_)(?:access|refresh|bearer|verifier)$|token|secret|passw|passphrase|api_?key|credential"
)
_SECRET_IF_RANDOM = re.compile(r"(?:key|code)s?$|(?:^|_)(?:auth|session|salt$)")
_PASSWORD = re.compile(r"passw|passph|(?:^|_)(?:pwd|pw|pass|passcode)\d?$")
# Such a last word says that the field is about a credential, and does not hold one.
_DESCRIBES = re.compile(
    r"_(?:types?|kind|name|label|hint|url|uri|path|file|endpoint|methods?|supported|alg|algorithm"
    r"|scheme|format|polic(?:y|ies)|length|strength|count|at|on|time|date|ttl|in|expires|expiry"
    r"|expired|changed|required|enabled|set|used|error|message|mode|status|scopes?)$"
)
# Tokens for paging, retries and tracing carry no authority. Hiding them would hide differences.
_HARMLESS = re.compile(
    r"(?:page|next|continuation|sync|pagination|idempotency|client_request|postman)_?token$"
    r"|(?:public|idempotency|websocket|cache|partition|primary|foreign|sort|object)_?key$"
    r"|^access_control_|[cx]srf_(?:param|parameter|header)(?:_name)?$"
)
_DIGEST = re.compile(
    r"(?:^|_)(?:e_?tag|hash|digest|checksum|fingerprint|integrity|commit|challenge|match|rev|seq)"
    r"(?:_|$)|md5|sha_?(?:\d|sum|$)|crc"
)
# Each secret name holds one of these, which is far quicker to look for.
_STEMS = {"auth", "token", "secret", "pass", "pw", "credential", "jwt", "sig", "api", "verifier"}
_STEMS |= {"access", "private", "subscription", "sess", "sid", "srf", "refresh", "bearer"}
# So do `author` and `design`. This finds such a name in any text, however its words are joined.
_NAME_IN_TEXT = re.compile(
    r"token|secret|passw|passph|credential|srf|session.{0,8}(?:id|key|data)"
    r"|(?:api|access|private|subscription).{0,8}key"
    r"|(?:auth|authorization|pwd?|pass|passcode|jwt|sig|signature|sessions?|sid|access|refresh"
    r"|bearer|verifier)\d?(?![a-z0-9])",
    re.DOTALL,
)
_COMMON_STEMS = ("key", "code", "auth", "session", "salt")
_SHORT = 32  # characters, below which one pattern is quicker than many searches
_CUSTOMARY = {"AUTHORIZATION": "AUTH_TOKEN", "PWD": "PASSWORD"}


@lru_cache(maxsize=4096)
def snake(name: str) -> str:
    return re.sub(r"[^a-z0-9]+", "_", re.sub(r"(?<=[a-z])(?=[A-Z])", "_", name).lower()).strip("_")


@lru_cache(maxsize=4096)
def looks_secret(name: str) -> bool:
    return bool(_SECRET.search(snake(name))) and not is_harmless(name)


def is_harmless(name: str) -> bool:
    return _HARMLESS.search(snake(name)) is not None


def _may_hold_one(name: str) -> bool:
    return not (is_harmless(name) or _DESCRIBES.search(snake(name)))


@lru_cache(maxsize=4096)
def has_secret_word(name: str) -> bool:
    """Tell whether a credential's word stands anywhere in the name, as in `secret_id`."""
    return _SECRET_IF_OPAQUE.search(snake(name)) is not None and _may_hold_one(name)


@lru_cache(maxsize=4096)
def has_common_word(name: str) -> bool:
    """Tell whether it has a word that credentials share with much else, such as `key`."""
    return _SECRET_IF_RANDOM.search(snake(name)) is not None and _may_hold_one(name)


@lru_cache(maxsize=4096)
def names_password(name: str) -> bool:
    return _PASSWORD.search(snake(name)) is not None and _may_hold_one(name)


def may_hold_a_secret_name(lowered: str) -> bool:
    """Tell whether a text may hold a password's name, or one with a credential's word."""
    has_stem = len(lowered) < _SHORT or any(map(lowered.__contains__, _STEMS))
    return has_stem and _NAME_IN_TEXT.search(lowered) is not None


def may_hold_a_common_name(lowered: str) -> bool:
    """Tell whether a text may hold a name for which `has_common_word` is true."""
    return any(map(lowered.__contains__, _COMMON_STEMS))


def names_digest(name: str) -> bool:
    return _DIGEST.search(snake(name)) is not None


def names_signature(name: str) -> bool:
    return snake(name).rpartition("_")[2] in ("signature", "sig")


@lru_cache(maxsize=4096)
def variable_for(field_name: str) -> str:
    base = snake(field_name).removeprefix("x_").upper()[:60] or "SECRET"
    base = _CUSTOMARY.get(base, base)
    # A cookie called `path` must not read the shell's PATH.
    is_telling = looks_secret(base) or (has_secret_word(base) and "_" in base)
    return base if is_telling and base[0].isalpha() else f"SECRET_{base}"
