"""Load the next cassettes while the gate would only be waiting for the replica."""

import contextlib
from collections import deque
from collections.abc import Iterable
from pathlib import Path

from harness.model.cassette import Cassette
from harness.model.errors import HarnessError
from harness.model.stepwise import Stepwise, finish
from harness.storage import cassettes

_AHEAD = 200  # cassettes in memory
_SMALL = 100_000  # bytes; a slice of a larger file could pass for the replica's latency


class ReadAhead:
    def __init__(self, paths: Iterable[Path] = ()) -> None:
        self._waiting = deque(paths)
        self._loaded: dict[Path, Cassette] = {}
        self._taken: set[Path] = set()
        self._current: tuple[Path, Stepwise[Cassette]] | None = None

    def advance(self) -> bool:
        """Do a fraction of a millisecond's work. False if there is none to do."""
        if self._current is None:
            if not self._waiting or len(self._loaded) >= _AHEAD:
                return False
            path = self._waiting.popleft()
            with contextlib.suppress(OSError):
                if path not in self._taken and path.stat().st_size <= _SMALL:
                    self._current = path, cassettes.loading(path)
            return True
        try:
            next(self._current[1])
            next(self._current[1])
        except StopIteration as end:
            self._loaded[self._current[0]], self._current = end.value, None
        except HarnessError:
            self._current = None  # `take` will meet it again, and report it
        return True

    def take(self, path: Path) -> Cassette:
        if self._current and self._current[0] == path:
            work, self._current = self._current[1], None
            return finish(work)
        if path in self._loaded:
            return self._loaded.pop(path)
        self._taken.add(path)
        return cassettes.load(path)
