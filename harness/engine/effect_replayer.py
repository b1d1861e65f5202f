"""Compare a scenario's outgoing calls and stored state, after each step and at its end."""

import threading
import time
from collections.abc import Callable, Sequence

from harness.compare.judge import Judge
from harness.engine.call_replayer import CallReplayer
from harness.engine.replay_hooks import ReplayHooks
from harness.engine.state_replayer import StateReplayer
from harness.engine.step import Step, judge_step
from harness.engine.timeline import Timeline, longest_lag
from harness.model.cassette import LOSSY_ROWS, Exchange
from harness.model.settings import Settings
from harness.services.side_effects import SideEffects


class EffectReplayer:
    """Serves one scenario. Calls come on other threads, so the judge is used under `lock`."""

    def __init__(
        self,
        judge: Judge,
        side_effects: SideEffects,
        settings: Settings,
        would_match: Callable[[Step], bool],
        hooks: ReplayHooks,
    ) -> None:
        self._judge, self._side_effects, self._settings = judge, side_effects, settings
        self._would_match, self._hooks = would_match, hooks
        self.lock, self._timeline = threading.Condition(), Timeline()
        self.calls = CallReplayer(judge, side_effects, settings, self._timeline, self.lock, hooks)
        self._states: list[StateReplayer] = []
        self._steps: Sequence[Exchange] = ()

    def begin(self, steps: Sequence[Exchange]) -> None:
        """Note the state before the first step.

        Without the `steps` to come, all states are followed, and the end is not waited for.
        """
        self._steps = steps
        self._timeline.upcoming.extend(steps)
        changes = [(each.about.name, each) for x in steps for each in x.state if each.about]
        recorded = {name for name, _ in changes}.union(*(x.watched_state for x in steps))
        lossy = {name for name, each in changes if each.fidelity == LOSSY_ROWS}
        settle = self._settings.settle
        self._states = [
            StateReplayer(
                self._side_effects.follow_state(source, settle, lossy=source.name in lossy),
                self._timeline,
                settle,
                self._locked_would_match,
                self._locked_judge,
            )
            for source in self._settings.state
            if source.name in recorded or not steps
        ]

    def _locked_would_match(self, step: Step) -> bool:
        with self.lock:
            return self._would_match(step)

    def _locked_judge(self, step: Step) -> Step:
        with self.lock:
            self._hooks.judged(judge_step(self._judge, step))
        return step

    def expect(self, steps: Sequence[Exchange], *, is_polled: bool = False) -> None:
        """Get ready for the effects of the step, or the poll, that is sent next."""
        with self.lock:
            for step in self._timeline.begin(steps, is_polled=is_polled):
                self.calls.expect(step)
                for state in self._states:
                    state.expect(step)

    def note_answer(self) -> None:
        self._timeline.note_answer()

    def collect(self) -> list[Step]:
        """Return the calls and then the changes that are due after the latest answer, judged."""
        calls = self.calls.finish()
        is_end = len(self._timeline.sent) == len(self._steps)
        # An older cassette holds one state for the whole scenario, which is compared last.
        is_by_step = not is_end or self._timeline.current.exchange.watched_state
        changes = self._changes() if is_by_step else []
        if is_end:
            calls += self._wait_until_quiet()
            changes += [] if is_by_step else self._changes()
            changes += [each for state in self._states for each in state.compare_at_rest()]
        return [*calls, *changes]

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
