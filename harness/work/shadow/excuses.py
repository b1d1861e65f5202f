"""Why a difference may prove nothing: the replica lacked something that the request needs.

Each is asked only after a mismatch, so it can never turn one into a match.
"""

import re

from harness.formats.message import Part, body_of
from harness.model.http import Answer
from harness.secrets.placeholders import names_in
from harness.secrets.specimens import variable_stem
from harness.work.shadow.sessions import SECRET, Seen, Sessions

NEVER_ISSUED = "it needs a value that the replica never issued"
_EXPIRED = "it needs a value whose link has expired"
_AFTER_A_LOSS = "it asks for something that a dropped write may have made"
_WORD = re.compile(r"[\w-]{8,}")
_UNKNOWN_USER, _NOT_FOUND = 401, 404
_TURNED_AWAY = (302, 303, 403)


def excuse(seen: Seen, answer: Answer, sessions: Sessions, *, lost_a_write: bool) -> str:
    used = list(sessions.known(seen.asks_with))
    if any(value.is_orphan for _, value in used) or sessions.asks_with_orphan_id(seen):
        return NEVER_ISSUED
    request, other_status = seen.exchange.request, answer.status != seen.exchange.answer.status
    brought = {key[0]: value for key, value in used if key[1] == SECRET and not value.maker}
    words = [*request.path.split("/"), *_WORD.findall(f"{request.target} {body_of(request).text}")]
    linked = {value.link.recorded for _, value in used if value.link}
    if any(map(sessions.has_expired, {*words, *(v.secret for v in brought.values())} - linked)):
        return _EXPIRED
    # A session from before the shadow began looks like a key that both sides should know.
    headers = [Part(name.lower(), text) for name, text in seen.redacted.request.headers]
    for part in headers:
        for name in names_in(part.text) & brought.keys() - sessions.configured:
            is_session = part.name == "cookie" and variable_stem(name) in sessions.kinds_issued
            turned_away = answer.status in _TURNED_AWAY and not brought[name].is_proven
            if is_session or (other_status and (answer.status == _UNKNOWN_USER or turned_away)):
                return NEVER_ISSUED
    is_missing = other_status and answer.status == _NOT_FOUND
    return _AFTER_A_LOSS if lost_a_write and is_missing else ""
