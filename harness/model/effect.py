"""The `Effect` protocol: how to observe one kind of thing that a service does besides answering.

An effect only gathers. Recording, waiting, rules, links, secrets and reports are the same for all.
"""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal, Protocol

from harness.model.http import Answer, Request

Channel = Literal["rows", "output", "calls"]


@dataclass(frozen=True)
class EffectContext:
    """Tells an effect which table of the settings it serves, and for which side."""

    name: str  # the NAME of `[state.NAME]` or `[calls.NAME]`
    side: str  # "oracle" or "replica"
    root: Path  # where a relative path starts
    timeout: float  # the `command_timeout` setting
    expand: Callable[[str], str]  # fills in each `${VARIABLE}`, including `${HARNESS_SIDE}`
    run: Callable[[str], bytes]  # runs a shell command for this side, and returns its output
    as_format_3: bool = False  # the cassette holds SQL values as releases up to format 3 wrote them
    proto: tuple[str, ...] = ()  # the setting


class Collector(Protocol):
    """Reads what one side has stored. It is asked before and after each step."""

    def collect(self) -> object:
        """Return all that is stored now.

        On the channel "rows", return a list of values or a dict of values by key; the ones that a
        step inserted, changed or deleted are compared. A value is bytes or anything that JSON
        holds. On the channel "output", return bytes, which are compared whole.
        """


class Restorable(Protocol):
    """What a `Collector` adds so that its state may be `disposable`, and reset to a snapshot."""

    def place(self) -> str:
        """Say where the data lies, without credentials. A snapshot goes back only to its place."""

    def save(self) -> Iterable[tuple[str, bytes]]:
        """Yield all that is stored now, as named parts."""

    def restore(self, saved: Mapping[str, bytes]) -> None:
        """Put back what differs from the saved parts, also after a try that was cut off."""


class CallServer(Protocol):
    """Takes the calls that one side makes to another service, each as a `Request`."""

    def listen(self, port: int, answer: Callable[[Request], Answer]) -> int:
        """Serve on 127.0.0.1 in the background, and return the port. Given 0, choose one."""

    def take_any_size(self) -> None:
        """Lift the limit on a call's size, if there is one, until `close`."""

    def real_origin(self) -> str:
        """Return the real service's address, which is recorded with each call."""

    def forward(self, request: Request, timeout: float) -> Answer:
        """Send one of the oracle's calls to the real service, and return its answer."""

    def close(self) -> None:
        """Stop listening."""


class Effect(Protocol):
    """One kind of side effect, such as the rows of a database or outgoing mail."""

    @property
    def name(self) -> str:
        """Return the key of `[state.NAME]`, or the `protocol` of `[calls.NAME]`, that picks it."""

    @property
    def channel(self) -> Channel:
        """Return "rows" or "output" for a state, and "calls" for outgoing calls."""

    @property
    def Options(self) -> type:  # noqa: N802
        """Return the dataclass whose fields are the keys of its table in the settings."""

    def start(self, options: Any, context: EffectContext) -> Collector | CallServer:
        """Check the options, without connecting. A state is started anew for each scenario."""
