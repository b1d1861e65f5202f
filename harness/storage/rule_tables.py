"""Check the tables of rules in a settings file, and build the rules from them."""

import re
from dataclasses import fields
from datetime import datetime
from typing import Any

from harness.compare.shapes import SHAPES
from harness.formats import selector
from harness.model.errors import InputError
from harness.model.http import to_wire
from harness.model.options import (
    NAMES,
    NUMBER,
    SECONDS,
    SWITCH,
    TEXT,
    Check,
    check_keys,
    is_number,
    is_route,
    list_of,
)
from harness.model.rules import KINDS, Rule


def _is_time(value: Any) -> bool:
    try:
        return datetime.fromisoformat(value).tzinfo is not None
    except (TypeError, ValueError):
        return False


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
_RULE_CHECKS: dict[str, Check] = {field.name: TEXT for field in fields(Rule)} | {
    "route": (
        lambda v: is_route(v) or (v and list_of(is_route)(v)),
        'a route with no query, such as "GET /users/*", or a list of them',
    ),
    "when": (
        lambda v: (
            isinstance(v, dict)
            and all(k.startswith(_WHEN_ROOTS) and isinstance(text, str) for k, text in v.items())
        ),
        'fields of the request and their values, such as { "$.query.sort" = "random" }',
    ),
    "offset": (lambda v: type(v) in (int, float) and is_number(abs(v)), "a number of seconds"),
    "within": SECONDS,
    **dict.fromkeys(("stored", "early", "same_steps", "whole", "steady", "loose"), SWITCH),
    "shape": (lambda v: isinstance(v, str) and v in SHAPES, f"one of {', '.join(SHAPES)}"),
    "tolerance": NUMBER,
    "used_as": NAMES,
    "status": SWITCH,
    "reviewed": (_is_time, 'a time in quotes, such as "2026-05-01T10:00:00+00:00"'),
    "oracle": _SIDE,
    "replica": _SIDE,
}


def rule_kinds() -> tuple[str, ...]:
    """Return the top-level keys that hold rules."""
    return KINDS


def check_rule_tables(table: dict[str, Any], where: str) -> None:
    for kind in KINDS:
        for name, rule in table.get(kind, {}).items():
            checks = {key: _RULE_CHECKS[key] for key in _RULE_KEYS[kind]}
            check_keys(rule, checks, f"{where}, [{kind}.{name}]")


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
