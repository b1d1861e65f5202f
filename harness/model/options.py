"""Check the keys of a table in a settings file, with messages that say what to write instead."""

import math
import re
from collections.abc import Callable, Mapping
from typing import Any

from harness.model.errors import InputError, nearest

Check = tuple[Callable[[Any], object], str]  # a test of the value, and what the value must be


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


def check_keys(table: Mapping[str, Any], checks: Mapping[str, Check], where: str) -> None:
    for key, value in table.items():
        if key not in checks:
            raise InputError(f"{where}: unknown setting `{key}`. {nearest(key, checks)}")
        valid, wanted = checks[key]
        if not valid(value):
            raise InputError(f"{where}: `{key}` must be {wanted}.")
