"""Export all that a plugin may import. docs/extending.md walks through an example."""

from harness.compare.rule_kind import RuleKind
from harness.formats.field import Field, Format, Kind, Span, group, pieces
from harness.model.effect import CallServer, Effect, EffectContext, Restorable
from harness.model.errors import ServiceError
from harness.model.http import Answer, Request
from harness.registry import hookimpl
from harness.transports.transport import Transport, TransportContext

__all__ = [
    "Answer",
    "CallServer",
    "Effect",
    "EffectContext",
    "Field",
    "Format",
    "Kind",
    "Request",
    "Restorable",
    "RuleKind",
    "ServiceError",
    "Span",
    "Transport",
    "TransportContext",
    "group",
    "hookimpl",
    "pieces",
]
