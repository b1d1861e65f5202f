"""`[poll]`: a request is repeated until its last recorded answer comes. The runner repeats it."""

import math
from dataclasses import dataclass

from harness.compare.rule_kind import Stage, StagedKind
from harness.model.options import SECONDS, option
from harness.model.rules import Rule

PATIENCE = 10.0  # seconds
_MARGIN = 5  # times as long as the recorded client waited


@dataclass(frozen=True)
class PollOptions:
    within: float = option(PATIENCE, SECONDS)


class Poll(StagedKind):
    name, Options, stage, affects_requests = "poll", PollOptions, Stage.SENDING, True
    places, repeats = (), True
    summary = "asked again until the last recorded answer comes"

    def problem(self, rule: Rule) -> str:
        return "" if rule.route else "say which request is repeated, with `route`"

    def describe(self, options: PollOptions) -> str:
        return "may answer anything with a recorded status until the job is done"


POLL = Poll()


def infer(waited: float) -> Rule:
    """Return a rule for a job on which the recorded client waited so many seconds."""
    return POLL.rule(within=int(max(math.ceil(_MARGIN * waited / PATIENCE), 1) * PATIENCE))
