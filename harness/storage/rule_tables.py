"""Check the tables of rules in a settings file, and build the rules from them."""

import re
from collections.abc import Container, Iterable, Iterator
from contextlib import contextmanager
from typing import Any

from harness.compare.rule_kind import RULE_KINDS, kind_named, kind_of
from harness.formats import selector
from harness.model import options as valid
from harness.model.errors import HarnessError, InputError, PluginError
from harness.model.http import to_wire
from harness.model.options import SWITCH, TEXT, Check, build, check_keys, checks_of, is_route
from harness.model.rules import Rule

_WHEN_ROOTS = ("$.query", "$.path", "$.body", "$.header.")
_SCOPE: dict[str, Check] = dict.fromkeys(("call", "state", "reason"), TEXT) | {
    "route": (
        lambda v: is_route(v) or (v and valid.list_of(is_route)(v)),
        'a route with no query, such as "GET /users/*", or a list of them',
    ),
    "when": (
        lambda v: (
            isinstance(v, dict)
            and all(k.startswith(_WHEN_ROOTS) and isinstance(text, str) for k, text in v.items())
        ),
        'fields of the request and their values, such as { "$.query.sort" = "random" }',
    ),
}


def rule_kinds(keys: Iterable[str], settings: Container[str]) -> list[str]:
    """Return the top-level keys that may hold rules. No kind is loaded if all are `settings`."""
    has_rules = any(key not in settings for key in keys)
    return [name for name in RULE_KINDS.all if name not in settings] if has_rules else []


def _shared_keys(kind: str) -> dict[str, Check]:
    return _SCOPE | {key: SWITCH if key == "status" else TEXT for key in kind_named(kind).places}


@contextmanager
def _using_options(kind: str) -> Iterator[type]:
    """Yield a kind's `Options`, and blame its plugin for anything odd that they raise."""
    try:
        yield kind_named(kind).Options
    except HarnessError:
        raise
    except Exception as error:
        raise PluginError(
            f"the `Options` of the rule kind `{kind}` raised {type(error).__name__}. They must be "
            "a dataclass, and refuse with a ValueError. Mend or uninstall that plugin."
        ) from None


def check_rule_tables(table: dict[str, Any], kinds: Iterable[str], where: str) -> None:
    for kind in filter(table.get, kinds):
        with _using_options(kind) as options:
            checks = {**checks_of(options), **_shared_keys(kind)}
        for name, rule in table[kind].items():
            check_keys(rule, checks, f"{where}, [{kind}.{name}]")


def build_rule(kind: str, name: str, table: dict[str, Any], where: str) -> Rule:
    where, shared = f"{where}, [{kind}.{name}]", _shared_keys(kind)
    with _using_options(kind) as options:
        own = build(options, {k: v for k, v in table.items() if k not in shared}, where)
    keys: dict[str, Any] = {
        k: tuple(v) if isinstance(v, list) else v for k, v in table.items() if k in shared
    }
    keys["when"] = tuple(table.get("when", {}).items())
    rule = Rule(kind, name, options=own, **keys)
    if problem := _place_problem(rule) or kind_of(rule).problem(rule):
        raise InputError(f"{where}: {problem}.")
    return rule


def _place_problem(rule: Rule) -> str:
    places = sum(map(bool, (rule.header or rule.field, rule.json, rule.status)))
    if places > 1 or ("field" in kind_of(rule).places and not (places or rule.pattern)):
        return "say where it holds, with one of `field`, `json`, `header` or `pattern`"
    try:
        for path in (rule.json or rule.field or "$", *dict(rule.when)):
            selector.parse(path)
        re.compile(to_wire(rule.pattern), re.ASCII)
    except re.error as error:
        return f"a regular expression is broken ({error})"
    except ValueError as error:
        return f"`{path}` is not a path such as $.items[*].id: {error}"
    return ""
