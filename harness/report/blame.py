"""Lay a difference in the old service's answer to the migrated write before it."""

from collections.abc import Sequence
from dataclasses import dataclass

from harness.model.cassette import Exchange
from harness.model.http import shown_route
from harness.model.migration import migrated_writes_before
from harness.model.results import Mismatch
from harness.model.settings import Settings
from harness.model.visible import code
from harness.report.sentences import listed

_NAMED = 3  # routes in a title
_UNREADABLE = "The old code cannot use what the new code stored. Compare what the two write."
_DRIFT = (
    "The replica wrote nothing before this step. Check the reset, and run `harness drift` to see "
    "whether the old service has changed."
)


@dataclass(frozen=True)
class Blame:
    routes: Sequence[str]  # the latest first

    @property
    def words(self) -> str:
        if not self.routes:
            return "before any migrated write"
        return f"after the migrated {listed([code(route) for route in self.routes[:_NAMED]])}"

    def add_to(self, mismatch: Mismatch) -> None:
        mismatch["blames"] = list(self.routes)
        for named in mismatch["differences"]:
            own = f"fallback after {', '.join(self.routes[:_NAMED])}: "
            named["key"], root = own + named["key"], named.get("root")
            named["root"] = own + root if root else ""
            named["title"] = f"{self.words}, the old service differs: {named['title']}"
            named["hint"] = _UNREADABLE if self.routes else _DRIFT


def blame_for(step: int, steps: Sequence[Exchange], settings: Settings) -> Blame:
    writes = (steps[n - 1].request for n in reversed(migrated_writes_before(step, steps, settings)))
    return Blame(list(dict.fromkeys(shown_route(each.method, each.path) for each in writes)))
