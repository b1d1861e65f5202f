"""The shapes that a varying value must keep."""

import re
from decimal import Decimal, InvalidOperation

from harness.model.http import to_wire
from harness.model.rules import Rule

_DAY = r"(?:0[1-9]|[12]\d|3[01])"
_TIME = r"(?:[01]\d|2[0-3]):[0-5]\d(?::[0-6]\d(?:[.,]\d+)?)?"
WRITTEN_TIME = (
    rf"\d{{4}}-(?:0[1-9]|1[0-2])-{_DAY}(?:[T ]{_TIME}(?:Z|[+-]\d\d:?\d\d)?)?"
    rf"|[A-Z][a-z]{{2}}, {_DAY}[ -][A-Z][a-z]{{2}}[ -]\d{{4}} {_TIME} (?:GMT|UTC|[+-]\d{{4}})"
)
UUID = r"[0-9a-fA-F]{8}(?:-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}"

SHAPES = {
    name: re.compile(pattern, re.ASCII | re.DOTALL)
    for name, pattern in {
        "timestamp": rf"{WRITTEN_TIME}|{_TIME}|[12]\d{{9}}(?:\d{{3}}){{0,3}}(?:\.\d+)?",
        "uuid": UUID,
        "counter": r"0|[1-9]\d{0,30}",
        "integer": r"-?(?:0|[1-9]\d*)",
        "number": r"-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][-+]?\d{1,3})?",
        "hex": r"[0-9a-fA-F]+",
        "token": r"[\w+/=.~%-]+",
        "bytes": r".+",
        "any": r".+",
    }.items()
}
_SAME_LENGTH = ("hex", "token", "bytes")
_TOO_LONG_TO_COUNT = 16


def keeps_shape(rule: Rule, oracle: str, replica: str) -> bool:
    if rule.matches:
        pattern = re.compile(to_wire(rule.matches), re.ASCII)
    else:
        pattern = SHAPES[rule.shape or "any"]
    if not (pattern.fullmatch(oracle) and pattern.fullmatch(replica)):
        return False
    if (rule.json or rule.field) and not rule.pattern and _json_type(oracle) != _json_type(replica):
        return False
    if rule.shape == "timestamp":
        return _layout(oracle) == _layout(replica)
    if rule.shape in _SAME_LENGTH and len(oracle) != len(replica):
        return False
    if rule.shape in ("uuid", "hex"):
        return {_case(oracle), _case(replica)} != {"lower", "upper"}
    if rule.tolerance is not None:
        try:
            return abs(Decimal(oracle) - Decimal(replica)) <= Decimal(str(rule.tolerance))
        except InvalidOperation:
            return False
    return True


def only_length_differs(rule: Rule, oracle: str, replica: str) -> bool:
    """Of values so long that nobody would see it."""
    cut_to_fit = replica[: len(oracle)] + oracle[len(replica) :]
    is_long = min(len(oracle), len(replica)) >= _TOO_LONG_TO_COUNT
    return is_long and len(oracle) != len(replica) and keeps_shape(rule, oracle, cut_to_fit)


def _json_type(value: str) -> str:
    if value in ("true", "false"):
        return "boolean"
    return value if value == "null" else value[:1] if value[:1] in ("[", "{") else "scalar"


def _case(value: str) -> str:
    return "lower" if value.islower() else "upper" if value.isupper() else ""


def _layout(time: str) -> str:
    """The format of a time. Many libraries trim a fraction's zeros, so its length is free."""
    return re.sub(r"[A-Z][a-z]{2}", "M", re.sub(r"\d", "9", re.sub(r"(?<=\d[.,])\d+", "f", time)))
