"""Let two numbers differ if they round to the same."""

from dataclasses import dataclass

from harness.api import RuleKind


@dataclass(frozen=True)
class RoundedOptions:
    digits: int = 2


class Rounded(RuleKind):
    name = "rounded"
    Options = RoundedOptions

    def check(self, options: RoundedOptions, expected: str, actual: str) -> bool:
        try:
            return round(float(expected), options.digits) == round(float(actual), options.digits)
        except ValueError:
            return False

    def describe(self, options: RoundedOptions) -> str:
        return f"may differ after {options.digits} decimals"
