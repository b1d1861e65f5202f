"""Recognise a difference that proves nothing, since the replica lacked an id or a session.

An answer that the replica served is always compared. So is one in which it refuses a credential
that the oracle does not issue, such as an API key: both sides should know that.
"""

import re
from enum import StrEnum

from harness.formats.message import body_of
from harness.model.http import Answer, header
from harness.proxy.shadow.sessions import SECRET, Sessions, ShadowedExchange, Value
from harness.secrets.placeholders import names_in_headers

_WORD = re.compile(r"[\w-]{8,}")
_REDIRECTS = (302, 303, 307)
_UNKNOWN_USER = (401, 403, *_REDIRECTS)
_UNKNOWN_THING = (400, 404, 410, 422)


class Excuse(StrEnum):
    NEVER_ISSUED = "it needs a value that the replica never issued"
    EXPIRED = "it needs a value whose link has expired"
    AFTER_A_LOSS = "it asks for something that a dropped write may have made"


def _is_turned_away(expected: Answer, actual: Answer) -> bool:
    if actual.status != expected.status:
        return actual.status in (*_UNKNOWN_USER, *_UNKNOWN_THING)
    paths = {header(x.headers, "location").rpartition("/")[2] for x in (expected, actual)}
    return actual.status in _REDIRECTS and len(paths) > 1


def _secrets_in_doubt(
    seen: ShadowedExchange, answer: Answer, sessions: Sessions
) -> dict[str, Value]:
    """Return the request's secrets that this answer may be refusing, by their names."""
    if not _is_turned_away(seen.exchange.answer, answer):
        return {}
    request = seen.redacted.request
    # An unknown login gets no 404, but an unknown token in a path or a form may.
    logins = set() if answer.status in _UNKNOWN_USER else names_in_headers(request)
    return {
        name: value
        for (name, thing), value in sessions.known(seen.asks_with)
        if thing == SECRET and name not in logins and name not in sessions.configured
        if request.route not in value.served_on
    }


def excuse(
    seen: ShadowedExchange, answer: Answer, sessions: Sessions, *, lost_a_write: bool
) -> Excuse | None:
    if not _is_turned_away(seen.exchange.answer, answer):
        return None
    secrets, request = _secrets_in_doubt(seen, answer, sessions), seen.exchange.request
    if any(value.is_orphan for value in secrets.values()) or sessions.asks_with_orphan_id(seen):
        return Excuse.NEVER_ISSUED
    brought = brought_along(seen, answer, sessions)
    words = [*request.path.split("/"), *_WORD.findall(f"{request.target} {body_of(request).text}")]
    used = [value for _, value in sessions.known(seen.asks_with)]
    linked = {value.link.recorded if value.link else value.secret for value in used}
    if any(map(sessions.has_expired, {*words} - linked | {*brought.values()})):
        return Excuse.EXPIRED
    if is_an_old_session(brought, sessions):
        return Excuse.NEVER_ISSUED
    names_a_thing = "*" in request.route
    return Excuse.AFTER_A_LOSS if lost_a_write and names_a_thing and answer.status == 404 else None


def brought_along(seen: ShadowedExchange, answer: Answer, sessions: Sessions) -> dict[str, str]:
    """Return the secrets that this answer may be refusing, and that nobody was seen to issue."""
    doubtful = _secrets_in_doubt(seen, answer, sessions)
    return {name: value.secret for name, value in doubtful.items() if not value.maker}


def is_an_old_session(brought: dict[str, str], sessions: Sessions) -> bool:
    """Tell whether the oracle may have issued one of them before the shadow began."""
    return any(sessions.issues_the_like(name, secret) for name, secret in brought.items())
