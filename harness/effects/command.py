"""The effect `command`: the state is whatever a shell command prints."""

from dataclasses import dataclass
from typing import Final

from harness.model.effect import EffectContext


@dataclass(frozen=True)
class _Output:
    command: str
    context: EffectContext

    def collect(self) -> bytes:
        return self.context.run(self.command)


class Command:
    name = "command"
    channel: Final = "output"

    @dataclass(frozen=True)
    class Options:
        command: str
        max_rows: int = 0  # it has no effect here, but released settings may hold it

    def start(self, options: Options, context: EffectContext) -> _Output:
        return _Output(options.command, context)
