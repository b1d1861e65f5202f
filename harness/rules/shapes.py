"""Check the `shape` or `matches` that a value must keep under `noise`, `ids` and `fresh`."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from harness.compare.rule_kind import StagedKind
from harness.model.cassette import Exchange
from harness.model.http import to_wire
from harness.model.options import Check, option
from harness.model.rules import Rule
from harness.rules import value_shapes
from harness.rules.samples import Sample, values_of
from harness.secrets.randomness import UUID

_DAY = r"(?:0[1-9]|[12]\d|3[01])"
_TIME = r"(?:[01]\d|2[0-3]):[0-5]\d(?::[0-6]\d(?:[.,]\d+)?)?"
WRITTEN_TIME = (
    rf"\d{{4}}-(?:0[1-9]|1[0-2])-{_DAY}(?:[T ]{_TIME}(?:Z|[+-]\d\d:?\d\d)?)?"
    rf"|[A-Z][a-z]{{2}}, {_DAY}[ -][A-Z][a-z]{{2}}[ -]\d{{4}} {_TIME} (?:GMT|UTC|[+-]\d{{4}})"
)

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
_SHAPE: Check = (lambda v: isinstance(v, str) and v in SHAPES, f"one of {', '.join(SHAPES)}")


@dataclass(frozen=True)
class Shape:
    shape: str = option("", _SHAPE)
    matches: str = ""
    keeps: str = ""  # a pattern whose groups must be the same in both

    def holds(self, expected: str, actual: str) -> bool:
        """Tell whether both values have the shape, with the same layout, length and case."""
        if self.matches:
            pattern = re.compile(to_wire(self.matches), re.ASCII)
        else:
            pattern = SHAPES[self.shape or "any"]
        if not (pattern.fullmatch(expected) and pattern.fullmatch(actual)):
            return False
        if self.keeps and _kept(self.keeps, expected) != _kept(self.keeps, actual):
            return False
        if self.shape == "timestamp":
            return _layout(expected) == _layout(actual)
        if self.shape in _SAME_LENGTH and len(expected) != len(actual):
            return False
        is_hex = self.shape in ("uuid", "hex")
        return not is_hex or {_case(expected), _case(actual)} != {"lower", "upper"}


class ShapedKind(StagedKind):
    """Validates and learns the rules whose options are a `Shape`."""

    Options = Shape
    reads_one_value = True  # and no field beside it, so the answer need not be parsed

    def problem(self, rule: Rule) -> str:
        shape, matches = rule.options.shape, rule.options.matches
        try:
            for pattern in (matches, rule.options.keeps):
                re.compile(to_wire(pattern), re.ASCII)
        except re.error as error:
            return f"a regular expression is broken ({error})"
        if not (shape or matches or self.is_id):
            return "say what the value must still look like, with `shape` or `matches`"
        if shape == "number" and getattr(rule.options, "tolerance", None) is None:
            return 'shape = "number" needs a `tolerance`'
        return "give `shape` or `matches`, not both" if shape and matches else ""

    def describe(self, options: Any) -> str:
        return "may be any new value of the shape"

    def could_free(self, options: Shape, value: str, exchange: Exchange) -> bool:
        return options.holds(value, value)

    def narrowest(self, samples: Sequence[Sample]) -> Rule | None:
        """Return the rule of this kind with the narrowest shape that all the samples keep."""
        values = values_of(samples)
        if not all(map(value_shapes.is_opaque, values)):
            return None
        shapes = [{"matches": value_shapes.pattern_of(values)}]
        if self.is_id and all(map(value_shapes.is_whole, values)):
            shapes = [{"shape": "integer"}]
        elif shapes[0]["matches"].endswith(("+", ",}")):  # each may still keep a length of its own
            shapes[:0] = [{"shape": "hex"}, {"shape": "token"}]
        keeps = value_shapes.steady_pieces([(each.recorded, each.live) for each in samples])
        rules = (self.rule(**shape, keeps=keeps) for shape in shapes)
        return next((rule for rule in rules if all_keep_shape(rule, samples)), None)


def keeps_shape(rule: Rule, expected: str, actual: str) -> bool:
    """Tell whether a value keeps the rule's shape and, if it is a whole field, its JSON type."""
    is_field = (rule.json or rule.field) and not rule.pattern
    same_type = not is_field or _json_type(expected) == _json_type(actual)
    return same_type and bool(rule.options.holds(expected, actual))


def all_keep_shape(rule: Rule, samples: Sequence[Sample]) -> bool:
    return all(keeps_shape(rule, sample.recorded, sample.live) for sample in samples)


def _kept(pattern: str, value: str) -> list[Any]:
    return re.findall(to_wire(pattern), value, re.ASCII)


def _json_type(value: str) -> str:
    if value in ("true", "false"):
        return "boolean"
    return value if value == "null" else value[:1] if value[:1] in ("[", "{") else "scalar"


def _case(value: str) -> str:
    return "lower" if value.islower() else "upper" if value.isupper() else ""


def _layout(time: str) -> str:
    """Return a time's format. Many libraries trim a fraction's zeros, so its length is free."""
    return re.sub(r"[A-Z][a-z]{2}", "M", re.sub(r"\d", "9", re.sub(r"(?<=\d[.,])\d+", "f", time)))
