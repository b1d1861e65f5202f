"""`[issued]`: a secret that the service hands out is always the same, or may have any shape.

`compare.issuing` checks such secrets, with or without a rule.
"""

from dataclasses import dataclass

from harness.compare.rule_kind import Stage, StagedKind
from harness.model.rules import Rule


@dataclass(frozen=True)
class IssuedOptions:
    steady: bool = False
    loose: bool = False


class Issued(StagedKind):
    name, Options, stage, affects_requests = "issued", IssuedOptions, Stage.SECRETS, True
    places = ("secret",)

    def problem(self, rule: Rule) -> str:
        if rule.secret and rule.options.steady != rule.options.loose:
            return ""
        return "name the `secret`, and say that it is either `steady` or `loose`"

    def describe(self, options: IssuedOptions) -> str:
        return "may have any shape" if options.loose else ""

    def explain(self, options: IssuedOptions) -> str:
        steady = "never varied, so it is compared by its digest"
        return steady if options.steady else "varies in shape"


ISSUED = Issued()
