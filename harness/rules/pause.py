"""`[pause]`: the runner waits before a request, for a service that finishes a write late."""

import math
from dataclasses import dataclass

from harness.compare.rule_kind import Stage, StagedKind
from harness.model.options import SECONDS, option
from harness.model.rules import Rule

_LONGEST = 5.0  # seconds that `learn` gives, since a person may have looked away for minutes


@dataclass(frozen=True)
class PauseOptions:
    seconds: float = option(1.0, SECONDS)


class Pause(StagedKind):
    name, Options, stage, affects_requests = "pause", PauseOptions, Stage.SENDING, True
    places = ()
    summary = "sent after the recorded client's pause, without which the oracle is not ready"

    def problem(self, rule: Rule) -> str:
        return "" if rule.route else "say which request has to wait, with `route`"

    def delay(self, options: PauseOptions) -> float:
        return options.seconds

    def describe(self, options: PauseOptions) -> str:
        return f"may take {options.seconds:g} s to show a write"


PAUSE = Pause()


def infer(waited: float) -> Rule:
    """Return a rule for a request before which the recorded client waited so many seconds."""
    return PAUSE.rule(seconds=min(math.ceil(waited * 10) / 10, _LONGEST))
