"""Register a format, a kind of rule and an effect with pytest-oracle."""

from harness.api import Effect, Format, RuleKind, hookimpl
from harness_example.audit_log import AuditLog
from harness_example.pipes import Pipes
from harness_example.rounded import Rounded


@hookimpl
def harness_formats() -> list[Format]:
    return [Pipes()]


@hookimpl
def harness_rule_kinds() -> list[RuleKind]:
    return [Rounded()]


@hookimpl
def harness_effects() -> list[Effect]:
    return [AuditLog()]
