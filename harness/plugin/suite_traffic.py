"""Split the requests of a test suite into scenarios that each begin at the oracle's reset state.

A reset would undo what a fixture of wider scope has set up, so there is none while such a fixture
lives. Each test's scenario then starts with what was sent since the last reset.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace

from harness.model.cassette import Exchange
from harness.model.http import SAFE_METHODS, header
from harness.model.reset import NO_RESET
from harness.model.settings import Settings
from harness.plugin.interception import Sent
from harness.proxy.record.recorder import asks_for_reset
from harness.services.oracle import is_refusal

_LONG = 100  # steps; a longer start is not repeated for each test


@dataclass
class Scenario:
    """The steps of one cassette."""

    exchanges: list[Exchange] = field(default_factory=list)
    continues: "Scenario | None" = None  # an earlier one, which it holds whole and replaces


def _changes_something(exchange: Exchange) -> bool:
    sets_cookie = header(exchange.answer.headers, "set-cookie")
    return exchange.request.method not in SAFE_METHODS or bool(sets_cookie or exchange.calls)


class SuiteTraffic:
    def __init__(self, settings: Settings) -> None:
        self._settings, self._resets = settings, settings.reset != NO_RESET
        self._since_reset: list[Sent] = []  # that a later test may depend on
        self._latest: Scenario | None = None  # the one that holds just those
        self.gap = ""  # why the oracle's state is not known, until the next reset
        self.has_unreset_writes = self.has_shared_writes = False

    def note_reset(self) -> None:
        self._since_reset, self._latest, self.gap = [], None, ""

    def scenarios(
        self, sent: Sequence[Sent], is_of_fixture: Callable[[Sent], bool]
    ) -> list[Scenario]:
        """Take one test's requests. A reset among them begins another scenario."""
        if not self._resets:  # no scenario may depend on another, so only fixtures count
            self._since_reset, self.gap = list(filter(is_of_fixture, self._since_reset)), ""
        found: list[Scenario] = []
        own: list[Sent] = []
        for each in sent:
            exchange = each.exchange
            is_reset = asks_for_reset(self._settings, each.request)
            if exchange and is_reset and exchange.answer.status < 300:
                found += self._close(own, is_of_fixture)
                own = []
                self.note_reset()
            elif self.gap or self._is_left_out(each):
                continue
            elif exchange is None or (is_reset and exchange.answer.status // 100 != 4):
                found += self._close(own, is_of_fixture)
                own = []
                failed = "got no whole answer" if exchange is None else "to the reset failed"
                self.gap = f"a {each.request.method} {failed}"
            else:
                own.append(each)
        return found + ([] if self.gap else self._close(own, is_of_fixture))

    def _is_left_out(self, sent: Sent) -> bool:
        is_refused = sent.exchange and is_refusal(self._settings.refusal, sent.exchange.answer)
        return bool(is_refused) or self._settings.skips(sent.request)

    def _close(self, own: list[Sent], is_of_fixture: Callable[[Sent], bool]) -> list[Scenario]:
        if not own:
            return []
        earlier, is_long = self._since_reset, len(self._since_reset) > _LONG
        scenario = Scenario([each.exchange for each in (*earlier, *own) if each.exchange])
        of_test = (each.exchange for each in own if each.exchange and not is_of_fixture(each))
        writes = any(map(_changes_something, of_test))
        self.has_unreset_writes |= writes and not self._resets
        self.has_shared_writes |= self._resets and not all(map(is_of_fixture, earlier))
        if self._resets and (writes or is_long):
            scenario = replace(scenario, continues=self._latest if is_long else None)
            self._since_reset, self._latest = [*earlier, *own], scenario
        else:
            self._since_reset = [*earlier, *filter(is_of_fixture, own)]
        return [scenario]
