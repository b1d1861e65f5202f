"""Predict a countdown, such as a token's `ttl`, from the time that has passed in a replay."""

import re

from harness.compare.clocks import Timeline
from harness.secrets.names import snake

_SECONDS = re.compile(r"\d{1,12}(?:\.\d{1,9})?")
_NAME = re.compile(
    r"(?:^|_)(?:ttl|expires?_(?:in|after)|remaining|left|max_age|retry_after)(?:_|$)"
)


def is_named(name: str) -> bool:
    return _NAME.search(snake(name)) is not None


def fits(timeline: Timeline, recorded: str, live: str, within: float) -> bool:
    """Tell whether both count down from one step of the scenario, or to one fixed moment."""
    if not (_SECONDS.fullmatch(recorded) and _SECONDS.fullmatch(live)):
        return False
    steps, gain = timeline.by_clock[0], float(live) - float(recorded)
    # By how much the replay is later than the recording, at each step.
    delays = [now.start - then for then, now in zip(steps.starts, steps.live, strict=True)] or [0]
    slack = within + timeline.now.end - timeline.now.start
    return any(abs(gain - (delay - delays[-1])) <= slack for delay in (*delays, 0))
