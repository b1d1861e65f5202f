"""`${NAME}`: putting secrets into what is sent, and keeping them out of what is shown."""

import json
import re
from collections.abc import Callable, Container, Mapping
from dataclasses import replace
from functools import lru_cache
from typing import TypeVar
from urllib.parse import quote, quote_plus

from harness.formats.coding import coding_of, pack, unpack
from harness.model.cassette import Cassette, Exchange
from harness.model.errors import InputError
from harness.model.http import Answer, Request, from_wire, to_wire

PLACEHOLDER = re.compile(r"\$\{([A-Za-z_][A-Za-z0-9_]*)(?::(url|form|json))?\}")
Message = TypeVar("Message", Request, Answer)

# Shorter values would match ordinary text.
_SHORTEST, _UNMISTAKABLE = 4, 8


@lru_cache(maxsize=1024)
def spell(value: str, form: str | None) -> str:
    if form in ("url", "form"):
        return (quote if form == "url" else quote_plus)(value.encode("latin-1"), safe="")
    return json.dumps(from_wire(value))[1:-1] if form == "json" else value


def expand(text: str, values: Mapping[str, str], only: Container[str] | None = None) -> str:
    def fill(found: re.Match[str]) -> str:
        known = found[1] in values and (only is None or found[1] in only)
        return spell(values[found[1]], found[2]) if known else found[0]

    return PLACEHOLDER.sub(fill, text) if "${" in text else text


def rewrite_body(message: Message, change: Callable[[str], str]) -> bytes:
    """Change a body's content, through its compression. Untouched content keeps its bytes."""
    coding = coding_of(message.headers)
    content = unpack(message.body, coding)
    before = (message.body if content is None else content).decode("latin-1")
    after = change(before)
    if after == before:
        return message.body
    return pack(after.encode("latin-1"), "" if content is None else coding)


def rewrite(message: Message, change: Callable[[str], str]) -> Message:
    """Change every piece of wire text in a message."""
    headers = tuple((name, change(value)) for name, value in message.headers)
    changed = replace(message, headers=headers, body=rewrite_body(message, change))
    if isinstance(changed, Request):
        return replace(changed, target=change(changed.target))
    return changed


def fill_request(exchange: Exchange, values: Mapping[str, str]) -> Request:
    request = exchange.request
    if exchange.literal:
        values = {name: value for name, value in values.items() if name not in exchange.literal}
    headers = tuple([(name, expand(value, values)) for name, value in request.headers])
    if not exchange.secrets:
        return Request(request.method, request.target, headers, request.body)
    filled = rewrite(request, lambda text: expand(text, values, exchange.secrets))
    return replace(filled, headers=headers)


def look_up(name: str, variables: Mapping[str, str]) -> str:
    if not variables.get(name):
        raise InputError(
            f"the secret ${{{name}}} is not set. Export {name}, or give it a stand-in: "
            f'variables = {{ {name} = "…" }} in the settings.'
        )
    if re.search(r"[\r\n]", variables[name]):
        raise InputError(f"the value of {name} holds a line break. Set it again without one.")
    return to_wire(variables[name])


def values_in(text: str, variables: Mapping[str, str]) -> dict[str, str]:
    return {found[1]: look_up(found[1], variables) for found in PLACEHOLDER.finditer(text)}


def secrets_for(cassette: Cassette, variables: Mapping[str, str]) -> dict[str, str]:
    """The values that a scenario needs before it starts."""
    values: dict[str, str] = {}
    issued: set[str] = set()
    for exchange in cassette.exchanges:
        issued.update(exchange.issued)
        names = set(exchange.secrets)
        for _, value in exchange.request.headers:
            if "${" in value:
                names.update(found[1] for found in PLACEHOLDER.finditer(value))
        for name in sorted(names.difference(issued, exchange.literal, values)):
            wrong = name in exchange.refused and not variables.get(name)
            values[name] = f"wrong-{name.lower()}" if wrong else look_up(name, variables)
    return values


def conceal(text: str, values: Mapping[str, str]) -> str:
    """Put placeholders where wire text holds these secrets, in any spelling."""
    for name, value in sorted(values.items(), key=lambda item: -len(item[1])):
        if len(value) < _SHORTEST:
            continue
        for form in (None, "url", "form", "json"):
            spelt = spell(value, form)
            if spelt not in text or (form and spelt == value):
                continue
            mark = f"${{{name}:{form}}}" if form else f"${{{name}}}"
            if len(value) >= _UNMISTAKABLE:
                text = text.replace(spelt, mark)
            else:
                text = re.sub(rf"(?<![\w{{]){re.escape(spelt)}(?!\w)", mark, text)
    return text


def scrub(text: str, values: Mapping[str, str]) -> str:
    """Like `conceal`, for display: it also hides a secret that was cut short or mangled."""
    text = conceal(text, values)
    for name, value in values.items():
        if len(value) >= 2 * _UNMISTAKABLE:
            half = len(value) // 2
            for piece in (value[:half], value[half:], value.upper(), value.lower()):
                text = text.replace(piece, f"[part of {name}]")
    return text


def scrub_text(text: str, values: Mapping[str, str]) -> str:
    """`scrub` for ordinary text."""
    return from_wire(scrub(to_wire(text), values))


def capture(name: str, recorded: str, live: str) -> str | None:
    """The value that `live` holds where `recorded` holds the placeholder `name`."""
    place = next((found for found in PLACEHOLDER.finditer(recorded) if found[1] == name), None)
    if place is None:
        return None
    before = recorded[: place.start()]
    key = re.search(r"""[\w.-]+["']?\s*[:=]\s*["']?\Z""", before[-200:])
    lead = key[0] if key else before[-12:].rpartition("}")[2]
    pattern = (re.escape(lead) if lead else "^") + r"""([^\s"';,&<>]*)"""
    nth = before.count(lead) - 1 if lead else before.count("\n")
    found = re.findall(pattern, live, re.MULTILINE)
    return found[nth] or None if nth < len(found) else None
