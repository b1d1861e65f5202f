"""Following one `[state]` through a scenario: read it again and again, and say what changed."""

import contextlib
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, Protocol

from harness.effects import rows
from harness.effects.rows import Query, Snapshot
from harness.model.cassette import LOSSY_ROWS, STATE, EffectId, Exchange, state_of
from harness.model.errors import CommandError, InputError

if TYPE_CHECKING:
    from harness.effects.database import Reader


Content = Snapshot | bytes | None


class State(Protocol):
    about: EffectId
    has_rows: bool

    @property
    def latest(self) -> Content:
        """Return the latest reading."""

    @property
    def is_partial(self) -> bool:
        """Tell whether some of what is stored is not read."""

    def read(self) -> bool:
        """Read it again, and tell whether it differs from the reading before."""

    def changes(self, since: Content, at: float) -> Exchange | None:
        """Return what a cassette keeps of the latest reading; None if that failed."""

    def require_content(self) -> None:
        """Raise an error if the latest reading has nothing that could be compared."""


@contextlib.contextmanager
def naming(name: str) -> Iterator[None]:
    """Put the state's table of the settings before an error's message."""
    try:
        yield
    except InputError as error:
        raise InputError(f"[state.{name}]: {error}") from None


class DatabaseState:
    """The rows that were inserted, changed or deleted."""

    has_rows = True

    def __init__(self, reader: "Reader", query: Query) -> None:
        self.about, self._reader, self._query = EffectId(STATE, query.source.name), reader, query
        self.latest = self._snapshot(None)

    def _snapshot(self, last: Snapshot | None) -> Snapshot:
        with naming(self.about.name):
            return self._reader(self._query, last)

    @property
    def is_partial(self) -> bool:
        return self.latest.is_partial

    def read(self) -> bool:
        before, self.latest = self.latest, self._snapshot(self.latest)
        return before is not self.latest and before != self.latest

    def changes(self, since: Content, at: float) -> Exchange:
        assert isinstance(since, Snapshot)
        fidelity = LOSSY_ROWS if self._query.as_format_3 else "bytes"
        content = rows.changes(since, self.latest)
        return state_of(self.about.name, content, rows=True, at=at, fidelity=fidelity)

    def require_content(self) -> None:
        if self.latest.tables:
            return
        problem = "has no table, so nothing that is stored is seen. Check `database`."
        if self.is_partial:
            problem = "has no table in its default schema, and this cassette holds no other. "
            problem += "Record it again."
        raise InputError(f"[state.{self.about.name}]: the {self._query.side}'s database {problem}")


class CommandState:
    """A command's whole output. It may fail until the scenario has made what it reads."""

    has_rows = is_partial = False

    def __init__(self, name: str, run: Callable[[], bytes]) -> None:
        self.about, self._run = EffectId(STATE, name), run
        self.latest: bytes | None = None
        self._error: CommandError | None = None

    def read(self) -> bool:
        before = self.latest
        try:
            self.latest, self._error = self._run(), None
        except CommandError as error:
            if error.has_hung:
                raise
            self.latest, self._error = None, error
        return self.latest != before

    def changes(self, since: Content, at: float) -> Exchange | None:
        if self.latest is None:
            return None
        return state_of(self.about.name, self.latest, rows=False, at=at)

    def require_content(self) -> None:
        if self._error:
            raise self._error
