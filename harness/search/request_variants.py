"""Alter one recorded request in the ways that the adversarial suites try, for any service."""

import json
import re
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from harness.formats.json_values import parse
from harness.model.hooks import Family, Hooks
from harness.model.http import Request, without
from harness.search import values
from harness.search.grammar import Grammar
from harness.secrets.names import looks_secret

# These alter the envelope, so one request for each route is enough.
PER_ROUTE = ("truncated", "oversized", "encodings", "nesting", "methods", "paths", "credentials")
_PLAIN = Grammar(Hooks())


def _bodies(request: Request, *bodies: bytes) -> Iterator[Request]:
    return (replace(request, body=body) for body in bodies if request.body)


def with_member(request: Request, member: bytes) -> Request:
    """Return the request with one more member in its JSON body, written as given."""
    body = request.body.rstrip()
    body = body[:-1] + b"," + member + b"}" if body.endswith(b"}") else body + member
    return replace(request, body=body)


def padded(request: Request, size: int) -> Request:
    return replace(request, body=request.body.ljust(size))


def nested(request: Request, depth: int) -> Request:
    return with_member(request, b'"x":' + b"[" * (depth - 1) + b"0" + b"]" * (depth - 1))


def truncated(request: Request) -> Iterator[Request]:
    body = request.body
    yield from _bodies(request, b"", b" ", body[:1], body[: len(body) // 2], body[:-1], body + body)
    # Inside the envelope too: text cut at each of its separators.
    for key, value in _PLAIN.fields(request).items():
        if key[0] == "body" and isinstance(value, str) and "${" not in value:
            cuts = [found.start() for found in re.finditer(r"\W", value)][-3:]
            texts = [value[: cut + keep] for cut in cuts for keep in (0, 1)]
            texts += [f"{value[: cut + 1]}0{value[cut + 1 :]}" for cut in cuts[-1:]]
            texts += [value[:-1], value + "0", value + "x", value + "\n"] if cuts else []
            yield from (_PLAIN.with_field(request, key, text) for text in dict.fromkeys(texts))


def oversized(request: Request) -> Iterator[Request]:
    yield from (padded(request, size) for size in (9_000, 70_000, 1_100_000) if request.body)
    mark = "&" if "?" in request.target else "?"
    yield replace(request, target=f"{request.target}{mark}x={'x' * 3000}")
    yield replace(request, headers=(*request.headers, ("X-Padding", "x" * 7000)))


def encodings(request: Request) -> Iterator[Request]:
    body, at = request.body, max(request.body.rfind(b'"'), 0)
    wide = body.decode("latin-1").encode("utf-16")
    inserts = (b"\xff", b"\xc0\xaf", b"\xed\xa0\x80", b"\\ud800", b"\0", b"\n")
    broken = (body[:at] + insert + body[at:] for insert in inserts)
    yield from _bodies(request, b"\xef\xbb\xbf" + body, wide, *broken)
    bare = without(request.headers, "content-type", "content-encoding")
    for headers in (
        bare,
        (*bare, ("Content-Type", "text/plain")),
        (*bare, ("Content-Type", "application/json; charset=utf-16")),
        (*request.headers, ("Content-Encoding", "gzip")),
        (*without(request.headers, "content-length"), ("Transfer-Encoding", "chunked")),
    ):
        yield from [replace(request, headers=headers)] if body else []
    yield replace(request, target=f"{request.path}?%zz=%ff")


def nesting(request: Request) -> Iterator[Request]:
    yield from (nested(request, depth) for depth in (10, 40, 200, 3000) if request.body)
    yield from _bodies(request, b"[" * 4000, b'{"a":' * 1200 + b"0" + b"}" * 1200)


def json_types(request: Request) -> Iterator[Request]:
    if not isinstance(parse(request.body), dict | list):
        return
    yield from _bodies(request, b"null", b"7", b'"text"', b"[]", b"[" + request.body + b"]")
    for number in (b"NaN", b"1e400", b"9" * 5000):
        yield with_member(request, b'"x":' + number)
    for key in _PLAIN.fields(request):
        if key[0] == "body":
            yield from (_PLAIN.with_field(request, key, value) for value in values.WRONG_TYPES)


def keys(grammar: Grammar, request: Request) -> Iterator[Request]:
    for reader in dict.fromkeys((grammar, _PLAIN)):
        fields = reader.fields(request)
        for key, value in reader.values(request).items():
            yield (fewer := reader.without_field(request, key))
            if key[0] == "body" and len(key) == 2 and isinstance(key[1], str):
                yield reader.with_field(fewer, ("body", key[1].upper()), value)
                yield with_member(request, f"{json.dumps(key[1])}:null".encode())
        if query := request.target.partition("?")[2]:
            yield replace(request, target=f"{request.target}&{query}")
        for kind in dict.fromkeys([key[0] for key in fields if key[0] != "path"] or ["query"]):
            yield reader.with_field(request, (kind, len(fields) if kind == "arg" else "extra"), "1")


def numbers(grammar: Grammar, request: Request) -> Iterator[Request]:
    for key, value in grammar.values(request).items():
        if values.number_in(value) is not None:
            yield from (grammar.with_field(request, key, n) for n in values.number_spellings(value))


def look_alikes(grammar: Grammar, request: Request) -> Iterator[Request]:
    for key, value in grammar.fields(request).items():
        is_data = key[0] != "path" or key in grammar.values(request)
        if is_data and isinstance(value, str) and "${" not in value:
            for text in ("", *values.look_alikes(value)):
                yield grammar.with_field(request, key, text)


def methods(request: Request) -> Iterator[Request]:
    for method in ("GET", "HEAD", "POST", "PUT", "PATCH", "DELETE", "OPTIONS"):
        body = b"" if method in ("GET", "HEAD") else request.body
        yield replace(request, method=method, body=body)


def paths(request: Request) -> Iterator[Request]:
    path, mark, query = request.target.partition("?")
    spelt = f"/%{ord(path[1]):02X}{path[2:]}" if path[1:2].isalpha() else path
    near = [form.format(path) for form in ("{}/", "/{}", "{}%20", "{}.json", "/x/..{}", "{}/x")]
    near.append(spelt)
    near += [path.upper(), path[:-1] or "/x"] if "${" not in path else []
    yield from (replace(request, target=other + mark + query) for other in near)
    yield replace(request, target=f"{path}?{query}&" if query else f"{path}?x=1")


def is_credential(name: str) -> bool:
    return name.lower() == "cookie" or looks_secret(name)


def credentials(request: Request) -> Iterator[Request]:
    held = [(k, v) for k, v in request.headers if is_credential(k) or "${" in v]
    if held:
        yield replace(request, headers=tuple(pair for pair in request.headers if pair not in held))
    for name, value in held:
        scheme, blank, secret = value.rpartition(" ")
        wrong = re.sub(r"\$\{[^}]*\}", "wrong", value) if "${" in value else f"{scheme}{blank}wrong"
        spellings = ["", wrong, f"{value}x"]
        if scheme:
            spellings += [f"{scheme.lower()} {secret}", f"{scheme}  {secret}", secret, scheme]
        for other in spellings:
            headers = tuple((k, other if k == name else v) for k, v in request.headers)
            yield replace(request, headers=headers)


def families(grammar: Grammar) -> dict[str, Family]:
    return {
        "truncated": truncated,
        "oversized": oversized,
        "encodings": encodings,
        "nesting": nesting,
        "json-types": json_types,
        "keys": partial(keys, grammar),
        "numbers": partial(numbers, grammar),
        "look-alikes": partial(look_alikes, grammar),
        "methods": methods,
        "paths": paths,
        "credentials": credentials,
        **grammar.hooks.suites,
    }


def mutants(grammar: Grammar, family: Family, request: Request) -> list[Request]:
    distinct = dict.fromkeys(family(request))
    return [other for other in distinct if other != request and grammar.allows(other)]
