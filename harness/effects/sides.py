"""Let a setting of a state have one value for both sides, or one for each."""

from collections.abc import Mapping
from typing import Any

from harness.model.options import TEXT, Check
from harness.model.settings import ORACLE, REPLICA

BySide = str | Mapping[str, str]


def _is_by_side(value: Any) -> bool:
    both = isinstance(value, dict) and sorted(value) == [ORACLE, REPLICA]
    return all(map(TEXT[0], value.values() if both else [value]))


BY_SIDE: Check = (_is_by_side, 'text, or { oracle = "…", replica = "…" }')


def for_side(value: BySide, side: str) -> str:
    return value if isinstance(value, str) else value[side]
