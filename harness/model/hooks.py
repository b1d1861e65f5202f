"""The functions that a project's `hooks` file defines."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from harness.model.http import Request

Family = Callable[[Request], Iterable[Request]]


@dataclass(frozen=True)
class Hooks:
    """Holds the hooks that were found. docs/exploring.md describes each."""

    split: Callable[[Request], Sequence[str] | None] | None = None
    join: Callable[[Request, list[str]], Request] | None = None
    forbidden: Callable[[Request], bool] | None = None
    suites: Mapping[str, Family] = field(default_factory=dict)
    rivals: Sequence[tuple[str, str, str, str]] = ()
    sign: Callable[[Request], Request] | None = None
