"""Register the built-in kinds of rule, as a plugin would."""

from harness.compare.rule_kind import RuleKind
from harness.registry import hookimpl
from harness.rules.accept import ACCEPT
from harness.rules.clock import CLOCK
from harness.rules.counter import COUNTER
from harness.rules.fresh import FRESH
from harness.rules.ids import IDS
from harness.rules.issued import ISSUED
from harness.rules.measure import MEASURE
from harness.rules.noise import NOISE
from harness.rules.pause import PAUSE
from harness.rules.poll import POLL
from harness.rules.unordered import UNORDERED


@hookimpl
def harness_rule_kinds() -> list[RuleKind]:
    # Rules of one stage apply in this order.
    return [NOISE, IDS, UNORDERED, ACCEPT, FRESH, CLOCK, COUNTER, MEASURE, ISSUED, POLL, PAUSE]
