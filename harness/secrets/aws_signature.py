"""Sign a request anew with AWS Signature Version 4, in its header or in its query."""

import hashlib
import hmac
import re
from dataclasses import dataclass, replace
from urllib.parse import quote, unquote, unquote_plus

from harness.model.http import Request, header

_ALGORITHM = "AWS4-HMAC-SHA256"
_IN_CHUNKS = "STREAMING-AWS4-HMAC-SHA256-PAYLOAD"
_CHUNK = re.compile(rb"([0-9a-fA-F]{1,8});chunk-signature=[^\r]*\r\n")


@dataclass(frozen=True)
class Signed:
    """Holds what a request says of its own signature."""

    key_id: str
    scope: str  # DAY/REGION/SERVICE/aws4_request
    headers: str  # their names, with semicolons
    time: str
    signature: str
    in_query: bool


def _query(request: Request) -> list[tuple[str, str]]:
    pairs = (each.partition("=") for each in request.target.partition("?")[2].split("&") if each)
    return [(unquote_plus(k, "latin-1"), unquote_plus(v, "latin-1")) for k, _, v in pairs]


def read(request: Request) -> Signed | None:
    """Return the request's signature, if it has one of this kind."""
    names, given = (
        ("Credential", "SignedHeaders", "Signature"),
        header(request.headers, "authorization"),
    )
    if given.startswith(_ALGORITHM):
        pairs = dict(
            each.strip().partition("=")[::2] for each in given[len(_ALGORITHM) :].split(",")
        )
        found = [*(pairs.get(name, "") for name in names), header(request.headers, "x-amz-date")]
    elif _ALGORITHM in request.target:
        found = [dict(_query(request)).get(f"X-Amz-{name}", "") for name in (*names, "Date")]
    else:
        return None
    credential, headers, signature, time = found
    key_id, _, scope = credential.partition("/")
    is_whole = all(found) and scope.count("/") == 3
    return (
        Signed(key_id, scope, headers, time, signature, not given.startswith(_ALGORITHM))
        if is_whole
        else None
    )


def is_valid(request: Request, signed: Signed, secret: str) -> bool:
    return _signature(request, signed, secret) == signed.signature


def sign(request: Request, old: Signed, secret: str, time: str) -> Request:
    """Return the request with this time, and a signature of it as it is now."""
    day, _, rest = old.scope.partition("/")
    new = replace(old, scope=f"{time[:8]}/{rest}", time=time)
    request = _with(request, old.time, new.time)
    for slash in ("/", "%2F"):
        request = _with(request, f"{slash}{day}{slash}", f"{slash}{time[:8]}{slash}")
    signature = _signature(request, new, secret)
    if header(request.headers, "x-amz-content-sha256") == _IN_CHUNKS:
        request = replace(request, body=_with_signed_chunks(request.body, new, secret, signature))
    return _with(request, f"Signature={old.signature}", f"Signature={signature}")


def _with(request: Request, old: str, new: str) -> Request:
    """Replace a text in those headers and parameters that make up the signature."""
    own = ("authorization", "x-amz-date")
    headers = tuple((k, v.replace(old, new) if k.lower() in own else v) for k, v in request.headers)
    path, mark, query = request.target.partition("?")
    pairs = [x.replace(old, new) if x.startswith("X-Amz-") else x for x in query.split("&")]
    return replace(request, target=path + mark + "&".join(pairs), headers=headers)


def _sha256(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def _mac(signed: Signed, secret: str, algorithm: str, *digests: str) -> str:
    key = f"AWS4{secret}".encode()
    text = "\n".join([algorithm, signed.time, signed.scope, *digests])
    for each in (*signed.scope.split("/"), text):
        key = hmac.digest(key, each.encode("latin-1"), "sha256")
    return key.hex()


def _signature(request: Request, signed: Signed, secret: str) -> str:
    def encoded(text: str, safe: str = "") -> str:
        return quote(text, safe, "latin-1")

    def value(name: str) -> str:
        if name == "content-length":
            return str(len(request.body))
        return ",".join(" ".join(v.split()) for k, v in request.headers if k.lower() == name)

    is_s3 = signed.scope.split("/")[2] == "s3"  # all other services encode the path twice
    query = sorted((encoded(k), encoded(v)) for k, v in _query(request) if k != "X-Amz-Signature")
    payload = "UNSIGNED-PAYLOAD" if signed.in_query and is_s3 else _sha256(request.body)
    canonical = [
        request.method,
        encoded(unquote(request.path, "latin-1") if is_s3 else request.path, "/"),
        "&".join(map("=".join, query)),
        "".join(f"{name}:{value(name)}\n" for name in signed.headers.split(";")),
        signed.headers,
        header(request.headers, "x-amz-content-sha256") or payload,
    ]
    return _mac(signed, secret, _ALGORITHM, _sha256("\n".join(canonical).encode("latin-1")))


def _with_signed_chunks(body: bytes, signed: Signed, secret: str, previous: str) -> bytes:
    chunks, at = [], 0
    while head := _CHUNK.match(body, at):
        at = head.end() + int(head[1], 16)
        content = body[head.end() : at]
        previous = _mac(
            signed, secret, f"{_ALGORITHM}-PAYLOAD", previous, _sha256(b""), _sha256(content)
        )
        chunks.append(b"%b;chunk-signature=%b\r\n%b\r\n" % (head[1], previous.encode(), content))
        at += len(b"\r\n")
    return b"".join(chunks) + body[at:]
