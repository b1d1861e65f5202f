"""Compare the lines that each step adds to a log file."""

from dataclasses import dataclass
from pathlib import Path
from typing import Final

from harness.api import EffectContext


@dataclass(frozen=True)
class Lines:
    path: Path

    def collect(self) -> list[bytes]:
        return self.path.read_bytes().splitlines() if self.path.exists() else []


class AuditLog:
    name = "audit_log"
    channel: Final = "rows"

    @dataclass(frozen=True)
    class Options:
        audit_log: str  # the file's path

    def start(self, options: Options, context: EffectContext) -> Lines:
        return Lines(context.root / context.expand(options.audit_log))
