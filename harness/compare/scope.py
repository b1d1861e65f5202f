"""Decide whether a rule applies to a request: by its route, and by the request's own fields."""

from harness.formats import selector
from harness.formats.message import TARGET, Part, body_of
from harness.model.cassette import CALL, STATE, EffectId, Exchange
from harness.model.http import Request, from_wire, header
from harness.model.rules import ABSENT, Rule

BODY_ROOT, HEADER_ROOT = "$.body", "$.header."


def request_values(request: Request, path: str) -> list[str]:
    """Return a request's values at a path under `$.query`, `$.path`, `$.body` or `$.header`."""
    if path.startswith(HEADER_ROOT):
        value = header(request.headers, path.removeprefix(HEADER_ROOT).lower())
        return [from_wire(value)] if value else []
    part = body_of(request) if path.startswith(BODY_ROOT) else Part(TARGET, request.target)
    fields = selector.select(part.root, path.replace(BODY_ROOT, "$", path.startswith(BODY_ROOT)))
    return [from_wire(selector.value_field(field).value) for field in fields]


def meets(request: Request, path: str, wanted: str) -> bool:
    values = request_values(request, path)
    return not values if wanted == ABSENT else wanted in values


def applies(rule: Rule, exchange: Exchange) -> bool:
    """Tell whether a rule applies. One that names no call and no state applies to those too."""
    name = rule.call or rule.state
    if name and exchange.about != EffectId(CALL if rule.call else STATE, name):
        return False
    request = exchange.request
    return rule.covers(request) and all(meets(request, *condition) for condition in rule.when)
