"""Judge a scenario's answers, calls and states in turn, since calls come on other threads."""

import threading
from dataclasses import dataclass, field

from harness.compare.judge import Judge
from harness.engine.replay_hooks import ReplayHooks
from harness.engine.step import Step, judge_step
from harness.model.settings import Settings


@dataclass
class Referee:
    judge: Judge
    settings: Settings
    hooks: ReplayHooks
    lock: threading.Condition = field(default_factory=threading.Condition)

    def judged(self, step: Step) -> Step:
        with self.lock:
            self.hooks.judged(judge_step(self.judge, step))
        return step

    def would_match(self, step: Step) -> bool:
        """Tell whether waiting for a better answer can end. The judge learns nothing from it."""
        with self.lock:
            divergence = self.judge.trial().compare(step.exchange, step.answer, step.when)
            return divergence is None or self.hooks.is_settled(divergence)
