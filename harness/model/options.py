"""Check the keys of a table in a settings file, with messages that say what to write instead."""

import math
import re
from collections.abc import Callable, Mapping
from dataclasses import MISSING, field, fields
from functools import cache
from typing import Any, TypeVar, get_type_hints

from harness.model.errors import InputError, nearest

Check = tuple[Callable[[Any], object], str]  # a test of the value, and what the value must be
T = TypeVar("T")


def is_number(value: Any) -> bool:
    return type(value) in (int, float) and math.isfinite(value) and value >= 0


def is_route(value: Any) -> bool:
    return isinstance(value, str) and bool(re.fullmatch(r"(?:\S+ )?/[^\s?]*", value))


def list_of(check: Callable[[Any], object]) -> Callable[[Any], bool]:
    return lambda value: isinstance(value, list) and all(map(check, value))


TEXT: Check = (lambda v: isinstance(v, str) and v.strip() and "\0" not in v, "text in quotes")
NAMES: Check = (list_of(TEXT[0]), 'a list of texts, such as ["name"]')
NUMBER: Check = (is_number, "a number, 0 or more")
SECONDS: Check = (lambda v: is_number(v) and 0 < v <= 86400, "seconds, above 0 and within a day")
SWITCH: Check = (lambda v: isinstance(v, bool), "true or false")
_BY_TYPE: dict[object, Check] = {
    str: TEXT,
    bool: SWITCH,
    int: (lambda v: type(v) is int, "a whole number"),
    float: (lambda v: type(v) in (int, float) and math.isfinite(v), "a number"),
    tuple[str, ...]: NAMES,
}


def option(default: T, check: Check) -> T:
    """Declare a field of an `Options` dataclass that needs more checking than its type gives."""
    return field(default=default, metadata={"check": check})


@cache
def checks_of(options: type) -> Mapping[str, Check]:
    """Return a check for each field of an `Options` dataclass."""
    types, anything = get_type_hints(options), (lambda _: True, "")
    return {
        each.name: each.metadata.get("check") or _BY_TYPE.get(types[each.name], anything)
        for each in fields(options)
    }


def build(options: Callable[..., T], table: Mapping[str, Any], where: str) -> T:
    """Make an `Options` dataclass from a checked table. It refuses by raising a ValueError."""
    for each in fields(options):  # type: ignore[arg-type]
        if each.name not in table and each.default is each.default_factory is MISSING:
            raise InputError(f"{where}: it needs `{each.name}`.")
    try:
        return options(**{k: tuple(v) if isinstance(v, list) else v for k, v in table.items()})
    except ValueError as error:
        raise InputError(f"{where}: {error}.") from None


def check_keys(table: Mapping[str, Any], checks: Mapping[str, Check], where: str) -> None:
    for key, value in table.items():
        if key not in checks:
            raise InputError(f"{where}: unknown setting `{key}`. {nearest(key, checks)}")
        valid, wanted = checks[key]
        if not valid(value):
            raise InputError(f"{where}: `{key}` must be {wanted}.")
