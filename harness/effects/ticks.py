"""Keep two writes in different seconds, where rows hold their times in whole seconds.

A service may behave otherwise when both fall in one: Redmine then does not show an issue as
updated. So the recorder keeps them apart, and a replay does where the recording shows it.
"""

import json
import re
import time
from collections.abc import Iterable, Iterator

from harness.model.cassette import Exchange

_WHOLE_SECOND = re.compile(r"\d{4}-\d\d-\d\d[ T]\d\d:\d\d:\d\d(?=\.0{3,}(?!\d)|[^.\d])")
_MARGIN = 0.02  # seconds, since a database may read a coarser clock


def _stamps(states: Iterable[Exchange], verbs: Iterable[str]) -> Iterator[tuple[str, str]]:
    """Yield each whole-second time in the rows, with its table."""
    for text in (each.answer.body.decode("latin-1") for each in states if each.has_rows):
        try:
            tables = json.loads(text) if _WHOLE_SECOND.search(text) else {}
            rows = [(name, tables[name].get(verb)) for name in tables for verb in verbs]
        except (ValueError, TypeError, AttributeError):  # it was accepted or edited so
            continue
        yield from ((name, x) for name, own in rows for x in _WHOLE_SECOND.findall(json.dumps(own)))


def holds_this_second(state: Exchange) -> bool:
    """Tell whether a change may hold the current second, in whatever time zone."""
    now = time.strftime(":%S")
    return any(stamp.endswith(now) for _, stamp in _stamps([state], ("inserted", "changed")))


class RecordedTicks:
    """Follows the steps of one recorded scenario."""

    def __init__(self) -> None:
        self._stamps: set[tuple[str, str]] = set()

    def came_before(self, step: Exchange) -> bool:
        """Tell whether this step gives a new time to a table in which an earlier one put one."""
        tables = {table for table, _ in self._stamps}
        new = set(_stamps(step.state, ("changed",))) - self._stamps
        self._stamps.update(_stamps(step.state, ("inserted", "changed")))
        return any(table in tables for table, _ in new)


def wait_for_second_after(moment: float) -> None:
    time.sleep(max(int(moment) + 1 + _MARGIN - time.time(), 0))
