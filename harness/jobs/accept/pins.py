"""Build a pin: the stored parts of one answer whose differences were accepted, and no others."""

from collections.abc import Collection
from dataclasses import replace

from harness.formats import jwt
from harness.formats.message import BODY, TARGET
from harness.formats.patching import patched
from harness.jobs.accept.uniform import explained
from harness.model.cassette import Pin, SecretShape
from harness.model.differences import DifferenceKind
from harness.model.results import Review
from harness.report import titles
from harness.secrets import secret_shapes
from harness.secrets.placeholders import mark


def _parts(review: Review, accepted: Collection[str]) -> dict[str, str | None]:
    if all(key in accepted for key in review["keys"]):
        return dict(review["replica"])
    found = explained(review)
    parts: dict[str, str | None] = {}
    in_body = [c for c in found.causes if c.kind is not DifferenceKind.HEADER and not c.in_target]
    for cause in found.causes:
        if cause not in in_body and titles.key(cause) in accepted:
            name = TARGET if cause.in_target else cause.place.lower()
            parts[name] = review["replica"][name]
    chosen = [cause for cause in in_body if titles.key(cause) in accepted]
    if chosen and len(chosen) == len(in_body) and BODY in review["replica"]:
        parts[BODY] = review["replica"][BODY]
    elif chosen:
        patches = filter(None, (found.patches.get(cause.identity) for cause in chosen))
        parts[BODY] = patched(review["oracle"].get(BODY) or "", patches)
    return parts


def _without_tokens(text: str, found: dict[str, SecretShape]) -> str:
    """Turn each JWT back into a placeholder, and add its claims to `found`."""
    for token in list(jwt.ANYWHERE.finditer(text)):
        if kept := secret_shapes.from_marked(token[0]):
            found[kept.name] = kept
            text = text.replace(token[0], mark(kept.name))
    return text


def pin_for(review: Review, accepted: Collection[str], reason: str, said: list[str]) -> Pin | None:
    whole = all(key in accepted for key in review["keys"])
    pin = Pin(review["step"], review["digest"], reason, tuple(said), whole=whole)
    if review["whole"] == DifferenceKind.NO_CALL:
        return replace(pin, dropped=True)
    if review["whole"] == DifferenceKind.CALL_ORDER:
        return None
    kept = {each["name"]: SecretShape(**each) for each in review["specimens"] if whole}
    texts = _parts(review, accepted)
    parts = {name: text and _without_tokens(text, kept) for name, text in texts.items()}
    old, new = review["statuses"]
    if not parts and old == new:
        return None
    return replace(
        pin,
        status=new if new != old else None,
        parts=parts,
        secrets=tuple(review["secrets"]),
        issued=tuple(review["issued"]),
        specimens=tuple(kept.values()),
        moved=review["moved"],
        added=(review["about"][1], review["method"]) if review["whole"] else None,
    )


def on_top(new: Pin, old: Pin | None) -> Pin:
    """Merge a new pin into what was accepted before."""
    if old is None or new.dropped:
        return new
    return replace(
        new,
        reason="; ".join(dict.fromkeys([*old.reason.split("; "), *new.reason.split("; ")])),
        titles=tuple(dict.fromkeys((*old.titles, *new.titles))),
        status=old.status if new.status is None else new.status,
        parts={**old.parts, **new.parts},
        secrets=tuple(sorted({*old.secrets, *new.secrets})),
        issued=tuple(sorted({*old.issued, *new.issued})),
        specimens=tuple({each.name: each for each in (*old.specimens, *new.specimens)}.values()),
        moved={**old.moved, **new.moved},
        added=old.added or new.added,
    )
