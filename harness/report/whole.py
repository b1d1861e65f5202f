"""A request or an answer as it was sent, up to a stated size."""

from harness.formats.message import body_of
from harness.formats.plain import is_text
from harness.model.http import Answer, Request
from harness.model.results import Message
from harness.model.visible import visible
from harness.secrets.redactor import Redactor

LIMIT = 32 * 1024  # bytes of a head, and of a text body
_BINARY_LIMIT = 512
_ENDS = 1024  # bytes of each end of a longer one; a stack trace ends with its reason


def message(sent: Request | Answer, redactor: Redactor) -> Message:
    """Return it without secrets, and with its body unpacked."""
    if isinstance(sent, Request):
        sent = redactor.hide(sent)
        first_line = [f"{sent.method} {sent.target}"]
    else:
        sent = redactor.hide(sent)
        first_line = [f"{sent.status} {sent.reason}".rstrip()] if sent.status else []
    lines = [*first_line, *(f"{name}: {value}" for name, value in sent.headers)]
    head, body = (redactor.vault.scrub(text) for text in ("\n".join(lines), body_of(sent).text))
    limit = LIMIT if is_text(body) else _BINARY_LIMIT
    parts = [_shown(head, LIMIT), _shown(body, limit)]
    return Message(
        text="\n\n".join(filter(None, parts)),
        is_whole=len(head) <= LIMIT and len(body) <= limit,
        limit=limit,
    )


def _shown(wire: str, limit: int) -> str:
    if len(wire) <= limit:
        return "\n".join(map(visible, wire.split("\n")))
    kept = min(_ENDS, limit // 4)
    gap = f"\n⟨{len(wire) - 2 * kept:,} bytes are not shown⟩\n"
    return _shown(wire[:kept], limit) + gap + _shown(wire[-kept:], limit)
