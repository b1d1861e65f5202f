"""Read HAR files from browsers and proxies, one entry at a time to bound memory."""

import json
import re
from datetime import datetime
from typing import Any

from harness.formats import tree
from harness.importers.bodies import LOST_REQUEST, MANGLED, exchange_with, with_login
from harness.importers.har_bodies import answer_body, request_body
from harness.importers.source import Run, Source, reading_entry
from harness.model.cassette import Exchange
from harness.model.errors import InputError
from harness.model.http import Answer, Headers, Request, has_body, header, to_wire, without
from harness.storage.message_parts import read_status, split_uri

_CREDENTIALS = ("cookie", "set-cookie", "authorization")
_SANITIZED = (
    "Chrome's sanitized export drops Cookie, Set-Cookie and Authorization, and this HAR has none. "
    'If the service needs them, export it "with sensitive data"'
)


def read(data: bytes, source: Source) -> list[Run]:
    text = data.decode("latin-1")
    top = tree.read_json(text)
    if top is None:
        raise InputError(f"{source.name}: {_why_broken(text)}. Export it again.")
    log = next((child for child in tree.children(top) if child.step == "log"), top)
    parts = {child.step: child for child in tree.children(log)}
    if "entries" not in parts or text[parts["entries"].start] != "[":
        raise InputError(f"{source.name}: the HAR has no list of `entries`. Export it again.")
    creator, timed = "", []
    if span := parts.get("creator"):
        about = json.loads(data[span.start : span.end]) if span.is_container else None
        creator = str(about.get("name", "")) if isinstance(about, dict) else ""
    for number, span in enumerate(tree.children(parts["entries"]), 1):
        with reading_entry(source, f"entry {number}"):
            entry = json.loads(data[span.whole.start : span.whole.end])
            if exchange := _exchange(entry, str(number), creator, source):
                timed.append((_started(entry), exchange))
        source.progress(span.end / len(text))
    if all(start for start, _ in timed):
        timed.sort(key=lambda pair: pair[0])
    exchanges = [exchange for _, exchange in timed]
    names = (k.lower() for x in exchanges for k, _ in (*x.request.headers, *x.answer.headers))
    if creator == "WebInspector" and not any(name in _CREDENTIALS for name in names):
        source.note(_SANITIZED)
    tool = f"HAR from {creator or 'unknown'}"
    return [Run(source={"tool": tool}, exchanges=exchanges, placeholders=False)]


def _why_broken(text: str) -> str:
    try:
        json.loads(text, object_pairs_hook=len)
    except ValueError as error:
        return f"broken or truncated JSON ({error})"
    return "broken JSON"


def _started(entry: dict[str, Any]) -> float:
    try:
        return datetime.fromisoformat(entry["startedDateTime"]).timestamp()
    except (LookupError, TypeError, ValueError):
        return 0


def _headers(message: dict[str, Any], source: Source) -> Headers:
    pairs = [
        (to_wire(pair["name"]), to_wire(str(value)))
        for pair in message["headers"]
        for value in (pair["value"] if isinstance(pair["value"], list) else [pair["value"]])
    ]
    if any(name.startswith(":") for name, _ in pairs):
        source.note("lists of headers lost their HTTP/2 pseudo-headers")
    # Browsers join a repeated header with line breaks.
    lines = ((name, line) for name, value in pairs for line in value.split("\n"))
    return tuple((name, line) for name, line in lines if not name.startswith(":"))


def _exchange(entry: dict[str, Any], row: str, creator: str, source: Source) -> Exchange | None:
    asked, told = entry["request"], entry["response"]
    if reason := _unusable(entry, creator):
        source.note(f"skipped: {reason}")
        return None
    origin, target = split_uri(asked["url"].partition("#")[0])
    headers = with_login(_headers(asked, source), asked["url"])
    cookies = [value for name, value in headers if name.lower() == "cookie"]
    if len(cookies) > 1:  # HTTP/2 sends each cookie apart; HTTP/1.1 may not
        headers = (*without(headers, "cookie"), ("Cookie", "; ".join(cookies)))
    body = request_body(asked, headers, source)
    if body is None:
        source.note(LOST_REQUEST)
        return None
    request = Request(asked["method"], target.replace(" ", "%20"), headers, body)
    reason = to_wire(told.get("statusText") or "")
    head = Answer(read_status(told["status"]), _headers(told, source), b"", reason)
    if creator == "Playwright" and _was_not_modified(request, told):
        source.note("a 200 from the browser's cache was a 304; only its ETag is compared")
        head = Answer(304, tuple(pair for pair in head.headers if pair[0].lower() == "etag"))
    content = None
    if has_body(request.method, head.status) and told.get("_error"):
        source.note(MANGLED)
    elif has_body(request.method, head.status):
        content = answer_body(told, head.headers, source)
    return exchange_with(request, head, content, origin, row, source)


def _was_not_modified(request: Request, response: dict[str, Any]) -> bool:
    """Tell whether Playwright shows a cached 200 where the service sent a 304."""
    asks = header(request.headers, "if-none-match") or header(request.headers, "if-modified-since")
    has_content = (response.get("content") or {}).get("size", 0) > 0
    is_empty_200 = response["status"] == 200 and response.get("bodySize") == 0
    return bool(asks and is_empty_200 and has_content)


def _unusable(entry: dict[str, Any], creator: str) -> str:
    request, response = entry["request"], entry["response"]
    if not re.match(r"(?i)https?://", request["url"]) or request["method"] == "CONNECT":
        return "not an HTTP exchange"
    # Chrome also calls it aborted if the page did not read the body, as after a 204.
    if not response or response["status"] in (0, -1, None):
        return "aborted, blocked or never answered"
    if str(response["status"]) == "101":
        return "a WebSocket or another protocol"
    if _is_from_the_browser(entry, creator):
        return "answered by the browser or its cache, not by the service"
    return ""


def _is_from_the_browser(entry: dict[str, Any], creator: str) -> bool:
    request, response = entry["request"], entry["response"]
    if creator.startswith("WebKit"):
        return bool(re.search("Cache|Worker|Override", entry.get("_fetchType") or ""))
    if creator == "Playwright":
        return bool(response.get("_transferSize") == 0 and response.get("bodySize", 0) < 0)
    # Firefox marks an answer from its cache only by leaving out the protocol and the timings.
    is_bare = not response["headers"] or response.get("bodySize") == -1
    untimed = request.get("httpVersion") == "" and is_bare
    internal = any(h["name"].lower() == "non-authoritative-reason" for h in response["headers"])
    marked = entry.get("_fromCache") or response.get("_fetchedViaServiceWorker")
    return bool(marked or untimed or internal)
