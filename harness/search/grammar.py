"""Taking a request apart into fields, and putting it together again.

Path segments, queries, forms and JSON need no help. A dialect adds a service's own format.
"""

import json
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from typing import Any
from urllib.parse import parse_qsl, quote, unquote

from harness.formats.json_values import parse
from harness.model.hooks import Hooks
from harness.model.http import Request, header
from harness.model.rules import on_route

Key = tuple[Any, ...]  # ("path", 2), ("query", "q"), ("json", "a", "b"), ("form", "a"), ("arg", 1)
Fields = dict[Key, Any]

COMMAND: Key = ("arg", 0)
_KEPT = "${}:,@"  # a placeholder must stay one
_DEEPEST = 6
REMEMBERED = 512  # of anything that a search, which replays its steps, works out again and again


class Grammar:
    def __init__(self, hooks: Hooks, never: Sequence[str] = ()) -> None:
        self.hooks = hooks
        self._never = never
        self._fields = lru_cache(REMEMBERED)(self._taken_apart)
        self.allows = lru_cache(REMEMBERED)(self._allows)

    def _allows(self, request: Request) -> bool:
        if request.flaw() or (self.hooks.forbidden and self.hooks.forbidden(request)):
            return False
        if not self._never:
            return True
        # A near miss of a forbidden route may well reach it.
        parts = [p.strip().lower() for p in unquote(request.path).split("/") if p not in ("", ".")]
        while ".." in parts:
            at = parts.index("..")
            del parts[max(at - 1, 0) : at + 1]
        tidy = Request(request.method.upper(), "/" + "/".join(parts))
        return not any(
            on_route(route, request) or on_route(route.lower().rstrip("/") or "/", tidy)
            for route in self._never
        )

    def _arguments(self, request: Request) -> Sequence[str] | None:
        return self.hooks.split(request) if self.hooks.split else None

    def operation(self, request: Request, fields: Fields | None = None) -> str:
        """The route; with a dialect, also its first field."""
        command = (self.fields(request) if fields is None else fields).get(COMMAND)
        return request.route + (f" {str(command).upper()}" if command else "")

    def fields(self, request: Request) -> Fields:
        return dict(self._fields(request))

    def _taken_apart(self, request: Request) -> Fields:
        arguments = self._arguments(request)
        if arguments is not None:
            return {("arg", index): value for index, value in enumerate(arguments)}
        path, _, query = request.target.partition("?")
        found: Fields = {("path", i): unquote(p) for i, p in enumerate(path.split("/")) if i}
        found |= {("query", name): value for name, value in parse_qsl(query, True)}
        if _is_form(request):
            found |= {("form", k): v for k, v in parse_qsl(request.body.decode("latin-1"), True)}
        elif isinstance(document := parse(request.body), dict):
            found |= _flatten(document, ("json",))
        return found

    def build(self, request: Request, fields: Fields) -> Request:
        """`request` with these fields. Parts whose fields did not change keep their bytes."""
        before = self._fields(request)

        def part(kind: str, source: Fields = fields) -> list[tuple[Key, Any]]:
            return [(key[1:], value) for key, value in source.items() if key[0] == kind]

        def changed(kind: str) -> bool:
            return repr(part(kind)) != repr(part(kind, before))

        if COMMAND in before and self.hooks.join:
            arguments = [text_of(value) for _, value in part("arg")]
            return self.hooks.join(request, arguments) if changed("arg") else request
        path, mark, query = request.target.partition("?")
        body = request.body
        if changed("path"):
            path = "/" + "/".join(_quote(value) for _, value in part("path"))
        if changed("query"):
            query = _encode(part("query"))
            mark = "?" if query else ""
        if changed("form"):
            body = _encode(part("form")).encode()
        elif changed("json"):
            document: dict[str, Any] = {}
            for key, value in part("json"):
                inner = document
                for name in key[:-1]:
                    inner = inner.setdefault(name, {})
                inner[key[-1]] = value
            text = json.dumps(document, ensure_ascii=False, separators=(",", ":"))
            body = text.encode("utf-8", "backslashreplace")
        return replace(request, target=path + mark + query, body=body)

    def with_field(self, request: Request, key: Key, value: Any) -> Request:
        return self.build(request, self.fields(request) | {key: value})

    def values(self, request: Request, fields: Fields | None = None) -> Fields:
        """The fields that carry data, as against those that name the operation."""
        wild = request.route.partition(" ")[2].split("/")
        return {
            key: value
            for key, value in (self.fields(request) if fields is None else fields).items()
            if key != COMMAND and (key[0] != "path" or wild[key[1]] == "*")
        }


def text_of(value: Any) -> str:
    return value if isinstance(value, str) else json.dumps(value)


def _is_form(request: Request) -> bool:
    return "urlencoded" in header(request.headers, "content-type") and request.body[:1] != b"{"


def _flatten(document: dict[str, Any], prefix: Key) -> Fields:
    found: Fields = {}
    for name, value in document.items():
        nested = isinstance(value, dict) and value and len(prefix) < _DEEPEST
        found |= _flatten(value, (*prefix, name)) if nested else {(*prefix, name): value}
    return found


def _quote(value: Any) -> str:
    text = text_of(value)
    return quote(text, safe=_KEPT if "${" in text else ":,@", errors="replace")


def _encode(pairs: list[tuple[Key, Any]]) -> str:
    return "&".join(f"{_quote(key[0])}={_quote(value)}" for key, value in pairs)
