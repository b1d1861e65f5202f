"""Render a request or an answer as it was sent, up to a stated size."""

from dataclasses import replace

from harness.formats.message import body_of
from harness.formats.plain import is_text
from harness.model.http import Answer, Request
from harness.model.results import Message
from harness.model.visible import visible
from harness.secrets.redactor import Redactor
from harness.secrets.vault import Vault

LIMIT = 32 * 1024  # bytes of a head, and of a text body
_BINARY_LIMIT = 512
_ENDS = 1024  # bytes of each end of a longer one; a stack trace ends with its reason


def message(sent: Request | Answer, redactor: Redactor) -> Message:
    """Return it without secrets, and with its body unpacked. The redactor has seen it."""
    body = body_of(sent).text
    limit = LIMIT if is_text(body[:LIMIT]) else _BINARY_LIMIT
    # A long body is searched for secrets only around its two ends, which is all that is shown.
    hidden = sent if len(body) <= limit else replace(sent, body=b"")
    if isinstance(hidden, Request):
        hidden = redactor.hide(hidden)
        first_line = [f"{hidden.method} {hidden.target}"]
    else:
        hidden = redactor.hide(hidden)
        first_line = [f"{hidden.status} {hidden.reason}".rstrip()] if hidden.status else []
    head = "\n".join([*first_line, *(f"{name}: {value}" for name, value in hidden.headers)])
    parts = [_shown(head, LIMIT, redactor.vault)]
    if len(body) <= limit:
        parts.append(_lines(redactor.vault.scrub(body_of(hidden).text)))
    else:
        parts.append(_shown(body, limit, redactor.vault))
    is_whole = len(head) <= LIMIT and len(body) <= limit
    return Message(text="\n\n".join(filter(None, parts)), is_whole=is_whole, limit=limit)


def _lines(wire: str) -> str:
    return "\n".join(map(visible, wire.split("\n")))


def _shown(wire: str, limit: int, vault: Vault) -> str:
    if len(wire) <= limit:
        return _lines(vault.scrub(wire))
    kept = min(_ENDS, limit // 4)
    start, end = vault.scrub(wire[:LIMIT])[:kept], vault.scrub(wire[-LIMIT:])[-kept:]
    return f"{_lines(start)}\n⟨{len(wire) - 2 * kept:,} bytes are not shown⟩\n{_lines(end)}"
