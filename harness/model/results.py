"""The results of a replay, as plain JSON data that can travel through xdist and into reports.

Recorded text in here is already free of secrets and of control characters.
"""

from typing import Any, NotRequired, TypedDict

from harness.model.account import Entry

Piece = tuple[str, bool]  # text, and whether it differs
Row = tuple[str, list[Piece]]  # a line of a diff, after its sign


class Card(TypedDict):
    """Holds the diff that a report shows for one difference."""

    request: NotRequired[str]
    rows: list[Row]
    bytes: list[Row]  # where `rows` are indented


class Named(TypedDict):
    """Describes one difference in words."""

    key: str  # its identity: the same kind of difference at the same place
    kind: str
    title: str  # recorded text stands between backticks
    path: NotRequired[str]
    oracle: NotRequired[str]
    replica: NotRequired[str]
    harm: NotRequired[int]
    count: NotRequired[int]  # in this answer
    values: NotRequired[dict[str, int]]  # the replica's wrong ones, by their fingerprints
    hint: NotRequired[str]
    root: NotRequired[str]
    card: NotRequired[Card]


class Window(TypedDict):
    offset: int
    oracle: list[Piece]
    replica: list[Piece]


class Side(TypedDict):
    status: int
    size: int
    coding: str
    headers: list[Piece]
    hex: list[list[Piece]]


class Message(TypedDict):
    text: str
    is_whole: bool
    limit: int  # bytes


class Other(TypedDict):
    """Holds another item of a failing step: its answer, a call, or a change of state."""

    name: str
    differs: bool
    oracle: Message
    replica: Message


class View(TypedDict):
    request: str
    request_headers: list[str]
    curl: str
    offset: int | None  # of the first differing byte in the decoded bodies
    adjusted: bool  # rules changed what is shown as the oracle's answer
    fidelity: str
    windows: list[Window]
    oracle: Side
    replica: Side
    details: list[Named]
    rows: NotRequired[list[Row]]  # the two bodies
    lines: NotRequired[bool]  # they are text of several lines
    about: NotRequired[str]  # "call" or "state", where it is not the answer
    caused_by: NotRequired[str]  # of a call or a state: the client's request
    whole: NotRequired[list[Message]]  # the client's request, and the two sides as they came
    others: NotRequired[list[Other]]
    log: NotRequired[str]  # of the service that answered, during this step
    side: NotRequired[str]  # who answered, where that is not the replica


class Mismatch(TypedDict):
    step: int
    row: str
    digest: str  # of the recorded exchange
    differences: list[Named]
    after: int  # the first earlier step that differs and may have changed something, or 0
    tainted: bool  # an earlier mismatch may have changed the state
    view: NotRequired[View]
    answer: NotRequired[str]  # the replica's status, and a fingerprint of its body
    gist: NotRequired[str]  # how that body begins
    blames: NotRequired[list[str]]  # of the old service's: the migrated routes that wrote before it


class Review(TypedDict):
    """A mismatch as `harness accept` needs it. Unlike all else here, its text is wire text."""

    step: int
    digest: str
    about: list[str]  # the kind and name of a call or a state
    method: str
    path: str
    keys: list[str]
    whole: str  # for a call that is missing, extra or repeated
    statuses: list[int]
    content_type: str
    oracle: dict[str, str | None]  # the parts that differ
    replica: dict[str, str | None]
    secrets: list[str]
    issued: list[str]
    specimens: list[dict[str, Any]]
    moved: dict[str, str]


class Failure(TypedDict):
    kind: str
    message: str
    log: str
    step: int
    request: NotRequired[str]  # of that step
    route: NotRequired[str]
    rerun: NotRequired[str]


class Allowance(TypedDict):
    """Counts the values that one rule matched and let through."""

    matched: int
    let_through: int
    reason: str
    samples: list[str]


class Presence(TypedDict):
    """Where an accepted change is there, and where the replica answers as recorded again."""

    there: int
    lacking: list[str]  # cassettes and steps


class Result(TypedDict):
    name: str
    about: str
    source: str
    provenance: str
    replica: str
    rerun: str
    timeout: float
    recorded: int  # exchanges in the cassette
    exchanges: int  # exchanges compared
    mismatches: list[Mismatch]
    error: Failure | None
    trail: list[str]  # a line per step, kept only where something failed
    answers: list[tuple[str, int, int]]  # route, recorded status, microseconds
    allowances: dict[str, Allowance]
    recorded_micros: NotRequired[list[int]]  # for each answer; 0 where it is not known
    reviews: NotRequired[list[Review]]
    stale: NotRequired[list[tuple[int, str]]]  # the step and digest of each pin that nothing needs
    account: NotRequired[list[Entry]]
    slow: NotRequired[list[str]]  # a sentence for each route that is over `max_slowdown`
    untimed: NotRequired[list[str]]  # routes that had no recorded time, or too busy a machine
    migrated: NotRequired[list[str]]  # the setting, if there is one
    accepted: NotRequired[dict[str, Presence]]  # by a rule's label, or a pinned cause's title


class SuiteResult(TypedDict):
    name: str
    requests: int
    findings: list[str]
    rerun: str
    is_race: NotRequired[bool]  # a saved race, and no suite
