"""Take a request apart into the values that a search can vary, and edit them in place.

The path, the query and a body in any known format need no help. The hooks `harness_split` and
`harness_join` add a *dialect*: a service's own format.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import lru_cache, partial
from itertools import islice
from typing import Any
from urllib.parse import unquote

from harness.formats import editing, tree
from harness.formats.field import Field, Kind
from harness.formats.message import BODY, TARGET, Part, body_of, rewrite
from harness.model.hooks import Hooks
from harness.model.http import Request
from harness.model.rules import on_route
from harness.model.streams import stream_of
from harness.search import fields as editor
from harness.search.fields import Fields, Key, Length, locate, text_of, value_of

COMMAND: Key = ("arg", 0)  # a dialect's first field
MOST_FIELDS, _ITEMS, _DEPTH = 100, 8, 12  # of a body; of each list in it; and levels
REMEMBERED = 512  # of anything that a search, which replays its steps, works out again and again
_CONTROLS = frozenset(map(chr, range(32))) - set("\t\r\n")


class Grammar:
    def __init__(
        self,
        hooks: Hooks,
        never: Sequence[str] = (),
        is_migrated: Callable[[Request], bool] = lambda _: True,
        *,
        reaches_all: bool = True,
    ) -> None:
        """A search is about the migrated routes. If it `reaches_all`, it may use the others."""
        self.hooks, self.is_migrated, self._reaches_all = hooks, is_migrated, reaches_all
        self._never = never
        self._fields = lru_cache(REMEMBERED)(self._read_fields)
        self.allows = lru_cache(REMEMBERED)(self._allows)

    def _allows(self, request: Request) -> bool:
        if request.flaw() or stream_of(request):
            return False
        if self.hooks.forbidden and self.hooks.forbidden(request):
            return False
        if not (self._reaches_all or self.is_migrated(request)):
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

    def operation(self, request: Request) -> str:
        """Return the route, and the command where one route serves many."""
        fields = self._fields(request)
        command = fields.get(_command_key(fields))
        return request.route + (f" {str(command).upper()}" if command else "")

    def fields(self, request: Request) -> Fields:
        return dict(self._fields(request))

    def values(self, request: Request) -> Fields:
        """Return the fields that carry data, as against those that name the operation."""
        fields, route = self._fields(request), request.route.partition(" ")[2].split("/")
        command = _command_key(fields)
        return {
            key: value
            for key, value in fields.items()
            if key != command and (key[0] != "path" or route[key[1] : key[1] + 1] == ["*"])
        }

    def _read_fields(self, request: Request) -> Fields:
        if self.hooks.split and (arguments := self.hooks.split(request)) is not None:
            return {("arg", index): value for index, value in enumerate(arguments)}
        return {key: value_of(field) for key, field in _located(request).items()}

    def unexplored(self, request: Request) -> str:
        """Say why the request's body cannot be varied in full, if it cannot."""
        fields = self._fields(request)
        if not request.body or COMMAND in fields:
            return ""
        if _body_root(request) is None:
            return "its body is in no format that we can take apart"
        is_cut = sum(key[0] == "body" for key in fields) >= MOST_FIELDS
        return f"only the first {MOST_FIELDS} fields of its body are varied" if is_cut else ""

    def with_field(self, request: Request, key: Key, value: Any) -> Request:
        return self.with_fields(request, {key: value})

    def with_fields(self, request: Request, fields: Fields) -> Request:
        """Return the request with these values. Every other byte stays as it is."""
        before = self._fields(request)
        changed = {k: v for k, v in fields.items() if k not in before or repr(v) != repr(before[k])}
        if changed and COMMAND in before:
            return self._joined(request, before | changed)
        # Lists come last, so that the items which they repeat have their new values.
        lengths = {key: value for key, value in changed.items() if isinstance(value, Length)}
        request = _edited(request, {k: v for k, v in changed.items() if k not in lengths})
        for key in (key for key in changed if key not in before and key not in lengths):
            request = _extended(request, key, changed[key])
        return _edited(request, lengths)

    def without_field(self, request: Request, key: Key) -> Request:
        if COMMAND in (fields := self._fields(request)):
            return self._joined(request, {k: v for k, v in fields.items() if k != key})
        field = _located(request)[key]
        return _with_part(request, key, partial(editor.without_field, field=field))

    def _joined(self, request: Request, fields: Fields) -> Request:
        arguments = [text_of(value) for key, value in fields.items() if key[0] == "arg"]
        return self.hooks.join(request, arguments) if self.hooks.join else request


def _command_key(fields: Fields) -> Key:
    """Return where a dialect, JSON-RPC or GraphQL names its command."""
    if ("body", "jsonrpc") in fields:
        return "body", "method"
    return next((key for key in fields if key[1:] == ("query", "operation")), COMMAND)


def _body_root(request: Request) -> Field | None:
    """Return the body as fields, unless it is binary and no format reads it."""
    body = body_of(request)
    parts = tree.children(body.root)
    is_words = body.root.kind is Kind.TEXT or (parts and parts[0].kind is Kind.TOKEN)
    return None if is_words and not _CONTROLS.isdisjoint(body.text) else body.root


@lru_cache(REMEMBERED)
def _located(request: Request) -> dict[Key, Field]:
    found: dict[Key, Field] = {}
    for part in tree.children(Part(TARGET, request.target).root):
        if part.step == "path":
            found |= {("path", at): each for at, each in enumerate(tree.children(part), 1)}
        elif part.step == "query":
            found.update(locate(part, ("query",), _ITEMS, _DEPTH))
    if request.body and (root := _body_root(request)):
        if root.kind is Kind.ARRAY or not root.is_container:
            found["body",] = root
        found.update(islice(locate(root, ("body",), _ITEMS, _DEPTH), MOST_FIELDS))
    return found


def _with_part(request: Request, key: Key, change: Callable[[str], str]) -> Request:
    """Change the text of the part that holds this field: the body, or the target."""
    name = BODY if key[0] == "body" else TARGET
    changed = rewrite(request, lambda part: change(part.text) if part.name == name else part.text)
    return replace(request, target=changed.target, body=changed.body)


def _edited(request: Request, fields: Fields) -> Request:
    located = _located(request) if fields else {}
    for is_body in (True, False):
        if keys := [key for key in fields if key in located and (key[0] == "body") == is_body]:
            edits = [editor.setting(located[key], fields[key]) for key in keys]
            request = _with_part(request, keys[0], partial(editing.splice, edits=edits))
    return request


def _extended(request: Request, key: Key, value: Any) -> Request:
    """Add a query parameter, or a field of the body or of an object in it."""
    if len(key) < 2 or key[0] not in ("query", "body") or not isinstance(key[-1], str):
        return request
    if key[0] == "query" and len(key) == 2:
        mark = "&" if "?" in request.target else "?"
        return replace(request, target=request.target + mark + editor.pair(key[1], value))
    holder = root = body_of(request).root
    for step in key[1:-1]:
        holder = next((each for each in tree.children(holder) if each.step == step), root)
        if key[0] != "body" or holder is root or holder.text is not root.text:
            return request
    return _with_part(request, key, lambda _: editor.with_new_field(holder, key[-1], value))
