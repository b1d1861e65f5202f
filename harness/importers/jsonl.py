"""Read JSON Lines logs, with one exchange a line. docs/recording.md lists the fields."""

import json
import re
from dataclasses import replace
from typing import Any

from harness.formats.json_values import EXACT, Members, Number, compact
from harness.importers.bodies import with_login
from harness.importers.source import Run, Source, reading_entry
from harness.model.cassette import Exchange
from harness.model.errors import InputError
from harness.model.http import Answer, Headers, Request, has_body, to_wire
from harness.storage import layout, message_parts
from harness.storage.message_parts import LayoutError, checked, read_body, read_status

FORMAT = 1
FIELDS = (
    *("scenario", "row", "about", "source", "method", "path", "status", "harness"),
    *("request_headers", "request_body", "request_body_base64", "request_json"),
    *("response_headers", "response_body", "response_body_base64", "response_json"),
)
_MISSING: Any = object()


def read(data: bytes, source: Source) -> list[Run]:
    runs: list[Run] = []
    done = 0
    for number, line in enumerate(data.splitlines(), 1):
        done += len(line) + 1
        source.progress(done / len(data))
        if not line.strip() or line.lstrip().startswith((b"//", b"#")):
            continue
        try:
            row = _fields(EXACT.decode(line.decode()), source)
            name = _text(row.get("scenario"))
            if not runs or runs[-1].name != name:
                if not isinstance(origin := row.get("source"), Members):
                    origin = [("note", origin)] if origin else []
                runs.append(Run(name, _text(row.get("about")), {k: _text(v) for k, v in origin}))
            extra = json.loads(compact(row.get("harness", {})))
            if not isinstance(extra, dict) or extra.get("format", FORMAT) != FORMAT:
                raise LayoutError("the log's format is unknown here. Upgrade pytest-oracle")
            with reading_entry(source, f"line {number}"):
                runs[-1].exchanges.append(_exchange(row, extra, source))
        except json.JSONDecodeError as error:
            raise InputError(
                f"{source.name}, line {number}: broken JSON ({error.msg}, column {error.colno}). "
                "Each line must be one whole object."
            ) from None
        except (LayoutError, ValueError) as error:
            raise InputError(f"{source.name}, line {number}: {error}.") from None
    return runs


def _spelling(name: str) -> str:
    return re.sub(r"[\s_-]", "", name).lower()


def _fields(row: Any, source: Source) -> dict[str, Any]:
    """Return the row's fields by our names. Letter case and separators do not matter."""
    if not isinstance(row, Members):
        raise LayoutError("it is not an object")
    by_spelling = {_spelling(key): value for key, value in row}
    if len(by_spelling) != len(row):
        raise LayoutError("a field is given twice. Keep one")
    found = {}
    for name in FIELDS:
        in_log = source.fields.get(name, name)
        value = by_spelling.get(_spelling(in_log), _MISSING)
        if value is _MISSING and "." in in_log:
            value = row
            for key in in_log.split("."):
                value = dict(value).get(key, _MISSING) if isinstance(value, Members) else _MISSING
        if value is not _MISSING and (value is not None or name == "response_json"):
            found[name] = value
    if "path" not in found and isinstance(by_spelling.get("url"), str):
        found["path"] = by_spelling["url"]
    for name in ("method", "path", "status"):
        if name not in found:
            raise LayoutError(
                f"no `{name}`. If the log calls it otherwise, pass --map {name}=FIELD"
            )
    return found


def _text(value: Any) -> str:
    text = value if isinstance(value, str) else "" if value is None else compact(value)
    return text.encode("utf-8", "replace").decode()


def _headers(value: Any) -> Headers:
    """Read headers from an object, a list of pairs, or a list of {name, value}."""
    if not isinstance(value, list):
        raise LayoutError("headers are an object, or a list of pairs")
    found = []
    for pair in value:
        if isinstance(pair, Members):
            pair = [dict(pair).get("name"), dict(pair).get("value")]
        if not isinstance(pair, list | tuple) or len(pair) != 2 or not isinstance(pair[0], str):
            raise LayoutError("a header is not a name with a value")
        for item in pair[1] if type(pair[1]) is list else [pair[1]]:
            if not isinstance(item, str | Number):
                raise LayoutError(f"the value of the header {pair[0]} is not text")
            found.append((to_wire(pair[0]), to_wire(_text(item))))
    return tuple(found)


def _body(row: dict[str, Any], side: str) -> tuple[bytes, str]:
    if isinstance(encoded := row.get(f"{side}_body_base64"), str):
        return message_parts.from_base64(encoded), "bytes"
    if isinstance(text := row.get(f"{side}_body"), str):
        return read_body(text), "bytes"
    for name in (f"{side}_body", f"{side}_json"):
        if name in row:
            return compact(row[name]).encode(), "parsed-json"
    return b"", "no-body"


def _exchange(row: dict[str, Any], extra: dict[str, Any], source: Source) -> Exchange:
    origin, target = message_parts.split_uri(row["path"])
    method, headers = _text(row["method"]), _headers(row.get("request_headers", []))
    request = Request(method, target, with_login(headers, row["path"]), _body(row, "request")[0])
    status = read_status(_text(row["status"]))
    if request.method != request.method.upper() and status < 400:
        source.note("a method in lower case that succeeded was taken as upper case")
        request = replace(request, method=request.method.upper())
    body, fidelity = _body(row, "response")
    if not has_body(request.method, status):
        body, fidelity = b"", "bytes"
    if fidelity == "no-body":
        source.note(
            "no answer's body: only status and headers are compared (or --map response_body=FIELD)"
        )
    elif fidelity == "parsed-json":
        source.note("kept only parsed JSON, which is written compact and unescaped")
    request, number = checked(request), _text(row.get("row"))
    answer = Answer(status, _headers(row.get("response_headers", [])), body)
    complete, names = extra.get("headers") == "complete", layout.name_lists(extra)
    return Exchange(request, answer, origin, number, fidelity, complete, **names)
