"""Define what every importer takes and returns."""

import contextlib
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from harness.model.cassette import Exchange
from harness.model.errors import InputError
from harness.storage.message_parts import LayoutError

_MALFORMED = (LayoutError, LookupError, TypeError, AttributeError, ValueError)
_NAMED = 20  # remarks, beyond which malformed entries are only counted


@dataclass
class Source:
    name: str
    fields: Mapping[str, str] = field(default_factory=dict)  # ours -> the log's
    folder: Path | None = field(default=None, kw_only=True)  # where files beside it are
    progress: Callable[[float], object] = lambda share: None
    remarks: Counter[str] = field(default_factory=Counter)  # what could not be kept, and how often

    def note(self, remark: str) -> None:
        self.remarks[remark] += 1


@dataclass
class Run:
    """Holds exchanges that belong together, before filtering and redaction."""

    name: str = ""
    about: str = ""
    source: dict[str, str] = field(default_factory=dict)
    exchanges: list[Exchange] = field(default_factory=list)
    placeholders: bool = True  # `${NAME}` in a request header stands for a secret
    # Where a tool keeps a file for each step: the scenario that it is part of, and when it ran.
    part_of: Path | None = None
    at: float = 0.0


@contextlib.contextmanager
def reading_entry(source: Source, place: str) -> Iterator[None]:
    """Skip and count an entry that is malformed, so that the others are still imported."""
    try:
        yield
    except _MALFORMED as error:
        remark = f"skipped {place}, which later steps may depend on: {_problem(error)}"
        source.note(
            remark if len(source.remarks) < _NAMED else "skipped: further malformed entries"
        )


def _problem(error: Exception) -> str:
    if isinstance(error, KeyError):
        return f"`{error.args[0]}` is missing"
    return str(error) if isinstance(error, LayoutError) else "it is malformed"


@contextlib.contextmanager
def reading(source: Source, place: str) -> Iterator[None]:
    """Report whatever is malformed inside this block with its file and place."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{source.name}, {place}: {error}") from None
    except _MALFORMED as error:
        raise InputError(f"{source.name}, {place}: {_problem(error)}. Export it again.") from None
