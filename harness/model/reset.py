"""How a service is brought back to its first state before each scenario."""

from dataclasses import dataclass
from enum import Enum


class Method(Enum):
    NONE = "none"
    RESTART = "restart"
    REQUEST = "request"
    COMMAND = "command"
    SNAPSHOT = "snapshot"  # each disposable state, as `harness snapshot` found it
    COMMAND_ONCE = "command once"  # the command once, and then the databases as it left them


@dataclass(frozen=True, slots=True)
class Reset:
    method: Method
    request: str = ""  # "POST /path"
    command: str = ""

    @classmethod
    def parse(cls, setting: str | dict[str, str]) -> "Reset":
        if isinstance(setting, dict):
            return cls(Method.COMMAND, command=setting["command"])
        if setting in (Method.NONE.value, Method.RESTART.value, Method.SNAPSHOT.value):
            return cls(Method(setting))
        return cls(Method.REQUEST, setting)

    @property
    def is_slow(self) -> bool:
        return self.method in (Method.RESTART, Method.COMMAND)

    @property
    def is_ours(self) -> bool:
        """Tell whether the harness does it, as against a request that a client can send too."""
        return self.is_slow or self.method is Method.SNAPSHOT

    @property
    def cost(self) -> int:
        """Return the number of requests that a reset takes from an oracle's budget."""
        return int(self.method is Method.REQUEST)


NO_RESET = Reset(Method.NONE)
RESTART = Reset(Method.RESTART)
SNAPSHOT = Reset(Method.SNAPSHOT)
