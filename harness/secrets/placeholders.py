"""Write the placeholder `${NAME}` that stands for a secret, and fill it in again.

`${NAME:url:json}` is the value percent-encoded, and then escaped for JSON. `${base64(a:${NAME})}`
is the base64 of what stands in the brackets, whose plain text is percent-encoded.
"""

import re
from collections.abc import Callable, Container, Iterable, Mapping
from functools import lru_cache
from urllib.parse import quote, unquote

from harness.formats.base64_text import to_base64
from harness.formats.editing import Edit
from harness.formats.escaping import DOUBLED_QUOTES, FORM, HEX, JSON, MARKUP, PERCENT
from harness.formats.finder import Spelling, spell, spelling_in
from harness.formats.message import BODY, Part, rewrite, text_of
from harness.model.cassette import Cassette, Exchange
from harness.model.errors import InputError
from harness.model.http import Answer, Headers, Request, to_wire

_ESCAPINGS = {each.name: each for each in (PERCENT, FORM, JSON, MARKUP, DOUBLED_QUOTES, HEX)}
_SPELLING = rf"((?::(?:{'|'.join(_ESCAPINGS)}))*)"
PLACEHOLDER = re.compile(rf"\$\{{([A-Za-z_][A-Za-z0-9_]*){_SPELLING}\}}")
_ENCODED = re.compile(
    rf"\$\{{base64(url)?(-unpadded)?\(((?:[\w%:.~-]|\$\{{[\w:]+\}})++)\){_SPELLING}\}}", re.ASCII
)
ANY_PLACEHOLDER = re.compile(f"{_ENCODED.pattern}|{PLACEHOLDER.pattern}", re.ASCII)
_UNSIGNED = "0" * 64  # sent for a signature that nobody makes anew


def _suffix(spelling: Spelling) -> str:
    return "".join(f":{each.name}" for each in spelling)


def spelling_named(suffix: str) -> Spelling:
    return tuple(_ESCAPINGS[name] for name in suffix.split(":")[1:])


def mark(name: str, spelling: Spelling = ()) -> str:
    return f"${{{name}{_suffix(spelling)}}}"


def encoded_mark(hidden: str, *, url_safe: bool, padded: bool, spelling: Spelling) -> str:
    """Return the placeholder for base64 whose content, `hidden`, has placeholders in it."""
    inside, at = "", 0
    for found in PLACEHOLDER.finditer(hidden):
        inside += quote(hidden[at : found.start()], ":", "latin-1") + found[0]
        at = found.end()
    inside += quote(hidden[at:], ":", "latin-1")
    flavour = "url" * url_safe + "-unpadded" * (not padded)
    return f"${{base64{flavour}({inside}){_suffix(spelling)}}}"


def expand(text: str, values: Mapping[str, str]) -> str:
    """Fill in the placeholders of a text that has no format."""
    return ANY_PLACEHOLDER.sub(_filler(values), text) if "${" in text else text


def expand_part(
    part: Part, values: Mapping[str, str], only: Container[str] | None = None, like: str = ""
) -> str:
    """Fill in a part's placeholders. A value is escaped as it is in `like`, if it stands there."""
    if "${" not in part.text:
        return part.text
    fill, found = _filler(values, only, like), ANY_PLACEHOLDER.finditer(part.text)
    return part.spliced([Edit(*each.span(), fill(each)) for each in found])


def _filler(
    values: Mapping[str, str], only: Container[str] | None = None, like: str = ""
) -> Callable[[re.Match[str]], str]:
    def is_known(name: str) -> bool:
        return name in values and (only is None or name in only)

    def spelt(value: str, suffix: str) -> str:
        spelling = spelling_named(suffix)
        return spelling_in(like, value, spelling) if like else spell(value, spelling)

    def fill(found: re.Match[str]) -> str:
        url_safe, unpadded, inside, outer, name, suffix = found.groups()
        if name:
            return spelt(values[name], suffix) if is_known(name) else found[0]
        if not all(map(is_known, names_in(inside))):
            return found[0]
        content = expand(unquote(inside, "latin-1"), values)
        return spelt(to_base64(content, url_safe=bool(url_safe), padded=not unpadded), outer)

    return fill


def names_in(text: str) -> set[str]:
    return {found[1] for found in PLACEHOLDER.finditer(text)} if "${" in text else set()


def names_used(message: Request | Answer) -> set[str]:
    return names_in(text_of(message))


def names_in_headers(request: Request) -> set[str]:
    return set(_names_in_headers(request.headers))


@lru_cache(maxsize=256)  # a client sends the same headers again and again
def _names_in_headers(headers: Headers) -> tuple[str, ...]:
    return tuple(name for _, value in headers for name in names_in(value))


def fill_request(request: Request, exchange: Exchange, values: Mapping[str, str]) -> Request:
    """Fill in a request's secrets. A header's placeholder is one unless it is marked literal."""
    in_headers = names_in_headers(request).difference(exchange.literal)

    def fill(part: Part) -> str:
        filled = expand_part(part, values, in_headers if part.is_header else exchange.secrets)
        if part.name != BODY and ("\n" in filled or "\r" in filled):
            raise InputError(
                f"the value of {', '.join(sorted(names_in(part.text)))} holds a line break, which "
                "cannot be sent in a header or a path. Set it again without one."
            )
        return filled

    if exchange.secrets:
        return rewrite(request, fill)
    headers = tuple([(k, fill(Part(k, v)) if "${" in v else v) for k, v in request.headers])
    return Request(request.method, request.target, headers, request.body) if in_headers else request


def require(names: Iterable[str], variables: Mapping[str, str]) -> None:
    """Raise an error that names all of these variables that are not set."""
    if unset := [name for name in dict.fromkeys(names) if not variables.get(name)]:
        name, others = unset[0], f" Not set either: {', '.join(unset[1:])}." * (len(unset) > 1)
        raise InputError(
            f"the secret ${{{name}}} is not set. Export {name}, or give it a stand-in: "
            f'variables = {{ {name} = "…" }} in the settings.{others}'
        )


def look_up(name: str, variables: Mapping[str, str]) -> str:
    require([name], variables)
    if re.search(r"[\r\n]", variables[name]) and not variables[name].startswith("-----BEGIN "):
        raise InputError(f"the value of {name} holds a line break. Set it again without one.")
    return to_wire(variables[name])


def values_in(text: str, variables: Mapping[str, str]) -> dict[str, str]:
    return {name: look_up(name, variables) for name in sorted(names_in(text))}


def wrong_value(name: str) -> str:
    return f"wrong-{name.lower()}"


def stand_in(name: str) -> str:
    return f"stand-in-for-{name}"


def _brought_along(cassette: Cassette) -> dict[str, Exchange]:
    """Return each secret that the service does not issue, with the first step that sends it."""
    first: dict[str, Exchange] = {}
    issued: set[str] = set()
    for exchange in cassette.exchanges:
        for each in (exchange, *exchange.state, *exchange.calls):
            issued.update(each.issued, each.signed if each.is_call else ())
        for name in sorted({*exchange.secrets, *names_in_headers(exchange.request)}):
            if name not in issued and name not in exchange.literal:
                first.setdefault(name, exchange)
    return first


def required_by(cassette: Cassette) -> list[str]:
    """Return the variables that a replay cannot do without."""
    return _indispensable(_brought_along(cassette))


def _indispensable(brought: Mapping[str, Exchange]) -> list[str]:
    return [name for name, step in brought.items() if name not in (*step.refused, *step.signed)]


def secrets_for(cassette: Cassette, variables: Mapping[str, str]) -> dict[str, str]:
    """Return the values that a scenario needs before it starts."""
    of_providers = (n for x in cassette.exchanges for call in x.calls for n in call.signed)
    values = {name: variables.get(name) or stand_in(name) for name in of_providers}
    brought = _brought_along(cassette)
    require(_indispensable(brought), variables)
    for name, step in brought.items():
        if variables.get(name) or name not in (*step.refused, *step.signed):
            values[name] = look_up(name, variables)
        else:
            values[name] = _UNSIGNED if name in step.signed else wrong_value(name)
    return values
