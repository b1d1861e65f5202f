"""Tell whether the oracle refuses a recorded request because of a time that it holds."""

import re

from harness.engine.step import Step
from harness.formats import times, tree
from harness.formats.message import body_of, parts_of
from harness.model.visible import code, printable
from harness.secrets.names import snake

_REFUSALS = (400, 401, 403, 408, 410, 419, 422)
_NAMES_AN_END = re.compile(r"(?:^|_)(?:exp|se|deadline|until|not_after)$|expir")
_SPEAKS_OF_TIME = re.compile(r"(?i)expire|skew|stale|too old|timestamp")
_SENT_WITHIN = 300  # seconds between a request and a time in it that says when it was sent


def why_expired(step: Step) -> str:
    """Say which time in a request that is now refused has passed since it was recorded."""
    recorded, now = step.exchange, step.when.end
    if recorded.answer.status >= 400 or step.answer.status not in _REFUSALS:
        return ""
    found, said = "", body_of(step.answer).text[:2000]
    is_about_time = step.answer.status in (401, 403) or _SPEAKS_OF_TIME.search(said)
    for part in parts_of(step.request):
        for field in tree.leaves(part.root):
            for moment in (x for x in times.readings(field.value) if x.is_instant):
                name = code(printable(field.name[:60]))
                if (
                    _NAMES_AN_END.search(snake(field.name))
                    and recorded.at - 1 < moment.seconds < now
                ):
                    return f"has expired: the time in its {name} has passed"
                is_stale = (
                    abs(moment.seconds - recorded.at) < _SENT_WITHIN and moment.seconds < now - 1
                )
                if is_stale and is_about_time:
                    found = f"may have expired: its {name} holds the time when it was recorded"
    return found
