"""Write a mail as a request whose JSON body has what its reader sees, and who gets it.

How it was packed is left out: boundaries, transfer encodings, charsets, and folded lines.
"""

import email.policy
import json
import re
from collections.abc import Iterable
from email.headerregistry import Address, AddressHeader
from email.message import EmailMessage
from typing import Any, cast

from harness.effects import file_content
from harness.model.cassette import MAIL
from harness.model.http import Request

# What a mail library adds of its own, and what is said elsewhere in the body.
_LEFT_OUT = re.compile(
    r"date|message-id|mime-version|content-(?:type|transfer-encoding|disposition|length)"
    r"|x-mailer|user-agent|received|dkim-signature"
)
_PACKING = ("boundary", "charset", "name")  # parameters of a Content-Type


def as_request(sender: str, recipients: Iterable[str], content: bytes) -> Request:
    message = email.message_from_bytes(content, EmailMessage, policy=email.policy.default)
    envelope = {"from": sender, "to": ", ".join(sorted(recipients))}
    try:
        fields = _fields(message)
    except Exception:  # the parser raises nearly anything on a broken header
        fields = {"unreadable": file_content.readable(content)}
    body = json.dumps(envelope | fields, ensure_ascii=False, indent=2) + "\n"
    headers = (("Content-Type", "application/json"),)
    return Request(MAIL, "/", headers, body.encode(errors="backslashreplace"))


def _fields(part: EmailMessage) -> dict[str, Any]:
    names = sorted({name.lower() for name in part if not _LEFT_OUT.fullmatch(name.lower())})
    parameters = part["content-type"].params if "content-type" in part else {}
    kept = (f"{k}={v}" for k, v in sorted(parameters.items()) if k not in _PACKING)
    headers = {name: "\n".join(map(_decoded, part.get_all(name, []))) for name in names}
    # These list Message-IDs, which are not compared.
    headers |= {
        x: "<…>" * headers[x].count("<") for x in ("references", "in-reply-to") if x in names
    }
    fields: dict[str, Any] = {
        "headers": headers,
        "type": "; ".join([part.get_content_type(), *kept]),
        "filename": part.get_filename(),
        "is_attachment": part.is_attachment(),
    }
    fields = {name: value for name, value in fields.items() if value}
    if part.is_multipart():
        return fields | {"parts": list(map(_fields, cast(list[EmailMessage], part.get_payload())))}
    return fields | {"content": _content(part)}


def _decoded(header: Any) -> str:
    """Return a header's text, with each address written in one way."""
    if isinstance(header, AddressHeader) and header.addresses and not header.defects:  # type: ignore[attr-defined]
        return ", ".join(
            str(Address(x.display_name, x.username, x.domain)) for x in header.addresses
        )
    return str(header).encode(errors="surrogateescape").decode(errors="backslashreplace")


def _content(part: EmailMessage) -> object:
    content = cast(bytes, part.get_payload(decode=True))
    if part.get_content_maintype() != "text" or part.get_filename():
        return file_content.readable(content)
    # SMTP itself turns line ends into CRLF, and ends the last line.
    text = content.decode(part.get_content_charset("utf-8"), "backslashreplace")
    return text.replace("\r\n", "\n").removesuffix("\n")


def as_text(request: Request) -> str:
    """Return such a request's mail for a person to read."""

    def lines(part: dict[str, Any]) -> Iterable[str]:
        yield from (f"{name}: {value}" for name, value in part.get("headers", {}).items())
        if name := part.get("filename"):
            yield f"\n(attached: {name})"
        elif "content" in part:
            yield f"\n{part['content']}"
        inner = part.get("parts", [])
        for each in inner[:1] if part.get("type") == "multipart/alternative" else inner:
            yield from lines(each)

    return "\n".join(lines(json.loads(request.body))) + "\n"
