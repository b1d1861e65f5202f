"""Read GoReplay's files: raw messages, each after a line with its kind, its id and its time."""

import re

from harness.importers.bodies import LOST_REQUEST, MANGLED, exchange_with
from harness.importers.source import Run, Source, reading_entry
from harness.model.cassette import Exchange
from harness.model.errors import InputError
from harness.model.http import Answer, Request, has_body
from harness.storage.message_parts import NO_ORIGIN, LayoutError, split_uri
from harness.transports.http1 import wire

START = re.compile(rb"(?:\xef\xbb\xbf)?\s*([123]) (\w+) (\d{9,20})(?: -?\d+)*(\s*?\n|\r)")
_SEPARATOR = "\n🐵🙈🙉\n".encode()
_REQUEST, _ANSWER = b"1", b"2"  # 3 is the answer of a replay, and so not the original's


def read(data: bytes, source: Source) -> list[Run]:
    requests: list[tuple[int, int, bytes, bytes]] = []
    answers: dict[bytes, bytes] = {}
    *records, last = data.split(_SEPARATOR)
    for number, record in enumerate([*records, last] if last.strip() else records, 1):
        if not (found := START.match(record)) or found[4] != b"\n":
            raise InputError(
                f"{source.name}, record {number}: it does not start as GoReplay writes one. "
                "Copy the file again, as binary: no editor may change its line ends."
            )
        if found[1] == _REQUEST:
            requests.append((int(found[3]), number, found[2], record[found.end() :]))
        elif found[1] == _ANSWER:
            answers[found[2]] = record[found.end() :]
    run = Run(source={"tool": "GoReplay"}, placeholders=False)
    for _, number, key, raw in sorted(requests):
        if key not in answers:
            source.note("skipped: no answer was kept (use --input-raw-track-response)")
            continue
        with reading_entry(source, f"record {number}"):
            try:
                run.exchanges += _exchange(raw, answers[key], str(number), source)
            except wire.WireError as error:
                raise LayoutError(str(error)) from None
    return [run]


def _head(raw: bytes) -> wire.Head:
    if (head := wire.read_head(raw)) is None:
        raise LayoutError("a message ends inside its headers")
    return head


def _exchange(asked: bytes, told: bytes, row: str, source: Source) -> list[Exchange]:
    head = _head(asked)
    line, body = wire.request_line(head), wire.body_after(head, of_request=True)
    content = body.feed(head.rest)
    if not body.ended:
        source.note(LOST_REQUEST)
        return []
    origin = f"http://{host.lower()}" if (host := head.by_name.get("host")) else NO_ORIGIN
    target = line.target
    if "://" in target[:8]:
        origin, target = split_uri(target)
    request = Request(line.method, target, head.headers + body.trailers, content)
    head = _head(told)
    while (line := wire.status_line(head)).status < 200:
        if line.status == 101 or not head.rest:
            source.note("skipped: a WebSocket, or no final answer")
            return []
        head = _head(head.rest)
    body = wire.body_after(head) if has_body(request.method, line.status) else wire.Sized(0)
    kept: bytes | None = body.feed(head.rest)
    if not (body.ended or body.ends_at_close):
        source.note(MANGLED)
        kept = None
    answer = Answer(line.status, head.headers + body.trailers, b"", line.reason)
    return [exchange_with(request, answer, kept, origin, row, source)]
