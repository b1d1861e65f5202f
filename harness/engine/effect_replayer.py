"""Compare a scenario's outgoing calls and stored state, after each step and at its end."""

import time
from collections.abc import Sequence

from harness.effects.ticks import RecordedTicks, wait_for_second_after
from harness.engine.call_replayer import CallReplayer
from harness.engine.progress import Progress, longest_lag
from harness.engine.referee import Referee
from harness.engine.state_replayer import StateReplayer
from harness.engine.step import Step
from harness.model.cassette import LOSSY_ROWS, Exchange
from harness.services.side_effects import SideEffects


class EffectReplayer:
    """Serves one scenario."""

    def __init__(self, referee: Referee, side_effects: SideEffects) -> None:
        self._referee, self._side_effects, self._settings = referee, side_effects, referee.settings
        self._progress = Progress()
        self.calls = CallReplayer(referee, side_effects, self._progress)
        self._states: list[StateReplayer] = []
        self._steps: Sequence[Exchange] = ()
        self._ticks = RecordedTicks()

    def begin(self, steps: Sequence[Exchange]) -> None:
        """Note the state before the first step.

        Without the `steps` to come, all states are followed, and the end is not waited for.
        """
        self._steps = steps
        self._progress.upcoming.extend(steps)
        changes = [(each.about.name, each) for x in steps for each in x.state if each.about]
        recorded = {name for name, _ in changes}.union(*(x.watched_state for x in steps))
        lossy = {name for name, each in changes if each.fidelity == LOSSY_ROWS}
        for source in self._settings.state:
            if source.name in recorded or not steps:
                is_lossy = source.name in lossy
                state = self._side_effects.follow_state(
                    source, self._settings.settle, lossy=is_lossy
                )
                self._states.append(StateReplayer(self._referee, state, self._progress))

    def expect(self, steps: Sequence[Exchange], *, is_polled: bool = False) -> None:
        """Get ready for the effects of the step, or the poll, that is sent next."""
        if self._ticks.came_before(steps[-1]):
            wait_for_second_after(self._progress.last_write.answered)
        with self._referee.lock:
            for step in self._progress.begin(steps, is_polled=is_polled):
                self.calls.expect(step)
                for state in self._states:
                    state.expect(step)

    def judged(self, step: Step) -> Step:
        """Judge an answer, and add the calls and then the changes that are due after it."""
        with self._referee.lock:
            self._progress.note_answer()
            self._referee.judged(step)
        calls = self.calls.finish()
        is_end = len(self._progress.sent) == len(self._steps)
        # An older cassette holds one state for the whole scenario, which is compared last.
        is_by_step = not is_end or self._progress.current.exchange.watched_state
        changes = self._changes() if is_by_step else []
        if is_end:
            calls += self._wait_until_quiet()
            changes += [] if is_by_step else self._changes()
            changes += [each for state in self._states for each in state.compare_at_rest()]
        step.effects = [*calls, *changes]
        return step

    def _changes(self) -> list[Step]:
        return [each for state in self._states for each in state.compare()]

    def _wait_until_quiet(self) -> list[Step]:
        """Return the calls that still came."""
        settle = self._settings.settle
        seconds = max(settle, longest_lag(self._steps)) if settle else 0
        if any(step.watched for step in self._steps):
            return self.calls.wait_until_quiet(seconds)
        time.sleep(seconds if self._states else 0)
        return []
