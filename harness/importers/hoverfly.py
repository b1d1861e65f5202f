"""Read Hoverfly's simulations. They hold matchers, and only exact ones show a request."""

from typing import Any
from urllib.parse import quote, urlencode

from harness.importers.bodies import LEFT_OUT, exchange_with, verified
from harness.importers.source import Run, Source, reading, reading_entry
from harness.model.cassette import Exchange
from harness.model.http import Answer, Request, to_wire, without
from harness.storage import message_parts
from harness.storage.message_parts import NO_ORIGIN, LayoutError, read_body, utf8_headers

# Capturing writes `json` or `xml` for such a body, with its text as it was sent.
_EXACT = ("exact", "json", "xml", "array", "form", "exactMatch", "jsonMatch", "xmlMatch")
_TEXT_PATTERNS = ("glob", "regex", "negate")
_FIELD_PATTERNS = ("xpath", "jsonpath", "jsonpartial", "xmltemplated", "jwt", "jwtjsonpath")
_IN_A_PATH = "/:@!$&'()*+,;="


class _PatternError(Exception):
    """The field is a pattern that matches many values."""


def is_one(document: Any) -> bool:
    return isinstance(document.get("data"), dict) and "pairs" in document["data"]


def read(document: Any, source: Source) -> list[Run]:
    run = Run(source={"tool": "Hoverfly"})
    with reading(source, "data"):
        pairs = list(document["data"]["pairs"])
        origins = list(map(_origin, pairs))
    usual = next(filter(None, origins), NO_ORIGIN)
    for number, (pair, origin) in enumerate(zip(pairs, origins, strict=True), 1):
        with reading_entry(source, f"pair {number}"):
            try:
                run.exchanges += _exchange(pair, origin or usual, str(number), source)
            except _PatternError:
                source.note("skipped: it matches requests by a pattern, and shows none")
    if not any(
        origin and x["request"].get("requiresState")
        for x, origin in zip(pairs, origins, strict=True)
    ):
        source.note("without `--stateful`, Hoverfly keeps a repeated request once")
    return [run]


def _matcher(name: Any) -> str:
    matcher = str(name or "exact").strip().lower()
    if matcher not in (*_EXACT, *_TEXT_PATTERNS, *_FIELD_PATTERNS):
        raise LayoutError(f"the matcher `{matcher[:40]}` is unknown")
    return matcher


def _value(field: Any, default: Any = None) -> Any:
    """Return a field's exact value. Version 5 lists matchers, 2 to 4 map them, and 1 has none."""
    if isinstance(field, list) and field and isinstance(field[0], dict):
        field = {_matcher(each["matcher"]): each["value"] for each in field}
    if not isinstance(field, dict):
        field = {"exact": field} if field else {}
    exact = [value for kind, value in field.items() if kind in _EXACT]
    if not exact and (field or default is None):
        raise _PatternError
    return exact[0] if exact else default


def _origin(pair: Any) -> str:
    try:
        request = pair["request"]
        return f"{_value(request.get('scheme'), 'http')}://{_value(request.get('destination'))}"
    except (_PatternError, LayoutError, LookupError, TypeError, AttributeError):
        return ""


def _values(field: Any) -> list[str]:
    value = _value(field, "")
    return value if isinstance(value, list) else [value]


def _target(asked: dict[str, Any]) -> str:
    query = asked.get("deprecatedQuery") or asked.get("query")
    if isinstance(query, dict) and not query.keys() & {*_EXACT, "globMatch", "regexMatch"}:
        query = urlencode([(name, _values(query[name])) for name in sorted(query)], doseq=True)
    else:
        query = _value(query, "")
    return quote(_value(asked.get("path")) or "/", _IN_A_PATH) + to_wire(
        f"?{query}" if query else ""
    )


def _exchange(pair: dict[str, Any], origin: str, row: str, source: Source) -> list[Exchange]:
    asked, told = pair["request"], pair["response"]
    headers = utf8_headers({k: _values(v) for k, v in (asked.get("headers") or {}).items()})
    body = _value(asked.get("body"), "")
    if isinstance(body, dict):
        source.note("request bodies were rebuilt from their form fields")
        body = urlencode({name: _values(field) for name, field in body.items()}, doseq=True)
        headers = without(headers, "content-length", "content-type")
        headers += (("Content-Type", "application/x-www-form-urlencoded"),)
    request = Request(_value(asked.get("method")), _target(asked), headers, read_body(body))
    text = told.get("body") or ""
    answer = Answer(
        message_parts.read_status(told["status"]),
        without(utf8_headers(told.get("headers")), "hoverfly"),  # its own mark
        message_parts.from_base64(text) if told.get("encodedBody") else read_body(text),
    )
    if told.get("templated") or (told.get("bodyFile") and not text):
        source.note(LEFT_OUT)
        return [exchange_with(request, answer, None, origin.lower(), row, source)]
    return verified(request, answer, origin.lower(), row, source)
