"""HAR, as browsers and proxies write it. Entries are parsed one at a time, to bound memory."""

import json
import re
from datetime import datetime
from typing import Any
from urllib.parse import urlencode

from harness.formats import tree
from harness.formats.coding import coding_of, pack, unpack
from harness.importers.source import Run, Source
from harness.model.cassette import Exchange
from harness.model.errors import InputError
from harness.model.http import Answer, Headers, Request, has_body, header, to_wire, without
from harness.store.parts import LayoutError, checked, from_base64, read_body, read_status, split_uri

_PACKING_SLACK = 64  # bytes by which compression may grow a small body


def read(data: bytes, source: Source) -> list[Run]:
    text = data.decode("latin-1")
    top = tree.read_json(text)
    if top is None:
        raise InputError(f"{source.name}: {_why_broken(text)}. Export it again.")
    log = next((child for child in tree.children(top) if child.step == "log"), top)
    parts = {child.step: child for child in tree.children(log)}
    if "entries" not in parts or text[parts["entries"].start] != "[":
        raise InputError(f"{source.name}: the HAR has no list of `entries`. Export it again.")
    timed = []
    for number, span in enumerate(tree.children(parts["entries"]), 1):
        try:
            entry = json.loads(data[span.whole.start : span.whole.end])
            if exchange := _exchange(entry, str(number), source):
                timed.append((_started(entry), exchange))
        except InputError as error:
            raise InputError(f"{source.name}, entry {number}: {error}") from None
        except (LayoutError, LookupError, TypeError, AttributeError, ValueError) as error:
            problem = error if isinstance(error, LayoutError) else f"it is malformed ({error!r})"
            raise InputError(
                f"{source.name}, entry {number}: {problem}. Export it again."
            ) from None
        source.progress(span.end / len(text))
    if all(start for start, _ in timed):
        timed.sort(key=lambda pair: pair[0])
    creator = (
        json.loads(data[parts["creator"].start : parts["creator"].end])
        if "creator" in parts
        else {}
    )
    tool = f"HAR from {creator.get('name', 'unknown')}" if isinstance(creator, dict) else "HAR"
    return [Run(source={"tool": tool}, exchanges=[e for _, e in timed], placeholders=False)]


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
    pairs = [(to_wire(pair["name"]), to_wire(str(pair["value"]))) for pair in message["headers"]]
    if any(name.startswith(":") for name, _ in pairs):
        source.remarks["lists of headers lost their HTTP/2 pseudo-headers"] += 1
    # Browsers join a repeated header with line breaks.
    return tuple(
        (k, line) for k, value in pairs if not k.startswith(":") for line in value.split("\n")
    )


def _exchange(entry: dict[str, Any], row: str, source: Source) -> Exchange | None:
    asked, told = entry["request"], entry["response"]
    if reason := _unusable(entry):
        source.remarks[f"skipped: {reason}"] += 1
        return None
    origin, target = split_uri(asked["url"].partition("#")[0])
    headers = _headers(asked, source)
    cookies = [value for name, value in headers if name.lower() == "cookie"]
    if len(cookies) > 1:  # HTTP/2 sends each cookie apart; HTTP/1.1 may not
        headers = (*without(headers, "cookie"), ("Cookie", "; ".join(cookies)))
    body = _request_body(asked, headers, source)
    if body is None:
        source.remarks[
            "skipped: the request's body was not kept (later steps may depend on it)"
        ] += 1
        return None
    request = checked(Request(asked["method"], target.replace(" ", "%20"), headers, body))
    status, answer_headers = read_status(told["status"]), _headers(told, source)
    content = (
        _answer_body(told, answer_headers, source) if has_body(request.method, status) else b""
    )
    fidelity = "bytes"
    if content is None:
        fidelity = "no-body"
    elif unpack(content, coding_of(answer_headers)) is None:
        source.remarks["kept decoded under a Content-Encoding header; the content is compared"] += 1
        fidelity = "decoded"
    answer = Answer(status, answer_headers, content or b"", to_wire(told.get("statusText") or ""))
    return Exchange(request, answer, origin, row, fidelity)


def _unusable(entry: dict[str, Any]) -> str:
    request, response = entry["request"], entry["response"]
    if not re.match(r"(?i)https?://", request["url"]) or request["method"] == "CONNECT":
        return "not an HTTP exchange"
    if not response or response["status"] in (0, -1, None) or response.get("_error"):
        return "aborted, blocked or never answered"
    if str(response["status"]) == "101":
        return "a WebSocket or another protocol"
    # Firefox marks an answer from its cache only by leaving out the protocol and the timings.
    untimed = request.get("httpVersion") == "" and not response["headers"]
    untimed = untimed or (request.get("httpVersion") == "" and response.get("bodySize") == -1)
    internal = any(h["name"].lower() == "non-authoritative-reason" for h in response["headers"])
    if entry.get("_fromCache") or response.get("_fetchedViaServiceWorker") or untimed or internal:
        return "answered by the browser or its cache, not by the service"
    return ""


def _decode(part: dict[str, Any], source: Source) -> bytes | None:
    """The bytes of a part marked as base64, if it really is."""
    if str(part.get("encoding") or part.get("_encoding")).lower() == "base64":
        try:
            return from_base64(part["text"])
        except LayoutError:
            source.remarks["marked as base64 but plain text; read as text"] += 1
    return None


def _encode(text: str, part: dict[str, Any], headers: Headers) -> bytes:
    """A HAR holds text decoded, so its bytes come from the charset that it was sent in."""
    declared = re.search(
        r"charset=\"?([\w-]+)", f"{header(headers, 'content-type')} {part.get('mimeType')}", re.I
    )
    utf8 = read_body(text)
    names = [declared[1], "cp1252"] if declared else ["latin-1"]
    for name in names if not text.isascii() and len(utf8) != part.get("size") else []:
        try:
            encoded = text.encode(name)
        except (LookupError, UnicodeError):
            continue
        if declared or (
            len(encoded) == part.get("size")
            and str(len(encoded)) == header(headers, "content-length")
        ):
            return encoded
    return utf8


def _request_body(request: dict[str, Any], headers: Headers, source: Source) -> bytes | None:
    part = request.get("postData") or {}
    if part.get("text"):
        body = _decode(part, source)
        if body is None:
            if "\ufffd" in part["text"]:
                source.remarks[
                    "request bodies hold U+FFFD: the exporter may have replaced bytes"
                ] += 1
            body = _encode(part["text"], part, headers)
        coding = coding_of(headers)
        body = pack(body, coding) if unpack(body, coding) is None else body
        length = header(headers, "content-length")
        if (
            length.isdigit()
            and int(length) > len(body)
            and "multipart/" in header(headers, "content-type")
        ):
            return None  # browsers leave out the files of an upload
        return body
    if part.get("params") and "urlencoded" in part.get("mimeType", ""):
        source.remarks["request bodies were rebuilt from their form fields"] += 1
        return urlencode([(p["name"], p.get("value", "")) for p in part["params"]]).encode()
    announced = (
        header(headers, "content-length") not in ("", "0") or (request.get("bodySize") or 0) > 0
    )
    return None if announced or part.get("params") else b""


def _answer_body(response: dict[str, Any], headers: Headers, source: Source) -> bytes | None:
    part = response.get("content") or {}
    size, length = part.get("size"), header(headers, "content-length")
    if not part.get("text"):
        known_empty = length == "0" or (not length and size in (0, None) and "text" in part)
        if known_empty or (size == 0 and not length and response.get("bodySize") == 0):
            return b""
        source.remarks["the answer's body was left out: only status and headers are compared"] += 1
        return None
    body = _decode(part, source)
    mangled = body is None and "\ufffd" in part["text"]
    body = _encode(part["text"], part, headers) if body is None else body
    slack = _PACKING_SLACK if coding_of(headers) else 0
    packed = bool(slack) and unpack(body, coding_of(headers)) is not None
    cut = isinstance(size, int) and size > len(body) + slack and not packed
    if (cut and length != str(len(body))) or (mangled and size != len(body)):
        source.remarks[
            "the answer's body was cut short or mangled: only status and headers are compared"
        ] += 1
        return None
    return body
