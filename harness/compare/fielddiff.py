"""Naming the differences between two JSON bodies. Bytes have already decided that they differ."""

import gc
import re
from collections.abc import Iterator
from itertools import islice
from typing import Any

from harness.compare.spans import Path, show_path
from harness.formats.json_values import (
    EXACT,
    LITERAL,
    NOT_JSON,
    PLAIN,
    Members,
    Number,
    compact,
    parse,
)
from harness.model.results import Difference
from harness.model.visible import code, printable

_LARGE = 200_000  # bytes; beyond this, how numbers are written is not looked at
_NARROW = 20  # deepdiff sees containers up to this size; larger ones are searched with ==
_MOST = 25
_ABSENT: Any = object()
_STRING = re.compile(rb'"(?:[^"\\]|\\.)*"', re.DOTALL)

Change = tuple[Path, Any, Any]


def explain_json(oracle: bytes, replica: bytes) -> list[Difference]:
    """Empty if either is not JSON, or if JSON has no better words than "the bytes differ"."""
    large = max(len(oracle), len(replica)) > _LARGE
    collecting = gc.isenabled()
    gc.disable()  # it would take longer than the parsing, and JSON has no cycles
    try:
        return _explain(oracle, replica, large)
    finally:
        if collecting:
            gc.enable()


def _explain(oracle: bytes, replica: bytes, large: bool) -> list[Difference]:
    a, b = (parse(body, PLAIN if large else LITERAL) for body in (oracle, replica))
    if a is NOT_JSON or b is NOT_JSON:
        return []
    try:
        found = [_name(*change) for change in islice(_changes(a, b, ()), _MOST)]
        return found or ([] if large else _spelling(oracle, replica))
    except RecursionError:
        return []


def _changes(a: Any, b: Any, path: Path) -> Iterator[Change]:
    if _type(a) != _type(b) or not isinstance(a, dict | list):
        if _type(a) != _type(b) or a != b:
            yield path, a, b
        return
    if isinstance(a, list) and len(a) != len(b):
        # The items no longer line up, so naming each would bury the cause.
        yield path, a, b
    elif _is_small(a) and _is_small(b):
        yield from _deepdiff(a, b, path)
    elif isinstance(a, list):
        for index, (left, right) in enumerate(zip(a, b, strict=True)):
            if left != right:
                yield from _changes(left, right, (*path, index))
    else:
        for key in a | b:
            if a.get(key, _ABSENT) != b.get(key, _ABSENT):
                yield from _changes(a.get(key, _ABSENT), b.get(key, _ABSENT), (*path, key))


def _is_small(value: Any) -> bool:
    items = value.values() if isinstance(value, dict) else value
    return len(value) <= _NARROW and not any(isinstance(item, dict | list) for item in items)


def _deepdiff(a: Any, b: Any, path: Path) -> list[Change]:
    from deepdiff import DeepDiff

    def leaves(value: Any) -> dict[Any, str]:
        pairs = value.items() if isinstance(value, dict) else enumerate(value)
        # On one line, or deepdiff would run a slow text diff that nobody reads.
        return {key: repr(item) for key, item in pairs}

    tree = DeepDiff(
        leaves(a),
        leaves(b),
        view="tree",
        threshold_to_diff_deeper=0,
        ignore_private_variables=False,
    )
    keys = {level.path(output_format="list")[0] for levels in tree.values() for level in levels}
    if isinstance(a, list):
        return [((*path, index), a[index], b[index]) for index in sorted(keys)]
    return [((*path, k), a.get(k, _ABSENT), b.get(k, _ABSENT)) for k in a | b if k in keys]


def _type(value: Any) -> str:
    if value is _ABSENT or value is None:
        return "null" if value is None else "absent"
    names = {bool: "a boolean", str: "a string", list: "an array", dict: "an object"}
    return names.get(type(value), "a number")


def _show(value: Any) -> str:
    if value is _ABSENT:
        return "(absent)"
    if isinstance(value, dict | list) and value and not _is_small(value):
        return f"({_type(value)} of {len(value)})"
    text = compact(value[:61] if isinstance(value, str) else value)
    return printable(text[:60]) + ("…" if len(text) > 60 else "")


def _name(path: Path, a: Any, b: Any) -> Difference:
    # One item of a list and the same item fetched alone are the same place.
    general = tuple("[*]" if re.search(r"\d\d|^\d", str(step)) else step for step in path)
    place = show_path((0 if step == "[*]" else step for step in general), any_index=True)
    place = printable(re.sub(r"^\$(\[\*\](?=.))?\.?", "", place)[:120])
    name = code(place) if place else "the body"
    if b is _ABSENT:
        kind, title = "missing", f"{name} is missing, the oracle sends it"
    elif a is _ABSENT:
        kind, title = "extra", f"{name} is extra, the oracle does not send it"
    elif _type(a) != _type(b):
        kind, title = "type", f"{name} is {_type(b)}, the oracle sends {_type(a)}"
    elif isinstance(a, list):
        items = "item" if len(b) == 1 else "items"
        kind, title = "length", f"{name} has {len(b)} {items}, the oracle sends {len(a)}"
    else:
        same = isinstance(a, Number) and float(a.text) == float(b.text) and len(a.text) < 16
        kind = "notation" if same and len(b.text) < 16 else "value"
        title = f"{name} is {code(_show(b))}, the oracle sends {code(_show(a))}"
    key = f"{kind} {place}" + (f" {_type(a)}/{_type(b)}" if kind == "type" else "")
    return Difference(
        key=key,
        kind=kind,
        title=title,
        path=printable(show_path(path)[:200]),
        oracle=_show(a),
        replica=_show(b),
    )


def _spelling(oracle: bytes, replica: bytes) -> list[Difference]:
    """The values are equal, so it is how they are written."""
    keys = [_keys(parse(body, EXACT)) for body in (oracle, replica)]
    strings = [sorted(_STRING.findall(body)) for body in (oracle, replica)]
    blanks = [
        re.findall(rb"[:,\[\]{}]\s+|\s+", _STRING.sub(b"", body).rstrip())
        for body in (oracle, replica)
    ]
    ends = [body[len(body.rstrip()) :] for body in (oracle, replica)]
    found = []
    if sorted(keys[0]) != sorted(keys[1]):
        found.append(("duplicate keys", "a key is repeated"))
    else:
        if keys[0] != keys[1]:
            found.append(("key order", "the key order differs"))
        if strings[0] != strings[1]:
            found.append(("escaping", "the escaping differs"))
    if ends[0] != ends[1] and b"\n" in ends[0] + ends[1]:
        found.append(("final newline", "the final newline differs"))
    if sorted(blanks[0]) != sorted(blanks[1]) or not found:
        found.append(("spacing", "the spacing differs"))
    return [
        Difference(key=f"format {key}", kind="format", title=f"the JSON is equal, but {words}")
        for key, words in found
    ]


def _keys(value: Any) -> list[str]:
    if isinstance(value, Members):
        return [name for key, item in value for name in (key, *_keys(item))]
    return [name for item in value for name in _keys(item)] if isinstance(value, list) else []
