"""Answer a service's outgoing gRPC call, once all of its messages have come."""

from collections.abc import Callable
from urllib.parse import quote

from harness.model.http import TRAILER, Answer, Request, header, without
from harness.model.streams import ENCODING, GRPC_STATUS
from harness.transports.grpc.codec import DETAILS, TYPE, Codec, schema_for
from harness.transports.grpc.framing import Splitter, framed
from harness.transports.http2.server import Http2Client

UNIMPLEMENTED, UNAVAILABLE = "12", "14"
_TEXT = f"{TRAILER}grpc-message"
_UNESCAPED = "".join(map(chr, range(32, 127)))


def refuse(client: Http2Client, status: str, why: str) -> None:
    client.send(Answer(200, (TYPE, (GRPC_STATUS, status), (_TEXT, quote(why, " :`")))))


def answer_call(
    answer: Callable[[Request], Answer], proto: tuple[str, ...], head: Request, client: Http2Client
) -> None:
    codec = Codec.for_new_call(head.path, schema_for(proto))
    given = answer(codec.request(head, Splitter(head.headers).feed(client.body() or b"")))
    if not header(given.headers, GRPC_STATUS.lower()):
        status = UNIMPLEMENTED if given.status == 501 else UNAVAILABLE
        refuse(client, status, given.body.decode(errors="replace").strip())
        return
    own = without(given.headers, ENCODING.lower(), "content-length")
    own = tuple((k, quote(v, _UNESCAPED, "latin-1") if k == _TEXT else v) for k, v in own)
    own = tuple((k, codec.details_on_the_wire(v) if k == TRAILER + DETAILS else v) for k, v in own)
    client.send(Answer(200, own, b"".join(map(framed, codec.messages(given.body, of_answer=True)))))
