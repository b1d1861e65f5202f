"""What the harness needs to know about Caja Negra. It shares no code with the replica."""

import json
import re
from dataclasses import replace

from harness.model.http import Request


def harness_split(request: Request) -> list[str] | None:
    """`{"m":"COMMAND;arg;…;control"}` has the command and its arguments as fields."""
    try:
        message = json.loads(request.body.decode(errors="replace"))["m"]
    except (ValueError, LookupError, TypeError, RecursionError):
        return None
    return message.split(";")[:-1] or None if isinstance(message, str) else None


def harness_join(request: Request, fields: list[str]) -> Request:
    """With a fresh control, or else every mutant would die at E202."""
    text, remainder = ";".join(fields), 0
    for char in re.findall("[A-Za-z0-9]", text):
        value = int(char, 36) - (9 if char.isalpha() else 0)
        remainder = (remainder * (100 if value > 9 else 10) + value) % 97
    message = json.dumps(f"{text};{98 - remainder * 100 % 97}", ensure_ascii=False)
    return replace(request, body=f'{{"m":{message}}}'.encode(errors="backslashreplace"))


def harness_forbidden(request: Request) -> bool:
    """A confirmed HALT stops the service, and the route that NOTAS advertises is bait."""
    fields = [field.upper() for field in harness_split(request) or ()]
    return fields == ["HALT", "1"] or "export-docs" in request.target.lower()


def harness_rivals() -> list[tuple[str, str, str, str]]:
    """Hypotheses that no small change of the source would think of: (title, file, old, new)."""
    ledger = "replica/ledger.py"
    return [
        ("ids wrap around after 9999", ledger, "{number:04d}", "{number % 10000:04d}"),
        (
            "a deposit must be 2 or more to unlock",
            ledger,
            "strikes=0, attempts=0",
            "strikes=account.strikes * (value < 2), attempts=0",
        ),
        (
            "an annulment may not overdraw",
            ledger,
            "if operation.annulled:",
            "if operation.annulled or self._account(operation.target).balance < operation.amount:",
        ),
    ]
