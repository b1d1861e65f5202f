"""Read Postman collections, 2.0 and 2.1. Each saved answer is a scenario of its own.

A variable with no value in the collection becomes a `${NAME}`, to be set for the replay.
"""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any
from urllib.parse import quote

from harness.formats.json_values import NOT_JSON, parse
from harness.importers.bodies import (
    LOST_REQUEST,
    basic_login,
    declared_length,
    verified,
    with_login,
)
from harness.importers.source import Run, Source, reading, reading_entry
from harness.model.cassette import REFORMATTED, Exchange
from harness.model.http import Answer, Headers, Request, header, to_wire, without
from harness.secrets.placeholders import PLACEHOLDER, mark, names_used
from harness.storage.message_parts import NO_ORIGIN, checked, read_body, read_status, split_uri

_VARIABLE = re.compile(r"\{\{([^{}]+)\}\}")
_NESTING, _LONGEST = 5, 2**20  # of variables inside variables, and of a text that they may grow
_BOUNDARY = "pytest-oracle-boundary"
_TYPES = {
    "json": "application/json",
    "xml": "application/xml",
    "html": "text/html",
    "javascript": "application/javascript",
    "urlencoded": "application/x-www-form-urlencoded",
    "graphql": "application/json",
    "formdata": f"multipart/form-data; boundary={_BOUNDARY}",
}
_AS_TYPED = "!#$%&'()*+,/:;=?@[]^`{|}\\"  # what Postman leaves unescaped in an address


class _SkipError(Exception):
    """A saved answer cannot be imported, for the reason in this text."""


def _enabled(items: Any) -> list[dict[str, Any]]:
    return [item for item in items or () if not item.get("disabled")]


def _table(items: Any) -> dict[str, str]:
    if isinstance(items, dict):  # version 2.0
        return {key: str(value) for key, value in items.items()}
    named = ((item.get("key") or item.get("id"), item.get("value")) for item in _enabled(items))
    return {str(key): str(value) for key, value in named if value not in ("", None)}


@dataclass(frozen=True)
class _Scope:
    """Holds the variables and the authorisation that a folder hands down."""

    variables: dict[str, str]
    auth: Any = None

    def within(self, node: dict[str, Any]) -> "_Scope":
        return _Scope(self.variables | _table(node.get("variable")), node.get("auth") or self.auth)

    def fill(self, value: Any) -> str:
        text = "" if value is None else str(value)
        for _ in range(_NESTING):
            if len(text) < _LONGEST:
                text = _VARIABLE.sub(lambda found: self.variables.get(found[1], found[0]), text)
        return _VARIABLE.sub(_placeholder, text)

    def escaped(self, value: Any) -> str:
        text, at, out = self.fill(value), 0, ""
        for found in PLACEHOLDER.finditer(text):
            out += quote(text[at : found.start()], "") + f"${{{found[1]}:url}}"
            at = found.end()
        return out + quote(text[at:], "")


def _placeholder(variable: re.Match[str]) -> str:
    if variable[1].startswith("$"):
        raise _SkipError("skipped: its request holds a random value, such as {{$guid}}")
    name = re.sub(r"[^A-Z0-9]+", "_", variable[1].upper()).strip("_")
    # A variable called `path` must not read the shell's PATH.
    return mark(f"POSTMAN_{name}")


def is_one(document: Any) -> bool:
    document = document.get("collection", document)
    return isinstance(document, dict) and "info" in document and "item" in document


def read(document: Any, source: Source) -> list[Run]:
    runs = list(_runs(document.get("collection", document), _Scope({}), "the collection", source))
    if names := {name for run in runs for each in run.exchanges for name in each.secrets}:
        source.note(f"variables had no value. To replay, set: {', '.join(sorted(names))}")
    # Where the address is a variable with no value, it is the one that the others name.
    origins = (each.origin for run in runs for each in run.exchanges if each.origin != NO_ORIGIN)
    usual = next(origins, NO_ORIGIN)
    for run in runs:
        run.exchanges = [
            replace(x, origin=x.origin.replace(NO_ORIGIN, usual)) for x in run.exchanges
        ]
    return runs


def _runs(node: Any, outer: _Scope, place: str, source: Source) -> Iterator[Run]:
    with reading(source, place):
        scope, name = outer.within(node), str(node.get("name") or "request")
        children = [(item, f"the item `{item.get('name')}`") for item in node.get("item") or ()]
        if "request" in node and not node.get("response"):
            source.note("skipped: a request with no saved answer")
        for saved in node.get("response") or ():
            with reading_entry(source, f"an answer of {place}"):
                try:
                    exchanges = _exchange(node["request"], saved, scope, source)
                except _SkipError as why:
                    source.note(str(why))
                else:
                    about = f"{name}: {saved['name']}" if saved.get("name") else name
                    yield Run(name, about, {"tool": "Postman"}, exchanges)
    for child, where in children:
        yield from _runs(child, scope, where, source)


def _address(url: Any, scope: _Scope) -> str:
    parts = url if isinstance(url, dict) else {"raw": url}
    raw = parts.get("raw")
    if raw is None:
        host, path = (
            glue.join(value) if isinstance(value := parts.get(key, ""), list) else value
            for key, glue in (("host", "."), ("path", "/"))
        )
        query = "&".join(f"{q['key']}={q.get('value') or ''}" for q in _enabled(parts.get("query")))
        raw = f"{host}{':' * ('port' in parts)}{parts.get('port', '')}/{path.lstrip('/')}"
        raw += f"?{query}" * bool(query)
    values = _table(parts.get("variable"))
    raw = re.sub(r"(?<=/):([\w-]+)(?=[/?]|$)", lambda v: values.get(v[1], f"{{{{{v[1]}}}}}"), raw)
    text = scope.fill(raw).strip().partition("#")[0]
    has_scheme = re.match(r"(?i)https?://", text)
    scheme, _, rest = (text if has_scheme else f"http://{text}").partition("://")
    return f"{scheme}://{quote(rest, _AS_TYPED)}"


def _pairs(items: Any, scope: _Scope | None) -> Headers:
    if isinstance(items, str):
        lines = (line.partition(":") for line in items.splitlines() if ":" in line)
        items = [{"key": name, "value": value.strip()} for name, _, value in lines]
    fill = scope.fill if scope else lambda value: "" if value is None else str(value)
    return tuple(
        (to_wire(fill(item["key"])), to_wire(fill(item.get("value"))))
        for item in _enabled(items)
        if item["key"] and not item["key"].startswith(":")
    )


def _authorised(request: Request, auth: Any, scope: _Scope) -> Request:
    kind = auth.get("type") if auth else "noauth"
    if kind == "noauth" or header(request.headers, "authorization"):
        return request
    given = _table(auth.get(kind))
    name = "Authorization"
    if kind in ("bearer", "oauth2"):
        token = given.get("token") or given.get("accessToken") or "{{token}}"
        value = f"Bearer {scope.fill(token)}"
    elif kind == "basic":
        pair = f"{given.get('username', '')}:{given.get('password', '')}"
        value = basic_login(to_wire(scope.fill(pair)))
    elif kind == "apikey" and given.get("in") == "query":
        pair = f"{scope.escaped(given['key'])}={scope.escaped(given.get('value', '{{key}}'))}"
        return replace(request, target=request.target + "?&"["?" in request.target] + pair)
    elif kind == "apikey":
        name, value = scope.fill(given["key"]), scope.fill(given.get("value", "{{key}}"))
    else:
        raise _SkipError("skipped: Postman signed its request, and did not keep the signature")
    others = without(request.headers, name.lower())
    return replace(request, headers=(*others, (name, to_wire(value))))


def _body(body: dict[str, Any], scope: _Scope) -> str:
    mode = body.get("mode")
    if mode == "urlencoded":
        pairs = ((field["key"], field.get("value")) for field in _enabled(body.get(mode)))
        return "&".join(f"{scope.escaped(key)}={scope.escaped(value)}" for key, value in pairs)
    if mode == "graphql":
        query = json.dumps(scope.fill(body[mode].get("query")), ensure_ascii=False)
        return f'{{"query":{query},"variables":{scope.fill(body[mode].get("variables")) or "{}"}}}'
    if mode == "file" or any(f.get("type") == "file" for f in _enabled(body.get("formdata"))):
        raise _SkipError(LOST_REQUEST)
    if mode == "formdata":
        parts = [
            f'--{_BOUNDARY}\r\nContent-Disposition: form-data; name="{scope.fill(field["key"])}"'
            f"\r\n\r\n{scope.fill(field.get('value'))}\r\n"
            for field in _enabled(body.get(mode))
        ]
        return "".join(parts) + f"--{_BOUNDARY}--\r\n" * bool(parts)
    return scope.fill(body.get("raw"))


def _request(asked: dict[str, Any], scope: _Scope) -> tuple[str, Request]:
    origin, target = split_uri(uri := _address(asked["url"], scope))
    body = asked.get("body") or {}
    text = "" if body.get("disabled") else _body(body, scope)
    headers = without(_pairs(asked.get("header"), scope), "content-length")
    if text and (body.get("mode") == "formdata" or not header(headers, "content-type")):
        language = body.get("options", {}).get("raw", {}).get("language")
        implied = _TYPES.get(language if body.get("mode") == "raw" else body.get("mode", ""))
        headers = (*without(headers, "content-type"), ("Content-Type", implied or "text/plain"))
    request = Request(asked.get("method", "GET"), target, with_login(headers, uri), read_body(text))
    origin = NO_ORIGIN if "${" in origin else origin
    return origin, checked(_authorised(request, asked.get("auth") or scope.auth, scope))


def _exchange(usual: Any, saved: Any, scope: _Scope, source: Source) -> list[Exchange]:
    if not saved.get("code"):
        raise _SkipError("skipped: a saved answer with no status")
    asked = saved.get("originalRequest") or usual
    usual, asked = ({"url": each} if isinstance(each, str) else each for each in (usual, asked))
    origin, request = _request({"auth": usual.get("auth"), **asked}, scope)
    headers, body = _pairs(saved.get("header"), None), read_body(saved.get("body"))
    answer = Answer(read_status(saved["code"]), headers, body)
    may_be_indented = declared_length(headers) != len(body) and body.strip()[:1] in (b"{", b"[")
    if may_be_indented and parse(body) is not NOT_JSON:
        source.note("Postman indents the JSON that it saves, so only its values are compared")
        exchanges = [Exchange(request, answer, origin, fidelity=REFORMATTED)]
    else:
        exchanges = verified(request, answer, origin, "", source)
    names = tuple(sorted(name for name in names_used(request) if name.startswith("POSTMAN_")))
    return [replace(each, secrets=names) for each in exchanges]
