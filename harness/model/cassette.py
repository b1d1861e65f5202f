"""A cassette in memory: the recorded exchanges of one scenario, and where they came from."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from harness.model.http import Answer, Request

CUT, DIGEST, REFORMATTED = "cut", "digest", "reformatted"
LOSSY_ROWS = "lossy-rows"
FIDELITIES = {
    "bytes": "the bytes as they were sent",
    "decoded": "the body was kept decoded, not as it was sent",
    "parsed-json": "only the parsed JSON was kept; it is written compact and unescaped",
    "no-body": "the body was not kept, so it is not compared",
    REFORMATTED: "the JSON was indented before it was kept, so only its values are compared",
    CUT: "the stream was recorded up to where its client left, and is compared that far",
    DIGEST: "the body is large, so its size and digest are compared",
    LOSSY_ROWS: "an earlier release recorded these rows, with less exact values",
}
CALL, STATE = "call", "state"
MAIL = "MAIL"  # the method of a call that is a mail


@dataclass(frozen=True, slots=True)
class EffectId:
    kind: str  # CALL or STATE
    name: str


def table_of(kind: str, name: str) -> str:
    """Return the table of the settings that describes a provider or a state."""
    return f"{'calls' if kind == CALL else 'state'}.{name}"


@dataclass(frozen=True, slots=True)
class SecretShape:
    """What is kept of a secret that an answer issued."""

    name: str
    alphabet: str
    length: int  # after the prefix; of a JWT, its signature's
    digest: str = ""
    prefix: str = ""
    header: str = ""  # a JWT's, as wire text
    claims: str = ""


@dataclass(frozen=True, slots=True)
class Exchange:
    request: Request
    answer: Answer
    origin: str = "http://oracle.invalid"
    row: str = ""
    fidelity: str = "bytes"
    complete: bool = False  # the answer's headers are all there
    secrets: tuple[str, ...] = ()  # names that stand for a secret anywhere in this exchange
    issued: tuple[str, ...] = ()  # secrets that this answer hands out
    refused: tuple[str, ...] = ()  # secrets that the oracle never accepted: any wrong value will do
    signed: tuple[str, ...] = ()  # signatures made for this request alone, which need no variable
    literal: tuple[str, ...] = ()  # `${NAME}` in a request header that is plain text
    specimens: tuple[SecretShape, ...] = ()
    at: float = 0.0  # when the request was sent, in seconds since 1970; 0 if that is not known
    took: float = 0.0  # seconds
    # The service's calls and its state are exchanges too, each `about` a table of the settings.
    about: EffectId | None = None
    has_rows: bool = False  # of a state: it holds the rows that changed, not a whole output
    watched: tuple[tuple[str, str], ...] = ()  # whose calls were recorded, and at what address
    calls: tuple["Exchange", ...] = ()
    # What changed since the last step that has one. Older cassettes have it only at their end.
    state: tuple["Exchange", ...] = ()
    watched_state: tuple[str, ...] = ()  # read after this step: with no `state`, it did not change
    pinned: "Pinned | None" = None
    client: str = ""  # the address of a shadow's client; it is never stored

    @property
    def is_call(self) -> bool:
        return self.about is not None and self.about.kind == CALL


@dataclass(frozen=True)
class Pin:
    """What the replica answers in place of one recorded exchange, call or state."""

    step: int
    digest: str  # of what was recorded
    reason: str
    titles: tuple[str, ...] = ()  # for whoever reads the file
    status: int | None = None
    parts: Mapping[str, str | None] = field(default_factory=dict)  # wire text; None is absent
    secrets: tuple[str, ...] = ()
    issued: tuple[str, ...] = ()
    specimens: tuple[SecretShape, ...] = ()
    moved: Mapping[str, str] = field(default_factory=dict)  # a rule's label -> its field's place
    whole: bool = False  # nothing that differed was left out
    dropped: bool = False  # a call that the replica no longer makes
    added: tuple[str, str] | None = None  # one that only it makes: the provider, and the method


@dataclass(frozen=True, slots=True)
class Pinned:
    """Marks an exchange whose answer is an accepted one, and no longer the oracle's."""

    original: Exchange
    key: str  # the pin's digest
    titles: tuple[str, ...]  # of the causes that were accepted
    reason: str
    moved: tuple[tuple[str, str], ...]
    whole: bool


ROWS = "application/x-rows+json"  # the type of a database's changes
VERBS = ("inserted", "changed", "deleted")


def state_of(
    name: str, content: bytes, *, rows: bool, at: float = 0, fidelity: str = "bytes"
) -> Exchange:
    answer = Answer(0, (("Content-Type", ROWS),) if rows else (), content)
    # Only a label, for the digests and the routes in stored files. `about` says what this is.
    label, about = Request(STATE.upper(), f"/{name}"), EffectId(STATE, name)
    return Exchange(label, answer, fidelity=fidelity, at=at, about=about, has_rows=rows)


def unchanged_state(name: str, step: Exchange, previous: Exchange | None) -> Exchange:
    """Return what a step that has no entry for a state stands for, given the entry before it."""
    at = step.at + step.took
    if previous is None or previous.has_rows:
        return state_of(name, b"{}\n", rows=True, at=at)
    return replace(previous, at=at, issued=(), specimens=(), pinned=None)


@dataclass(frozen=True, slots=True)
class Cassette:
    name: str
    exchanges: tuple[Exchange, ...]
    about: str = ""
    source: Mapping[str, str] = field(default_factory=dict)
    pins: tuple[Pin, ...] = ()  # from the file beside it; they hold for the replica alone

    @property
    def provenance(self) -> str:
        """Return a short label that groups cassettes with the same source."""
        keys = ("repository", "tool", "file")
        return next((self.source[key] for key in keys if self.source.get(key)), "unlabelled")


def digest(exchange: Exchange) -> str:
    request, answer = exchange.request, exchange.answer
    head = (request.method, request.target, request.headers, answer.status, answer.headers)
    parts = (repr(head).encode(), request.body, answer.body)
    whole = hashlib.sha256(b"".join(hashlib.sha256(part).digest() for part in parts))
    return whole.hexdigest()[:16]
