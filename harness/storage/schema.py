"""Check one file's settings, with messages that say what to write instead."""

import re
from typing import Any

from harness.model import options
from harness.model.errors import InputError
from harness.model.http import MAX_BODY, Request
from harness.model.options import NAMES, SECONDS, SWITCH, TEXT, Check, is_number, is_route
from harness.storage.effect_tables import check_effect_tables
from harness.storage.rule_tables import check_rule_tables, rule_kinds

FORMAT = 2
REPLICA_KEYS = ("app", "command", "url")
TLS_KEYS = ("ca_file", "client_cert", "client_key")


def _is_request(value: Any) -> bool:
    return isinstance(value, str) and bool(re.fullmatch(r"[A-Z]+ /\S*", value))


def _is_command(value: Any) -> object:
    return isinstance(value, dict) and list(value) == ["command"] and TEXT[0](value["command"])


def _is_texts(value: Any) -> bool:
    return isinstance(value, dict) and all(
        isinstance(text, str) and "\0" not in name + text and name and "=" not in name
        for name, text in value.items()
    )


def _is_headers(value: Any) -> bool:
    return _is_texts(value) and not Request("GET", "/", tuple(value.items())).flaw()


def _is_prefix(value: Any) -> bool:
    paths = [*value, *value.values()] if isinstance(value, dict) else [value]
    return all(isinstance(x, str) and re.fullmatch(r"(?a)(?:/[\w.~%@:+-]*)*", x) for x in paths)


def _is_refusal(value: Any) -> bool:
    types = {"status": int, "header": str, "body": str}
    return isinstance(value, dict) and all(type(v) is types.get(k) for k, v in value.items())


_TEXTS: Check = (_is_texts, 'a table of texts, such as { NAME = "value" }')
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
    "command": TEXT,
    "url": (lambda v: isinstance(v, str) and re.match(r"[\w+.-]+://", v), '"http://host:port"'),
    "env": _TEXTS,
    "variables": _TEXTS,
    "reset": (
        lambda v: v in ("none", "restart", "snapshot") or _is_request(v) or _is_command(v),
        '"POST /path", "restart", "snapshot", "none" or { command = "./reset.sh" }',
    ),
    "health": (_is_request, 'a request such as "GET /health"'),
    "headers": (_is_headers, 'a table of headers, such as { Accept = "text/plain" }'),
    "timeout": SECONDS,
    "start_timeout": SECONDS,
    **dict.fromkeys(TLS_KEYS, TEXT),
    "keep_mb": (lambda v: is_number(v) and 0 < v <= MAX_BODY >> 20, "megabytes, up to 128"),
    "compare": (lambda v: v in ("bytes", "json"), '"bytes" or "json"'),
    "rate": (is_number, "requests a second, or 0 for no limit"),
    "daily": (lambda v: type(v) is int and v >= 0, "a whole number, or 0 for no limit"),
    "refusal": (_is_refusal, 'like { status = 429, header = "X-Gateway", body = "quota" }'),
    "secrets": NAMES,
    "not_secrets": NAMES,
    "personal": NAMES,
    "secrets_file": TEXT,
    "calls": (_RULES[0], "named tables, such as [calls.payments]"),
    "state": (_RULES[0], "named tables, such as [state.audit]"),
    "settle": (lambda v: is_number(v) and v <= 3600, "seconds, from 0 to an hour"),
    "command_timeout": SECONDS,
    "suites": SWITCH,
    "never": (options.list_of(is_route), 'a list of routes, such as ["DELETE /admin/**"]'),
    "skip": (options.list_of(is_route), 'a list of routes, such as ["GET /static/**"]'),
    "hooks": TEXT,
    "spec": TEXT,
    "openapi": TEXT,
    "own_state": SWITCH,
    "strength_exclude": NAMES,
    "proto": (NAMES[0], 'a list of descriptor sets, such as ["api.protoset"]'),
    "max_slowdown": (lambda v: is_number(v) and (v == 0 or v > 1), "a factor above 1, such as 3"),
    "migrated": (options.list_of(is_route), 'a list of routes, such as ["GET /notes/*"]'),
    "replica": (lambda v: isinstance(v, dict), "a table; `app`, `command` or `url` names it"),
    "fallback": (lambda v: isinstance(v, dict), 'a table, such as { url = "http://host:port" }'),
}
SIDE_KEYS: dict[str, Check] = {
    "prefix": (_is_prefix, 'a path such as "/v2", or a table such as { "/api" = "/v2" }'),
    "host": (lambda v: isinstance(v, str) and re.fullmatch(r"(?a)[\w.:\[\]-]+", v), '"host:port"'),
    "headers": KEYS["headers"],
    "secrets": _TEXTS,
}
FALLBACK_KEYS = SIDE_KEYS | {key: KEYS[key] for key in ("url", "command", "env")}


def check_settings(table: dict[str, Any], where: str) -> None:
    if "tool" in table:
        raise InputError(f"{where}: this file takes its keys with no [tool.harness] header.")
    kinds = rule_kinds(table, KEYS)
    options.check_keys(table, KEYS | dict.fromkeys(kinds, _RULES), where)
    if len(named := [key for key in REPLICA_KEYS if key in table]) > 1:
        raise InputError(f"{where}: {' and '.join(named)} each name a replica. Keep one.")
    options.check_keys(table.get("replica", {}), SIDE_KEYS, f"{where}, [replica]")
    options.check_keys(table.get("fallback", {}), FALLBACK_KEYS, f"{where}, [fallback]")
    if {"url", "command"} <= table.get("fallback", {}).keys():
        raise InputError(f"{where}: a URL and a command each name the fallback. Keep one.")
    check_effect_tables(table, where)
    check_rule_tables(table, kinds, where)
