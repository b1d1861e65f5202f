"""One pytest item for each cassette, and one for each adversarial suite."""

import os
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pytest

from harness.model.visible import printable


class Verdict(Exception):  # noqa: N818 - an outcome, shown as it is
    """An item failed, for the reason in its text."""


@dataclass
class _Crash:
    """Holds what pytest prints in its summary, and for --tb=line."""

    place: str
    message: str

    def __str__(self) -> str:
        return f"{self.place}: {self.message}"


class Shown:
    """A failure for the terminal. In CI, pytest would print plain text twice: in full,
    and as its summary.
    """

    def __init__(self, text: str, *, one_line: bool) -> None:
        lines = text.splitlines()
        self.reprcrash = _Crash(lines[0], lines[1])
        self._lines = [] if one_line else lines

    def toterminal(self, writer: Any) -> None:
        for line in self._lines:
            writer.line(line)

    def __str__(self) -> str:
        return "\n".join(self._lines) or str(self.reprcrash)


class GateItem(pytest.Item):
    """Runs one check. Its result in `payload` travels to xdist's controller on the report."""

    def __init__(self, *, run: Callable[["GateItem"], None], **arguments: Any) -> None:
        super().__init__(**arguments)
        self._run = run
        self.cassette: Path | None = None
        self.payload: dict[str, Any] | None = None

    @classmethod
    def make(
        cls, session: pytest.Session, folder: Path, leaf: str, run: Callable[["GateItem"], None]
    ) -> "GateItem":
        where = printable(os.path.relpath(folder, session.config.rootpath))
        leaf = printable(leaf)
        # The name holds the folder too, so that -k can select by either.
        return cls.from_parent(
            session, name=f"{where}/{leaf}", nodeid=f"{where}::{leaf}", path=folder, run=run
        )

    @property
    def leaf(self) -> str:
        return self.nodeid.partition("::")[2]

    def runtest(self) -> None:
        self._run(self)

    def repr_failure(self, excinfo: pytest.ExceptionInfo[BaseException], style: Any = None) -> Any:
        if isinstance(excinfo.value, Verdict):
            return str(excinfo.value)
        return super().repr_failure(excinfo, style)

    def reportinfo(self) -> tuple[str, int | None, str]:
        return str(self.config.rootpath / self.nodeid.partition("::")[0]), 0, self.name
