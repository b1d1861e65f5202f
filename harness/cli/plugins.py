"""`harness plugins`: list the formats, rule kinds, effects and transports, with their origins."""

from argparse import Namespace

from harness.cli.console import say, warn
from harness.compare.rule_kind import RULE_KINDS
from harness.formats.media import FORMATS
from harness.registry import load_failures
from harness.storage.effect_tables import EFFECTS
from harness.transports.transport import TRANSPORTS


def run(_arguments: Namespace) -> int:
    problems = list(load_failures())
    for registry in (FORMATS, RULE_KINDS, EFFECTS, TRANSPORTS):
        say(*(f"{registry.title:<10} {name:<12} {registry.origins[name]}" for name in registry.all))
        problems += registry.refusals
    for problem in problems:
        warn(problem)
    return 2 if problems else 0
