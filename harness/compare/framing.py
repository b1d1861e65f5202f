"""Compare Content-Length, Transfer-Encoding and trailers only where a client depends on them."""

from harness.compare.answer_parts import AnswerParts
from harness.model.http import TRAILER, Request, header

_TRAILER = TRAILER.lower()


def add_framing(request: Request, oracle: AnswerParts, replica: AnswerParts) -> None:
    expected, actual = oracle.answer.headers, replica.answer.headers
    # The length is all that a HEAD says of its body. That of packed content is its packer's.
    if request.method == "HEAD" and "content-encoding" not in oracle.parts and oracle.status < 300:
        for side, headers in ((oracle, expected), (replica, actual)):
            if header(expected, "content-length") and (length := header(headers, "content-length")):
                side.parts["content-length"] = length.partition(",")[0].strip()
    if replica.transfer_codings not in ("", "chunked", oracle.transfer_codings):
        replica.parts["transfer-encoding"] = replica.transfer_codings
    if oracle.announces_trailers and not any(name.startswith(_TRAILER) for name in oracle.parts):
        for name in [name for name in replica.parts if name.startswith(_TRAILER)]:
            del replica.parts[name]  # the recording did not keep them
