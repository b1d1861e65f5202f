"""Define the content of report.json, which the page, the summary and the terminal all render."""

from typing import NotRequired, TypedDict

from harness.model.account import Entry
from harness.model.results import Allowance, Card, Failure, Mismatch, Presence, SuiteResult, View

FORMAT = 1
Totals = dict[str, dict[str, int]]  # items, by their kind and then by their outcome


class Miss(TypedDict):
    step: int
    digest: str
    keys: list[str]
    counts: NotRequired[list[int]]  # how often each stands in the answer
    values: NotRequired[list[dict[str, int]]]  # of each, by their fingerprints
    answer: NotRequired[str]  # the replica's status, and a fingerprint of its body
    tainted: bool
    blames: NotRequired[list[str]]  # see Mismatch


class Scenario(TypedDict):
    name: str
    passed: bool
    recorded: int
    exchanges: int
    mismatches: list[Miss]
    error: Failure | None
    account: NotRequired[list[Entry]]
    slow: NotRequired[list[str]]  # see Result
    untimed: NotRequired[list[str]]


class NotRun(TypedDict):
    name: str
    account: list[Entry]


class Example(TypedDict):
    title: str
    kind: str
    cassette: str
    about: str
    source: str
    step: int
    steps: int
    row: str
    after: int
    tainted: bool
    rerun: str
    trail: list[str]
    view: View | None
    values: NotRequired[list[str]]  # the oracle's and the replica's
    harm: NotRequired[int]
    hint: NotRequired[str]
    root: NotRequired[str]
    card: NotRequired[Card | None]
    path: NotRequired[str]
    gist: NotRequired[str]


class Cause(TypedDict):
    id: str
    keys: list[str]  # of the differences that have one root
    title: str
    also: list[str]
    count: int  # exchanges
    first: int  # of those, the first divergence of their scenario
    tainted: int  # of those, possibly following from an earlier one
    scenarios: int
    label: str  # against a baseline
    harm: NotRequired[int]  # 0 is the worst
    routes: NotRequired[list[str]]  # the most affected first


class Summary(TypedDict):
    scenarios: int
    failed: int
    exchanges: int  # that were replayed
    causes: int
    errors: int
    # Each recorded exchange is matched, differing or not checked, by the worst of its items.
    recorded: int
    matched: int
    accepted: int  # of those
    differing: int
    not_checked: int
    by_fallback: NotRequired[int]  # the old service's answers, which none of the above counts


class Migration(TypedDict):
    """Sorts the recorded routes by the setting `migrated`."""

    patterns: list[str]  # that setting
    migrated: list[str]
    others: list[str]
    matching: list[str]  # migrated, with an exchange that matches
    unrecorded: list[str]  # patterns that no exchange has


class Shard(TypedDict):
    index: int
    of: int
    corpus: str  # a digest of all the cassettes' names
    cassettes: int


class Route(TypedDict):
    exchanges: int  # that were replayed
    matched: int
    failed: int
    not_checked: int
    by_fallback: int
    micros: int  # the replica's, in all
    timed: int  # exchanges whose recorded time is known
    recorded_micros: int


class Stats(TypedDict):
    statuses: dict[str, dict[str, int]]  # by source
    routes: dict[str, int]
    latency: dict[str, int]  # microseconds, rounded up to two digits -> exchanges
    by_route: NotRequired[dict[str, Route]]
    slowest: int
    timeout: float


class SpecRule(TypedDict):
    id: str
    section: str
    statement: str
    confidence: str
    evidence: list[str]
    failing: list[str]  # cited exchanges that the replica fails
    scenarios: int


class Spec(TypedDict):
    title: str
    rules: list[SpecRule]
    exchanges: int
    uncited: int
    problems: list[str]


class Survivor(TypedDict):
    file: str
    line: int
    title: str
    diff: str
    reached: bool


class SourceFile(TypedDict):
    name: str
    lines: list[str]
    unreached: list[int]


class Strength(TypedDict):
    rivals: int
    ruled_out: int
    broken: int  # would not even load, so they count for neither side
    survivors: list[Survivor]
    files: list[SourceFile]


class Gap(TypedDict):
    """Names a place where a wrong value would pass the gate."""

    where: str
    place: str
    how: str
    by: str
    cassette: str


class Guards(TypedDict):
    places: int
    gaps: list[Gap]


class ShadowRoute(TypedDict):
    counts: dict[str, int]  # by outcome
    matches: NotRequired[dict[str, int]]  # those that matched: exactly, by a rule, as accepted
    raced: NotRequired[int]  # not comparable, but matched once the replica had the same writes
    oracle: dict[str, int]  # latency, as in Stats
    replica: dict[str, int]


class Shadow(TypedDict):
    instances: list[str]
    routes: dict[str, ShadowRoute]
    reasons: dict[str, int]  # for what was dropped or not comparable
    differences: dict[str, int]  # live requests, by a difference's key


class Report(TypedDict):
    format: int
    kind: str  # gate, drift, diff, shadow or strength
    passed: bool
    verdict: str
    problems: list[str]
    notes: list[str]
    commit: str
    time: str
    replicas: list[str]
    summary: Summary
    causes: list[Cause]
    consequences: list[Cause]
    fixed: list[str]
    examples: dict[str, Example]
    scenarios: list[Scenario]
    allowances: dict[str, Allowance]
    stats: Stats
    suites: list[SuiteResult]
    account: Totals
    not_run: list[NotRun]
    fields: NotRequired[bool]  # differences are named by their field in every format
    checked: NotRequired[dict[str, int]]  # calls and states that were compared
    unchecked: NotRequired[dict[str, int]]  # scenarios, by the table of the settings that they lack
    stale: NotRequired[list[str]]  # acceptances that nothing needs
    accepted: NotRequired[dict[str, Presence]]
    accept: NotRequired[str]  # how the command for accepting begins
    migration: NotRequired[Migration]
    shard: NotRequired[Shard]
    guards: NotRequired[Guards]
    unseen: NotRequired[list[str]]  # what the OpenAPI document has, and no cassette
    shadow: NotRequired[Shadow]
    spec: NotRequired[Spec]
    strength: NotRequired[Strength]


def miss_of(mismatch: Mismatch) -> Miss:
    """Return what report.json keeps of every mismatch."""
    differences = mismatch["differences"]
    miss = Miss(
        step=mismatch["step"],
        digest=mismatch["digest"],
        keys=[each["key"] for each in differences],
        counts=[each.get("count", 1) for each in differences],
        values=[each.get("values", {}) for each in differences],
        answer=mismatch.get("answer", ""),
        tainted=mismatch["tainted"],
    )
    return miss | {"blames": mismatch["blames"]} if "blames" in mismatch else miss


def sides(kind: str) -> tuple[str, str]:
    return ("before", "now") if kind in ("drift", "diff") else ("oracle", "replica")
