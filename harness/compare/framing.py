"""Compare Content-Length, Transfer-Encoding and trailers only where a client depends on them."""

from harness.compare.answer_parts import AnswerParts
from harness.model.http import TRAILER, Request, header

_TRAILER = TRAILER.lower()


def add_framing(request: Request, oracle: AnswerParts, replica: AnswerParts) -> None:
    expected, actual = oracle.uncompared, replica.uncompared
    # The length is all that a HEAD says of its body. That of packed content is its packer's.
    if request.method == "HEAD" and "content-encoding" not in oracle.parts and oracle.status < 300:
        for side in (oracle, replica) if expected.get("content-length") else ():
            if length := header(side.answer.headers, "content-length"):
                side.parts["content-length"] = length.partition(",")[0].strip()
    codings = actual.get("transfer-encoding", "").lower()
    if codings not in ("", "chunked", expected.get("transfer-encoding", "").lower()):
        replica.parts["transfer-encoding"] = codings
    if "trailer" in expected and not any(name.startswith(_TRAILER) for name in oracle.parts):
        for name in [name for name in replica.parts if name.startswith(_TRAILER)]:
            del replica.parts[name]  # the recording did not keep them
