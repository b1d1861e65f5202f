"""Follow one `[state]` through a scenario: read it repeatedly, and say what changed."""

import contextlib
from collections.abc import Iterator

from harness.effects import rows
from harness.effects.rows import Snapshot
from harness.model.cassette import LOSSY_ROWS, STATE, EffectId, Exchange, state_of
from harness.model.effect import Collector
from harness.model.errors import CommandError, InputError, PluginError
from harness.model.settings import StateSource

Content = Snapshot | bytes | None


@contextlib.contextmanager
def naming(name: str) -> Iterator[None]:
    """Put the state's table of the settings before an error's message."""
    try:
        yield
    except InputError as error:
        raise InputError(f"[state.{name}]: {error}") from None


class State:
    """Holds the latest reading of one state. Rows count from the moment that this is made."""

    def __init__(self, source: StateSource, collector: Collector, *, lossy: bool = False) -> None:
        self.about, self.has_rows = EffectId(STATE, source.name), source.has_rows
        self._effect, self._collector = source.effect, collector
        self._fidelity = LOSSY_ROWS if lossy else "bytes"
        self._error: CommandError | None = None
        self.latest: Content = self._collect() if self.has_rows else None

    def _collect(self) -> Snapshot | bytes:
        with naming(self.about.name):
            found = self._collector.collect()
        if isinstance(found, Snapshot if self.has_rows else bytes):
            return found
        with contextlib.suppress(TypeError, ValueError, RecursionError):
            if self.has_rows:
                return Snapshot({self.about.name: rows.table_from(found)})
        wanted = "a list or a dict of JSON values" if self.has_rows else "bytes"
        raise PluginError(f"the effect `{self._effect}` must collect {wanted}. Mend that plugin.")

    @property
    def is_partial(self) -> bool:
        """Tell whether some of what is stored is not read."""
        return isinstance(self.latest, Snapshot) and self.latest.is_partial

    def read(self) -> bool:
        """Read the state again, and tell whether it differs from the reading before."""
        before = self.latest
        try:
            self.latest, self._error = self._collect(), None
        except CommandError as error:
            if error.has_hung or self.has_rows:
                raise
            # A command may fail until the scenario has made what it reads.
            self.latest, self._error = None, error
        return before is not self.latest and before != self.latest

    def changes(self, since: Content, at: float) -> Exchange | None:
        """Return what a cassette keeps of the latest reading; None if that failed."""
        name, latest = self.about.name, self.latest
        if not isinstance(latest, Snapshot):
            return None if latest is None else state_of(name, latest, rows=False, at=at)
        assert isinstance(since, Snapshot)
        content = rows.changes(since, latest)
        return state_of(name, content, rows=True, at=at, fidelity=self._fidelity)

    def require_content(self) -> None:
        """Raise an error if the latest reading has nothing that could be compared."""
        if self._error:
            raise self._error
        if isinstance(self.latest, Snapshot) and self.latest.problem:
            raise InputError(f"[state.{self.about.name}]: {self.latest.problem}")
