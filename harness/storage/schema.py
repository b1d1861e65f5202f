"""Checking one file's settings, with messages that say what to write instead."""

import math
import re
from collections.abc import Callable
from dataclasses import fields
from datetime import datetime
from typing import Any

from harness.compare.shapes import SHAPES
from harness.formats import selector
from harness.model.errors import InputError, nearest
from harness.model.http import MAX_BODY, Request, to_wire
from harness.model.rules import KINDS, Rule
from harness.model.settings import ORACLE, REPLICA, Provider, StateSource

FORMAT = 2
REPLICA_KEYS = ("app", "command", "url")
TLS_KEYS = ("ca_file", "client_cert", "client_key")
Check = tuple[Callable[[Any], object], str]


def _is_number(value: Any) -> bool:
    return type(value) in (int, float) and math.isfinite(value) and value >= 0


def _is_request(value: Any) -> bool:
    return isinstance(value, str) and bool(re.fullmatch(r"[A-Z]+ /\S*", value))


def _is_command(value: Any) -> bool:
    return (
        isinstance(value, dict) and list(value) == ["command"] and bool(_TEXT[0](value["command"]))
    )


def _is_for_each_side(value: Any) -> bool:
    both = isinstance(value, dict) and sorted(value) == [ORACLE, REPLICA]
    return all(map(_TEXT[0], value.values() if both else [value]))


def is_route(value: Any) -> bool:
    return isinstance(value, str) and bool(re.fullmatch(r"(?:\S+ )?/[^\s?]*", value))


def _is_texts(value: Any) -> bool:
    return isinstance(value, dict) and all(
        isinstance(text, str) and "\0" not in name + text and name and "=" not in name
        for name, text in value.items()
    )


def _is_headers(value: Any) -> bool:
    return _is_texts(value) and not Request("GET", "/", tuple(value.items())).flaw()


def _is_refusal(value: Any) -> bool:
    types = {"status": int, "header": str, "body": str}
    return isinstance(value, dict) and all(type(v) is types.get(k) for k, v in value.items())


def _is_time(value: Any) -> bool:
    try:
        return datetime.fromisoformat(value).tzinfo is not None
    except (TypeError, ValueError):
        return False


def _list_of(check: Callable[[Any], object]) -> Callable[[Any], bool]:
    return lambda value: isinstance(value, list) and all(map(check, value))


_TEXT: Check = (lambda v: isinstance(v, str) and v.strip() and "\0" not in v, "text in quotes")
_TEXTS: Check = (_is_texts, 'a table of texts, such as { NAME = "value" }')
_NAMES: Check = (_list_of(_TEXT[0]), 'a list of texts, such as ["name"]')
_SECONDS: Check = (lambda v: _is_number(v) and 0 < v <= 86400, "seconds, above 0 and within a day")
_PORT: Check = (lambda v: type(v) is int and 0 < v < 2**16, "a port's number")
_SWITCH: Check = (lambda v: isinstance(v, bool), "true or false")
_RULES: Check = (
    lambda v: isinstance(v, dict) and all(isinstance(rule, dict) for rule in v.values()),
    "named tables, such as [noise.created-at]",
)
KEYS: dict[str, Check] = {
    "format": (
        lambda v: type(v) is int and 1 <= v <= FORMAT,
        f"up to {FORMAT}; or upgrade pytest-oracle",
    ),
    "app": (lambda v: isinstance(v, str) and re.fullmatch(r"[\w.]+:\w.*", v), '"module:app"'),
    "command": _TEXT,
    "url": (lambda v: isinstance(v, str) and re.match(r"(?i)https?://", v), '"http://host:port"'),
    "env": _TEXTS,
    "variables": _TEXTS,
    "reset": (
        lambda v: v in ("none", "restart") or _is_request(v) or _is_command(v),
        '"POST /path", "restart", "none" or { command = "./reset.sh" }',
    ),
    "health": (_is_request, 'a request such as "GET /health"'),
    "headers": (_is_headers, 'a table of headers, such as { Accept = "text/plain" }'),
    "timeout": _SECONDS,
    "start_timeout": _SECONDS,
    **dict.fromkeys(TLS_KEYS, _TEXT),
    "keep_mb": (lambda v: _is_number(v) and 0 < v <= MAX_BODY >> 20, "megabytes, up to 128"),
    "compare": (lambda v: v in ("bytes", "json"), '"bytes" or "json"'),
    "rate": (_is_number, "requests a second, or 0 for no limit"),
    "daily": (lambda v: type(v) is int and v >= 0, "a whole number, or 0 for no limit"),
    "refusal": (_is_refusal, 'like { status = 429, header = "X-Gateway", body = "quota" }'),
    "secrets": _NAMES,
    "not_secrets": _NAMES,
    "personal": _NAMES,
    "secrets_file": _TEXT,
    "calls": (_RULES[0], "named tables, such as [calls.payments]"),
    "state": (_RULES[0], "named tables, such as [state.audit]"),
    "settle": (lambda v: _is_number(v) and v <= 3600, "seconds, from 0 to an hour"),
    "command_timeout": _SECONDS,
    "suites": _SWITCH,
    "never": (_list_of(is_route), 'a list of routes, such as ["DELETE /admin/**"]'),
    "hooks": _TEXT,
    "spec": _TEXT,
    "openapi": _TEXT,
    "own_state": _SWITCH,
    "strength_exclude": _NAMES,
} | dict.fromkeys(KINDS, _RULES)

_EACH_SIDE: Check = (_is_for_each_side, 'text, or { oracle = "…", replica = "…" }')
_TABLE_KEYS: dict[str, dict[str, Check]] = {
    "calls": {
        "url": KEYS["url"],
        "env": (lambda v: isinstance(v, str) and v.isidentifier(), "a variable's name"),
        "port": _PORT,
        "replica_port": _PORT,
        "wait": _SECONDS,
        "ordered": _SWITCH,
    },
    "state": {
        "command": _TEXT,
        "database": _EACH_SIDE,
        "query": _EACH_SIDE,
        "tables": _NAMES,
        "max_rows": (lambda v: type(v) is int and v > 0, "a whole number"),
    },
}
_SCOPE = {"route", "call", "state", "when", "reason"}
_PLACE = _SCOPE | {"header", "json", "field", "pattern"}
_RULE_KEYS = {
    "noise": _PLACE | {"shape", "matches", "tolerance"},
    "ids": _PLACE | {"shape", "matches", "used_as"},
    "unordered": _PLACE - {"pattern"},
    "accept": _PLACE | {"status", "oracle", "replica", "reviewed"},
    "fresh": _PLACE | {"shape", "matches"},
    "clock": _PLACE | {"offset", "within", "stored", "early"},
    "counter": _PLACE | {"same_steps"},
    "measure": _PLACE | {"whole"},
    "issued": _SCOPE | {"secret", "steady", "loose"},
    "poll": _SCOPE | {"within"},
}
_WHEN_ROOTS = ("$.query", "$.path", "$.body", "$.header.")
_SIDE: Check = (lambda v: type(v) in (str, int), 'text, such as \'"new"\', "absent" or "*"')
_RULE_CHECKS: dict[str, Check] = {field.name: _TEXT for field in fields(Rule)} | {
    "route": (
        lambda v: is_route(v) or (v and _list_of(is_route)(v)),
        'a route with no query, such as "GET /users/*", or a list of them',
    ),
    "when": (
        lambda v: (
            isinstance(v, dict)
            and all(k.startswith(_WHEN_ROOTS) and isinstance(text, str) for k, text in v.items())
        ),
        'fields of the request and their values, such as { "$.query.sort" = "random" }',
    ),
    "offset": (lambda v: type(v) in (int, float) and _is_number(abs(v)), "a number of seconds"),
    "within": _SECONDS,
    **dict.fromkeys(("stored", "early", "same_steps", "whole", "steady", "loose"), _SWITCH),
    "shape": (lambda v: isinstance(v, str) and v in SHAPES, f"one of {', '.join(SHAPES)}"),
    "tolerance": (_is_number, "a number, 0 or more"),
    "used_as": _NAMES,
    "status": _SWITCH,
    "reviewed": (_is_time, 'a time in quotes, such as "2026-05-01T10:00:00+00:00"'),
    "oracle": _SIDE,
    "replica": _SIDE,
}


def check_keys(table: dict[str, Any], checks: dict[str, Check], where: str) -> None:
    for key, value in table.items():
        if key not in checks:
            raise InputError(f"{where}: unknown setting `{key}`. {nearest(key, checks)}")
        valid, wanted = checks[key]
        if not valid(value):
            raise InputError(f"{where}: `{key}` must be {wanted}.")


def check_settings(table: dict[str, Any], where: str) -> None:
    if "tool" in table:
        raise InputError(f"{where}: this file takes its keys with no [tool.harness] header.")
    check_keys(table, KEYS, where)
    if len(named := [key for key in REPLICA_KEYS if key in table]) > 1:
        raise InputError(f"{where}: {' and '.join(named)} each name a replica. Keep one.")
    for kind, checks in _TABLE_KEYS.items():
        for name, keys in table.get(kind, {}).items():
            if not re.fullmatch(r"[\w-]+", name, re.ASCII):
                raise InputError(f"{where}: name [{kind}.{name}] with letters, digits, - and _.")
            check_keys(keys, checks, f"{where}, [{kind}.{name}]")
    for kind in KINDS:
        for name, rule in table.get(kind, {}).items():
            checks = {key: _RULE_CHECKS[key] for key in _RULE_KEYS[kind]}
            check_keys(rule, checks, f"{where}, [{kind}.{name}]")


def build_provider(name: str, table: dict[str, Any], where: str) -> Provider:
    if not table.keys() & {"env", "port"}:
        raise InputError(
            f"{where}, [calls.{name}]: say where its stand-in is found, with `env` or `port`."
        )
    return Provider(name, **table)


def build_state(name: str, table: dict[str, Any], where: str) -> StateSource:
    where = f"{where}, [state.{name}]"
    if ("command" in table) == ("database" in table):
        raise InputError(f"{where}: give either a `command` or a `database`.")
    if len(table.keys() & {"command", "query", "tables"}) > 1:
        raise InputError(f"{where}: keep one of `command`, `query` and `tables`.")
    values: dict[str, Any] = table | {"tables": tuple(table.get("tables", ()))}
    for key in ("database", "query"):
        if isinstance(values.get(key), str):
            values[key] = dict.fromkeys((ORACLE, REPLICA), values[key])
    return StateSource(name, **values)


def build_rule(kind: str, name: str, table: dict[str, Any], where: str) -> Rule:
    sides: dict[str, Any] = {key: str(table[key]) for key in ("oracle", "replica") if key in table}
    lists: dict[str, Any] = {
        key: tuple(value) for key, value in table.items() if isinstance(value, list)
    }
    lists["when"] = tuple(table.get("when", {}).items())
    rule = Rule(kind, name, **(table | sides | lists))
    if problem := _rule_problem(rule, len(sides) == 2):
        raise InputError(f"{where}, [{rule.label}]: {problem}.")
    return rule


def _rule_problem(rule: Rule, has_sides: bool) -> str:
    places = sum(map(bool, (rule.header or rule.field, rule.json, rule.status)))
    if rule.kind == "poll" and not rule.route:
        return "say which request is repeated, with `route`"
    if rule.kind == "issued" and not (rule.secret and rule.steady != rule.loose):
        return "name the `secret`, and say that it is either `steady` or `loose`"
    if places > 1 or not (places or rule.pattern or rule.kind in ("poll", "issued")):
        return "say where it holds, with one of `field`, `json`, `header` or `pattern`"
    try:
        for path in (rule.json or rule.field or "$", *dict(rule.when)):
            selector.parse(path)
        re.compile(to_wire(rule.pattern), re.ASCII)
        re.compile(to_wire(rule.matches), re.ASCII)
    except re.error as error:
        return f"a regular expression is broken ({error})"
    except ValueError as error:
        return f"`{path}` is not a path such as $.items[*].id: {error}"
    if rule.kind in ("noise", "fresh") and not (rule.shape or rule.matches):
        return "say what the value must still look like, with `shape` or `matches`"
    if rule.shape == "number" and rule.tolerance is None:
        return 'shape = "number" needs a `tolerance`'
    if rule.shape and rule.matches:
        return "give `shape` or `matches`, not both"
    if rule.kind == "accept" and not (rule.reason and has_sides):
        return "an accepted difference needs a `reason`, and the `oracle` and `replica` values"
    return ""
