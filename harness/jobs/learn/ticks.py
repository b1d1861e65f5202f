"""Find what may be steady only because a replay takes less than a second."""

import re
from collections.abc import Iterator

from harness.formats import tree
from harness.model.http import SAFE_METHODS
from harness.rules import countdown
from harness.rules.samples import StepLocation
from harness.secrets.names import snake
from harness.secrets.placeholders import names_used

_COUNTS_UP = re.compile(r"(?:^|_)(?:seconds|secs|uptime|elapsed|age)(?:_|$)")
_HINT = re.compile(r"(?i)ttl|expire|remaining|left|retry|sec|uptime|elapsed|age")  # quick to find


def bound_to_a_tick(site: StepLocation) -> Iterator[str]:
    """Name each count of seconds in a step's answer, and a token that it gives again."""
    exchange, reading = site.exchange, site.reading
    if exchange.request.method not in SAFE_METHODS:
        told = names_used(exchange.answer) - names_used(exchange.request) - {*exchange.issued}
        yield from ["a token that is given again"] * bool(told)
    if reading is None or exchange.issued:  # a new token's lifetime has only just begun
        return
    for part in (reading.part(name) for name in reading.parts):
        for leaf in tree.leaves(part.root) if _HINT.search(part.name + part.text) else ():
            is_named = countdown.is_named(leaf.name) or _COUNTS_UP.search(snake(leaf.name))
            yield from [leaf.name] if is_named and leaf.value.isdigit() else ()
