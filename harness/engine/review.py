"""Store a mismatch for `harness accept`, with the recording's ids and without secrets."""

from collections.abc import Iterable
from dataclasses import asdict, replace

from harness.compare.answer_parts import Divergence
from harness.compare.reviewing import Reviewer
from harness.engine.step import Step
from harness.formats import jwt
from harness.formats.message import Part
from harness.model.results import Review
from harness.secrets import secret_shapes
from harness.secrets.placeholders import names_in
from harness.secrets.redactor import Redactor


def review_of(
    number: int,
    pin_key: str,
    step: Step,
    divergence: Divergence,
    keys: Iterable[str],
    reviewer: Reviewer,
    redactor: Redactor,
) -> Review:
    """Return the mismatch as it can be accepted. The redactor must have seen both answers."""
    exchange, vault = step.exchange, redactor.vault
    oracle, replica = divergence.oracle, divergence.replica
    tokens: dict[str, str] = {}  # the names of JWTs, by their signature
    parts = oracle.parts | replica.parts
    differing = [name for name in parts if oracle.parts.get(name) != replica.parts.get(name)]
    moved: dict[str, str] = {}
    for name in differing:
        if name in oracle.parts and name in replica.parts:
            moved |= reviewer.moved(exchange, oracle.part(name), replica.part(name))
        for found in jwt.ANYWHERE.finditer(replica.parts.get(name, "")):
            tokens |= {found[3]: vault.names[found[0]]} if found[0] in vault.names else {}

    def kept(part: Part) -> str:
        text = reviewer.translated(exchange, part, step.when, moved)
        return vault.scrub(
            text, signed_by=lambda s: secret_shapes.signature_mark(tokens.get(s, ""), s)
        )

    expected, actual = (
        {name: kept(side.part(name)) if name in side.parts else None for name in differing}
        for side in (oracle, replica)
    )
    names = {*tokens.values(), *(name for text in actual.values() for name in names_in(text or ""))}
    names = {name for name in names if name in vault.values}
    issued = {name for name in names if name in exchange.issued or name not in reviewer.known}
    reviewer.known |= issued
    # Of a call's or a state's own secrets, only a stored password has a shape to keep.
    shaped = issued & {each.name for each in exchange.specimens} if exchange.about else issued
    describe = secret_shapes.of_password if exchange.about else secret_shapes.specimen
    shapes = [describe(name, vault.values[name]) for name in sorted(shaped)]
    return Review(
        step=number,
        digest=pin_key,
        about=[exchange.about.kind, exchange.about.name] if exchange.about else [],
        method=exchange.request.method,
        path=redactor.hide(exchange.request).path,
        keys=list(keys),
        whole=str(divergence.whole or ""),
        statuses=[oracle.status, replica.status],
        content_type=oracle.content_type,
        oracle=expected,
        replica=actual,
        secrets=sorted(names),
        issued=sorted(issued),
        specimens=[
            asdict(replace(each, claims="", header=""))
            for each in shapes
            if each.alphabet != secret_shapes.JWT
        ],
        moved=moved,
    )
