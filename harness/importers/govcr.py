"""Read the cassettes of go-vcr, versions 1 and 2."""

from typing import Any

from harness.importers.bodies import LOST_REQUEST, verified, with_login
from harness.importers.source import Run, Source, reading_entry
from harness.model.cassette import Exchange
from harness.model.http import TRAILER, Answer, Headers, Request
from harness.storage.message_parts import read_body, read_status, split_uri, utf8_headers


def is_one(document: Any) -> bool:
    match document.get("interactions"):
        case [{"request": {"url": _} as request}, *_]:
            return "uri" not in request
    return False


def read(document: Any, source: Source) -> list[Run]:
    run = Run(source={"tool": "go-vcr"})
    for number, step in enumerate(document["interactions"], 1):
        with reading_entry(source, f"interaction {number}"):
            run.exchanges += _exchange(step["request"], step["response"], str(number), source)
    return [run]


def _headers(message: dict[str, Any]) -> Headers:
    headers = utf8_headers(message.get("headers"))
    return headers + tuple((TRAILER + k, v) for k, v in utf8_headers(message.get("trailer")))


def _exchange(asked: Any, told: Any, row: str, source: Source) -> list[Exchange]:
    origin, target = split_uri(asked["url"].partition("#")[0])
    headers = with_login(_headers(asked), asked["url"])
    request = Request(asked["method"], target, headers, read_body(asked.get("body")))
    if int(asked.get("content_length") or 0) > len(request.body):
        source.note(LOST_REQUEST)
        return []
    reason = str(told.get("status") or "").partition(" ")[2]
    answer = Answer(read_status(told["code"]), _headers(told), read_body(told.get("body")), reason)
    return verified(request, answer, origin, row, source)
