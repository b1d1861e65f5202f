"""Recognise the field names that secrets have, and name their environment variables."""

import re
from functools import lru_cache

_SECRET = re.compile(
    r"(?:^|_)(?:authorization|auth|authtoken|accesstoken|refreshtoken|token|secret|password|passwd"
    r"|pwd|passphrase|api_?key|(?:access|secret|private|subscription)_key|credentials?|jwt"
    r"|signature|sig|session|session_?id|session_(?:key|data)|\w*sessid|jsessionid|sid|[cx]srf\w*"
    r"|secretaccesskey|secretkey|privatekey|sessiontoken|clientsecret)$"
    r"|(?:^|_)password_?(?:\d|confirm|confirmation|hash|digest)$"
)
# These are ordinary words too, so their value must look the part.
_SECRET_IF_OPAQUE = re.compile(r"(?:^|_)(?:access|refresh|bearer|tokens|secrets|api_?keys)$")
# Tokens for paging and retries carry no authority, and hiding them would hide real differences.
_HARMLESS = re.compile(
    r"(?:page|next|continuation|sync|pagination|idempotency|client_request)_token$"
    r"|^access_control_"
)
# Each secret name holds one of these, which is far quicker to look for.
STEMS = {"auth", "token", "secret", "passw", "passph", "pwd", "credential", "jwt", "sig", "api"}
STEMS |= {"access", "private", "subscription", "sess", "sid", "srf", "refresh", "bearer"}
_CUSTOMARY = {"AUTHORIZATION": "AUTH_TOKEN", "PWD": "PASSWORD"}


@lru_cache(maxsize=4096)
def snake(name: str) -> str:
    return re.sub(r"[^a-z0-9]+", "_", re.sub(r"(?<=[a-z])(?=[A-Z])", "_", name).lower()).strip("_")


@lru_cache(maxsize=4096)
def looks_secret(name: str) -> bool:
    return bool(_SECRET.search(snake(name))) and not _HARMLESS.search(snake(name))


@lru_cache(maxsize=4096)
def could_be_secret(name: str) -> bool:
    return looks_secret(name) or _SECRET_IF_OPAQUE.search(snake(name)) is not None


def names_password(name: str) -> bool:
    return any(stem in snake(name) for stem in ("passw", "passph", "pwd"))


def names_signature(name: str) -> bool:
    return snake(name).rpartition("_")[2] in ("signature", "sig")


@lru_cache(maxsize=4096)
def variable_for(field_name: str) -> str:
    base = snake(field_name).removeprefix("x_").upper()[:60] or "SECRET"
    base = _CUSTOMARY.get(base, base)
    # A cookie called `path` must not read the shell's PATH.
    return base if looks_secret(base) and base[0].isalpha() else f"SECRET_{base}"
