"""Find the requests that a replay has to wait for: by asking again, or by a pause before them."""

from collections.abc import Sequence

from harness.compare.answer_parts import Divergence, read
from harness.engine import client_pauses, polling
from harness.engine.step import Step
from harness.jobs.learn.scoping import Scoped, Scoper
from harness.jobs.learn.variations import is_in_earnest, is_unfinished
from harness.model.cassette import Cassette, Exchange
from harness.model.http import SAFE_METHODS
from harness.model.rules import Rule
from harness.rules import pause, poll
from harness.rules.samples import StepLocation


class Waits:
    """Collects `poll` and `pause` rules, which have no names yet."""

    def __init__(self, all_sites: list[StepLocation]) -> None:
        self.rules: list[Scoped] = []
        self._all_sites = all_sites
        self._tried: dict[StepLocation, list[Scoped]] = {}  # the pauses, by the step that got one

    def find_polls(self, sites: list[StepLocation], steps: list[Step], old: Sequence[Rule]) -> None:
        """Find requests that were repeated until their answer changed, after a varying time."""
        at = 0
        for run in polling.repeats([step.exchange for step in steps]):
            site, replayed, at = sites[at], steps[at : at + len(run)], at + len(run)
            if len(run) < 2 or polling.rule_for(self._with(old), run):
                continue
            changed = _has_changed(run[-2], run[-1])
            waited = run[-1].at - run[0].at
            moved = any(step.divergence and is_in_earnest(step.divergence) for step in replayed)
            # The same write, repeated with another answer each time, is only a series of writes.
            unchanged = not _has_changed(run[0], run[-2])
            only_asks = run[0].request.method in SAFE_METHODS or (unchanged and len(run) > 2)
            if changed and moved and only_asks and (waited > polling.FIRST_PAUSE or not run[0].at):
                self.rules += Scoper(self._all_sites).at_sites(poll.infer(waited), [site])

    def find_pause(self, sites: list[StepLocation], steps: list[Step], old: Sequence[Rule]) -> None:
        """Give the first unfinished answer its client's pause; take back one that did not help."""
        pairs = zip(sites, steps, strict=True)
        site = next((x for x, y in pairs if y.divergence and is_unfinished(y.divergence)), None)
        if site is None:
            return
        if site in self._tried:
            self.rules = [each for each in self.rules if each not in self._tried[site]]
            return
        waited = client_pauses.lately(site.cassette.exchanges, site.index)
        if waited and not client_pauses.is_awaited(site.exchange, self._with(old)):
            self._tried[site] = [*Scoper(self._all_sites).at_sites(pause.infer(waited), [site])]
            self.rules += self._tried[site]

    def _with(self, old: Sequence[Rule]) -> list[Rule]:
        return [*old, *(each.rule for each in self.rules)]


def sleeps_left_out(cassette: Cassette, rules: Sequence[Rule]) -> list[Exchange]:
    """Return the steps before which a script slept, and a replay does not wait."""
    return [cassette.exchanges[at] for at in client_pauses.left_out(cassette.exchanges, rules)]


def _has_changed(first: Exchange, then: Exchange) -> bool:
    return is_in_earnest(Divergence(read(first.answer), read(then.answer), False))
