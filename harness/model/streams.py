"""Say how gRPC calls and open streams are held as exchanges.

A gRPC call is a POST whose bodies are JSON lists of its messages. A WebSocket, and any stream that
stays open across other steps, is a step that opens it and then one for each thing that happens.
"""

from harness.model.http import RECEIVE, TRAILER, Answer, Request, header

# Request headers that are never sent. The first has a stream's kind and number: `websocket 1`.
STREAM, PROTOBUF = "X-Harness-Stream", "X-Harness-Protobuf"
WEBSOCKET, EVENTS, GRPC = "websocket", "events", "grpc"
BY_NAME, BY_NUMBER = "names", "numbers"
SEND, CLOSE, LEAVE = "SEND", "CLOSE", "LEAVE"  # with RECEIVE, the methods after the opening
# An answer's header that says what came: `text`, `binary`, `a message`, `close 1000` or `nothing`.
MESSAGE, NOTHING, A_MESSAGE, THE_END = "Message", "nothing", "a message", "the end"
ENCODING = "X-Harness-Encoding"  # a checksum of protobuf's bytes; it is counted, never compared
DONE = Answer(200, (), b"", "OK")  # of a step that only sends
GRPC_STATUS = f"{TRAILER}grpc-status"
# By their numbers: gRPC's outcomes, each with the HTTP status that a cassette gives it.
GRPC_CODES = (
    *(("OK", 200), ("CANCELLED", 499), ("UNKNOWN", 500), ("INVALID_ARGUMENT", 400)),
    *(("DEADLINE_EXCEEDED", 504), ("NOT_FOUND", 404), ("ALREADY_EXISTS", 409)),
    *(("PERMISSION_DENIED", 403), ("RESOURCE_EXHAUSTED", 422), ("FAILED_PRECONDITION", 400)),
    *(("ABORTED", 409), ("OUT_OF_RANGE", 400), ("UNIMPLEMENTED", 501), ("INTERNAL", 500)),
    *(("UNAVAILABLE", 503), ("DATA_LOSS", 500), ("UNAUTHENTICATED", 401)),
)
_OWN = frozenset({STREAM, PROTOBUF})


def is_plain(request: Request) -> bool:
    """Tell whether this is one HTTP request with one answer, and no gRPC call."""
    return _OWN.isdisjoint([name for name, _ in request.headers])


def stream_of(request: Request) -> str:
    return header(request.headers, STREAM.lower())


def is_opening(request: Request) -> bool:
    return request.method not in (SEND, RECEIVE, CLOSE, LEAVE)


def is_grpc(request: Request) -> bool:
    return bool(header(request.headers, PROTOBUF.lower()))


def grpc_code(number: str) -> tuple[str, int]:
    known = (
        number.isascii() and number.isdigit() and len(number) < 3 and int(number) < len(GRPC_CODES)
    )
    return GRPC_CODES[int(number)] if known else (f"the status {number[:20]}", 500)


def outcome_of(answer: Answer) -> str:
    """Return in words how a gRPC call or a stream's step ended; "" for plain HTTP."""
    status = header(answer.headers, GRPC_STATUS.lower())
    return grpc_code(status)[0] if status else header(answer.headers, MESSAGE.lower())
