"""Trace which statements run, in any thread or task of a forked job."""

import contextlib
from collections.abc import Iterator, Mapping

from coverage import Coverage

Line = tuple[str, int]
_UNWATCHED = "-"


class Tracer:
    """Make it before the app is loaded: a thread is traced only if it starts after that.

    `owners` gives, for each line of each file, the line on which its statement begins.
    """

    def __init__(self, owners: Mapping[str, Mapping[int, int]]) -> None:
        self._owners, self._wanted = owners, list[set[Line]]()
        self._coverage = Coverage(data_file=None, config_file=False, include=list(owners))
        self._coverage.start()

    @contextlib.contextmanager
    def into(self, lines: set[Line]) -> Iterator[None]:
        """Trace this block. `finish` puts its lines into the set."""
        self._coverage.switch_context(str(len(self._wanted)))
        self._wanted.append(lines)
        try:
            yield
        finally:
            self._coverage.switch_context(_UNWATCHED)

    def finish(self) -> None:
        self._coverage.stop()
        data = self._coverage.get_data()
        for file, owners in self._owners.items():
            for number, contexts in data.contexts_by_lineno(file).items():
                for context in filter(str.isdigit, contexts):
                    self._wanted[int(context)].add((file, owners.get(number, number)))
